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
    Paragraph,
    Section,
    Series,
    Table,
    Value,
    XYChart,
)
from annotation.reports.agreement import AgreementReport, MeanKappa
from annotation.reports.couples import couples_table, shown_schemes
from annotation.reports.labels_document import confusion_matrices, label_charts
from annotation.reports.wording import (
    PEOPLE_SHOWN,
    counted,
    shown,
    simulation_warning,
    statistic,
)
from annotation.scales import Scale
from annotation.stats.agreement import Kappa, band

FEW_PAIRS = 30
PAIRS_FOR_A_POINT = 5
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
            Section("Labels", label_charts(report)),
            Section("Confusion", confusion_matrices(report)),
            Section("Each two annotators", _couples(report)),
        ]
    return Document("Agreement", sections, report._selection.describe())


def kappa_tables(report: AgreementReport) -> list[Table]:
    """The paper's three tables: a row for each language, and their average."""
    scale = report._selection.project.scale
    columns = [Column("Language"), Column("Pairs", ","), Column("Observed", ".1%")]
    columns += [Column("Expected", ".1%"), Column("Kappa", ".2f")]
    columns += [Column("95% low", ".2f"), Column("95% high", ".2f"), Column("Band")]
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
    length = "day" if report.period_days == 1 else f"{report.period_days} days"
    title = "Kappa over time"
    # A handful of pairs gives a wild kappa, which would set the scale for all the others.
    sizes = [period.pairs for one in languages.values() for period in one.over_time]
    least = PAIRS_FOR_A_POINT
    over_time = XYChart(
        title=title,
        x_label="Date of the pair's latest annotation",
        y_label=f"Exact kappa per {length}",
        x_format="date",
        series=[
            Series(
                language_name(code),
                [period.kappa if period.pairs >= least else None for period in one.over_time],
                [period.start.toordinal() for period in one.over_time],
            )
            for code, one in languages.items()
            if one.over_time
        ],
        y_range=(0, 1),
        note=f"Periods with under {least} pairs are not drawn." * any(n < least for n in sizes),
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
