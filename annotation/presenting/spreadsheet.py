"""A document as CSV: its tables one under another, with numbers unrounded."""

import csv
import io

from annotation.formats.text import guard_formula
from annotation.presenting.document import Document, Paragraph, Value, as_table


def to_csv(document: Document) -> str:
    rows: list[list[Value]] = [[document.title, document.subtitle]]
    for section in document.sections:
        for block in section.blocks:
            rows.append([])
            if isinstance(block, Paragraph):
                rows.append([block.text])
                continue
            table = as_table(block)
            rows += [[table.title or section.title], [column.name for column in table.columns]]
            for row in table.cells():
                rows.append([cell.text if cell.value is None else cell.value for cell in row])
    # Rows of one length, since pandas and R take the width of a file from its first lines.
    width = max(map(len, rows))
    output = io.StringIO()
    csv.writer(output).writerows(
        [guard_formula(value) if isinstance(value, str) else value for value in row]
        + [""] * (width - len(row))
        for row in rows
    )
    return output.getvalue()
