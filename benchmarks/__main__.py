"""Fill a small and a large installation, run gunicorn on each, and print the figures."""

import argparse
import os
import platform
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks import commands, corpus, cycle, page, pages
from benchmarks.installation import Installation
from benchmarks.table import heading, row
from tests.server import scratch_database
from tests.trials.programs import postgres

SMALL = 10_000
HUGE_OVER_LARGE = 10
DATABASES = ["sqlite", "postgresql"]
PARTS = ["files", "reports", "pages", "cycle", "crowd", "changes", "start", "huge", "browser"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--pairs", type=int, default=1_000_000, help="in the large installation")
    parser.add_argument("--databases", nargs="+", choices=DATABASES, default=DATABASES)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--crowd-seconds", type=int, default=300)
    options = parser.parse_args()
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, {platform.machine()}")
    with tempfile.TemporaryDirectory(prefix="opusparcus-benchmark-") as name:
        for database in options.databases:
            heading(database)
            with ExitStack() as stack:
                server = stack.enter_context(postgres()).url if database == "postgresql" else ""
                if set(options.only) - {"huge", "browser"}:
                    with ExitStack() as sites:
                        small, large = (
                            _fill(sites, Path(name), database, server, pairs)
                            for pairs in (SMALL, options.pairs)
                        )
                        _measure(small, large, Path(name), options)
                if "huge" in options.only:
                    _with_pairs(
                        stack, Path(name), database, server, HUGE_OVER_LARGE * options.pairs
                    )
    if "browser" in options.only:
        _browser()


def _with_pairs(
    stack: ExitStack, files: Path, database: str, server: str, count: int
) -> Installation:
    pairs = files / f"pairs-{count}.tsv"
    if not pairs.exists():
        corpus.write_pairs(pairs, count)
    folder = stack.enter_context(tempfile.TemporaryDirectory(dir=files))
    url = server and stack.enter_context(scratch_database(server))
    site = Installation(Path(folder) / database, url, count)
    cost = site.time("import_pairs", pairs)
    commands.rate("`import_pairs`", count, cost, goal=50_000 if count > SMALL else 0)
    return site


def _fill(stack: ExitStack, files: Path, database: str, server: str, count: int) -> Installation:
    site = _with_pairs(stack, files, database, server, count)
    annotations = files / f"annotations-{count}.tsv"
    if not annotations.exists():
        corpus.write_annotations(annotations, count)
    commands.rate("`import_annotations`", count, site.time("import_annotations", annotations))
    site.log_everyone_in()
    return site


def _measure(
    small: Installation, large: Installation, files: Path, options: argparse.Namespace
) -> None:
    if "files" in options.only:
        commands.exports(large)
    if "reports" in options.only:
        commands.reports(large)
    with small.serving(), large.serving():
        if "pages" in options.only:
            pages.pages(large)
        if "cycle" in options.only:
            # More cycles could empty a pool of the small installation: people go at uneven speeds.
            cycle.flatness(small, large, cycles=300)
            for site in (small, large):
                for languages in (list(corpus.LANGUAGES), ["en"]):
                    cycle.throughput(site, 2500, languages)
        if "crowd" in options.only:
            more = files / "more-pairs.tsv"
            if not more.exists():
                corpus.write_pairs(more, large.pairs, seed=1)
            cycle.crowd(large, options.crowd_seconds, more)
            cycle.public_crowd(large, options.crowd_seconds, more)
    if "changes" in options.only:
        commands.changes(large)
    if "start" in options.only:
        commands.start_up(large)


def _browser() -> None:
    heading("browser")
    figures = page.measure()
    row(
        "Key press to next pair painted, 200 ms of network delay",
        f"median {figures.median_ms:.0f} ms, p95 {figures.p95_ms:.0f} ms;"
        f" {figures.in_next_frame} of {figures.presses} in the next frame",
        "20 ms",
        figures.median_ms <= 20,
    )
    kilobytes = figures.first_load_bytes / 1000
    row("First load of the annotation page", f"{kilobytes:.1f} kB", "40 kB", kilobytes <= 40)


if __name__ == "__main__":
    main()
