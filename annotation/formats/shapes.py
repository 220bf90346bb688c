"""What the values of a table without a known header say about its columns."""

import re
from collections import Counter
from collections.abc import Sequence

from annotation.errors import UserError
from annotation.formats.column_names import is_usual_name
from annotation.languages import language_code

Grid = Sequence[Sequence[str]]  # rows of equal width

RELEASE_ID = re.compile(r"([a-z]{2,3})-[DTN]\d+")
TRAINING_EXTRAS = ("pmi", "back_translations", "pivots", "edit_distance")

_DERIVED_ID = re.compile(r"p[0-9a-f]{16}")
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
_CODE = re.compile(r"(?=.*\d)[!-~]*[A-Za-z0-9]")
_WORD = re.compile(r"[^\W\d][\w-]*")
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]")
_SENTENCE_END = re.compile(r"""[.!?…。！？؟।]["'”»)]?$""")


def kind(cell: str) -> str:
    if _NUMBER.fullmatch(cell[:100]):
        return "number"
    if len(cell) <= 200 and _CODE.fullmatch(cell):
        return "code"
    if _WORD.fullmatch(cell) and not _UNSPACED_SCRIPT.search(cell):
        return "word"
    return "text"


def ends_sentence(cell: str) -> bool:
    return bool(_SENTENCE_END.search(cell[-2:]))


def column_kinds(rows: Grid) -> list[str]:
    """The commonest kind of each column: number, code, word, text, or empty."""
    kinds = []
    for column in zip(*rows, strict=True):
        counts = Counter(kind(cell) for cell in column if cell)
        if counts["text"] and 2 * counts["text"] >= counts.total():
            kinds.append("text")
        else:
            kinds.append(counts.most_common(1)[0][0] if counts else "empty")
    return kinds


def is_release(rows: Grid) -> bool:
    """Whether the rows are an id, two sentences, and a score or a training set's four figures."""
    if not rows or len(rows[0]) not in (4, 7):
        return False
    if all(RELEASE_ID.fullmatch(row[0]) or _DERIVED_ID.fullmatch(row[0]) for row in rows):
        return True
    first, *middle, _ = column_kinds(rows)
    return (
        len(rows[0]) == 4
        and all(re.fullmatch(r"-?\d+\.\d|", row[3]) for row in rows)
        and any(row[3] for row in rows)
        and (first == "code" or (first != "text" and not {"number", "code"} & set(middle)))
        and not any(row[0].startswith('"') for row in rows)
    )


def first_row_is_header(rows: Grid) -> bool | None:
    """None where it may be either."""
    first, rest = rows[0], rows[1:]
    usual_names = sum(map(is_usual_name, first))
    if usual_names > 1 or not rest:
        return usual_names > 1
    kinds = column_kinds(rest)
    figures = [
        kind(cell) in ("number", "code")
        for cell, usual in zip(first, kinds, strict=True)
        if cell and usual in ("number", "code")
    ]
    if any(figures):
        return False
    texts = [position for position, usual in enumerate(kinds) if usual == "text"]
    short = all(
        len(first[position].split()) <= 3 and not ends_sentence(first[position])
        for position in texts
    )
    if short and (figures or usual_names):
        return True
    single_words = all(kind(first[position]) != "text" for position in texts)
    others_end = all(ends_sentence(row[position]) for row in rest for position in texts)
    return None if texts and short and (single_words or others_end) else False


def roles_by_shape(rows: Grid) -> dict[str, int]:
    """The positions of the roles; empty unless just two columns are text."""
    if is_release(rows):
        return {"id": 0, "sentence1": 1, "sentence2": 2, "label": 3}
    kinds = column_kinds(rows)
    varied = [2 * len(set(column)) > len(column) for column in zip(*rows, strict=True)]
    texts = [position for position, usual in enumerate(kinds) if usual == "text"]
    if len(texts) < 2:
        texts = [
            position
            for position, usual in enumerate(kinds)
            if usual == "text" or (usual == "word" and varied[position])
        ]
    if len(texts) != 2:
        return {}
    roles = {"sentence1": texts[0], "sentence2": texts[1]}
    others = [p for p, usual in enumerate(kinds) if p not in texts and usual != "empty"]
    for position in others:
        if _are_languages({row[position] for row in rows}):
            roles["language"] = position
            others.remove(position)
            break
    after = [position for position in others if position > texts[1]]
    if texts[0] == 1 and 0 in others and _are_ids([row[0] for row in rows], kinds[0], bool(after)):
        roles["id"] = others.pop(0)
    if others:
        roles["label"] = after[0] if after else others[-1]
    return roles


def _are_languages(values: set[str]) -> bool:
    """Two-letter codes only, and not `no` alone, which is more often a label."""
    try:
        return values != {"no"} and all(
            len(value) == 2 and language_code(value) for value in values
        )
    except UserError:
        return False


def _are_ids(values: list[str], usual_kind: str, label_follows: bool) -> bool:
    """Whether the column before the sentences holds ids. It may also hold labels."""
    if usual_kind != "number":
        return usual_kind == "code" or len(set(values)) == len(values)
    numbers = [int(value[:18]) for value in values if value.isdecimal()]
    if 2 * len(numbers) <= len(values):
        return False
    return numbers == sorted(set(numbers)) or (
        2 * len(set(numbers)) >= len(numbers) and (label_follows or max(numbers) > 9)
    )
