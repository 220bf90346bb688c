"""Rows of TSV and CSV, and the decision whether a TSV's quotes are quoting or text."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator
from itertools import chain

from annotation.errors import UserError
from annotation.formats.limits import MAX_ROW_CHARS
from annotation.formats.rows import BadRow, Cells
from annotation.formats.source import JOINED_MARK, Source
from annotation.formats.text import unguard_formula

MAX_LINES_READ_AGAIN = 1_000_000

csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARS))

_QUOTED_FIELD = {"yes": r'"(?:[^"]|"")*+"', "backslash": r'"(?:\\"|[^"])*+"'}
_WELL_FORMED_ROW = {
    style: re.compile(rf'(?:{field}|[^"\t\r\n]*+)(?:\t(?:{field}|[^"\t\r\n]*+))*+[\r\n]*')
    for style, field in _QUOTED_FIELD.items()
}
_PLAIN_QUOTED_FIELDS = re.compile(r'"[^"\t]*"(\t"[^"\t]*")+[\r\n]*')
_FIRST_FIELD_QUOTED = re.compile(r'"(?:[^"\t]|"")*+"\t')


def split_rows(
    source: Source, delimiter: str, quoting: Callable[[], str]
) -> Iterator[Cells | BadRow]:
    """The rows that are not empty. `quoting` is asked only when a quote turns up."""
    lines = enumerate(source.lines(), 1)
    again: deque[tuple[int, str]] = deque()
    read_again = 0
    guarded = delimiter != "\t"
    strip = str.strip

    def continued(taken: list[tuple[int, str]], backslash: bool) -> Iterator[str]:
        size = 0
        while size <= MAX_ROW_CHARS:
            line = taken[-1][1]
            size += len(line)
            yield line.replace('\\"', '""') if backslash else line
            following = again.popleft() if again else next(lines, None)
            if following is None:
                return
            taken.append(following)

    while numbered := (again.popleft() if again else next(lines, None)):
        number, line = numbered
        line = line.removeprefix(JOINED_MARK)
        if '"' not in line or quoting() == "no":
            cells = line.rstrip("\r\n").split(delimiter)
        else:
            taken = [(number, line)]
            feed = continued(taken, quoting() == "backslash")
            try:
                cells = next(
                    csv.reader(feed, delimiter=delimiter, strict=True, skipinitialspace=guarded)
                )
            except csv.Error:
                # A stray quote must not take the following rows with it.
                again.extendleft(reversed(taken[1:]))
                read_again += len(taken) - 1
                problem = "a quote is not closed properly. If quotes are text, use --quoting no."
                if read_again > MAX_LINES_READ_AGAIN:
                    raise UserError(f"{source.name}, line {number}: {problem}") from None
                yield BadRow(number, problem)
                continue
        if guarded:
            cells = [unguard_formula(cell) if "'" in cell else cell for cell in cells]
        cells = list(map(strip, cells))
        if any(cells):
            yield number, cells


def tsv_quoting(source: Source) -> str:
    """A TSV is quoted only if every field with a quote in it is a well-formed quoted field."""
    if _is_well_formed(source, "yes"):
        return "yes"
    lines = (line for line in source.lines() if "\t" in line)
    first = next(lines, "")
    # R quotes every column name and, unless told otherwise, writes a quote in a text as \".
    if _PLAIN_QUOTED_FIELDS.fullmatch(first) and _is_well_formed(source, "backslash"):
        return "backslash"
    return "no"


def _is_well_formed(source: Source, style: str) -> bool:
    lines = source.lines()
    tabs = 0  # in the latest row
    for first in lines:
        if '"' not in first:
            tabs = first.count("\t") or tabs
            continue
        row = _lines_to_closing_quote(chain([first.removeprefix(JOINED_MARK)], lines), style)
        text = "".join(row)
        if not _WELL_FORMED_ROW[style].fullmatch(text):
            return False
        separators = re.sub(_QUOTED_FIELD[style], "", text).count("\t")
        if separators < text.count("\t") and not _FIRST_FIELD_QUOTED.match(first):
            # A quotation that runs over two subtitles looks like one field with tabs in it. If
            # each of its lines is a whole row as it stands, that is what they are.
            whole_row = tabs or first.count("\t")
            if all(line.count("\t") == whole_row for line in row if line.strip()):
                return False
        tabs = separators or tabs
    return True


def _lines_to_closing_quote(lines: Iterator[str], style: str) -> list[str]:
    row = []
    quotes = size = 0
    for line in lines:
        row.append(line)
        quotes += line.count('"') - (line.count('\\"') if style == "backslash" else 0)
        size += len(line)
        if quotes % 2 == 0 or size > MAX_ROW_CHARS:
            break
    return row
