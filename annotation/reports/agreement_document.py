"""The agreement report as tables and charts."""

from collections.abc import Mapping

from annotation.languages import language_name
from annotation.presenting.document import (
    BarChart,
    Block,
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
    Value,
    XYChart,
)
from annotation.reports.agreement import AgreementReport, MeanKappa
from annotation.reports.couples import couples_table, shown_schemes
from annotation.reports.links import person_cell
from annotation.reports.wording import (
    PEOPLE_SHOWN,
    counted,
    label_names,
    shown,
    simulation_warning,
    statistic,
)
from annotation.scales import Scale
from annotation.stats.agreement import Kappa, band

FEW_PAIRS = 30
PEOPLE_DRAWN = 15
# Observed, expected and kappa: the means over six languages in the Opusparcus tool paper.
PAPER = {
    "exact": (0.599, None, 0.46),
    "merged": (0.831, None, 0.66),
    "adjacent": (0.925, 0.607, 0.81),
}
PAPER_NAME = "Opusparcus paper"

Row = list[Cell | Value]


def agreement_document(report: AgreementReport) -> Document:
    sections = [
        Section("", _headline(report)),
        Section("Kappa", [*kappa_tables(report), *_kappa_charts(report)]),
        *_with_excluded(report),
        Section("Other measures", [_other_measures(report)]),
    ]
    if report.annotators:
        sections += [
            Section("Labels", _labels(report)),
            Section("Confusion", _confusion(report)),
            Section("Each two annotators", _couples(report)),
        ]
    return Document("Agreement", sections, report._selection.describe())


def kappa_tables(report: AgreementReport) -> list[Table]:
    """The paper's three tables: a row for each language, and their average."""
    scale = report._selection.project.scale
    columns = [Column("Language"), Column("Pairs", ","), Column("Observed", ".1%")]
    columns += [Column("Expected", ".1%"), Column("Kappa", ".2f")]
    columns += [Column("95% from", ".2f"), Column("to", ".2f"), Column("Band")]
    tables = []
    for scheme in shown_schemes(scale):
        rows: list[Row] = []
        reasons = []
        for code, language in report.languages.items():
            kappa = language.schemes[scheme]
            rows.append([language_name(code), language.pairs, *_kappa_cells(kappa)])
            if kappa.reason:
                n = f"n = {language.pairs:,}"
                reasons.append(f"Undefined for {language_name(code)} ({n}): {kappa.reason}.")
        if rows:
            mean = report.average.schemes[scheme]
            rows.append([_average_name(mean), None, *_kappa_cells(mean)])
        if rows and report._selection.project.scale_source == "paraphrase":
            observed, expected, value = PAPER[scheme]
            rows.append([PAPER_NAME, None, observed, expected, value, None, None, band(value)])
        title = f"Fleiss' kappa, {scheme}: {_meaning(scheme, scale)}"
        tables.append(
            Table(title, columns, rows, " ".join(reasons), "Undefined: no pairs (n = 0).")
        )
    return tables


def _headline(report: AgreementReport) -> list[Block]:
    pairs = sum(language.pairs for language in report.languages.values())
    figures = [("Pairs compared", f"{pairs:,}"), ("Annotators", f"{len(report.annotators):,}")]
    for scheme in shown_schemes(report._selection.project.scale):
        kappa = report.average.schemes[scheme].kappa
        figures.append((f"Kappa, {scheme}", "undefined" if kappa is None else shown(kappa, ".2f")))
    blocks = [
        *simulation_warning(report.simulated),
        Figures(figures),
        Paragraph(
            "Kappa is Fleiss' kappa (Scott's pi for two annotators) over the pairs with two or "
            "more counted annotations, with a 95% bootstrap interval over pairs and Landis and "
            "Koch's band. An average is the plain mean over the languages where it is defined.",
            "note",
        ),
    ]
    few = [language_name(c) for c, one in report.languages.items() if 0 < one.pairs < FEW_PAIRS]
    if few:
        text = f"Under {FEW_PAIRS} pairs in {', '.join(few)}: the intervals may be too narrow."
        blocks.append(Paragraph(text, "note"))
    return blocks


def _meaning(scheme: str, scale: Scale) -> str:
    if scheme == "merged":
        classes: dict[str, list[str]] = {}
        for value, name in zip(scale.values, scale.merged_classes, strict=True):
            classes.setdefault(name, []).append(value)
        return ", ".join("+".join(values) for values in classes.values())
    return "the same label" if scheme == "exact" else "at most one step apart"


def _kappa_cells(kappa: Kappa) -> Row:
    interval = kappa.interval or (None, None)
    return [kappa.observed, kappa.expected, statistic(kappa.kappa), *interval, kappa.band]


def _average_name(mean: MeanKappa) -> str:
    return f"Average of {counted(mean.languages, 'language')}"


