import os
from argparse import SUPPRESS
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.artifacts.examples import encode_rows
from annotation.artifacts.findings import ArtifactReport
from annotation.errors import UserError
from annotation.management import modelling
from annotation.management.base import open_output
from annotation.management.reporting import ReportCommand
from annotation.presenting.document import Document
from annotation.reports.artifacts_document import artifacts_document
from annotation.services.artifact_runs import attending, save_report


class Command(ReportCommand):
    help = "Report how well the label can be guessed from one sentence, or from surface cues."
    filters = ("language",)

    def add_arguments(self, parser: CommandParser) -> None:
        modelling.add_file_argument(parser)
        super().add_arguments(parser)
        parser.add_argument("--split", metavar="DIR", help="write hard.jsonl and easy.jsonl there")
        parser.add_argument(
            "--save",
            action="store_true",
            help="show a file's report in the project's admin, as the project's own always is",
        )
        parser.add_argument("--run", type=int, help=SUPPRESS)  # the admin's ArtifactRun
        modelling.add_modelling_arguments(parser, weighing=False)

    def input_files(self, options: dict[str, Any]) -> list[str]:
        return [options["file"]] if options["file"] else []

    def compute(self, options: dict[str, Any]) -> ArtifactReport:
        if not options["run"]:
            return self.report(options, modelling.progress_to(self.stderr, options))
        os.nice(10)  # annotators' requests come first
        with attending(options["run"]) as progress:
            return self.report(options, progress)

    def document(self, report: ArtifactReport) -> Document:
        return artifacts_document(report)

    def report(self, options: dict[str, Any], progress: Callable[[str], None]) -> ArtifactReport:
        project, source = self.project(options), modelling.source_of(options)
        if options["split"]:
            Path(options["split"]).mkdir(parents=True, exist_ok=True)

        from annotation.artifacts.audit import audit

        models = modelling.models_of(options, progress)
        report = audit(source, models, modelling.recipe_of(options), progress)
        if options["file"] is None:
            save_report(project, report, options["run"])
        elif options["save"]:
            # The admin offers a split by looking its pairs up in the project.
            save_report(project, replace(report, _split={}))
        if options["split"]:
            self.write_split(report, Path(options["split"]))
        return report

    def write_split(self, report: ArtifactReport, folder: Path) -> None:
        if not report._split:
            raise UserError(f"No split to write. {report.views[report.split_view].verdict}")
        for part, rows in report._split.items():
            with open_output(str(folder / f"{part}.jsonl")) as stream:
                stream.writelines(encode_rows(rows))
        self.stderr.write(f"Wrote hard.jsonl and easy.jsonl in {folder}.", str)
