"""The activity report as tables and charts."""

from bisect import bisect_left
from itertools import accumulate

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
from annotation.reports.activity import ActivityReport
from annotation.reports.events import Times
from annotation.reports.fatigue import Fatigue, Stretch
from annotation.reports.links import person_cell
from annotation.reports.wording import PEOPLE_SHOWN, shown, simulation_warning

LENGTH_LIMITS = (1, 5, 10, 20, 50, 100, 200, 500, 1000)
MAX_CHANGES_MARKED = 40
ROWS_OF_TIMES = 20
NO_TIMES = "No annotation has a time yet."


def activity_document(report: ActivityReport) -> Document:
    charts: list[Block] = [times_chart(times) for times in report.times]
    timed = sum(one.median_seconds is not None for one in report.annotators)
    if timed > len(charts):
        text = (
            f"Charts, CSV and JSON have the times of the {len(charts)} most active of {timed:,} "
            "annotators. Filter by annotator for any other."
        )
        charts.insert(0, Paragraph(text, "note"))
    sections = [
        Section("", [*simulation_warning(report.simulated), *_headline(report)]),
        Section("Annotators", [_annotators(report)]),
        Section("Sessions", _sessions(report)),
        Section("Fatigue", _fatigue(report.fatigue)),
        Section("Times in order", charts or [Paragraph(NO_TIMES, "note")]),
    ]
    return Document("Activity", sections, report._selection.describe())


def times_chart(times: Times) -> XYChart:
    title = f"Times of {times.name}"
    changes = times.language_changes
    starts = [change.number for change in changes]
    notes = []
    if len(times.numbers) < times.timed:
        notes.append(f"An even sample of {len(times.numbers):,} of {times.timed:,} times.")
    if len(changes) > MAX_CHANGES_MARKED:
        notes.append(f"{len(changes) - 1:,} changes of language are too many to mark.")
    rows: list[list[Cell | Value]] = [
        [number, language_name(changes[bisect_left(starts, number + 1) - 1].language), *seconds]
        for number, *seconds in zip(times.numbers, times.seconds, times.running_median, strict=True)
    ]
    columns = [Column("Annotation", ","), Column("Language")]
    columns += [Column("Seconds", ".1f"), Column("Running median", ".1f")]
    return XYChart(
        title=title,
        x_label="Annotation, in the order made",
        y_label="Seconds (log scale)",
        series=[
            Series("Time", times.seconds, times.numbers, "points"),
            Series(f"Median of {times.window}", times.running_median, times.numbers, "line"),
        ],
        log_y=True,
        events=[(c.number, c.language) for c in changes if len(changes) <= MAX_CHANGES_MARKED],
        note=" ".join(notes),
        numbers=Table(title, columns, rows, " ".join(notes), NO_TIMES, ROWS_OF_TIMES),
        in_print=False,
    )


def _headline(report: ActivityReport) -> list[Block]:
    text = (
        "An annotation's time is the gap since that person's previous choice in the same browser, "
        "not since it reached the server. A gap of five minutes or more starts a new session."
    )
    if report.without_time:
        text += f" Left out of times and sessions: {report.without_time:,} imported with no time."
    figures = [
        ("Annotations", f"{report.annotations:,}"),
        ("Annotators", f"{len(report.annotators):,}"),
        ("Sessions", f"{report.sessions:,}"),
        ("Median time", shown(report.median_seconds, ".1f", " s")),
        ("Hours of work", f"{sum(one.hours for one in report.annotators):,.1f}"),
    ]
    return [Figures(figures), Paragraph(text, "note")]


def _annotators(report: ActivityReport) -> Table:
    columns = [Column("Annotator"), Column("Annotations", ","), Column("Sessions", ",")]
    columns += [Column("Median seconds", ".1f"), Column("Hours", ",.1f")]
    rows: list[list[Cell | Value]] = [
        [
            person_cell(report.project, one._pk, one.name),
            one.annotations,
            one.sessions,
            one.median_seconds,
            one.hours,
        ]
        for one in report.annotators
    ]
    return Table("Volume and pace", columns, rows, "", "Nobody has annotated yet.", PEOPLE_SHOWN)


