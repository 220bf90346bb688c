"""One annotator's report as tables and charts."""

from annotation.languages import language_name
from annotation.presenting.document import (
    BarChart,
    Block,
    Column,
    Document,
    Figures,
    Paragraph,
    Section,
    Series,
    Table,
)
from annotation.reports.activity_document import times_chart
from annotation.reports.annotator import AnnotatorReport
from annotation.reports.couples import couples_table
from annotation.reports.wording import label_names, shown, simulation_warning


def annotator_document(report: AnnotatorReport) -> Document:
    project = report._selection.project
    partners = couples_table(
        "Cohen's kappa with each partner",
        report.partners,
        report.partners_total,
        project.name,
        project.scale,
    )
    charts = [*map(times_chart, report.activity.times), _labels(report)]
    sections = [
        Section("", [*_headline(report), _languages(report), *charts]),
        Section("Partners", [partners]),
        Section("Latest annotations", [_latest(report)]),
    ]
    return Document(f"Annotator {report.name}", sections, report._selection.describe())


def _headline(report: AnnotatorReport) -> list[Block]:
    activity = report.activity
    compared = sum(one.compared for one in report.languages)
    agreed = sum(one.compared * (one.agreement or 0) for one in report.languages)
    figures = [
        ("Annotations", f"{activity.annotations:,}"),
        ("Sessions", f"{activity.sessions:,}"),
        ("Median time", shown(activity.median_seconds, ".1f", " s")),
        ("Hours of work", f"{sum(one.hours for one in activity.annotators):,.1f}"),
        ("Same as partners", shown(agreed / compared if compared else None, ".1%")),
    ]
    blocks = simulation_warning(activity.simulated)
    if report.excluded:
        text = (
            "This annotator is excluded. Their ratings count nowhere, and are compared only here."
        )
        blocks.append(Paragraph(text, "warning"))
    return [*blocks, Figures(figures)]


def _languages(report: AnnotatorReport) -> Table:
    columns = [Column("Language"), Column("Annotations", ","), Column("Counted", ",")]
    columns += [Column("With a partner", ","), Column("Same label", ".1%")]
    return Table(
        "By language",
        columns,
        [
            [language_name(one.language), one.annotations, one.counted, one.compared, one.agreement]
            for one in report.languages
        ],
        empty="No annotations yet.",
    )


def _labels(report: AnnotatorReport) -> BarChart:
    def shares(name: str, labels: dict[str, int]) -> Series:
        total = sum(labels.values())
        return Series(name, [count / total if total else None for count in labels.values()])

    return BarChart(
        title="Labels against everyone else's",
        x_label="Label",
        y_label="Share of ratings",
        format=".1%",
        categories=label_names(report._selection.project.scale),
        series=[shares(report.name, report.labels), shares("Everyone else", report.others_labels)],
        horizontal=True,
        note="Everyone else: counted annotations in the languages that this person worked in.",
    )


def _latest(report: AnnotatorReport) -> Table:
    scale = report._selection.project.scale
    names = ["Time", "Language", "Pair", *scale.sentence_names, "Label", "Counts"]
    return Table(
        f"The latest {len(report.latest)}" if report.latest else "",
        [Column(name) for name in names],
        [
            [
                f"{one.time:%Y-%m-%d %H:%M %Z}" if one.time else None,
                one.language,
                one.pair_id,
                one.sentence1,
                one.sentence2,
                one.label,
                "yes"
                if one.counted
                else "no"
                if one.kind == "Rating"
                else f"no: {one.kind.lower()}",
            ]
            for one in report.latest
        ],
        empty="No annotations yet.",
    )
