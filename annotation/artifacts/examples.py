"""The labelled rows of a file or a project."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from annotation.artifacts.labels import LabelMap, absent_labels, label_key
from annotation.errors import UserError
from annotation.formats.options import ReadOptions
from annotation.formats.reader import read_pairs
from annotation.formats.text import derived_id
from annotation.formats.writers import encode_table
from annotation.languages import language_code, language_name
from annotation.scales import MAX_LABELS

ANY_LANGUAGE = "all"  # of a file that names none


class Example(NamedTuple):
    id: str
    sentence1: str
    sentence2: str
    label: str
    language: str = ANY_LANGUAGE


@dataclass(frozen=True)
class Source:
    name: str
    rows: Sequence[Example]
    unlabelled: int = 0  # rows that were left out

    @classmethod
    def of(cls, name: str, rows: Sequence[Example], label_map: LabelMap | None = None) -> "Source":
        """Keep the rows that have a label after mapping, with one spelling for each label."""
        written = dict.fromkeys(row.label for row in rows)
        mapped = {label: label_map.apply(label) if label_map else label for label in written}
        absent = absent_labels(set(mapped.values()))
        spellings: dict[str, str] = {}
        final = {
            old: spellings.setdefault(label_key(new), new)
            for old, new in mapped.items()
            if new not in absent
        }
        if len(spellings) > MAX_LABELS:
            raise UserError(
                f"{name} has {len(spellings):,} different labels, and the limit is {MAX_LABELS}. "
                "Group scores into classes with --label-map, as in 0..2.5=no,2.5..5=yes, or name "
                "another column with --columns label=NAME."
            )
        kept = [row._replace(label=final[row.label]) for row in rows if row.label in final]
        return cls(name, kept, len(rows) - len(kept))

    def by_language(self) -> dict[str, list[int]]:
        """The positions of each language's rows."""
        positions: dict[str, list[int]] = {}
        for position, row in enumerate(self.rows):
            positions.setdefault(row.language, []).append(position)
        return dict(sorted(positions.items()))


def read_source(
    path: str,
    options: ReadOptions | None = None,
    label_map: LabelMap | None = None,
    language: str = "",
) -> Source:
    """A labelled file. `language` keeps one language's rows, and names that of rows with none."""
    name, wanted = "Standard input" if path == "-" else path, language and language_code(language)
    rows = [
        Example(
            row.id or derived_id(row.sentence1, row.sentence2),
            row.sentence1,
            row.sentence2,
            row.label,
            language_code(row.language) if row.language else wanted or ANY_LANGUAGE,
        )
        for row in read_pairs(path, options=options or ReadOptions(), required=("label",))
    ]
    if wanted and not (rows := [row for row in rows if row.language == wanted]):
        raise UserError(f"{name} has no pairs in {language_name(wanted)}.")
    return Source.of(name, rows, label_map)


def encode_rows(
    rows: Sequence[Example], format: str = "jsonl", **more: Sequence[float]
) -> Iterator[bytes]:
    """One line a row, with any further columns. The language is there if the rows have one."""
    named = any(row.language != ANY_LANGUAGE for row in rows)
    fields = Example._fields if named else Example._fields[:-1]
    lines = ((*row[: len(fields)], *rest) for row, *rest in zip(rows, *more.values(), strict=True))
    return encode_table(format, (*fields, *more), lines)
