"""Records of JSON Lines and of a JSON array, read one at a time."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import orjson

from annotation.errors import UserError
from annotation.formats.limits import MAX_COLUMNS, MAX_JSON_DEPTH, MAX_ROW_CHARS
from annotation.formats.rows import BadRow, NotText, Record
from annotation.formats.source import JOINED_MARK, Source, count_line_ends

# A subtitle may start with "[Music]" or "{\an8}", so a bracket alone does not mean JSON.
_JSON_START = re.compile(r'\s*(//.*\s+)?(\{\s*["}]|\[\s*([{\["]|\]\s*$))')
_NOT_LINE_BY_LINE = re.compile(r"\s*(\[|[^\r\n]*[{\[,][ \t]*[\r\n](?!\{))")
_BETWEEN_VALUES = re.compile(r"[\s,]*")
_TOO_DEEP = f"the JSON is nested deeper than the limit of {MAX_JSON_DEPTH} levels."


class _Number(str):
    """A number as the file wrote it, since `1.50` or a long id would not survive a float."""

    __slots__ = ()


_DECODER = json.JSONDecoder(parse_float=_Number, parse_int=_Number, parse_constant=lambda _: None)


def is_json(start: str) -> bool:
    return bool(_JSON_START.match(start))


def json_records(source: Source, start: str) -> Iterator[Record | BadRow]:
    values = _streamed(source) if _NOT_LINE_BY_LINE.match(start) else _line_by_line(source)
    first = list(islice(values, 2))
    if len(first) == 1 and isinstance(first[0][1], dict):
        first = [(first[0][0], row) for row in _rows_inside(first[0][1])]
    for item in chain(first, values):
        yield item if type(item) is BadRow else _record(*item)


def _line_by_line(source: Source) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(source.lines(), 1):
        if not line.isspace():
            try:
                yield number, _DECODER.decode(line.removeprefix(JOINED_MARK))
            except json.JSONDecodeError as error:
                yield BadRow(number, f"not valid JSON ({error.msg}, column {error.pos + 1}).")
            except RecursionError:
                yield BadRow(number, _TOO_DEEP)


def _streamed(source: Source) -> Iterator[tuple[int, Any]]:
    """The items of an array, or values that follow each other, however they are laid out."""
    texts = source.texts()
    buffer, position, line = "", 0, 1
    in_array = False
    while True:
        start = _BETWEEN_VALUES.match(buffer, position).end()  # type: ignore[union-attr]
        if start < len(buffer):
            line += count_line_ends(buffer[position:start])
            position = start
            if buffer[start] == ("]" if in_array else "["):
                in_array = not in_array
                position += 1
                continue
        try:
            value, end = _DECODER.raw_decode(buffer, start)
        except json.JSONDecodeError as error:
            # The value may only be cut short by the end of the buffer.
            more = "".join(islice(texts, 1 + (len(buffer) - position) // 50_000))
            if more and len(buffer) - position <= MAX_ROW_CHARS:
                buffer, position = buffer[position:] + more, 0
                continue
            if not more and start == len(buffer) and not in_array:
                return
            problem = f"not valid JSON ({error.msg})"
            if more and (error.pos > len(buffer) - 20 or error.msg.startswith("Unterminated")):
                problem = f"one value is longer than the limit of {MAX_ROW_CHARS:,} characters"
            else:
                line += count_line_ends(buffer[position : error.pos])
            raise UserError(f"{source.name}, line {line}: {problem}.") from None
        except RecursionError:
            raise UserError(f"{source.name}, line {line}: {_TOO_DEEP}") from None
        yield line, value
        line += count_line_ends(buffer[position:end])
        position = end


def _rows_inside(document: dict[str, Any]) -> list[Any]:
    """The rows of a file that is one object: `{"data": [...]}`, or pandas' `{column: {row: }}`."""
    columns = list(document.values())
    if 1 < len(columns) <= MAX_COLUMNS and all(
        isinstance(column, dict) and column.keys() == columns[0].keys() for column in columns
    ):
        return [{name: column[key] for name, column in document.items()} for key in columns[0]]
    lists = [value for value in columns if isinstance(value, list) and value]
    texts = [value for value in columns if type(value) is str]
    if len(lists) == 1 and isinstance(lists[0][0], dict) and len(texts) < 2:
        return lists[0]
    return [document]


def _record(line: int, value: Any) -> Record | BadRow:
    if type(value) is not dict:
        return BadRow(line, 'a row must be an object, as in {"sentence1": ..., "sentence2": ...}.')
    if len(value) > MAX_COLUMNS:
        return BadRow(line, f"the row has more than the limit of {MAX_COLUMNS:,} columns.")
    try:
        record = {
            name: cell.strip() if isinstance(cell, str) else _written(cell)
            for name, cell in value.items()
        }
        if "\0" in "".join(record):
            return BadRow(line, "a key holds a NUL character.")
        orjson.dumps(record)
    except RecursionError:
        return BadRow(line, _TOO_DEEP)
    except orjson.JSONEncodeError:
        return BadRow(line, "a text holds half of a surrogate pair (\\ud800 to \\udfff).")
    return line, record


def _written(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    level = [value]
    for _ in range(MAX_JSON_DEPTH - 1):
        level = [
            item
            for container in level
            for item in (container.values() if isinstance(container, dict) else container)
            if isinstance(item, dict | list)
        ]
        if not level:
            text = orjson.dumps(
                value, lambda number: orjson.Fragment(str(number)), orjson.OPT_PASSTHROUGH_SUBCLASS
            )
            return NotText(text.decode())
    raise RecursionError
