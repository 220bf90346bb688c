from typing import Any

from django.core.management.base import CommandParser

from annotation.management.files import ExportCommand
from annotation.reports import exports


class Command(ExportCommand):
    help = "Write a project's pairs with their scores and labels, in import order."
    formats = exports.PAIR_FORMATS

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--status", choices=exports.STATUSES, default="accepted", help="default: %(default)s"
        )
        parser.add_argument(
            "--consensus",
            choices=exports.CONSENSUS,
            default="rule",
            help="the release rule (default), or a model that weighs annotators by reliability",
        )

    def handle(self, **options: Any) -> None:
        project = self.project(options)
        consensus = exports.fitted_consensus(project, options["consensus"])
        export = exports.pair_export(project, options["language"], options["status"], consensus)
        self.write(export, options)

    def when_empty(self, options: dict[str, Any]) -> str:
        if options["status"] == "all":
            return super().when_empty(options)
        return f"No pair is {options['status']}. `--status all` exports every pair."