def _sessions(report: ActivityReport) -> list[Block]:
    lengths = report.session_lengths
    if not lengths:
        return [Paragraph(NO_TIMES, "note")]
    counts = [0] * (bisect_left(LENGTH_LIMITS, lengths[-1].length) + 1)
    shares = [0.0] * len(counts)
    for one in lengths:
        group = bisect_left(LENGTH_LIMITS, one.length)
        counts[group] += one.sessions
        shares[group] = one.cumulative_share
    firsts = [1, *(limit + 1 for limit in LENGTH_LIMITS)]
    spans = list(map(_span, firsts, [*LENGTH_LIMITS, None]))[: len(counts)]
    across = "Annotations in the session"
    numbers = Table(
        "Sessions by length",
        [Column(across), Column("Sessions", ","), Column("Cumulative share", ".1%")],
        list(zip(spans, counts, accumulate(shares, max), strict=True)),
        "The cumulative share is that of the annotations made in sessions up to this length.",
    )
    return [
        BarChart(
            title=numbers.title,
            x_label=across,
            y_label="Sessions",
            format=",",
            categories=spans,
            series=[Series("Sessions", counts)],
            numbers=numbers,
        ),
        XYChart(
            title="Cumulative share of annotations",
            x_label=across,
            y_label="Share in sessions up to this length",
            format=".1%",
            series=[
                Series(
                    "Cumulative share",
                    [one.cumulative_share for one in lengths],
                    [one.length for one in lengths],
                )
            ],
            log_x=True,
            y_range=(0, 1),
            in_print=False,
        ),
    ]


def _fatigue(fatigue: Fatigue) -> list[Block]:
    stretches = fatigue.by_position
    if not stretches:
        return [Paragraph(NO_TIMES, "note")]
    positions = [_span(one.first, one.last) for one in stretches]
    across = "Position in the session"
    return [
        Paragraph(_verdict(fatigue)),
        _stretch_table("Short against long sessions", "Session length", fatigue.by_session_length),
        _stretch_table("By position in the session", "Position", stretches),
        Paragraph(
            "Agreement is the share of partners who chose the same label. People who work long "
            "may differ from those who stop early, so it is also given against each person's own "
            "mean. Intervals take sessions as the unit, and need five.",
            "note",
        ),
        BarChart(
            title="Agreement by position in the session",
            x_label=across,
            y_label="Agreement, with 95% interval",
            format=".1%",
            categories=positions,
            series=[
                Series(
                    "Agreement",
                    [one.agreement for one in stretches],
                    intervals=[one.interval for one in stretches],
                )
            ],
            y_range=(0, 1),
            in_print=False,
        ),
        BarChart(
            title="Speed by position in the session",
            x_label=across,
            y_label="Median seconds",
            format=".1f",
            categories=positions,
            series=[Series("Median seconds", [one.median_seconds for one in stretches])],
            in_print=False,
        ),
    ]


def _verdict(fatigue: Fatigue) -> str:
    if fatigue.long_minus_short is None or fatigue.long_minus_short_interval is None:
        return "Too few people have both short and long sessions to tell whether length matters."
    low, high = fatigue.long_minus_short_interval
    finding = (
        "less than"
        if high < 0
        else "more than"
        if low > 0
        else "neither clearly more nor less than"
    )
    return (
        f"In sessions of {fatigue.by_session_length[-1].first:,} annotations or more, people "
        f"agree with their partners {finding} in their own shorter sessions: "
        f"{fatigue.long_minus_short * 100:+.1f} percentage points "
        f"(95% interval {low * 100:+.1f} to {high * 100:+.1f})."
    )


def _stretch_table(title: str, measure: str, stretches: list[Stretch]) -> Table:
    columns = [Column(measure), Column("Annotations", ","), Column("Median seconds", ".1f")]
    columns += [Column("Compared", ","), Column("Agreement", ".1%")]
    columns += [Column("95% low", ".1%"), Column("95% high", ".1%")]
    columns.append(Column("Against own mean", "+.1%"))
    rows: list[list[Cell | Value]] = [
        [
            _span(one.first, one.last),
            one.annotations,
            one.median_seconds,
            one.compared,
            one.agreement,
            *(one.interval or (None, None)),
            one.against_own_mean,
        ]
        for one in stretches
    ]
    return Table(title, columns, rows)


def _span(first: int, last: int | None) -> str:
    # Not "2-5", which a spreadsheet would turn into a date.
    return f"{first}+" if last is None else str(first) if first == last else f"{first}–{last}"
