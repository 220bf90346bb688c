"""Commands, timed whole as a user waits for them."""

import time

from benchmarks.installation import Cost, Installation
from benchmarks.table import row

_BARE_FETCH = """
from django.db import connection
with connection.cursor() as cursor:
    cursor.execute(
        "SELECT pair_id, annotator_id, label_code, made_ms FROM annotation_annotation WHERE counted"
    )
    cursor.fetchall()
"""


def rate(what: str, count: int, cost: Cost, goal: int = 0) -> None:
    per_second = count / cost.seconds
    row(
        f"{what}, {count:,} rows",
        f"{per_second:,.0f} rows/s, {cost.megabytes:.0f} MB",
        f"{goal:,} rows/s, 200 MB" if goal else "",
        per_second >= goal and cost.megabytes < 200 if goal else None,
    )


def exports(site: Installation) -> None:
    for file_format in ("jsonl", "csv", "tsv"):
        command = ["export_annotations", "--format", file_format]
        rate(f"`{' '.join(command)}`", site.pairs, site.time(*command), goal=100_000)
    rate("`export_pairs --status all`", site.pairs, site.time("export_pairs", "--status", "all"))
    for command in (
        ["export_pairs", "--format", "opusparcus"],
        ["export_pairs", "--format", "xlsx", "--language", "fi", "--output", "fi.xlsx"],
        ["export_pairs", "--consensus", "model"],
        ["export_release", "release"],
    ):
        _plain(site, command)


def reports(site: Installation) -> None:
    fetch = min(site.time("shell", "--command", _BARE_FETCH).seconds for _ in range(2))
    for report, goal in (("agreement_report", 3), ("activity_report", 3), ("quality_report", 6)):
        seconds = min(site.time(report).seconds for _ in range(2))
        row(
            f"`{report}`, {site.pairs:,} annotations",
            f"{seconds:.1f} s, {seconds / fetch:.1f} times a bare fetch ({fetch:.1f} s)",
            f"{goal} times",
            seconds <= goal * fetch,
        )
    _plain(site, ["agreement_report", "--format", "html"])


def changes(site: Installation) -> None:
    for command in (
        ["add_annotator", "newcomer", "--languages", "en"],
        ["exclude_annotator", "far-ahead"],
        ["exclude_annotator", "far-ahead", "--undo"],
        ["project", "default", "--per-pair", "3"],
        ["project", "default", "--per-pair", "2"],
        ["take_back_import", "1"],
        ["backup", "backup"],
        ["restore", "backup", "--overwrite"],
    ):
        _plain(site, command)


def start_up(site: Installation) -> None:
    seconds = min(site.time("--help").seconds for _ in range(3))
    row("`manage.py --help`", f"{seconds:.2f} s", "0.5 s", seconds <= 0.5)
    seconds = min(_until_first_answer(site) for _ in range(3))
    row("`serve` until the first answer", f"{seconds:.2f} s", "1.5 s", seconds <= 1.5)


def _until_first_answer(site: Installation) -> float:
    start = time.perf_counter()
    with site.serving():
        return time.perf_counter() - start


def _plain(site: Installation, command: list[str]) -> None:
    cost = site.time(*command)
    row(f"`{' '.join(command)}`", f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB")
