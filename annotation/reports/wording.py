"""Phrases that several reports share."""

from annotation.presenting.document import Block, Cell, Paragraph
from annotation.scales import Scale

PEOPLE_SHOWN = 50


def simulation_warning(simulated: bool) -> list[Block]:
    text = "These figures include simulated annotations, which no person made."
    return [Paragraph(text, "warning")] if simulated else []


def label_names(scale: Scale) -> list[str]:
    return [
        label.name if label.name.lower() == label.value.lower() else f"{label.value} {label.name}"
        for label in scale.labels
    ]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shown(value: float | None, spec: str, unit: str = "") -> str:
    return "–" if value is None else f"{value:{spec}}{unit}"


def statistic(value: float | None) -> Cell:
    return Cell(value, "undefined" if value is None else "")
