import sys
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from accounts import links
from annotation.errors import UserError
from annotation.management.base import FriendlyCommand
from annotation.sql.whole_database import setup_turn
from opusparcus_annotate import installing, server

_EVERYWHERE = ("0.0.0.0", "::")


class Command(FriendlyCommand):
    help = "Run the web server. It first sets up or upgrades the database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
        parser.add_argument(
            "--workers",
            type=int,
            default=server.default_workers(),
            metavar="N",
            help=f"processes, of {server.THREADS} threads each (default: %(default)s)",
        )
        parser.add_argument("--demo", action="store_true", help="add a demo project, once")

    def handle(self, *args: Any, **options: Any) -> None:
        host, port, workers = options["host"].strip("[]"), options["port"], options["workers"]
        if not 0 <= port <= 65535:
            raise UserError("--port must be from 1 to 65535, or 0 for any free port.")
        if not 1 <= workers <= 64:
            raise UserError("--workers must be from 1 to 64.")
        # The workers of a server that was killed keep the port for a few seconds.
        listener = server.listen(host, port, patience=5 if installing.is_being_served() else 0)
        local_host = "127.0.0.1" if host in _EVERYWHERE else f"[{host}]" if ":" in host else host
        # A proxy passes on the name that it connected to.
        settings.ALLOWED_HOSTS.append(local_host)
        with suppress(OSError):  # on a full disk there is still work to show
            links.remember_local_origin(f"http://{local_host}:{listener.getsockname()[1]}")
        if options["demo"]:
            from annotation.services.demo import add_demo

            with setup_turn():
                add_demo()
        greeting = self._greeting(open_to_network=host in _EVERYWHERE)
        with installing.serving():
            server.Server(listener, workers, lambda: print(greeting, flush=True)).run()

    def _greeting(self, open_to_network: bool) -> str:
        lines = [
            f"Opusparcus is running at {links.absolute_url(settings.LOGIN_REDIRECT_URL)}",
            f"Data: {installing.describe_database()}",
        ]
        if open_to_network and not settings.PUBLIC_URL.origin:
            lines.append("For other computers, set OPUSPARCUS_URL to the address that users type.")
        if not links.has_admin():
            lines += ["", "Create the first admin with this link. It works once, for a day:"]
            lines += [f"  {links.first_admin_link()}", ""]
        if sys.stdout.isatty():
            lines.append("Stop with Ctrl+C.")
        return "\n".join(lines)
