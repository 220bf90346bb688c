"""The options that the three artifact commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from annotation.artifacts.examples import Source, read_source
from annotation.artifacts.labels import LabelMap
from annotation.artifacts.recipe import LINEAR, Recipe, Tuning
from annotation.artifacts.views import PARTIAL_VIEWS
from annotation.formats.options import add_read_arguments, read_options
from annotation.models import Project
from annotation.reports.accepted_pairs import accepted_pairs
from annotation.reports.selection import select

if TYPE_CHECKING:
    from annotation.artifacts.learner import Models

Number = TypeVar("Number", int, float)
_DEFAULT = "default: %(default)s"
_VIEW_NAMES = {"premise": "sentence1", "hypothesis": "sentence2"}
_ROLES = {
    "estimator": "estimates P(label | view)",
    "hyp": "is trained on the view alone",
    "norm": "is trained on both sentences",
}


def between(low: Number, high: Number) -> Callable[[str], Number]:
    def parse(text: str) -> Number:
        kind = "a whole number" if isinstance(low, int) else "a number"
        problem = ArgumentTypeError(f"{text[:40]!r} is not {kind} from {low:,} to {high:,}")
        try:
            value = type(low)(text)
        except ValueError:
            raise problem from None
        if not low <= value <= high:
            raise problem
        return value

    return parse


def add_file_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", metavar="FILE", help="labelled pairs (default: the project's accepted)"
    )


def add_modelling_arguments(parser: ArgumentParser, weighing: bool, map_help: str = "") -> None:
    parser.add_argument(
        "--label-map",
        action="append",
        default=[],
        metavar="OLD=NEW,...",
        help="rename labels, or leave their rows out with -, as in "
        f"1=contradiction,2..4=neutral,5=entailment,0=-{map_help}",
    )
    parser.add_argument(
        "--view",
        choices=PARTIAL_VIEWS,
        type=lambda name: _VIEW_NAMES.get(name, name),
        default=Recipe.view,
        help=f"the part that should not give the label away; {_DEFAULT}",
    )
    add = parser.add_argument
    add("--folds", type=between(2, 100), default=Recipe.folds, metavar="K", help=_DEFAULT)
    add("--seed", type=between(0, 10**9), default=Recipe.seed, metavar="N", help=_DEFAULT)
    if weighing:
        add("--keep-prior", action="store_true", help="keep the proportions of the labels")
        add(
            "--held-out",
            type=between(1, 10**9),
            default=Recipe.held_out,
            metavar="ROWS",
            help=f"hold out eighths of the file until this many rows have been; {_DEFAULT}",
        )

    add = parser.add_argument_group(
        "models (all but linear need torch and transformers)"
    ).add_argument
    add(
        "--model",
        default=LINEAR,
        metavar="NAME",
        help=f"a Hugging Face encoder to fine-tune, by name or folder; {_DEFAULT}",
    )
    for role, job in _ROLES.items() if weighing else ():
        add(f"--{role}-model", metavar="NAME", help=f"the one that {job}; default: --model")
    add("--epochs", type=between(1, 100), default=Tuning.epochs, metavar="N", help=_DEFAULT)
    for option, limits, default in (
        ("--batch-size", between(1, 4096), Tuning.batch_size),
        ("--learning-rate", between(1e-8, 1.0), Tuning.learning_rate),
        ("--max-tokens", between(8, 8192), Tuning.max_tokens),
    ):
        add(option, type=limits, default=default, metavar="N", help=_DEFAULT)
    add_read_arguments(parser)


def source_of(options: dict[str, Any]) -> Source:
    label_map, language = LabelMap.parse(options["label_map"]), options["language"] or ""
    if options["file"] is not None:
        return read_source(options["file"], read_options(options), label_map, language)
    return accepted_pairs(select(Project.objects.named(options["project"]), language), label_map)


def recipe_of(options: dict[str, Any]) -> Recipe:
    return Recipe(**{name: options[name] for name in Recipe.__annotations__ if name in options})


def models_of(options: dict[str, Any], progress: Callable[[str], None]) -> "Models":
    from annotation.artifacts.choice import choose_models

    estimator, hyp, norm = (options.get(f"{role}_model") or options["model"] for role in _ROLES)
    tuning = Tuning(**{name: options[name] for name in Tuning.__annotations__})
    return choose_models(estimator, hyp, norm, tuning, progress)


def progress_to(stream: Any, options: dict[str, Any]) -> Callable[[str], None]:
    """Each step as a plain line of a command's standard error."""
    return lambda step: stream.write(step, str) if options["verbosity"] else None
