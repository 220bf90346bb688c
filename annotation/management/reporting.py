"""What every report command shares: formats, chart files and filters."""

from functools import cache
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.management.base import ProjectCommand, open_output
from annotation.management.files import refuse_overwriting
from annotation.presenting.document import Document
from annotation.presenting.render import CHART_FORMATS, FORMATS, render, render_chart
from annotation.reports.selection import FILTER_FIELDS, Selection, select


class ReportCommand(ProjectCommand):
    filters: tuple[str, ...] = ("language", "annotator", "dates")

    def compute(self, options: dict[str, Any]) -> Any:
        raise NotImplementedError

    def document(self, report: Any) -> Document:
        raise NotImplementedError

    def input_files(self, options: dict[str, Any]) -> list[str]:
        return []

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        if "language" in self.filters:
            parser.add_argument("--language", metavar="L", help="only this language")
        if "annotator" in self.filters:
            parser.add_argument("--annotator", metavar="NAME", help="only this person's work")
        if "dates" in self.filters:
            parser.add_argument("--since", metavar="DATE", help="the first day, as 2025-03-01")
            parser.add_argument("--until", metavar="DATE", help="the last day")
        parser.add_argument(
            "--format", choices=FORMATS, help="default: by the extension of --output, or else text"
        )
        parser.add_argument("--output", metavar="FILE", help="default: standard output")
        parser.add_argument("--charts", metavar="DIR", help="also save each chart in this folder")
        parser.add_argument(
            "--chart-format", choices=CHART_FORMATS, default="svg", help="default: %(default)s"
        )

    def selection(self, options: dict[str, Any]) -> Selection:
        typed = {name: options.get(name) or "" for name in FILTER_FIELDS}
        return select(self.project(options), **typed)

    def handle(self, *args: Any, **options: Any) -> None:
        output = options["output"]
        refuse_overwriting(output, self.input_files(options))
        options["format"] = options["format"] or _format_of(output)
        # Opened first, so that a bad path is refused before a long computation.
        with open_output(output) as stream:
            if options["charts"]:
                Path(options["charts"]).mkdir(parents=True, exist_ok=True)
            report = self.compute(options)
            document = cache(lambda: self.document(report))
            stream.write(render(report, document, options["format"]).encode())
        if options["charts"]:
            charts, extension = document().charts(), options["chart_format"]
            for name, chart in charts.items():
                path = Path(options["charts"], f"{name}.{extension}")
                path.write_bytes(render_chart(chart, extension))
            self.stderr.write(f"Saved {len(charts)} charts in {options['charts']}.", str)


def _format_of(output: str | None) -> str:
    suffix = Path(output or "").suffix.lower()
    return next((name for name, (_, ext, _) in FORMATS.items() if suffix == f".{ext}"), "text")
