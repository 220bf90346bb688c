"""A document for the terminal."""

import textwrap
from itertools import zip_longest

from rich.cells import cell_len

from annotation.presenting.document import (
    Block,
    Document,
    Figures,
    Paragraph,
    Table,
    as_table,
    one_line,
)

LINE_WIDTH = 100
CELL_WIDTH = 60


def to_text(document: Document) -> str:
    parts = [_heading(document.title, "=")]
    if document.subtitle:
        parts.append(_wrapped(document.subtitle))
    for section in document.sections:
        if section.title and section.printed():
            parts.append("\n" + _heading(section.title, "-"))
        parts += map(_block, section.printed())
    return "\n\n".join(parts) + "\n"


def _block(block: Block) -> str:
    if isinstance(block, Paragraph):
        return _wrapped(block.text)
    if isinstance(block, Figures):
        return "\n".join(one_line(f"{name}: {value}") for name, value in block.items)
    table = as_table(block)
    body = _grid(table) if table.rows else _wrapped(table.empty)
    notes = _wrapped(f"{table.preview_note} {table.note}".strip()) if table.rows else ""
    return "\n".join(filter(None, [one_line(table.title), body, notes]))


def _grid(table: Table) -> str:
    header = [[one_line(column.name)] for column in table.columns]
    rows = [
        [_lines(text + "*" * cell.marked) for text, cell in row]
        for row in table.shown(table.preview)
    ]
    widths = [
        max(cell_len(line) for cell in column for line in cell)
        for column in zip(header, *rows, strict=True)
    ]
    lines = []
    for row in [header, [["-" * width] for width in widths], *rows]:
        for texts in zip_longest(*row, fillvalue=""):
            cells = []
            for text, width, column in zip(texts, widths, table.columns, strict=True):
                padding = " " * (width - cell_len(text))
                cells.append(padding + text if column.format else text + padding)
            lines.append(("  " + "  ".join(cells)).rstrip())
    return "\n".join(lines)


def _lines(text: str) -> list[str]:
    text = one_line(text)
    return [text] if len(text) <= CELL_WIDTH else textwrap.wrap(text, CELL_WIDTH) or [""]


def _heading(title: str, rule: str) -> str:
    return f"{one_line(title)}\n{rule * cell_len(one_line(title))}"


def _wrapped(text: str) -> str:
    return textwrap.fill(one_line(text), LINE_WIDTH)
