"""Any supported file as named columns and a stream of records. The content names the format."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import islice

from annotation.errors import UserError
from annotation.formats import shapes
from annotation.formats.column_names import USUAL_NAMES, parse_columns, plain
from annotation.formats.columns import (
    Columns,
    Roles,
    UnclearColumns,
    find_columns,
    named_columns,
    usual_width,
)
from annotation.formats.delimited import split_rows, tsv_quoting
from annotation.formats.json_rows import is_json, json_records
from annotation.formats.options import DELIMITERS, ReadOptions
from annotation.formats.records import first_rows, named_records
from annotation.formats.rows import BadRow, Cells, Record
from annotation.formats.source import Source
from annotation.formats.text import quoted

JSON_SAMPLE_ROWS = 20

_UNREAD_FORMATS = {
    b"```": "inside a Markdown code fence. Remove its first and last lines",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as plain xlsx or CSV",
    b"PAR1": "a Parquet file. Convert it to JSON Lines or CSV",
    b"%PDF-": "a PDF file, not a table",
}


@dataclass(frozen=True)
class Table:
    format: str  # for people to read: "TSV", "xlsx, sheet 'Pairs'"
    columns: Columns
    records: Callable[[], Iterator[Record | BadRow]]
    late_roles: dict[str, str] = field(default_factory=dict)  # as `columns.roles`


def open_table(source: Source, roles: Roles, options: ReadOptions) -> Table:
    magic = next(source.chunks(), b"")
    if magic.startswith(b"PK\x03\x04"):
        return _workbook(source, roles, options)
    for signature, what in _UNREAD_FORMATS.items():
        if magic.startswith(signature):
            raise UserError(f"{source.name} is {what}.")
    start = next(source.texts(), "")
    if not start.strip():
        raise UserError(f"{source.name} is empty, or starts with pages of white space.")
    if start.count("\0") > len(start) // 10:
        raise UserError(
            f"{source.name}, line 1: this is not text in the encoding tried. If it is UTF-16 "
            "without a byte-order mark, use --encoding utf-16-le."
        )
    if is_json(start) and not options.delimiter:
        return _json(source, start, roles, options)
    return _delimited(source, roles, options)


def _json(source: Source, start: str, roles: Roles, options: ReadOptions) -> Table:
    first = list(islice(json_records(source, start), JSON_SAMPLE_ROWS))
    sample = [row[1] for row in first if not isinstance(row, BadRow)]
    if not sample:
        raise _nothing_readable(source, first)
    names = tuple(dict.fromkeys(name for record in sample for name in record))
    grid = [[record.get(name, "") for name in names] for record in sample]
    try:
        found = named_columns(names, grid, roles, options)
    except UserError as error:
        raise _about(source, error) from None
    columns = Columns(names, {role: names[position] for role, position in found.items()}, grid)
    # A row need not have every key, so an id or a language may first turn up after the sample.
    taken = {*names, *found, *parse_columns(options.columns, roles.all)}
    late = {role: role for role in roles.all if role not in taken}
    aliases = {name: role for role in late for name in USUAL_NAMES.get(role, ())}

    def records() -> Iterator[Record | BadRow]:
        seen = set(names)
        for row in json_records(source, start):
            if not isinstance(row, BadRow) and not seen.issuperset(record := row[1]):
                for name in [name for name in record if name not in seen]:
                    if (role := aliases.get(plain(name))) and role not in record:
                        record[role] = record.pop(name)
            yield row

    return Table("JSON", columns, records, late)


def _workbook(source: Source, roles: Roles, options: ReadOptions) -> Table:
    from annotation.formats.workbook import read_sheets, sheet_rows  # Slow to load.

    tables, refusals = {}, []
    for sheet in read_sheets(source, options.sheet):
        if sample := first_rows(sheet_rows(sheet)):
            try:
                columns = find_columns(sample, roles, options)
            except UserError as error:
                refusals.append(error)
                continue
            rows = partial(sheet_rows, sheet)
            tables[sheet.name] = Table(
                f"xlsx, sheet {quoted(sheet.name)}", columns, partial(named_records, rows, columns)
            )
    if len(tables) > 1:
        raise UserError(
            f"{source.name} has several sheets that could be meant: "
            f"{', '.join(map(quoted, tables))}. Choose one with --sheet."
        )
    if not tables:
        raise _about(source, refusals[0]) if refusals else _nothing_readable(source, [])
    return tables.popitem()[1]


def _delimited(source: Source, roles: Roles, options: ReadOptions) -> Table:
    readings: list[tuple[float, Table]] = []
    refusals: list[tuple[float, UserError]] = []
    headed: list[Table] = []
    has_tabs = False
    for delimiter in _delimiters(options):
        rows = partial(split_rows, source, delimiter, _quoting(source, delimiter, options))
        sample = first_rows(rows())
        if not sample:
            continue
        width = usual_width(sample)
        regularity = sum(len(cells) == width > 1 for _, cells in sample) / len(sample)
        try:
            columns = find_columns(sample, roles, options)
        except UserError as error:
            refusals.append((0 if has_tabs else regularity, error))
        else:
            name = "TSV" if delimiter == "\t" else f"CSV with {quoted(delimiter)} between fields"
            table = Table(name, columns, partial(named_records, rows, columns, strict=True))
            if options.delimiter or (columns.header and "\t" not in "".join(columns.header)):
                headed.append(table)
                if columns.header_line <= 1:
                    break
            elif delimiter == "\t" or not (has_tabs or _is_prose(sample)):
                readings.append((regularity, table))
        # Sentences hold commas and semicolons, but seldom tabs: only a header outweighs those.
        has_tabs |= delimiter == "\t" and regularity >= 0.5
    if headed:
        return min(headed, key=lambda table: table.columns.header_line)
    readings.sort(key=lambda reading: -reading[0])
    if readings[1:] and readings[1][0] >= 0.9 * readings[0][0]:
        raise UserError(
            f"{source.name} can be read as {readings[0][1].format} or as {readings[1][1].format}. "
            "Choose with --delimiter."
        )
    best, refusal = max(refusals, key=lambda refused: refused[0], default=(0.0, None))
    if readings and readings[0][0] >= 0.5:
        return readings[0][1]
    if refusal and (best or options.delimiter or not isinstance(refusal, UnclearColumns)):
        raise _about(source, refusal)
    if not refusals and not readings:
        raise _nothing_readable(source, islice(rows(), 1))
    raise UserError(
        f"{source.name} is not a table whose columns are clearly separated by a tab, comma, "
        "semicolon or |. If it is one, name the separator with --delimiter."
    )


def _delimiters(options: ReadOptions) -> list[str]:
    if not options.delimiter:
        return list(DELIMITERS.values())
    delimiter = (DELIMITERS | {"\\t": "\t"}).get(options.delimiter.lower(), options.delimiter)
    if len(delimiter) != 1 or delimiter in '"\r\n\0 ':
        raise UserError(f"--delimiter must be {', '.join(DELIMITERS)} or one other character.")
    return [delimiter]


def _quoting(source: Source, delimiter: str, options: ReadOptions) -> Callable[[], str]:
    @cache
    def decide() -> str:
        if options.quoting != "auto":
            return options.quoting
        if delimiter != "\t":
            return "yes"
        sample = first_rows(split_rows(source, "\t", lambda: "no"))
        rows = [cells for _, cells in sample if len(cells) > 1]
        if not rows or shapes.is_release([cells for cells in rows if len(cells) == len(rows[0])]):
            return "no"
        return tsv_quoting(source)

    return decide


def _is_prose(sample: list[Cells]) -> bool:
    """Whether these are single sentences cut at a comma: `Well, I never.`"""
    rows = [cells for _, cells in sample]
    return all(len(cells) <= 2 for cells in rows) and all(
        not shapes.ends_sentence(cells[0]) and shapes.ends_sentence(cells[-1]) for cells in rows
    )


def _about(source: Source, error: UserError) -> UserError:
    error.args = (f"{source.name}: {error}",)
    return error


def _nothing_readable(source: Source, rows: Iterable[object]) -> UserError:
    for row in rows:
        if isinstance(row, BadRow):
            return UserError(f"{source.name}, line {row.line}: {row.problem}")
    return UserError(f"{source.name} is empty.")
