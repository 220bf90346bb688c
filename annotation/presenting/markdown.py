"""A document as GitHub-flavoured Markdown."""

import re
from collections.abc import Iterable

from annotation.presenting.document import Block, Document, Paragraph, as_table, one_line


def to_markdown(document: Document) -> str:
    parts = [f"# {escape(document.title)}", escape(document.subtitle)]
    for section in document.sections:
        if section.title and section.printed():
            parts.append(f"## {escape(section.title)}")
        parts += map(block_to_markdown, section.printed())
    return "\n\n".join(filter(None, parts)) + "\n"


def block_to_markdown(block: Block) -> str:
    if isinstance(block, Paragraph):
        return _paragraph(block.text)
    table = as_table(block)
    title = f"### {escape(table.title)}" if table.title else ""
    if not table.rows:
        return "\n\n".join(filter(None, [title, _paragraph(table.empty)]))
    lines = [
        _row(escape(column.name) for column in table.columns),
        _row("---:" if column.format else "---" for column in table.columns),
    ]
    for row in table.shown():
        lines.append(_row(f"**{escape(t)}**" if cell.marked else escape(t) for t, cell in row))
    return "\n\n".join(filter(None, [title, "\n".join(lines), _paragraph(table.note)]))


def escape(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~#$]", r"\\\g<0>", one_line(text))


def _paragraph(text: str) -> str:
    """Escaped, also where its first word would start a list."""
    return re.sub(r"^(\d*)([-+.)])(?= )", r"\1\\\2", escape(text).strip())


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
