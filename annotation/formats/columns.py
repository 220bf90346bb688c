"""Finding the header and the role of each column from the first rows of a table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from annotation.errors import UserError
from annotation.formats import shapes
from annotation.formats.column_names import (
    ANNOTATED_ITEM_NAMES,
    SENTENCES,
    USUAL_NAMES,
    numbered_twins,
    parse_columns,
    plain,
    sentence_columns,
)
from annotation.formats.limits import MAX_COLUMNS
from annotation.formats.options import ReadOptions
from annotation.formats.rows import Cells
from annotation.formats.text import quoted

MAX_ROWS_ABOVE_HEADER = 30


@dataclass(frozen=True)
class Roles:
    required: tuple[str, ...]
    optional: tuple[str, ...]

    @property
    def all(self) -> tuple[str, ...]:
        return self.required + self.optional


@dataclass(frozen=True)
class Columns:
    names: tuple[str, ...]  # unique; `column3` where the file gives none
    roles: dict[str, str]  # the name of each role's column
    sample: shapes.Grid  # the first rows below the header
    header: tuple[str, ...] = ()  # as written
    header_line: int = 0

    def describe(self) -> dict[str, str]:
        return {role: self.roles[role] for role in sorted(self.roles, key=self._position)}

    def _position(self, role: str) -> int:
        return self.names.index(self.roles[role])


class UnclearColumns(UserError):
    """Carries the first rows, so that a page can show them and ask which column is which."""

    def __init__(self, message: str, rows: shapes.Grid, has_header: bool = False) -> None:
        super().__init__(message)
        self.rows = rows
        self.has_header = has_header


def find_columns(sample: Sequence[Cells], roles: Roles, options: ReadOptions) -> Columns:
    chosen = parse_columns(options.columns, roles.all)
    width = usual_width(sample)
    if width > MAX_COLUMNS:
        raise UserError(f"it has more than the limit of {MAX_COLUMNS:,} columns.")
    full = [(line, cells) for line, cells in sample if len(cells) == width]
    if options.header != "no":
        for index, (line, cells) in enumerate(sample[:MAX_ROWS_ABOVE_HEADER]):
            if len(cells) <= MAX_COLUMNS and _names_the_roles(cells, roles, chosen):
                return _under_header(line, cells, sample[index + 1 :], roles, options)

    # A title in a spreadsheet is as wide as the table, but fills one cell.
    full = [row for row in full if sum(map(bool, row[1])) > 1] or full
    grid = [cells for _, cells in full]
    has_header = {"yes": True, "no": False}.get(options.header)
    if has_header is None:
        has_header = bool(_twins(grid[0], grid[1:])) or shapes.first_row_is_header(grid)
    if has_header is None:
        raise UnclearColumns(
            f"line {full[0][0]} ({_listed(grid[0])}) could be a header or a pair. Say which with "
            "--header no, or with --header yes and --columns sentence1=1,sentence2=2.",
            grid,
        )
    if has_header:
        return _under_header(*full[0], full[1:], roles, options)
    return _without_header(grid, roles, chosen)


def usual_width(sample: Sequence[Cells]) -> int:
    widths = Counter(len(cells) for _, cells in sample)
    return max(widths, key=lambda width: (widths[width], width == 2 or -width))


def named_columns(
    header: Sequence[str], grid: shapes.Grid, roles: Roles, options: ReadOptions
) -> dict[str, int]:
    """The position of each role under this header."""
    chosen = parse_columns(options.columns, roles.all)
    if "=" not in options.columns and all(map(header.__contains__, options.columns.split(","))):
        # A list of the header's own names selects columns, unless it renames all of them.
        chosen = {role: role if role in header else column for role, column in chosen.items()}
    plains = [plain(name) for name in header]

    def refusal(problem: str) -> UnclearColumns:
        return UnclearColumns(problem, [header, *grid], has_header=True)

    def only(name: str) -> int:
        if plains.count(name) > 1:
            raise refusal(
                f"several columns are named {quoted(name)}. Choose by number with --columns, as "
                "in --columns sentence1=2,sentence2=3."
            )
        return plains.index(name)

    found = {}
    for role, column in chosen.items():
        if header.count(column) == 1 and column:
            found[role] = header.index(column)
        elif number := _column_number(column, len(header)):
            found[role] = number - 1
        elif plain(column) and plain(column) in plains:
            found[role] = only(plain(column))
        elif column:
            raise refusal(f"--columns names {quoted(column)}, but it has {_listed(header)}.")
    if not all(role in chosen for role in SENTENCES):
        pairs = [(only(a), only(b)) for a, b in sentence_columns(header)] or _twins(header, grid)
        if len(pairs) > 1:
            either = " or ".join(f"sentence1={header[a]},sentence2={header[b]}" for a, b in pairs)
            raise refusal(f"several columns could be the sentences. Use --columns {either}.")
        for role, position in zip(SENTENCES, pairs[0] if pairs else (), strict=False):
            if role not in chosen:
                found[role] = position
    for role in roles.all:
        names = _usual_names(role, roles) if role not in chosen else ()
        free = (name for name in names if name in plains and only(name) not in found.values())
        if name := next(free, None):
            found[role] = only(name)
    if problem := _problem(found, roles):
        raise refusal(f"{problem} Its columns are {_listed(header)}.")
    return found


def _usual_names(role: str, roles: Roles) -> tuple[str, ...]:
    names = USUAL_NAMES.get(role, ())
    return names + ANNOTATED_ITEM_NAMES if role == "id" and "annotator" in roles.all else names


def _names_the_roles(cells: list[str], roles: Roles, chosen: dict[str, str]) -> bool:
    plains = {plain(cell) for cell in cells}
    named = [
        column for column in chosen.values() if column and not _column_number(column, MAX_COLUMNS)
    ]
    if named:
        return all(column in cells or plain(column) in plains - {""} for column in named)
    if "annotator" in roles.required:
        return all(plains.intersection(_usual_names(role, roles)) for role in roles.required)
    return bool(sentence_columns(cells))


def _twins(header: Sequence[str], grid: shapes.Grid) -> list[tuple[int, int]]:
    kinds = shapes.column_kinds(grid)
    if not kinds or any(map(numbered_twins, grid)):
        return []
    return [(a, b) for a, b in numbered_twins(header) if kinds[a] == kinds[b] == "text"]


def _under_header(
    line: int, cells: list[str], below: Sequence[Cells], roles: Roles, options: ReadOptions
) -> Columns:
    if "\0" in "".join(cells):
        raise UserError(f"the header on line {line} holds a NUL character, which is not text.")
    header = list(cells)
    one_more = bool(below) and all(len(row) == len(header) + 1 for _, row in below)
    if one_more and len(below) > 1 and not any(row[-1] for _, row in below):
        header.append("")  # Every row but the header ends in a delimiter.
    elif one_more and all(row[0].isdecimal() for _, row in below):
        # R numbers the rows and gives that column no cell in the header.
        numbers = [int(row[0][:18]) for _, row in below]
        has_id = plain(header[0]) in _usual_names("id", roles)
        if numbers[0] == 1 and (not has_id or all(row[1].isalnum() for _, row in below)):
            header.insert(0, "")
    grid = [row for _, row in below if len(row) == len(header)]
    names = _unique_names(header)
    found = named_columns(header, grid, roles, options)
    return Columns(names, {role: names[p] for role, p in found.items()}, grid, tuple(header), line)


def _without_header(grid: shapes.Grid, roles: Roles, chosen: dict[str, str]) -> Columns:
    width = len(grid[0])
    found = {} if "annotator" in roles.required else shapes.roles_by_shape(grid)
    training = width == 7 and shapes.is_release(grid)
    if training:
        del found["label"]
    given = {}
    for role, column in chosen.items():
        if number := _column_number(column, width):
            given[role] = number - 1
        elif column:
            raise UnclearColumns(
                f"--columns names {quoted(column)}, but no header has that name. Give a number "
                f"from 1 to {width}.",
                grid,
            )
    found = {r: p for r, p in found.items() if r not in chosen and p not in given.values()} | given
    if problem := _problem(found, roles):
        raise UnclearColumns(f"{problem} It has no header, and starts {_listed(grid[0])}.", grid)
    written = ["", "", "", *shapes.TRAINING_EXTRAS] if training else [""] * width
    if "label" in found:
        scored = shapes.is_release(grid) or any("." in row[found["label"]] for row in grid)
        written[found["label"]] = "score" if scored else "label"
    names = _unique_names(written)
    return Columns(names, {role: names[position] for role, position in found.items()}, grid)


def _problem(found: dict[str, int], roles: Roles) -> str:
    needed = roles.required + (SENTENCES if any(role in found for role in SENTENCES) else ())
    if missing := [role for role in dict.fromkeys(needed) if role not in found]:
        example = ",".join(f"{role}=COLUMN" for role in missing)
        return (
            f"it is not clear which column is {' and which is '.join(missing)}. Say so with "
            f"--columns {example}, by name or by number from 1."
        )
    if len(set(found.values())) < len(found):
        return "--columns gives one column two roles."
    return ""


def _column_number(text: str, width: int) -> int:
    text = text.removeprefix("column")
    return int(text) if text.isdecimal() and len(text) < 6 and int(text) <= width else 0


def _unique_names(header: Sequence[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for number, written in enumerate(header, 1):
        name = written or f"column{number}"
        while name in names:
            name = f"{name}_{number}"
        names[name] = None
    return tuple(names)


def _listed(cells: Sequence[str]) -> str:
    return ", ".join(quoted(cell, 30) for cell in cells[:15]) + (", ..." if cells[15:] else "")
