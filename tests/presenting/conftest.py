import pytest

from annotation.presenting.document import (
    BarChart,
    Cell,
    Column,
    Document,
    Figures,
    HeatMap,
    Link,
    Paragraph,
    Section,
    Series,
    Table,
    XYChart,
)

NAMES = [
    "a_b & 100% #1 {x} $y$ ~z^ \\input{/no}",
    "[1] *bold* `code` | bar",
    "(first) -- \"quoted\" !` ''",
    "<img src=x onerror=alert(1)>",
    "=1+1",
    "Åsa Müller-Weiß, Dvořák, Łęcka, Nguyễn",
    "Жанна 李雷 مريم 🙂 ε",
    "line\nbreak\x1b[31m\x00",
]


@pytest.fixture
def document():
    link = Link("somewhere", (1,), {"a": "b"})
    rows = [[Cell(name, link=link), -0.123456, Cell(1200, marked=True)] for name in NAMES]
    columns = [Column("Name"), Column("Kappa", ".2f"), Column("n", ",")]
    heights = [0.1 * n for n in range(len(NAMES))]
    labels = {"x_label": "Across", "y_label": "Up"}
    blocks = [
        Paragraph(NAMES[0], "warning"),
        Figures([("Pairs", "1,200")]),
        Table("People", columns, [*rows, ["nobody", float("nan"), None]], note=NAMES[1]),
        Table("Short", columns, rows[2:5]),
        Table("Long", columns, rows * 10, preview=3),
        Table("Empty", columns, []),
        BarChart(title="Bars", categories=NAMES, series=[Series(NAMES[3], heights)], **labels),
        BarChart(
            title="Bars",
            categories=NAMES,
            series=[Series(name, heights) for name in NAMES],
            stacked=True,
            horizontal=True,
            **labels,
        ),
        XYChart(
            title="Curve",
            series=[Series(NAMES[0], [1, None, 30], [1, 2, 3]), Series("b", [2], [2], "points")],
            log_y=True,
            events=[(2, NAMES[6])],
            **labels,
        ),
        HeatMap(
            title="Heat", rows=NAMES[:1], columns=["x"], values=[[Cell(7, link=link)]], **labels
        ),
        XYChart(title="Nothing", series=[], **labels),
    ]
    return Document(NAMES[3], [Section(NAMES[0], blocks)], subtitle=NAMES[6])
