"""What annotators are shown of their own and their team's progress."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import F, Sum

from accounts.identity import Annotator
from accounts.models import User
from annotation.models import Annotation, Pool, Project, Seat

MAX_DAILY_GOAL = 5000
LEADERBOARD_LENGTH = 10
# The last one then repeats: 20,000, 30,000 and so on.
MILESTONES = (10, 50, 100, 250, 500, 1000, 2500, 5000, 10_000)


@dataclass(frozen=True)
class TeamProgress:
    finished: int
    size: int


@dataclass(frozen=True)
class Rank:
    place: int
    name: str
    counted: int
    is_me: bool


def step_of(project: Project) -> int:
    """A figure that moved with every answer but a check or a repeat would give those away."""
    return 10 if project.check_rate or project.repeat_rate else 1


def next_milestone(answered: int) -> int:
    last = MILESTONES[-1]
    return next((goal for goal in MILESTONES if goal > answered), (answered // last + 1) * last)


def team_progress(project: Project, pool: Pool) -> TeamProgress:
    hidden = 0 if pool.finished == pool.size else pool.finished % step_of(project)
    return TeamProgress(pool.finished - hidden, pool.size)


def answered_since(who: Annotator, pools: Iterable[Pool], since_ms: int) -> int:
    """It reads only as far back as the highest goal, however much the person has done."""
    mine = {"annotator": who.user_id, "browser": who.browser}
    active = Seat.objects.filter(**mine, pool__in=pools, last_ms__gte=since_ms)
    total = 0
    for pool_id in active.values_list("pool", flat=True):
        history = Annotation.objects.filter(**mine, pool=pool_id).served_kinds().order_by("-id")
        times = history.values_list("made_ms", flat=True)[:MAX_DAILY_GOAL]
        total += sum(1 for made_ms in times if made_ms is not None and made_ms >= since_ms)
    return total


def leaderboard(project: Project, user_id: int | None) -> list[Rank]:
    """The most counted annotations, and this person's own place. Equal figures share a place."""
    # The public never sees the name of an account, and paid participants do not compete.
    kinds = [User.Kind.VISITOR] if project.is_public else [User.Kind.ACCOUNT, User.Kind.SIMULATED]
    step = step_of(project)
    totals = (
        Seat.objects.filter(pool__project=project, annotator__kind__in=kinds)
        .values("annotator", name=F("annotator__username"))
        .annotate(shown=Sum("counted") / step * step)
        .filter(shown__gt=0)
        .order_by("-shown", "name")
    )
    places: dict[int, int] = {}
    ranks = []
    for index, row in enumerate(totals):
        place, is_me = places.setdefault(row["shown"], index + 1), row["annotator"] == user_id
        if index < LEADERBOARD_LENGTH or is_me:
            ranks.append(Rank(place, row["name"], row["shown"], is_me))
    return ranks
