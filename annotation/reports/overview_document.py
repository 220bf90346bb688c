"""The overview as tables and charts."""

from dataclasses import replace

from annotation.languages import language_name
from annotation.presenting.document import (
    BarChart,
    Block,
    Cell,
    Column,
    Document,
    Figures,
    Link,
    Paragraph,
    Section,
    Series,
    Table,
    Value,
)
from annotation.reports.links import person_cell
from annotation.reports.overview import PACE_DAYS, LanguageProgress, Overview
from annotation.reports.wording import counted, simulation_warning

WORKERS_SHOWN = 20


def overview_document(report: Overview) -> Document:
    blocks = _summary(report)
    if report.languages:
        blocks += [_per_day(report), _shares(report), _working_now(report)]
    return Document("Overview", [Section("", blocks)], report._selection.describe())


def overview_section(report: Overview) -> Section:
    """The same in less room, for a page that lists several projects."""
    blocks = _summary(report)
    if any(any(one.per_day) for one in report.languages.values()):
        blocks += [_per_day(report), _shares(report)]
    if report.working_now:
        blocks.append(replace(_working_now(report), preview=5))
    return Section("", blocks)


def _summary(report: Overview) -> list[Block]:
    languages = report.languages.values()
    if not languages:
        return [Paragraph("This project has no pairs yet.", "note")]
    finished = sum(one.accepted + one.discarded for one in languages)
    size = sum(map(_size, languages))
    figures = [
        ("Pairs", f"{size:,}"),
        ("Finished", f"{_done(finished, size):.0%}"),
        ("Accepted", f"{sum(one.accepted for one in languages):,}"),
        ("Annotations today", f"{sum(one.per_day[-1] for one in languages):,}"),
        ("Working now", f"{len({worker.name for worker in report.working_now}):,}"),
    ]
    stuck: dict[str, list[str]] = {}
    for code, one in report.languages.items():
        if one.obstacle:
            stuck.setdefault(one.obstacle, []).append(language_name(code))
    warnings = [
        Paragraph(f"Cannot finish {', '.join(names)}: {_each(obstacle, names)}.", "warning")
        for obstacle, names in stuck.items()
    ]
    return [*simulation_warning(report.simulated), *warnings, Figures(figures), _progress(report)]


def _each(obstacle: str, names: list[str]) -> str:
    return obstacle.replace("it has", "each has", 1) if len(names) > 1 else obstacle


def _progress(report: Overview) -> Table:
    counts = ("Unseen", "Half done", "Accepted", "Discarded")
    columns = [Column("Language"), *(Column(name, ",") for name in counts)]
    columns += [Column("Finished", ".0%"), Column("Annotators", ","), Column("Annotations", ",")]
    columns += [Column("A day", ",.0f"), Column("Time left")]
    rows: list[list[Cell | Value]] = [
        [
            Cell(
                language_name(code),
                link=Link("project:agreement", (report.project,), {"language": code}),
            ),
            one.unseen,
            one.half_done,
            one.accepted,
            one.discarded,
            _done(one.accepted + one.discarded, _size(one)),
            one.annotators,
            one.annotations,
            one.pace,
            _time_left(one),
        ]
        for code, one in report.languages.items()
    ]
    note = f"The time left is at the pace of the last {PACE_DAYS} days."
    return Table("Pairs by language", columns, rows, note)


def _time_left(progress: LanguageProgress) -> str:
    days = progress.days_left
    if progress.obstacle:
        return "cannot finish"
    if days is None:
        return "no recent work"
    if days < 1:
        return "under a day" if days else "finished" if _size(progress) else "no pairs"
    if days < 60:
        return counted(round(days), "day")
    return (
        counted(round(days / 30.44), "month") if days < 730 else counted(round(days / 365), "year")
    )


def _per_day(report: Overview) -> BarChart:
    title, languages = "Annotations per day", report.languages
    columns = [Column("Day"), *(Column(language_name(code), ",") for code in languages)]
    days = zip(map(str, report.days), *(one.per_day for one in languages.values()), strict=True)
    return BarChart(
        title=title,
        x_label="Day",
        y_label="Annotations",
        format=",",
        categories=[f"{day.day} {day:%b}" for day in report.days],
        series=[Series(language_name(code), one.per_day) for code, one in languages.items()],
        stacked=True,
        numbers=Table(title, columns, list(days)),
    )


def _shares(report: Overview) -> BarChart:
    def shares(name: str, field: str) -> Series:
        languages = report.languages.values()
        return Series(name, [getattr(one, field) / max(_size(one), 1) for one in languages])

    return BarChart(
        title="Progress",
        x_label="Language",
        y_label="Share of pairs; the rest are unseen",
        format=".1%",
        categories=[language_name(code) for code in report.languages],
        series=[
            shares("Accepted", "accepted"),
            shares("Discarded", "discarded"),
            shares("Half done", "half_done"),
        ],
        stacked=True,
        horizontal=True,
        y_range=(0, 1),
    )


def _working_now(report: Overview) -> Table:
    columns = [Column("Annotator"), Column("Language"), Column("Annotations", ",")]
    return Table(
        "Working now",
        [*columns, Column("Seconds since the last", ",")],
        [
            [
                person_cell(report.project, one._pk, one.name),
                language_name(one.language),
                one.annotations,
                one.seconds_ago,
            ]
            for one in report.working_now
        ],
        empty="Nobody has annotated in the last five minutes.",
        preview=WORKERS_SHOWN,
    )


def _size(progress: LanguageProgress) -> int:
    return progress.unseen + progress.half_done + progress.accepted + progress.discarded


def _done(finished: int, size: int) -> float:
    """Rounded down, so that 100% means that nothing is left."""
    return (100 * finished // max(size, 1)) / 100
