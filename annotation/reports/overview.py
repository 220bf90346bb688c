"""How far a project has come. It reads running totals and indexes only, and needs no NumPy."""

from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import Avg, Count, Max, Sum

from accounts.models import User
from annotation import clock
from annotation.models import Pair, Pool, Project, Seat
from annotation.reports.obstacles import find_obstacles
from annotation.reports.selection import Selection, local_ms, local_time
from annotation.sql.bulk_reads import count_by_period

DAYS_SHOWN = 30
PACE_DAYS = 7
WORKING_MS = 300_000
PAIRS_SAMPLED = 10_000


@dataclass(frozen=True)
class LanguageProgress:
    unseen: int
    half_done: int
    accepted: int
    discarded: int
    annotations: int  # counted
    annotators: int
    annotations_left: int
    per_day: list[int]  # answers of every kind
    pace: float  # counted annotations a day
    days_left: float | None
    obstacle: str | None  # why it cannot finish


@dataclass(frozen=True)
class Worker:
    _pk: int
    name: str
    language: str
    annotations: int
    seconds_ago: int


@dataclass(frozen=True)
class Overview:
    _selection: Selection
    project: str
    simulated: bool
    days: list[date]
    languages: dict[str, LanguageProgress]
    working_now: list[Worker]


def overview(selection: Selection) -> Overview:
    project, now = selection.project, clock.now_ms()
    pools = [pool for pool in project.pools.all() if selection.language in ("", pool.language)]
    today = local_time(now).date()
    days = [today - timedelta(back) for back in reversed(range(DAYS_SHOWN))]
    per_day = count_by_period(project.pk, [local_ms(day) for day in [*days, today + timedelta(1)]])
    seats = Seat.objects.filter(pool__in=pools, answered__gt=0)
    totals = seats.values_list("pool").annotate(
        Sum("counted"), Sum("answered"), Count("annotator", distinct=True)
    )
    by_pool = {pool: sums for pool, *sums in totals}
    obstacles = find_obstacles(project, pools)
    languages = {}
    for pool in pools:
        counted, answered, annotators = by_pool.get(pool.pk, (0, 0, 0))
        pace = _answers_a_day(per_day[pool.pk]) * counted / max(answered, 1)
        left = _annotations_left(project, pool)
        obstacle = obstacles.get(pool.language)
        languages[pool.language] = LanguageProgress(
            unseen=pool.unseen,
            half_done=pool.started,
            accepted=pool.accepted,
            discarded=pool.discarded,
            annotations=counted,
            annotators=annotators,
            annotations_left=left,
            per_day=per_day[pool.pk],
            pace=pace,
            days_left=0 if not left else left / pace if pace and not obstacle else None,
            obstacle=obstacle,
        )
    working = (
        seats.filter(last_ms__gt=now - WORKING_MS)
        .values_list("annotator", "annotator__username", "pool__language")
        .annotate(Sum("answered"), latest=Max("last_ms"))
        .order_by("-latest")
    )
    return Overview(
        selection,
        project=project.name,
        simulated=seats.filter(annotator__kind=User.Kind.SIMULATED).exists(),
        days=days,
        languages=languages,
        working_now=[
            Worker(pk, name, language, answered, max(0, now - latest) // 1000)
            for pk, name, language, answered, latest in working
        ],
    )


def _answers_a_day(per_day: list[int]) -> float:
    """Over the last week, or since the work began if that was later."""
    began = next((day for day, count in enumerate(per_day) if count), 0)
    recent = per_day[max(began, len(per_day) - PACE_DAYS) :]
    return sum(recent) / len(recent)


def _annotations_left(project: Project, pool: Pool) -> int:
    """Estimated from a sample of the half-done pairs, where they may lack more than one."""
    lacking = 1.0
    if pool.started and project.per_pair > 2:
        sample = pool.pairs.filter(status=Pair.Status.STARTED)[:PAIRS_SAMPLED]
        lacking = max(1, project.per_pair - (sample.aggregate(n=Avg("counted"))["n"] or 0))
    return pool.unseen * project.per_pair + round(pool.started * lacking)
