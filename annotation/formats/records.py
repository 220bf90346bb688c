"""From rows of cells to records, whose cells go by the names of their columns."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from annotation.formats import shapes
from annotation.formats.column_names import SENTENCES
from annotation.formats.columns import (
    Columns,
)
from annotation.formats.limits import MAX_COLUMNS
from annotation.formats.rows import BadRow, Cells, Record

SAMPLE_ROWS = 200
SAMPLE_CHARS = 2_000_000


def first_rows(rows: Iterable[Cells | BadRow]) -> list[Cells]:
    sample: list[Cells] = []
    size = 0
    for row in islice(rows, SAMPLE_ROWS):
        if not isinstance(row, BadRow):
            sample.append(row)
            size += sum(map(len, row[1])) + len(row[1])
            if size > SAMPLE_CHARS and len(sample) > 1:
                break
    return sample


def named_records(
    rows: Callable[[], Iterator[Cells | BadRow]], columns: Columns, strict: bool = False
) -> Iterator[Record | BadRow]:
    """`strict` is for formats in which a stray delimiter shifts the cells after it."""
    header, names = list(columns.header), list(columns.names)
    unused = [
        name
        for name in names
        if re.fullmatch(r"column\d+|Unnamed: 0", name) and name not in columns.roles.values()
    ]
    # pandas and R put row numbers in a first column that has no name.
    index = names[0] if header and names[0] in unused and names[0] != header[0] else None
    while strict and header and not header[len(names) - 1] and names[-1] in unused:
        unused.remove(names.pop())
    width = len(names)
    # If the last column may be empty, a surplus empty cell can mean a stray delimiter before it.
    ends_in_sentence = names[-1] in map(columns.roles.get, SENTENCES)
    widest = MAX_COLUMNS if ends_in_sentence else len(header)
    # The SemEval layout has no header, several columns of metadata, the sentences, and on some
    # rows a credit for each sentence.
    credited = not header and width > 5 and columns.roles.get("sentence2") == names[-1]
    credits = ["credit1", "credit2"] if credited else []
    for row in rows():
        if row[0] <= columns.header_line:
            if not isinstance(row, BadRow) and row[1] != header and _is_pair(row[1], columns):
                yield BadRow(
                    row[0], f"a pair stands above the header on line {columns.header_line}."
                )
            continue
        if isinstance(row, BadRow):
            yield row
            continue
        line, cells = row
        if credits and len(cells) == width + 2:
            yield line, dict(zip(names + credits, cells, strict=True))
        elif len(cells) != width and (not width < len(cells) <= widest or any(cells[width:])):
            yield BadRow(line, f"the table has {width} columns, but this row has {len(cells)}.")
        elif cells != header:  # Joining files repeats the header.
            record = dict(zip(names, cells))  # noqa: B905 (a keyword doubles the cost)
            for name in unused:
                if name == index or not record[name]:
                    del record[name]
            yield line, record


def _is_pair(cells: list[str], columns: Columns) -> bool:
    """Whether a row is data rather than a title or a note."""
    record = dict(zip(columns.names, cells, strict=False))
    sentences = [record.get(columns.roles.get(role, ""), "") for role in SENTENCES]
    return all(shapes.ends_sentence(text) or len(text.split()) > 3 for text in sentences)
