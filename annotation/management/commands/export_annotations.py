from typing import Any

from django.core.management.base import CommandParser

from annotation.management.files import ExportCommand
from annotation.reports import exports


class Command(ExportCommand):
    help = "Write a project's raw annotations in a form that import_annotations reads back."
    formats = exports.ANNOTATION_FORMATS

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--anonymise", "--anonymize", action="store_true", help="stable pseudonyms for names"
        )

    def handle(self, **options: Any) -> None:
        project = self.project(options)
        export = exports.annotation_export(project, options["language"], options["anonymise"])
        self.write(export, options)
