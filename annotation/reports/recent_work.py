"""One person's latest answers with enough around them to judge by, however large the project."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from annotation.models import Membership, Project, Seat
from annotation.models.annotations import SERVED_KINDS, Kind
from annotation.reports import evidence
from annotation.sql.statements import rows
from annotation.stats.assessment import NO_CHECK, Answers, assess

MIN_ANSWERS = 15
OWN_ANSWERS = 200
OWN_SEATS = 12
MAX_OWN_SEATS = 40
PARTNER_SEATS = 40
PARTNER_ANNOTATIONS = 3200  # on the partners' latest pairs, by anyone
MAX_PER_PARTNER = 400

SeatKey = tuple[int, int, int]  # annotator, browser, pool


class Found(NamedTuple):
    annotator: int
    browser: int
    pool: int
    pair: int
    kind: int
    label: int
    made_ms: int
    right: int


class Judgement(NamedTuple):
    reasons: list[str]
    suspects: list[int]  # others whom this partial view flags, by user id


_COLUMNS = "a.annotator_id, a.browser, a.pool_id, a.pair_id, a.kind, a.label_code"
_LATEST = f"""
SELECT {_COLUMNS}, COALESCE(a.made_ms, 0),
       COALESCE((SELECT p.check_code FROM annotation_pair p WHERE p.id = a.pair_id), {NO_CHECK})
FROM annotation_annotation a
WHERE a.annotator_id = :annotator AND a.browser = :browser AND a.pool_id = :pool
ORDER BY a.id DESC LIMIT :wanted
"""
_RATINGS = f"""
SELECT {_COLUMNS}, COALESCE(a.made_ms, 0), {NO_CHECK} FROM annotation_annotation a
WHERE a.pair_id IN :pairs AND a.kind = {Kind.RATING}
"""
_STANDINGS = """
SELECT user_id, standing FROM annotation_membership
WHERE project_id = :project AND user_id IN :users
"""


def judge_recent_work(project: Project, user_id: int) -> Judgement:
    seats = Seat.objects.filter(annotator_id=user_id, pool__project=project, answered__gt=0)
    latest = list(seats.order_by("-last_ms")[:MAX_OWN_SEATS])
    # Someone who keeps clearing their cookie has many browsers, with an answer or two in each.
    if sum(seat.answered for seat in latest[:OWN_SEATS]) >= MAX_OWN_SEATS:
        del latest[OWN_SEATS:]
    own_seats = [(user_id, seat.browser, seat.pool_id) for seat in latest]
    # Each browser has an equal share, so a class is judged by its pupils and not by the busiest.
    own = _latest(own_seats, OWN_ANSWERS // max(len(own_seats), 1))
    if len(own) < MIN_ANSWERS:
        return Judgement([], [])
    beside = [found for found in _on_the_same_pairs(own) if found.annotator != user_id]
    partners = [
        seat for seat, _ in Counter(found[:3] for found in beside).most_common(PARTNER_SEATS)
    ]
    each = PARTNER_ANNOTATIONS // (project.per_pair * max(len(partners), 1))
    theirs = _latest(partners, min(max(each, MIN_ANSWERS), MAX_PER_PARTNER))
    around = [found for found in _on_the_same_pairs(theirs) if found.annotator != user_id]
    return _judge(project, user_id, {*own, *beside, *theirs, *around})


def _latest(seats: Iterable[SeatKey], wanted: int) -> list[Found]:
    return [
        Found._make(row)
        for annotator, browser, pool in seats
        for row in rows(_LATEST, annotator=annotator, browser=browser, pool=pool, wanted=wanted)
        if row[4] in SERVED_KINDS
    ]


def _on_the_same_pairs(answers: list[Found]) -> list[Found]:
    # Everyone answers a check pair, so its annotations grow with the project.
    pairs = {found.pair for found in answers if found.right == NO_CHECK}
    return list(map(Found._make, rows(_RATINGS, pairs=sorted(pairs))))


def _judge(project: Project, user_id: int, window: set[Found]) -> Judgement:
    table = np.fromiter(chain.from_iterable(sorted(window)), np.int64).reshape(len(window), -1)
    user, browser, pool, pair, kind, label, made_ms, right = table.T
    users, person = np.unique(user, return_inverse=True)
    new_browser = np.diff(user, prepend=user[0]) | np.diff(browser, prepend=browser[0])
    answers = Answers(
        pair=pair,
        person=person,
        language=np.unique(pool, return_inverse=True)[1],
        label=label,
        rating=kind == Kind.RATING,
        right=np.where(kind == Kind.REPEAT, NO_CHECK, right),
        pace=np.cumsum(new_browser != 0),
        made_ms=made_ms,
        timed=made_ms > 0,
    )
    standings = rows(_STANDINGS, project=project.pk, users=users.tolist())
    barred = [key for key, standing in standings if standing in Membership.NOT_COUNTING]
    excluded = np.isin(users, barred)
    found = assess(project.scale, answers, excluded)
    suspects = users[found.flagged & ~excluded & (users != user_id)]
    subject = int(np.searchsorted(users, user_id))
    return Judgement(evidence.reasons(project.scale, found, subject), suspects.tolist())
