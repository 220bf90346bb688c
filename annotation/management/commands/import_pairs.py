from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandParser

from annotation.formats.options import read_options
from annotation.management.files import ImportCommand

if TYPE_CHECKING:
    from annotation.services.importing.summary import Progress, Summary


class Command(ImportCommand):
    help = "Add sentence pairs to a project. If a row is bad, nothing is added."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--min-edit-ratio",
            type=float,
            default=0,
            metavar="R",
            help="leave out pairs whose edit distance over the shorter sentence's length is under "
            "this; Opusparcus used 0.4 (default: keep all)",
        )
        parser.add_argument(
            "--limit", type=int, metavar="N", help="stop after N pairs that pass --min-edit-ratio"
        )
        parser.add_argument(
            "--sample", type=int, metavar="N", help="take N random pairs, in the file's order"
        )
        parser.add_argument("--seed", type=int, default=0, help="for --sample (default: 0)")

    def run_import(self, options: dict[str, Any], progress: "Progress") -> "Summary":
        from annotation.formats.reader import open_pairs
        from annotation.services.importing.pairs import import_pairs

        files = (open_pairs(path, read_options(options), ahead=True) for path in options["files"])
        return import_pairs(self.project(options), files, self.import_options(options), progress)
