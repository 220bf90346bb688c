"""What every command shares: one-line errors, `--project` and `--output`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from annotation.errors import UserError
from annotation.models import Project
from annotation.models.projects import DEFAULT_PROJECT


class FriendlyCommand(BaseCommand):
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except UserError as error:
            raise CommandError(str(error)) from error
        except BrokenPipeError:
            sys.exit(1)  # the reader, such as `head`, has all that it wants
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise CommandError(f"{where}{error.strerror or error}") from error


class ProjectCommand(FriendlyCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--project", default=DEFAULT_PROJECT, metavar="NAME", help="default: %(default)s"
        )

    def project(self, options: dict[str, Any]) -> Project:
        return Project.objects.named(options["project"])


@contextmanager
def open_output(path: str | None) -> Iterator[IO[bytes]]:
    """Standard output, or a file that replaces an older one only once it is complete."""
    if path in (None, "-"):
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    target = Path(str(path))
    if target.exists() and not target.is_file():  # a pipe or a device
        with target.open("wb") as stream:
            yield stream
        return
    if not target.parent.is_dir():
        raise UserError(f"Cannot write {target}: the folder {target.parent} does not exist.")
    target = target.resolve()
    partial = target.with_name(f".{target.name}.partial")
    try:
        with partial.open("wb") as stream:
            yield stream
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
