"""The one reader of pair files and annotation files, for every command and page."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from annotation.errors import UserError
from annotation.formats.column_names import SENTENCES
from annotation.formats.columns import Roles
from annotation.formats.limits import MAX_ID_CHARS, MAX_SENTENCE_CHARS
from annotation.formats.options import ReadOptions
from annotation.formats.read_ahead import READ_AHEAD_BYTES, read_ahead
from annotation.formats.rows import BadRow, BadRows, NotText, PairRow
from annotation.formats.source import Source, open_source
from annotation.formats.table import open_table
from annotation.formats.text import quoted

__all__ = ["BadRow", "PairFile", "PairRow", "open_annotations", "open_pairs", "read_pairs"]

ANNOTATION_ROLES = Roles(("id", "annotator", "label"), (*SENTENCES, "language", "time", "counted"))
_NO_COLUMN = "\0"  # No file can have a column of this name.


class PairFile:
    """Iterate over it for the rows. In a file of annotations the sentences may be empty."""

    def __init__(self, source: Source, roles: Roles, options: ReadOptions, ahead: bool) -> None:
        self.name = source.name
        self._source = source
        self._table = open_table(source, roles, options)
        self._reads_ahead = ahead and source.size >= READ_AHEAD_BYTES
        self._needs_sentences = "sentence1" in roles.required
        self.format = self._table.format
        self.columns = self._table.columns
        self.roles = self.columns.describe()

    @property
    def share_read(self) -> float:
        return self._source.position / max(self._source.size, 1)

    def column_of(self, role: str) -> str:
        return (self._table.late_roles | self.columns.roles).get(role, _NO_COLUMN)

    def __iter__(self) -> Iterator[PairRow | BadRow]:
        return read_ahead(self._rows(), self._source) if self._reads_ahead else self._rows()

    def _rows(self) -> Iterator[PairRow | BadRow]:
        id_name, first_name, second_name, label_name, language_name = (
            self.column_of(role) for role in ("id", *SENTENCES, "label", "language")
        )
        new_row = tuple.__new__  # Half the time of calling the class, over millions of rows.
        for row in self._table.records():
            if isinstance(row, BadRow):
                yield row
                continue
            line, record = row
            if "\0" in "".join(record.values()):
                yield BadRow(line, "it holds a NUL character, which is not text.")
                continue
            pair_id = record.pop(id_name, "")
            first, second = record.pop(first_name, ""), record.pop(second_name, "")
            if not (
                type(first) is type(second) is type(pair_id) is str
                and 0 < len(first) <= MAX_SENTENCE_CHARS
                and 0 < len(second) <= MAX_SENTENCE_CHARS
                and len(pair_id) <= MAX_ID_CHARS
                and pair_id.isprintable()
            ) and (problem := self._problem(pair_id, first, second)):
                yield BadRow(line, problem)
                continue
            language = record.pop(language_name, "")
            label = record.get(label_name, "")
            yield new_row(PairRow, (line, pair_id, first, second, label, language, record))

    def _problem(self, pair_id: str, first: str, second: str) -> str:
        for what, text, limit in (
            ("the id", pair_id, MAX_ID_CHARS),
            ("sentence 1", first, MAX_SENTENCE_CHARS),
            ("sentence 2", second, MAX_SENTENCE_CHARS),
        ):
            if isinstance(text, NotText):
                return f"{what} is {quoted(text)}, which the file does not store as text."
            if len(text) > limit:
                return f"{what} has {len(text):,} characters; the limit is {limit:,}."
        if not pair_id.isprintable():
            return f"the id {quoted(pair_id)} holds a tab, a line break or an invisible character."
        if not (first and second) and (self._needs_sentences or first or second):
            return f"sentence {2 if first else 1} is empty."
        return ""


@contextmanager
def open_pairs(
    path: str | Path,
    options: ReadOptions | None = None,
    required: Sequence[str] = (),
    name: str = "",
    ahead: bool = False,
) -> Iterator[PairFile]:
    """`required` lists what the file must have besides the sentences: id, label or language."""
    options = options or ReadOptions()
    optional = tuple(role for role in ("id", "label", "language") if role not in required)
    with open_source(path, options.encoding, name) as source:
        yield PairFile(source, Roles((*SENTENCES, *required), optional), options, ahead)


@contextmanager
def open_annotations(
    path: str | Path, options: ReadOptions | None = None, name: str = "", ahead: bool = False
) -> Iterator[PairFile]:
    """The annotator, time and `counted` of a row are among its extras: see `column_of`."""
    options = options or ReadOptions()
    with open_source(path, options.encoding, name) as source:
        yield PairFile(source, ANNOTATION_ROLES, options, ahead)


def read_pairs(
    path: str | Path, options: ReadOptions | None = None, required: Sequence[str] = ()
) -> list[PairRow]:
    """All rows of a file that has no bad ones."""
    rows = []
    with open_pairs(path, options, required) as file:
        bad = BadRows(file.name)
        for row in file:
            if isinstance(row, BadRow):
                bad.add(*row)
            else:
                rows.append(row)
    if bad.count:
        raise UserError("\n".join(bad.describe()))
    return rows
