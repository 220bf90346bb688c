import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from annotation.errors import UserError
from annotation.management.base import FriendlyCommand
from opusparcus_annotate import backups, installing


class Command(FriendlyCommand):
    help = (
        "Load a file that `backup` wrote, from SQLite or PostgreSQL into either."
        " Stop the server first."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="- for standard input")
        parser.add_argument(
            "--overwrite",
            "--force",
            action="store_true",
            help="replace existing accounts, pairs and annotations, after backing them up",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        name, overwrite = options["file"], options["overwrite"]
        if name == "-":
            with tempfile.NamedTemporaryFile(dir=settings.DATA_DIR, prefix=".restore-") as spool:
                shutil.copyfileobj(sys.stdin.buffer, spool)
                spool.flush()
                contents, saved = backups.restore(Path(spool.name), "The input", overwrite)
        elif Path(name).is_file():
            contents, saved = backups.restore(Path(name), name, overwrite)
        else:
            raise UserError(f"There is no file named {name}.")
        if saved:
            print(f"What was there before is saved as {saved}", file=sys.stderr)
        print(f"Restored {contents} into {installing.describe_database()}.", file=sys.stderr)
