from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandParser

from annotation.artifacts.examples import encode_rows
from annotation.artifacts.recipe import DEFAULT_EPSILON
from annotation.errors import UserError
from annotation.management import modelling
from annotation.management.base import ProjectCommand, open_output
from annotation.management.files import refuse_overwriting
from annotation.presenting.render import FORMATS, render

if TYPE_CHECKING:
    from annotation.artifacts.weights import Weighting


class Command(ProjectCommand):
    help = "Weight each row so that a model trained with the weights cannot learn the artifact."

    def add_arguments(self, parser: CommandParser) -> None:
        modelling.add_file_argument(parser)
        super().add_arguments(parser)
        parser.add_argument("--language", metavar="L", help="only this language")
        parser.add_argument(
            "--output", required=True, metavar="OUT.jsonl", help="or .csv, .tsv or .xlsx"
        )
        parser.add_argument(
            "--format", choices=FORMATS, default="text", help="of the summary; default: text"
        )
        method = parser.add_argument_group(
            "method (with none of these, a strength is searched for)"
        )
        method.add_argument(
            "--epsilon",
            type=modelling.between(0.0, 1.0),
            metavar="E",
            help="the paper's weights, 1 / ((1 - E) P + E)",
        )
        method.add_argument(
            "--sharpen",
            type=modelling.between(0.0, 100.0),
            metavar="B",
            help=f"raise P to this power first; E is then {DEFAULT_EPSILON} unless given",
        )
        method.add_argument(
            "--strength",
            type=modelling.between(0.0, 100.0),
            metavar="S",
            help="the default kind of weights at this strength, without the search",
        )
        modelling.add_modelling_arguments(parser, weighing=True)

    def handle(self, *args: Any, **options: Any) -> None:
        output, file = options["output"], options["file"]
        refuse_overwriting(output, [file] if file else [])
        with open_output(output) as stream:
            weighting, source = _weighting(options), modelling.source_of(options)

            from annotation.artifacts.balancing import balance
            from annotation.reports.balance_document import balance_document

            progress = modelling.progress_to(self.stderr, options)
            models, recipe = modelling.models_of(options, progress), modelling.recipe_of(options)
            report = balance(source, models, recipe, weighting, progress)
            stream.writelines(
                encode_rows(source.rows, _format_of(output), weight=report._weights.tolist())
            )
        summary = render(report, lambda: balance_document(report), options["format"])
        (self.stderr if output == "-" else self.stdout).write(summary, str)


def _format_of(output: str) -> str:
    extension = Path(output).suffix.lower().lstrip(".")
    return extension if extension in ("csv", "tsv", "xlsx") else "jsonl"


def _weighting(options: dict[str, Any]) -> "Weighting | None":
    from annotation.artifacts.weights import InverseProbability, Residual

    epsilon, sharpen, strength = options["epsilon"], options["sharpen"], options["strength"]
    if epsilon is None and sharpen is None:
        return None if strength is None else Residual(strength)
    if strength is not None:
        raise UserError("--strength is another method than --epsilon and --sharpen. Choose one.")
    return InverseProbability(
        DEFAULT_EPSILON if epsilon is None else epsilon, 1.0 if sharpen is None else sharpen
    )
