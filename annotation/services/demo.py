"""The demo project: made-up pairs in six languages, partly annotated by a simulation."""

import json
import random
from collections import defaultdict
from dataclasses import dataclass

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import IntegrityError

from accounts.models import User
from annotation import clock
from annotation.models import Guidelines, Membership, Pair, Project
from annotation.models.annotations import Kind
from annotation.scales import Scale
from annotation.services.checks import Mark, mark_checks
from annotation.services.counting import Answer
from annotation.services.pools import open_pool
from annotation.services.settling import load_pairs, settle
from annotation.sql.locks import writing

DEMO_PROJECT = "demo"
# Of each language's 40 pairs. The rest are unseen, so a newcomer meets both kinds of open pair.
FINISHED, HALF_DONE = 26, 6
CHECK_PAIRS = 4
DAYS = 12

_SOURCE = "Demo sentences written by a language model. Every annotation of them is simulated."
_GUIDELINES = "This is the **demo**. Its pairs are made up, and the other annotators are simulated."


@dataclass(frozen=True)
class _Simulated:
    languages: tuple[str, ...]
    seconds: float  # a typical answer
    slips: float  # the share of answers that are a grade off
    guesses: float  # the share that ignore the pair


_TEAM = (
    _Simulated(("en", "fi", "sv"), seconds=7, slips=0.2, guesses=0.01),
    _Simulated(("de", "en", "fr"), seconds=9, slips=0.2, guesses=0.01),
    _Simulated(("fi", "ru", "sv"), seconds=6, slips=0.25, guesses=0.02),
    _Simulated(("de", "fr", "ru"), seconds=11, slips=0.25, guesses=0.02),
    _Simulated(("de", "en", "fi", "fr", "ru", "sv"), seconds=8, slips=0.3, guesses=0.02),
    # Hasty, so that the quality report has someone to flag.
    _Simulated(("en", "sv"), seconds=0.6, slips=0.3, guesses=0.7),
)


def add_demo() -> None:
    """A project named demo that exists already is left as it is."""
    if Project.objects.filter(name=DEMO_PROJECT).exists():
        return
    from annotation.formats.reader import read_pairs
    from annotation.services.importing.pairs import import_rows

    rows = read_pairs(settings.ASSETS_DIR / "fixtures" / "demo_pairs.tsv")
    try:
        with writing():
            project = Project.objects.create(name=DEMO_PROJECT, source=_SOURCE)
            Guidelines.objects.create(project=project, text=_GUIDELINES)
            import_rows(project, rows, source="demo_pairs.tsv")
            _simulate(project, random.Random(1))
    except IntegrityError:
        if not Project.objects.filter(name=DEMO_PROJECT).exists():  # else another server added it
            raise


def _simulate(project: Project, chance: random.Random) -> None:
    team = {_join(project, number, one): one for number, one in enumerate(_TEAM, 1)}
    scale = project.scale
    pairs = list(Pair.objects.filter(pool__project=project).select_related("pool").order_by("id"))
    truths = {pair: scale.code(json.loads(pair.extra)["simulated_label"]) for pair in pairs}
    answers: dict[Pair, list[Answer]] = defaultdict(list)

    for user_id, tasks in _share_out(pairs, team, chance).items():
        one = team[user_id]
        moments = _moments(len(tasks), one.seconds, chance)
        for (pair, kind), made_ms in zip(tasks, moments, strict=True):
            code = _answer(truths[pair], one, scale, chance)
            answers[pair].append(Answer(user_id, code, made_ms, kind=kind))

    for pool in project.pools.all():
        with open_pool(pool.pk) as opened:
            states = load_pairs(opened, [pair.pk for pair in answers if pair.pool_id == pool.pk])
            for pair, given in answers.items():
                if pair.pk in states:
                    states[pair.pk].answers += given
            settle(opened, states.values())
        # Only now, because a check pair takes no ratings.
        checks = [pair for pair in pairs if pair.pool == pool and pair.position <= CHECK_PAIRS]
        mark_checks(pool.pk, {pair.pk: Mark(truths[pair]) for pair in checks})


def _join(project: Project, number: int, one: _Simulated) -> int:
    name = f"simulated-{number}"
    while User.objects.filter(username=name).exists():
        name += "+"
    user = User.objects.create(
        username=name, kind=User.Kind.SIMULATED, password=make_password(None)
    )
    Membership.objects.create(project=project, user=user, languages=list(one.languages))
    return user.pk


def _share_out(
    pairs: list[Pair], team: dict[int, _Simulated], chance: random.Random
) -> dict[int, list[tuple[Pair, Kind]]]:
    """What each of them answers, in order: ratings, hidden checks, and a few repeats at the end."""
    tasks = defaultdict(list)
    for pair in pairs:
        speakers = [user for user, one in team.items() if pair.pool.language in one.languages]
        needed = 2 if pair.position <= FINISHED else int(pair.position <= FINISHED + HALF_DONE)
        raters = chance.sample(speakers, needed)
        for user_id in speakers:
            if user_id in raters:
                tasks[user_id].append((pair, Kind.RATING))
            elif pair.position <= CHECK_PAIRS:
                tasks[user_id].append((pair, Kind.CHECK))
    for own in tasks.values():
        rated = [pair for pair, kind in own if kind == Kind.RATING and pair.position > CHECK_PAIRS]
        own += [(pair, Kind.REPEAT) for pair in rated[::6]]
    return tasks


def _moments(number: int, seconds: float, chance: random.Random) -> list[int]:
    """Sessions of varied length on past days. The first answers are the slowest."""
    sessions: list[int] = []
    while (left := number - sum(sessions)) > 0:
        sessions.append(min(left, chance.choice((6, 9, 14, 22, 35))))
    hours_ago = sorted(chance.sample(range(1, 24 * DAYS), len(sessions)), reverse=True)
    moments: list[int] = []
    for length, hours in zip(sessions, hours_ago, strict=True):
        moment = clock.now_ms() - hours * 3_600_000
        for _ in range(length):
            learning = 1 + 1.5 * 0.85 ** len(moments)
            moment += round(1000 * seconds * learning * chance.lognormvariate(0, 0.45))
            moments.append(moment)
    return moments


def _answer(truth: int, one: _Simulated, scale: Scale, chance: random.Random) -> int:
    best = scale.trash_code - 1
    if chance.random() < one.guesses:
        return chance.randint(0, best)
    if chance.random() >= one.slips:
        return truth
    if truth == scale.trash_code:
        return chance.choice((truth, best))  # the fault went unnoticed
    return chance.choice([code for code in (truth - 1, truth + 1) if 0 <= code <= best])
