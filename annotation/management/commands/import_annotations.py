from typing import TYPE_CHECKING, Any

from annotation.formats.options import read_options
from annotation.management.files import ImportCommand

if TYPE_CHECKING:
    from annotation.services.importing.summary import Progress, Summary


class Command(ImportCommand):
    help = (
        "Add annotations made elsewhere. Columns: pair_id, annotator, label, and optionally time, "
        "language and counted. With sentence1 and sentence2, missing pairs are created."
    )

    def run_import(self, options: dict[str, Any], progress: "Progress") -> "Summary":
        from annotation.formats.reader import open_annotations
        from annotation.services.importing.annotations import import_annotations

        files = (
            open_annotations(path, read_options(options), ahead=True) for path in options["files"]
        )
        project = self.project(options)
        return import_annotations(project, files, self.import_options(options), progress)
