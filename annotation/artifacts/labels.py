"""Telling which spellings are one label, and turning one set of labels into another."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from annotation.errors import UserError
from annotation.scales import TRASH

NO_LABEL = ("", "-", TRASH)
_NUMBER = r"-?\d+(?:\.\d+)?"


def label_key(label: str) -> str:
    """Equal for `NEUTRAL` and `neutral`, and for `4.0` and `4`."""
    label = unicodedata.normalize("NFKC", label).strip().casefold()
    return label.rstrip("0").rstrip(".") if "." in label and _is_number(label) else label


def label_order(label: str) -> tuple[float, str]:
    return float(label) if _is_number(label) else float("inf"), label_key(label)


def absent_labels(labels: Collection[str]) -> set[str]:
    """Those of a file's labels that stand for having none."""
    numbers = {float(label) for label in labels if _is_number(label)}
    # Beside classes numbered up from 0 or 1, -1 is how Hugging Face writes "no label" and how
    # the original Opusparcus tool writes trash. In -1, 0, 1 or -2 to 2 it is a class.
    filler = bool(numbers) and min(numbers) == -1 and max(numbers) >= 2
    absent = (*NO_LABEL, "-1") if filler else NO_LABEL
    return {label for label in labels if label_key(label) in absent}


@dataclass(frozen=True)
class LabelMap:
    """Rules of the form (a label or `LOW..HIGH`, what it becomes). The first that fits is used."""

    rules: tuple[tuple[str, str], ...] = ()

    @classmethod
    def parse(cls, texts: Iterable[str]) -> "LabelMap":
        rules = []
        for rule in (rule for text in texts for rule in text.split(",") if rule.strip()):
            old, equals, new = (part.strip() for part in rule.partition("="))
            if not (old and equals) or "=" in new:
                raise UserError(
                    f"{rule[:40]!r} is not a rule of --label-map. Write rules like "
                    "1=contradiction,2..4=neutral,0=- where - leaves the rows out."
                )
            rules.append((old, new))
        return cls(tuple(rules))

    def apply(self, label: str) -> str:
        return next((new for old, new in self.rules if _fits(old, label)), label)


def _fits(pattern: str, label: str) -> bool:
    if span := re.fullmatch(rf"({_NUMBER})\.\.({_NUMBER})", pattern):
        return _is_number(label) and float(span[1]) <= float(label) <= float(span[2])
    return label_key(pattern) == label_key(label)


def _is_number(label: str) -> bool:
    return re.fullmatch(_NUMBER, label) is not None
