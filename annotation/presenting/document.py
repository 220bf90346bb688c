"""What a report says, apart from any format: sections of paragraphs, tables and charts."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

Value = str | int | float | None
Tone = Literal["", "note", "good", "warning"]
MISSING = "–"


@dataclass(frozen=True)
class Link:
    """A named route. Only the admin's pages follow it: a saved file has no site around it."""

    route: str
    args: tuple[str | int, ...] = ()
    query: Mapping[str, str | int] = field(default_factory=dict)


@dataclass(frozen=True)
class Cell:
    value: Value
    text: str = ""  # shown instead of the value, except in CSV where there is a value
    link: Link | None = None
    marked: bool = False


@dataclass(frozen=True)
class Column:
    name: str
    format: str = ""  # a format spec such as ",", ".2f" or ".1%"; it makes the column numeric

    def show(self, cell: Cell) -> str:
        if cell.text or cell.value is None:
            return cell.text or MISSING
        if isinstance(cell.value, str):
            return cell.value
        text = format(cell.value, self.format)
        return text.lstrip("+-") if not text.strip("+-0.%") else text  # zero has no sign


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell | Value]]
    note: str = ""
    empty: str = "Nothing yet."
    preview: int | None = None  # text and admin pages stop after this many rows, and say so

    def cells(self, limit: int | None = None) -> Iterator[list[Cell]]:
        for row in self.rows[:limit]:
            yield [_cell(item) for item in row]

    def shown(self, limit: int | None = None) -> Iterator[list[tuple[str, Cell]]]:
        for row in self.cells(limit):
            yield [(col.show(cell), cell) for col, cell in zip(self.columns, row, strict=True)]

    @property
    def preview_note(self) -> str:
        if self.preview is None or len(self.rows) <= self.preview:
            return ""
        return f"The first {self.preview:,} of {len(self.rows):,} rows. CSV and JSON have them all."


@dataclass(frozen=True)
class Paragraph:
    text: str
    tone: Tone = ""
    link: Link | None = None
    link_text: str = ""


@dataclass(frozen=True)
class Figures:
    """A few headline numbers, each (what it is, the number as text)."""

    items: Sequence[tuple[str, str]]

    def table(self) -> Table:
        return Table(
            "", [Column(name, "s") for name, _ in self.items], [[v for _, v in self.items]]
        )


@dataclass(frozen=True)
class Series:
    name: str
    y: Sequence[float | None]
    x: Sequence[float] = ()  # XYChart only
    style: Literal["line", "points", "line+points"] = "line+points"  # XYChart only
    intervals: Sequence[tuple[float, float] | None] = ()
    colour: str = ""  # by default, the next of a palette that suits colour-blind readers


@dataclass(frozen=True, kw_only=True)
class Chart:
    title: str
    x_label: str
    y_label: str
    format: str = ".2f"  # of the plotted values
    note: str = ""
    numbers: Table | None = None  # replaces the table made from the plotted values
    in_print: bool = True  # whether text, Markdown and LaTeX show that table in the chart's place

    def table(self) -> Table:
        return self.numbers or self.plotted()

    def plotted(self) -> Table:
        columns, rows = self._plotted()
        return Table(self.title, columns, rows, self.note, preview=60)

    def _plotted(self) -> tuple[list[Column], list[list[Cell | Value]]]:
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class BarChart(Chart):
    """`x_label` names the categories and `y_label` the values, whichever way the bars lie."""

    categories: Sequence[str]
    series: Sequence[Series]
    stacked: bool = False
    horizontal: bool = False
    y_range: tuple[float, float] | None = None
    references: Sequence[tuple[float, str]] = ()  # dashed lines across the values

    def _plotted(self) -> tuple[list[Column], list[list[Cell | Value]]]:
        columns = [Column(self.x_label), *(Column(s.name, self.format) for s in self.series)]
        return columns, [
            [name, *(s.y[index] for s in self.series)] for index, name in enumerate(self.categories)
        ]


@dataclass(frozen=True, kw_only=True)
class XYChart(Chart):
    series: Sequence[Series]
    x_format: str = ","  # a format spec, or "date" where x is `date.toordinal()`
    log_x: bool = False
    log_y: bool = False
    y_range: tuple[float, float] | None = None
    references: Sequence[tuple[float, str]] = ()  # dashed lines at these y
    events: Sequence[tuple[float, str]] = ()  # dashed lines at these x

    def _plotted(self) -> tuple[list[Column], list[list[Cell | Value]]]:
        dated = self.x_format == "date"
        columns = [Column(self.x_label, "" if dated else self.x_format)]
        columns += [Column(series.name, self.format) for series in self.series]
        heights = [dict(zip(series.x, series.y, strict=True)) for series in self.series]
        return columns, [
            [date.fromordinal(int(x)).isoformat() if dated else x, *(at.get(x) for at in heights)]
            for x in sorted({x for at in heights for x in at})
        ]


@dataclass(frozen=True, kw_only=True)
class HeatMap(Chart):
    columns: Sequence[str]
    rows: Sequence[str]
    values: Sequence[Sequence[Cell]]
    format: str = ","

    def _plotted(self) -> tuple[list[Column], list[list[Cell | Value]]]:
        columns = [Column(self.y_label), *(Column(name, self.format) for name in self.columns)]
        return columns, [[name, *row] for name, row in zip(self.rows, self.values, strict=True)]


Block = Paragraph | Figures | Table | Chart


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]

    def printed(self) -> list[Block]:
        return [block for block in self.blocks if not isinstance(block, Chart) or block.in_print]


@dataclass(frozen=True)
class Document:
    title: str
    sections: Sequence[Section]
    subtitle: str = ""

    def charts(self) -> dict[str, Chart]:
        """Each chart under a name made from its title, fit for a file or a URL."""
        named: dict[str, Chart] = {}
        for section in self.sections:
            for block in section.blocks:
                if isinstance(block, Chart):
                    stem = re.sub(r"[^a-z0-9]+", "-", block.title.lower())[:60].strip("-")
                    name, copy = stem or "chart", 1
                    while name in named:
                        copy += 1
                        name = f"{stem or 'chart'}-{copy}"
                    named[name] = block
        return named


def as_table(block: Figures | Table | Chart) -> Table:
    return block if isinstance(block, Table) else block.table()


def one_line(text: str) -> str:
    """Users' text with line breaks, terminal escapes and other control characters as spaces."""
    return re.sub("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]", " ", text)


def _cell(item: Cell | Value) -> Cell:
    cell = item if isinstance(item, Cell) else Cell(item)
    if isinstance(cell.value, float) and math.isnan(cell.value):
        return Cell(None, cell.text, cell.link, cell.marked)
    return cell
