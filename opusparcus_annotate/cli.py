"""The `opusparcus` command, which is also `manage.py`."""

import gc
import os
import sys
from contextlib import nullcontext
from pathlib import Path

from opusparcus_annotate.usage import usage, version

# These look at the code or at the database as it is, so they must not migrate it.
_LEAVE_DATABASE_ALONE = {
    "check",
    "collectstatic",
    "dbshell",
    "diffsettings",
    "makemigrations",
    "showmigrations",
    "sqlmigrate",
}


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in ([], ["help"], ["--help"], ["-h"]):
        print(usage(Path(sys.argv[0]).name))
    elif arguments in (["version"], ["--version"]):
        print(version())
    else:
        try:
            _run(arguments)
        except KeyboardInterrupt:
            sys.exit(130)


def _run(arguments: list[str]) -> None:
    gc.disable()  # loading Django makes many objects and next to no garbage
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "opusparcus_annotate.settings")
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line, get_commands
    from django.db import Error

    from annotation.errors import UserError

    try:
        django.setup()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    from annotation.pacing import pausing_for_server
    from annotation.services.projects import apply_changed_rules
    from annotation.sql.whole_database import is_outage, setup_turn
    from opusparcus_annotate import installing

    gc.freeze()
    gc.enable()

    command = arguments[0]
    asks_for_help = not {"--help", "-h"}.isdisjoint(arguments)
    try:
        if asks_for_help or command in _LEAVE_DATABASE_ALONE or command not in get_commands():
            execute_from_command_line()
        elif command == "migrate":
            with setup_turn():
                installing.prepare_migration()
                execute_from_command_line()
        else:
            installing.set_up()
            apply_changed_rules()  # in case a crash cut that short
            with nullcontext() if command == "serve" else pausing_for_server():
                execute_from_command_line()
    except UserError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename or 'Error'}: {error.strerror or error}")
    except Error as error:
        if not is_outage(error):
            raise
        reason = str(error).strip().partition("\n")[0]
        sys.exit(f"Cannot use the database ({installing.describe_database()}): {reason}")
