"""The agreement report's label distributions and confusion matrices."""

from annotation.languages import language_name
from annotation.presenting.document import (
    BarChart,
    Block,
    Cell,
    Column,
    HeatMap,
    Link,
    Paragraph,
    Series,
    Table,
)
from annotation.presenting.shapes import graded_colours, series_colours
from annotation.reports.agreement import AgreementReport
from annotation.reports.links import person_cell
from annotation.reports.wording import (
    PEOPLE_SHOWN,
    label_names,
)
from annotation.scales import Scale

PEOPLE_DRAWN = 15
TRASH_GREY = "#707070"


def label_charts(report: AgreementReport) -> list[Block]:
    scale = report._selection.project.scale
    languages = [
        (Cell(language_name(code)), one.labels)
        for code, one in report.languages.items()
        if any(one.labels.values())
    ]
    people = [(person_cell(report.project, p._pk, p.name), p.labels) for p in report.annotators]
    return [_label_shares("Language", languages, scale), _label_shares("Annotator", people, scale)]


def _label_shares(what: str, groups: list[tuple[Cell, dict[str, int]]], scale: Scale) -> BarChart:
    title = f"Labels by {what.lower()}"
    totals = [sum(labels.values()) for _, labels in groups]
    shares = [[n / sum(labels.values()) for n in labels.values()] for _, labels in groups]
    drawn = PEOPLE_DRAWN if what == "Annotator" else len(groups)
    names = label_names(scale)
    colours = [*(graded_colours if scale.ordered else series_colours)(scale.trash_code), TRASH_GREY]
    return BarChart(
        title=title,
        x_label=what,
        y_label="Share of counted annotations",
        format=".1%",
        categories=[str(name.value) for name, _ in groups[:drawn]],
        series=[
            Series(name, [row[n] for row in shares[:drawn]], colour=colours[n])
            for n, name in enumerate(names)
        ],
        stacked=True,
        horizontal=True,
        note=f"The {drawn} most active of {len(groups):,}." if len(groups) > drawn else "",
        numbers=Table(
            title,
            [Column(what), Column("Annotations", ","), *(Column(name, ".1%") for name in names)],
            [[name, n, *row] for (name, _), n, row in zip(groups, totals, shares, strict=True)],
            preview=PEOPLE_SHOWN,
        ),
    )


def confusion_matrices(report: AgreementReport) -> list[Block]:
    charts = [_matrix(report, code) for code, one in report.languages.items() if one.pairs]
    text = "How often two annotators of one pair chose these two labels."
    return [Paragraph(text if charts else "No pair has two annotations yet.", "note"), *charts]


def _matrix(report: AgreementReport, code: str) -> HeatMap:
    scale, language = report._selection.project.scale, report.languages[code]
    person = language.confusion_rows
    filters = report.filters | {"language": code} | ({"annotator": person} if person else {})

    def cell(down: int, across: int) -> Cell:
        # Mirrored halves would show each disagreement twice.
        if person is None and across > down:
            return Cell(None)
        count = language.confusion[down][across]
        query = filters | {"first": scale.values[down], "second": scale.values[across]}
        return Cell(
            count, link=Link("project:confused", (report.project,), query) if count else None
        )

    codes = range(len(scale.labels))
    return HeatMap(
        title=f"Confusion matrix, {language_name(code)}",
        x_label="The partner's label",
        y_label=f"Label of {person}" if person else "One annotator's label",
        rows=label_names(scale),
        columns=scale.values,
        values=[[cell(down, across) for across in codes] for down in codes],
        note="" if person else "Partners change from pair to pair, so their order is ignored.",
    )
