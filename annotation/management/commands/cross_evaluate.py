from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandParser

from annotation.artifacts.examples import Source, read_source
from annotation.artifacts.labels import LabelMap
from annotation.artifacts.recipe import EASY, HARD, HYP_SEEDS, PAPER_EPSILONS
from annotation.errors import UserError
from annotation.formats.options import read_options
from annotation.management import modelling
from annotation.management.reporting import ReportCommand
from annotation.presenting.document import Document

if TYPE_CHECKING:
    from annotation.artifacts.evaluation import CrossEvaluation

TRAIN = "train"


class Command(ReportCommand):
    help = "Train with and without balancing weights, and test on other corpora (Table 1)."
    filters = ("language",)

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("train", metavar="TRAIN", help="the labelled pairs to train on")
        parser.add_argument(
            "--test",
            action="extend",
            nargs="+",
            required=True,
            metavar="NAME=FILE",
            help="the test sets; put the training corpus's own first",
        )
        parser.add_argument(
            "--hard",
            metavar="FILE",
            help="a test set's Hard rows (default: the unweighted Hyp's mistakes on the first)",
        )
        super().add_arguments(parser)
        parser.add_argument(
            "--epsilon",
            type=modelling.between(0.0, 1.0),
            nargs="*",
            default=PAPER_EPSILONS,
            metavar="E",
            help=f"default: {' '.join(f'{epsilon:g}' for epsilon in PAPER_EPSILONS)}",
        )
        parser.add_argument(
            "--seeds",
            type=modelling.between(1, 100),
            default=HYP_SEEDS,
            metavar="N",
            help="how many times to train a Hyp that is random; default: %(default)s",
        )
        parser.add_argument(
            "--columns-of",
            action="append",
            default=[],
            metavar="NAME:ROLE=COLUMN,...",
            help=f"--columns for one test set, or for {TRAIN} or {HARD.lower()}",
        )
        modelling.add_modelling_arguments(
            parser, weighing=True, map_help="; start with NAME: for one file only"
        )

    def input_files(self, options: dict[str, Any]) -> list[str]:
        files = [options["train"], options["hard"], *_named_files(options["test"]).values()]
        return [file for file in files if file]

    def compute(self, options: dict[str, Any]) -> "CrossEvaluation":
        tests = _named_files(options["test"])
        files = {TRAIN: options["train"]} | tests
        files |= {HARD: options["hard"]} if options["hard"] else {}
        label_maps = _for_each_file(options["label_map"], list(files))
        columns = _for_each_file(options["columns_of"], list(files))
        shared = read_options(options)
        sources: dict[str, Source] = {
            name: read_source(
                path,
                replace(shared, columns=",".join(columns[name]) or shared.columns),
                LabelMap.parse(label_maps[name]),
                options["language"] or "",
            )
            for name, path in files.items()
        }

        from annotation.artifacts.evaluation import cross_evaluate

        progress = modelling.progress_to(self.stderr, options)
        return cross_evaluate(
            sources[TRAIN],
            {name: sources[name] for name in tests},
            modelling.models_of(options, progress),
            modelling.recipe_of(options),
            options["epsilon"],
            sources.get(HARD),
            options["seeds"],
            progress,
        )

    def document(self, report: "CrossEvaluation") -> Document:
        from annotation.reports.cross_evaluation_document import cross_evaluation_document

        return cross_evaluation_document(report)


def _named_files(arguments: list[str]) -> dict[str, str]:
    files: dict[str, str] = {}
    for argument in arguments:
        name, equals, path = argument.partition("=")
        if not equals or Path(argument).is_file():
            name, path = Path(argument).stem, argument
        if not (name and path):
            raise UserError(f"Write --test as NAME=FILE, not {argument[:80]!r}.")
        if name.casefold() in map(str.casefold, (TRAIN, HARD, EASY, *files)):
            raise UserError(f"The name {name!r} is taken. Give another with --test NAME={path}.")
        files[name] = str(Path(path).expanduser())  # no shell expands NAME=~/file everywhere
    return files


def _for_each_file(values: list[str], names: list[str]) -> dict[str, list[str]]:
    """Each file's own values, written NAME:VALUE, and after them those that name no file."""
    own: dict[str, list[str]] = {name.casefold(): [] for name in names}
    general = []
    for value in values:
        name, colon, rest = value.partition(":")
        if not colon or "=" in name:
            general.append(value)
        elif name.casefold() in own:
            own[name.casefold()].append(rest)
        else:
            raise UserError(f"No file is named {name[:40]!r}. The names are {', '.join(names)}.")
    return {name: own[name.casefold()] + general for name in names}
