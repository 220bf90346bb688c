"""Store a rating and get the next pair: flat out, at two sizes, and at a human pace."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import cycle
from pathlib import Path

from benchmarks import corpus
from benchmarks.installation import Installation
from benchmarks.load import Person, Timings, flat_out, paced
from benchmarks.pages import open_reports
from benchmarks.table import row

# Compared runs take turns, so that a change in the machine's speed meets both alike.
TURNS = 10
_SWITCH_CHECKS = """
from annotation.models import Pair, Project
from annotation.services.pools import open_pool
from annotation.services.settling import settle_ids
Project.objects.update(check_rate={rate}, repeat_rate={rate}, repeat_gap=50)
english = Project.objects.named("default").pools.get(language="en")
with open_pool(english.pk) as pool:
    ids = list(english.pairs.filter(status=Pair.Status.ACCEPTED).values_list("id", flat=True)[:200])
    Pair.objects.filter(pk__in=ids).update(check_code=3)
    settle_ids(pool, ids)
"""


def throughput(site: Installation, cycles: int, languages: list[str]) -> None:
    ours, bare = Timings(), Timings()
    with site.twin(DJANGO_SETTINGS_MODULE="benchmarks.settings").serving() as twin:
        names = corpus.ANNOTATORS[100:116]
        for turn in range(TURNS + 1):
            for timings, server in ((bare, twin), (ours, site)):
                team = list(map(server.person, names, cycle(languages)))
                result = flat_out(team, cycles // TURNS, bare=server is twin)
                if turn:  # in the first, connections and plans are made
                    timings.add(result)
    ratio = ours.per_second / bare.per_second
    row(
        f"16 annotators in {', '.join(languages)}; {site.pairs:,} pairs",
        f"{ours.per_second:.0f}/s, {ratio:.2f} of the bare view's {bare.per_second:.0f}/s;"
        f" {ours.failures}",
        "0.75, no errors",
        ratio >= 0.75 and not ours.errors,
    )


def flatness(small: Installation, large: Installation, cycles: int) -> None:
    def compare(what: str, name: str) -> None:
        times = {small: Timings(), large: Timings()}
        for _ in range(TURNS):
            for site, timings in times.items():
                timings.add(flat_out([site.person(name)], cycles // TURNS))
        at_small, at_large = (timings.percentile_ms(50) for timings in times.values())
        row(
            f"{what}, {large.pairs:,} pairs over {small.pairs:,}",
            f"{at_large / at_small:.2f} times (median {at_large:.1f} and {at_small:.1f} ms)",
            "1.2",
            at_large <= 1.2 * at_small,
        )

    compare(f"Someone {large.pairs // 10:,} pairs ahead", corpus.FAR_AHEAD)
    compare("One annotator", corpus.ANNOTATORS[200])
    for site in (small, large):
        site.python(_SWITCH_CHECKS.format(rate=0.1))
    compare("With 10 % checks and 10 % repeats", corpus.ANNOTATORS[0])
    for site in (small, large):
        site.python(_SWITCH_CHECKS.format(rate=0))


def crowd(site: Installation, seconds: int, more_pairs: Path) -> None:
    languages = cycle(corpus.LANGUAGES)
    people = [site.person(name, next(languages), hold=5) for name in corpus.ANNOTATORS]
    _report(f"for {seconds} s", paced(people, 3, _for(seconds)), goal_ms=100)
    for what, command in {
        f"during an import of {site.pairs:,} rows": ["import_pairs", more_pairs],
        "during a backup": ["backup", site.folder / "backup"],
        "during agreement_report": ["agreement_report"],
        "during quality_report": ["quality_report"],
        "during export_release": ["export_release", "busy-release"],
    }.items():
        _report(what, _during(people, partial(site.time, *command)), goal_ms=500)
    _report("while a lead opens the reports", _during(people, partial(open_reports, site)), 500)


def public_crowd(site: Installation, seconds: int, pairs: Path) -> None:
    """Newcomers in one pool, whose work is screened most often, each at an address of their own."""
    site.run("project", "open", "--access", "public")
    site.run("import_pairs", pairs, "--project", "open", "--limit", 100_000)
    with site.twin(OPUSPARCUS_PROXY_COUNT="1").serving() as twin:
        people = [
            Person(twin.url, "", "en", 5, "open", f"X-Forwarded-For: 10.0.{n // 250}.{n % 250}\r\n")
            for n in range(len(corpus.ANNOTATORS))
        ]
        _report(f"as visitors, for {seconds} s", paced(people, 3, _for(seconds)), goal_ms=100)


def _during(people: list[Person], work: Callable[[], object]) -> Timings:
    with ThreadPoolExecutor(1) as beside:
        started = cache(partial(beside.submit, work))  # only once everyone has connected
        timings = paced(people, 3, lambda: not started().done())
        started().result()
    return timings


def _for(seconds: int) -> Callable[[], bool]:
    start = cache(time.monotonic)  # only once everyone has connected
    return lambda: time.monotonic() < start() + seconds


def _report(when: str, timings: Timings, goal_ms: int) -> None:
    p99 = timings.percentile_ms(99)
    row(
        f"500 annotators, every 3 s, {when}",
        f"p99 {p99:.0f} ms, median {timings.percentile_ms(50):.0f} ms;"
        f" {timings.failures} in {len(timings.seconds):,} saves",
        f"p99 {goal_ms} ms, no errors",
        p99 < goal_ms and not timings.errors,
    )
