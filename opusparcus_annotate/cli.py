"""The `opusparcus` command, which is also `manage.py`."""

import os
import sys

from django.core.management import call_command, execute_from_command_line

NEEDS_NO_DATABASE = {"help", "version", "check", "makemigrations", "migrate", "collectstatic"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "opusparcus_annotate.settings")
    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    if not (command in NEEDS_NO_DATABASE or command.startswith("-") or "--help" in sys.argv):
        import django

        django.setup()
        call_command("migrate", verbosity=0, skip_checks=True)
    execute_from_command_line()
