"""Tables as a stream of bytes, in each export format."""

import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, repeat
from typing import Any

import orjson

from annotation.errors import UserError
from annotation.formats.text import guard_formula

Row = Sequence[Any]  # of text, numbers, booleans and None

CONTENT_TYPES = {
    "jsonl": "application/x-ndjson",
    "csv": "text/csv; charset=utf-8",
    "tsv": "text/tab-separated-values; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "opusparcus": "text/plain; charset=utf-8",
}
ROWS_PER_CHUNK = 1000
XLSX_ROWS = 1_048_575

_LINE_BREAKS = {"\x85": b"\\u0085", "\u2028": b"\\u2028", "\u2029": b"\\u2029"}
# XlsxWriter protects a text that looks like an escape, unless the next escape begins inside it.
_MISREAD_IN_XLSX = re.compile(
    r"_x[0-9A-Fa-f]{4}(_x[0-9A-Fa-f]{4}|[\x01-\x08\x0b-\x1f\ufffe\uffff])"
)
_BREAKS_A_RELEASE_ROW = re.compile(r"\r\n|[\t\r\n]")


def encode_table(format: str, fields: Sequence[str], rows: Iterable[Row]) -> Iterator[bytes]:
    if format == "xlsx":
        return _xlsx(fields, rows)
    if format == "jsonl":
        return _jsonl(fields, rows)
    return _release(rows) if format == "opusparcus" else _delimited(format, fields, rows)


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, ROWS_PER_CHUNK)):
        yield batch


def _jsonl(fields: Sequence[str], rows: Iterable[Row]) -> Iterator[bytes]:
    for batch in _batches(rows):
        # Not `join`, which would keep a thousand of orjson's oversized buffers alive at once.
        lines = bytearray()
        for record in map(dict, map(zip, repeat(fields), batch)):
            lines += orjson.dumps(record, None, orjson.OPT_APPEND_NEWLINE)
        chunk = bytes(lines)
        if not chunk.isascii():
            # JSON allows these unescaped, but `str.splitlines` would cut a record at them.
            for character, escape in _LINE_BREAKS.items():
                chunk = chunk.replace(character.encode(), escape)
        yield chunk


def _release(rows: Iterable[Row]) -> Iterator[bytes]:
    """The format has no quoting, so a tab or line break in a text becomes a space."""
    unbroken = _BREAKS_A_RELEASE_ROW.sub
    for batch in _batches(rows):
        lines = ["\t".join([unbroken(" ", cell) for cell in row]) for row in batch]
        yield ("\n".join(lines) + "\n").encode()


def _delimited(format: str, fields: Sequence[str], rows: Iterable[Row]) -> Iterator[bytes]:
    # The byte-order mark makes Excel read a CSV as UTF-8.
    start, delimiter, end = ("\ufeff", ",", "\r\n") if format == "csv" else ("", "\t", "\n")
    encode = _column_encoder(delimiter, guard=format == "csv")
    yield (start + delimiter.join(encode(fields)) + end).encode()
    for batch in _batches(rows):
        lines = list(map(delimiter.join, zip(*map(encode, zip(*batch, strict=True)), strict=True)))
        if format == "tsv":
            lines = [
                _unmistakable(line) if "\n" in line or "\r" in line else line for line in lines
            ]
        yield (end.join(lines) + end).encode()


def _column_encoder(delimiter: str, guard: bool) -> Callable[[Row], Sequence[str]]:
    """Works a column at a time, since one search then clears a thousand plain values."""
    # Semicolons and tabs are quoted in CSV too: spreadsheets may split at them, and what follows
    # would be a cell with no guard.
    needs_quotes = re.compile('["\t\r\n]' if delimiter == "\t" else '[",;\t\r\n]').search
    may_be_formula = re.compile("\0['=+\\-@\t\r]").search

    def encode(values: Row) -> Sequence[str]:
        try:
            joined = "\0" + "\0".join(values)
        except TypeError:
            return [
                encode([value])[0] if isinstance(value, str) else _plain(value) for value in values
            ]
        if guard and may_be_formula(joined):
            values = list(map(guard_formula, values))
        if not needs_quotes(joined):
            return values
        return ['"' + v.replace('"', '""') + '"' if needs_quotes(v) else v for v in values]

    return encode


def _plain(value: object) -> str:
    return "" if value is None else str(value).lower()


def _unmistakable(line: str) -> str:
    """Quote the first field too, which tells a row of several lines from stray quotes."""
    first, tab, rest = line.partition("\t")
    return line if line.startswith('"') else f'"{first}"{tab}{rest}'


def _xlsx(fields: Sequence[str], rows: Iterable[Row]) -> Iterator[bytes]:
    import xlsxwriter  # Slow to load.

    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as file:
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        with xlsxwriter.Workbook(file, options) as workbook:
            sheet = workbook.add_worksheet("data")
            sheet.freeze_panes(1, 0)
            bold = workbook.add_format({"bold": True})
            for column, field in enumerate(fields):
                sheet.set_column(column, column, 60 if field.startswith("sentence") else 14)
                sheet.write_string(0, column, field, bold)
            for number, row in enumerate(rows, 1):
                if number > XLSX_ROWS:
                    raise UserError(f"A sheet holds {XLSX_ROWS:,} rows. Export as jsonl or csv.")
                for column, value in enumerate(row):
                    _write_cell(sheet, number, column, value)
        file.seek(0)
        while chunk := file.read(1 << 16):
            yield chunk


def _write_cell(sheet: Any, row: int, column: int, value: Any) -> None:
    if not isinstance(value, str):
        sheet.write(row, column, value)
    elif _MISREAD_IN_XLSX.search(value) or (value and sheet.write_string(row, column, value)):
        raise UserError(
            f"Row {row} has a text that a cell cannot hold: it is longer than 32,767 characters, "
            "or has overlapping escapes such as _x000D_x000A_. Export as jsonl or csv."
        )
