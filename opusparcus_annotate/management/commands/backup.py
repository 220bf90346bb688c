import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.db import connection

from annotation.errors import UserError
from annotation.management.base import FriendlyCommand
from opusparcus_annotate import backups, installing


class Command(FriendlyCommand):
    help = (
        "Copy the whole installation to one file, while people work. The file holds password"
        " hashes and the key to visitors' addresses: keep it private."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="- for standard output")

    def handle(self, *args: Any, **options: Any) -> None:
        name = options["file"]
        if name in ("-", "/dev/stdout"):
            name, contents = "standard output", self._to_standard_output()
        else:
            contents = backups.back_up(self._checked(Path(name)))
        print(f"Saved {contents} to {name}.", file=sys.stderr)

    def _to_standard_output(self) -> str:
        if sys.stdout.isatty():
            raise UserError("A backup is not text. Send it to a file: backup - > FILE")
        with tempfile.TemporaryDirectory(dir=settings.DATA_DIR, prefix=".backup-") as scratch:
            contents = backups.back_up(Path(scratch, "backup"))
            with Path(scratch, "backup").open("rb") as stream:
                shutil.copyfileobj(stream, sys.stdout.buffer)
        sys.stdout.buffer.flush()
        return contents

    def _checked(self, named: Path) -> Path:
        target = named.resolve()
        if not target.parent.is_dir():
            raise UserError(f"Cannot write {named}: the folder {named.parent} does not exist.")
        if target.exists() and not target.is_file():
            raise UserError(f"{named} is not a file. Name one, such as opusparcus.backup.")
        live = Path(connection.settings_dict["NAME"]).resolve()
        if connection.vendor == "sqlite" and str(target) in (f"{live}", f"{live}-wal"):
            raise UserError(f"{named} is the database itself. Name another file.")
        # Under cron, or as another user, the settings may well point at a new, empty folder.
        if target.exists() and target.stat().st_size and not backups.holds_real_data():
            raise UserError(
                f"{named} was left as it is, because there is no work to back up in"
                f" {installing.describe_database()}. Check OPUSPARCUS_DATA_DIR and DATABASE_URL."
            )
        return target
