"""What the import and export commands share."""

import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandParser

from annotation.errors import UserError
from annotation.formats.options import add_read_arguments
from annotation.management.base import ProjectCommand, open_output

if TYPE_CHECKING:
    from annotation.reports.exports import Export
    from annotation.services.importing.options import ImportOptions
    from annotation.services.importing.summary import Progress, Summary

COMPRESSIONS = ("gz", "bz2", "xz")


class ImportCommand(ProjectCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "files",
            nargs="+",
            metavar="FILE",
            help="TSV, CSV, JSON Lines, JSON or xlsx, compressed or not; - for standard input",
        )
        parser.add_argument("--language", default="", help="needed unless the rows name their own")
        parser.add_argument("--id-prefix", default="", metavar="P", help="put this before each id")
        parser.add_argument(
            "--skip-bad-rows", action="store_true", help="import the rest, and list the bad rows"
        )
        parser.add_argument("--dry-run", action="store_true", help="check and count, store nothing")
        parser.add_argument("--json", action="store_true", help="give the summary as JSON")
        parser.add_argument("--output", metavar="FILE", help="write the summary here")
        add_read_arguments(parser)

    def import_options(self, options: dict[str, Any]) -> "ImportOptions":
        from annotation.services.importing.options import ImportOptions

        names = (field.name for field in fields(ImportOptions))
        return ImportOptions(**{name: options[name] for name in names if name in options})

    def handle(self, **options: Any) -> None:
        refuse_overwriting(options["output"], options["files"])
        # Opened first, so that a bad --output is refused before anything is imported.
        with self._summary_stream(options["output"]) as write:
            with progress_bar() as progress:
                summary = self.run_import(options, progress)
            if summary.bad_rows:
                self.stderr.write("\n".join(["These rows were left out:", *summary.problems()]))
            as_json = options["json"]
            write(json.dumps(summary.as_json()) if as_json else "\n".join(summary.describe()))

    def run_import(self, options: dict[str, Any], progress: "Progress") -> "Summary":
        raise NotImplementedError

    @contextmanager
    def _summary_stream(self, path: str | None) -> Iterator[Any]:
        if not path:
            encoding = sys.stdout.encoding or "utf-8"
            yield lambda text: self.stdout.write(
                text.encode(encoding, "backslashreplace").decode(encoding)
            )
            return
        with open_output(path) as stream:
            yield lambda text: stream.write(f"{text}\n".encode())


class ExportCommand(ProjectCommand):
    formats: tuple[str, ...] = ()

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--language", default="", help="default: all")
        parser.add_argument(
            "--format",
            choices=self.formats,
            help="default: jsonl, or csv, tsv or xlsx if --output ends so",
        )
        parser.add_argument("--output", metavar="FILE", help="default: standard output")

    def format(self, options: dict[str, Any]) -> str:
        name = Path(options["output"] or "")
        ending = _ending(name.stem if _ending(name) in COMPRESSIONS else name)
        return options["format"] or (ending if ending in self.formats else "jsonl")

    def write(self, export: "Export", options: dict[str, Any]) -> None:
        from xopen import xopen

        compression = _ending(options["output"] or "")
        with ExitStack() as stack:
            stream = stack.enter_context(open_output(options["output"]))
            if compression in COMPRESSIONS:
                stream = stack.enter_context(xopen(stream, "wb", threads=0, format=compression))
            if not export.write(stream, self.format(options)):
                self.stderr.write(self.when_empty(options))

    def when_empty(self, options: dict[str, Any]) -> str:
        return "There is nothing to export yet."


def refuse_overwriting(output: str | None, inputs: list[str]) -> None:
    if (
        output
        and output != "-"
        and any(Path(i).resolve() == Path(output).resolve() for i in inputs)
    ):
        raise UserError("--output would overwrite the input. Choose another name.")


def _ending(path: str | Path) -> str:
    return Path(path).suffix.lower().removeprefix(".")


@contextmanager
def progress_bar() -> Iterator["Progress"]:
    """On a terminal only, so that logs and scripts stay clean."""
    if not sys.stderr.isatty():
        yield lambda step, share: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("Starting", total=1)

        def show(step: str, share: float) -> None:
            if bar.tasks[0].description != escape(step):
                bar.reset(task, description=escape(step))
            bar.update(task, completed=share)

        yield show
