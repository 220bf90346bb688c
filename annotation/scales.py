"""Rating scales, read from TOML. A label's code is its index in the scale; trash comes last."""

import re
import tomllib
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from annotation.errors import UserError

TRASH = "trash"
BUILT_IN = ("paraphrase", "binary", "nli")
MAX_LABELS = 20
MAX_FILE_BYTES = 200_000
RESERVED_KEYS = ("z", "n", "?")

_TRASH_DEFAULTS = {
    "value": TRASH,
    "name": "Trash",
    "colour": "#5f6670",
    "description": "A sentence is in the wrong language, misspelt or malformed. "
    "Careless punctuation or capitalisation is no reason.",
}
_COLOURS = ("#1f5fa8", "#8a4b9c", "#0f766e", "#b45309", "#9f1239", "#4d7c0f")


@dataclass(frozen=True)
class Label:
    value: str
    name: str
    key: str
    colour: str
    description: str
    examples: tuple[tuple[str, str], ...]
    merged: str


@dataclass(frozen=True, eq=False)
class Scale:
    name: str
    question: str
    guidelines: str
    ordered: bool
    swappable: bool
    sentence_names: tuple[str, str]
    labels: tuple[Label, ...]  # lowest grade first, trash last

    @cached_property
    def values(self) -> tuple[str, ...]:
        return tuple(label.value for label in self.labels)

    @cached_property
    def trash_code(self) -> int:
        return len(self.labels) - 1

    @cached_property
    def grades(self) -> tuple[float, ...]:
        """What each label but trash adds to a score: its number, or else its rank from 1."""
        values = self.values[:-1]
        if all(re.fullmatch(r"-?\d+(\.\d+)?", value) for value in values):
            return tuple(float(value) for value in values)
        return tuple(float(rank) for rank in range(1, len(values) + 1))

    @cached_property
    def merged_classes(self) -> tuple[str, ...]:
        """The merged class of each code; a label that is merged with none is its own class."""
        return tuple(label.merged or label.value for label in self.labels)

    @property
    def has_merged_classes(self) -> bool:
        return len(set(self.merged_classes)) < len(self.labels)

    def code(self, value: str) -> int:
        try:
            return self.values.index(value)
        except ValueError:
            raise UserError(
                f"{value[:40]!r} is not a label of the {self.name} scale. "
                f"Its labels are {', '.join(self.values)}."
            ) from None


def scale_source(name_or_file: str) -> str:
    """What a project stores for a scale: a built-in name, or the checked text of a TOML file."""
    if name_or_file in BUILT_IN:
        return name_or_file
    path = Path(name_or_file)
    if not path.is_file():
        raise UserError(
            f"{name_or_file!r} is neither a built-in scale ({', '.join(BUILT_IN)}) nor a file."
        )
    if path.stat().st_size > MAX_FILE_BYTES:
        raise UserError(f"{path} is too large for a scale: the limit is {MAX_FILE_BYTES:,} bytes.")
    try:
        source = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8, which TOML requires. Save it as UTF-8.") from None
    load_scale(source)
    return source


@lru_cache(maxsize=64)
def load_scale(source: str) -> Scale:
    """The scale with this built-in name, or the one that this TOML text defines."""
    if source in BUILT_IN:
        source = (Path(__file__).parent / "builtin_scales" / f"{source}.toml").read_text("utf-8")
    try:
        table = tomllib.loads(source)
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"The scale is not valid TOML: {error}.") from None
    _check_fields(
        table,
        "the scale",
        name=str,
        question=str,
        guidelines=str,
        ordered=bool,
        swappable=bool,
        sentence_names=list,
        labels=list,
    )
    scale = Scale(
        name=table.get("name", "custom"),
        question=table.get("question", "Which label fits this pair?"),
        guidelines=table.get("guidelines", ""),
        ordered=table.get("ordered", False),
        swappable=table.get("swappable", False),
        sentence_names=_two_texts(
            table.get("sentence_names", ["Sentence 1", "Sentence 2"]), "sentence_names"
        ),
        labels=_labels(table.get("labels", [])),
    )
    if scale.ordered and list(scale.grades) != sorted(set(scale.grades)):
        raise UserError("List the labels of an ordered scale from the lowest to the highest.")
    return scale


def _labels(entries: list[Any]) -> tuple[Label, ...]:
    tables = [{"value": entry} if isinstance(entry, str) else entry for entry in entries]
    if not all(isinstance(table, dict) for table in tables):
        raise UserError('Give each label as a [[labels]] table or as quoted text, such as "1".')
    graded = [table for table in tables if table.get("value") != TRASH]
    if not 2 <= len(graded) <= MAX_LABELS:
        raise UserError(f"A scale needs 2 to {MAX_LABELS} [[labels]] besides trash.")
    trash = next((table for table in tables if table.get("value") == TRASH), {})
    digits_are_keys = all(re.fullmatch(r"\d", str(table.get("value"))) for table in graded)
    labels = [
        _label(
            table,
            key=str(table.get("value")) if digits_are_keys else str(rank + 1) if rank < 9 else "",
            colour=_COLOURS[rank % len(_COLOURS)],
        )
        for rank, table in enumerate(graded)
    ]
    labels.append(_label(_TRASH_DEFAULTS | trash | {"key": "", "merged": ""}, key="", colour=""))
    for what, taken in (
        ("value", [label.value.casefold() for label in labels]),
        ("key", [label.key for label in labels if label.key]),
    ):
        if len(set(taken)) < len(taken):
            raise UserError(f"Two labels of the scale have the same {what}.")
    return tuple(labels)


def _label(table: dict[str, Any], key: str, colour: str) -> Label:
    _check_fields(
        table,
        "a label",
        value=str,
        name=str,
        key=str,
        colour=str,
        description=str,
        examples=list,
        merged=str,
    )
    value = table.get("value", "").strip()
    if not 0 < len(value) <= 40 or not value.isprintable():
        raise UserError("Every label needs a value of 1 to 40 printable characters.")
    label = Label(
        value=value,
        name=table.get("name", value),
        key=table.get("key", key).lower(),
        colour=table.get("colour", colour),
        description=table.get("description", ""),
        examples=tuple(_two_texts(pair, "An example") for pair in table.get("examples", [])),
        merged=table.get("merged", ""),
    )
    if not re.fullmatch(r"[0-9a-z]?", label.key) or label.key in RESERVED_KEYS:
        raise UserError(f"The key of label {value!r} must be one digit, or a letter but n and z.")
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", label.colour):
        raise UserError(f'Write the colour of label {value!r} like "#1f5fa8".')
    return label


def _check_fields(table: dict[str, Any], where: str, **types: type) -> None:
    described = {str: "quoted text", bool: "true or false", list: "a list"}
    for field, value in table.items():
        if field not in types:
            raise UserError(f"Unknown field {field!r} in {where}. Known: {', '.join(types)}.")
        if not isinstance(value, types[field]):
            raise UserError(f"The field {field!r} of {where} must be {described[types[field]]}.")


def _two_texts(value: object, what: str) -> tuple[str, str]:
    match value:
        case [str(first), str(second)]:
            return first, second
    raise UserError(f"{what} must be a list of two quoted texts.")
