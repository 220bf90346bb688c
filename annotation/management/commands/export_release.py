from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management.base import CommandParser

from annotation.errors import UserError
from annotation.management.base import ProjectCommand
from annotation.reports import exports
from annotation.reports.wording import counted


class Command(ProjectCommand):
    help = (
        "Write a folder to publish: each language's accepted pairs, the annotations under "
        "pseudonyms, and a data card."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")
        parser.add_argument("--language", default="", help="default: all")
        parser.add_argument(
            "--format", choices=exports.PAIR_FORMATS, default="jsonl", help="default: %(default)s"
        )
        parser.add_argument(
            "--consensus", choices=exports.CONSENSUS, default="rule", help="default: %(default)s"
        )
        parser.add_argument(
            "--split", action="store_true", help="development and test sets that share no sentence"
        )
        parser.add_argument(
            "--test-share", type=float, metavar="S", help="implies --split (default: 0.5)"
        )
        parser.add_argument("--seed", type=int, default=0, help="for --split (default: 0)")
        parser.add_argument(
            "--extra-columns", action="store_true", help="publish the imported extra columns too"
        )

    def handle(self, folder: Path, test_share: float | None, **options: Any) -> None:
        from annotation.reports.data_card import write_release
        from annotation.reports.release import ReleaseOptions

        project = self.project(options)
        chosen = ReleaseOptions(
            language=options["language"],
            format=options["format"],
            consensus=options["consensus"],
            split=options["split"] or test_share is not None,
            test_share=0.5 if test_share is None else test_share,
            seed=options["seed"],
            extra_columns=options["extra_columns"],
        )
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise UserError(f"{folder} exists and is not an empty folder. Name a new one.")
        folder.parent.mkdir(parents=True, exist_ok=True)
        # Written aside first, so that a failure leaves nothing that looks like a release.
        with TemporaryDirectory(dir=folder if folder.exists() else folder.parent) as draft:
            release = write_release(project, Path(draft), chosen)
            folder.mkdir(exist_ok=True)
            for file in Path(draft).iterdir():
                file.rename(folder / file.name)
        for about in release.files:
            self.stdout.write(f"{folder / about.name}: {counted(about.pairs, 'pair')}")
        annotations = counted(release.annotations.total(), "annotation")
        self.stdout.write(f"Beside them: {annotations} and README.md")
        if missing := [name for name in ("source", "licence") if not getattr(project, name)]:
            setting = " ".join(f"--{name} TEXT" for name in missing)
            self.stderr.write(
                f"The data card states no {' and no '.join(missing)}. Before you publish, run "
                f"`project {project.name} {setting}` and export again."
            )