def _kappa_charts(report: AgreementReport) -> list[Block]:
    languages = report.languages
    by_language = BarChart(
        title="Kappa by language",
        x_label="Language",
        y_label="Fleiss' kappa, with 95% interval",
        categories=[language_name(code) for code in languages],
        series=[
            Series(
                scheme,
                [one.schemes[scheme].kappa for one in languages.values()],
                intervals=[one.schemes[scheme].interval for one in languages.values()],
            )
            for scheme in shown_schemes(report._selection.project.scale)
        ],
        y_range=(0, 1),
        in_print=False,
    )
    period = "day" if report.period_days == 1 else f"{report.period_days} days"
    title = "Kappa over time"
    over_time = XYChart(
        title=title,
        x_label="Date of the pair's latest annotation",
        y_label=f"Exact kappa per {period}",
        x_format="date",
        series=[
            Series(
                language_name(code),
                [period.kappa for period in one.over_time],
                [period.start.toordinal() for period in one.over_time],
            )
            for code, one in languages.items()
            if one.over_time
        ],
        y_range=(0, 1),
        numbers=Table(
            title,
            [Column("Language"), Column("From"), Column("Pairs", ","), Column("Kappa", ".2f")],
            [
                [language_name(code), str(period.start), period.pairs, statistic(period.kappa)]
                for code, one in languages.items()
                for period in one.over_time
            ],
            empty="No compared pair has a time.",
            preview=PEOPLE_SHOWN,
        ),
    )
    return [by_language, over_time]


def _with_excluded(report: AgreementReport) -> list[Section]:
    if (everyone := report.with_excluded) is None:
        return []
    schemes = shown_schemes(report._selection.project.scale)

    def both(without: Mapping[str, Kappa], including: Mapping[str, Kappa]) -> Row:
        return [statistic(side[name].kappa) for name in schemes for side in (without, including)]

    rows: list[Row] = []
    for code, one in report.languages.items():
        other = everyone.languages[code]
        rows.append(
            [language_name(code), one.pairs, other.pairs, *both(one.schemes, other.schemes)]
        )
    rows.append(["Average", None, None, *both(report.average.schemes, everyone.average.schemes)])
    columns = [Column("Language"), Column("Pairs without", ","), Column("Pairs with", ",")]
    columns += [Column(f"κ {s} {side}", ".2f") for s in schemes for side in ("without", "with")]
    text = (
        f"The other figures leave out {counted(len(everyone.annotators), 'excluded annotator')}. "
        "Dropping people who disagree raises kappa, so publish both figures."
    )
    table = Table("Kappa without and with the excluded annotators", columns, rows)
    return [Section("Excluded annotators", [Paragraph(text, "warning"), table])]


def _other_measures(report: AgreementReport) -> Table:
    ordered = report._selection.project.scale.ordered
    levels = ["nominal", "ordinal"] if ordered else ["nominal"]

    def row(name: str, alpha: dict[str, float | None], weighted: Mapping[str, Kappa]) -> Row:
        values = [alpha[level] for level in levels] + [one.kappa for one in weighted.values()]
        return [name, *map(statistic, values)]

    rows = [row(language_name(c), one.alpha, one.weighted) for c, one in report.languages.items()]
    if rows:
        rows.append(row("Average", report.average.alpha, report.average.weighted))
    names = [f"α {level}" for level in levels] + [f"κ {name}" for name in report.average.weighted]
    return Table(
        "Krippendorff's alpha" + " and weighted kappa" * ordered,
        [Column("Language"), *(Column(name, ".2f") for name in names)],
        rows,
        "Ordinal alpha and weighted kappa take trash as missing." * ordered,
    )


def _labels(report: AgreementReport) -> list[Block]:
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
    return BarChart(
        title=title,
        x_label=what,
        y_label="Share of counted annotations",
        format=".1%",
        categories=[str(name.value) for name, _ in groups[:drawn]],
        series=[Series(name, [row[n] for row in shares[:drawn]]) for n, name in enumerate(names)],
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


def _confusion(report: AgreementReport) -> list[Block]:
    scale = report._selection.project.scale

    def cell(language: str, first: str, second: str, count: int) -> Cell:
        query = report.filters | {"language": language, "first": first, "second": second}
        return Cell(
            count, link=Link("project:confused", (report.project,), query) if count else None
        )

    text = (
        "How often two annotators of one pair chose these two labels. Partners change from pair "
        "to pair, so neither comes first, and the halves of a matrix mirror each other."
    )
    charts = [
        HeatMap(
            title=f"Confusion matrix, {language_name(code)}",
            x_label="The other annotator's label",
            y_label="One annotator's label",
            rows=label_names(scale),
            columns=scale.values,
            values=[
                [cell(code, first, *entry) for entry in zip(scale.values, counts, strict=True)]
                for first, counts in zip(scale.values, one.confusion, strict=True)
            ],
        )
        for code, one in report.languages.items()
        if one.pairs
    ]
    return [Paragraph(text if charts else "No pair has two annotations yet.", "note"), *charts]


def _couples(report: AgreementReport) -> list[Block]:
    scale = report._selection.project.scale
    text = "Cohen's kappa takes chance from each annotator's own label distribution."
    tables = [
        couples_table(
            f"Cohen's kappa, {language_name(code)}",
            one.couples,
            one.couples_total,
            report.project,
            scale,
        )
        for code, one in report.languages.items()
    ]
    return [Paragraph(text, "note"), *tables]
