import json
from dataclasses import asdict
from typing import Any

from django.core.management.base import CommandParser

from annotation.formats.options import add_read_arguments, read_options
from annotation.management.base import ProjectCommand


class Command(ProjectCommand):
    help = "Import pairs with their right label, for the tutorial, entry test and hidden checks."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "file",
            metavar="FILE",
            help="with the columns sentence1, sentence2, label and, if you like, explanation",
        )
        parser.add_argument("--language", default="", help="needed unless the rows name their own")
        parser.add_argument("--json", action="store_true", help="give the summary as JSON")
        add_read_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        from annotation.formats.reader import open_pairs
        from annotation.services.check_import import import_checks

        project = self.project(options)
        with open_pairs(options["file"], read_options(options), required=("label",)) as file:
            summary = import_checks(project, file, options["language"])
        self.stdout.write(json.dumps(asdict(summary)) if options["json"] else summary.describe())
