"""A document as HTML: a fragment for the admin's pages, or one file that needs nothing else."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from itertools import groupby
from pathlib import Path

from annotation.presenting.document import (
    Block,
    Cell,
    Chart,
    Column,
    Document,
    Figures,
    Link,
    Paragraph,
    Section,
    Table,
)
from annotation.presenting.svg import Resolver, to_svg

STYLESHEET = Path(__file__).parents[1] / "static" / "annotation" / "report.css"


@dataclass(frozen=True)
class Site:
    """What a live page can do and a saved file cannot."""

    resolve: Resolver
    chart_url: Callable[[str, str], str] | None = None  # from a chart's name and a format


def to_html(document: Document) -> str:
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(document.title)}</title>"
        f"<style>\n{STYLESHEET.read_text('utf-8')}</style></head>\n"
        f'<body class="report-file"><main><h1>{escape(document.title)}</h1>\n'
        f"{to_fragment(document)}</main></body></html>\n"
    )


def to_fragment(document: Document, site: Site | None = None) -> str:
    names = {id(chart): name for name, chart in document.charts().items()}
    # A document with no title stands under a second-level heading of some other page.
    writer = _Writer(site, names, level=2 if document.title else 3)
    subtitle = writer.block(Paragraph(document.subtitle, "note")) if document.subtitle else ""
    return f'<div class="report">{subtitle}{"".join(map(writer.section, document.sections))}</div>'


@dataclass
class _Writer:
    site: Site | None
    chart_names: dict[int, str]
    level: int  # of the headings of tables and charts

    def section(self, section: Section) -> str:
        parts = [
            f'<h2 class="report-section">{escape(section.title)}</h2>' if section.title else ""
        ]
        if section.title:
            self.level = 3
        for charts, blocks in groupby(section.blocks, lambda block: isinstance(block, Chart)):
            html = "\n".join(map(self.block, blocks))
            parts.append(f'<div class="report-charts">{html}</div>' if charts else html)
        return f"<section>{''.join(parts)}</section>\n"

    def block(self, block: Block) -> str:
        if isinstance(block, Paragraph):
            more = ""
            if block.link and self.site:
                more = " " + self.link(block.link_text or "Open", block.link)
            return f'<p class="report-{block.tone or "text"}">{escape(block.text)}{more}</p>'
        if isinstance(block, Figures):
            tiles = "".join(
                f"<div><dt>{escape(name)}</dt><dd>{escape(value)}</dd></div>"
                for name, value in block.items
            )
            return f'<dl class="report-figures">{tiles}</dl>'
        if isinstance(block, Table):
            return (
                self.title(block.title)
                + self.table(block)
                + _note(block.note if block.rows else "")
            )
        return self.chart(block)

    def chart(self, chart: Chart) -> str:
        downloads = ""
        if self.site and self.site.chart_url:
            name = self.chart_names[id(chart)]
            links = " ".join(
                f'<a href="{escape(self.site.chart_url(name, kind.lower()))}" download '
                f'aria-label="{escape(chart.title)} as {kind}">{kind}</a>'
                for kind in ("SVG", "PDF")
            )
            downloads = f'<span class="report-downloads">{links}</span>'
        return (
            f"<figure><figcaption>{self.title(chart.title)}{downloads}</figcaption>"
            f"{to_svg(chart, self.site.resolve if self.site else None)}{_note(chart.note)}"
            f"<details><summary>Numbers</summary>{self.table(chart.table())}</details></figure>"
        )

    def table(self, table: Table) -> str:
        if not table.rows:
            return _note(table.empty)
        head = "".join(
            f'<th scope="col"{_alignment(column)}>{escape(column.name)}</th>'
            for column in table.columns
        )
        body = "\n".join(
            f"<tr>{''.join(map(self.cell, table.columns, row))}</tr>"
            for row in table.cells(table.preview if self.site else None)
        )
        return (
            f'<div class="report-table" tabindex="0" role="group" '
            f'aria-label="{escape(table.title or "Table")}"><table>'
            f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
            + _note(table.preview_note if self.site else "")
        )

    def cell(self, column: Column, cell: Cell) -> str:
        text = column.show(cell)
        html = self.link(text, cell.link)
        if cell.marked:
            html = f"<strong>{html}</strong>"
        if not text.isascii() and not column.format:
            html = f"<bdi>{html}</bdi>"
        prose = ' class="prose"' if len(text) > 30 else ""
        return f"<td{_alignment(column) or prose}>{html}</td>"

    def title(self, text: str) -> str:
        return f'<h{self.level} class="report-title">{escape(text)}</h{self.level}>' if text else ""

    def link(self, text: str, link: Link | None) -> str:
        if link is None or self.site is None:
            return escape(text)
        return f'<a href="{escape(self.site.resolve(link))}">{escape(text)}</a>'


def _alignment(column: Column) -> str:
    return ' class="number"' if column.format else ""


def _note(text: str) -> str:
    return f'<p class="report-note">{escape(text)}</p>' if text else ""
