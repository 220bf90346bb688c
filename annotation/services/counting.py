"""Which annotations of a pair count, and what that makes of the pair. No database here."""

from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from annotation.models import Pair
from annotation.models.annotations import Kind, Origin
from annotation.services.pools import OpenPool
from annotation.stats.outcome import Outcome, outcome


@dataclass(slots=True)
class Answer:
    """An annotation as the rules see it. One without an id is inserted when its pair is settled."""

    annotator_id: int
    label_code: int
    made_ms: int | None
    in_good_standing: bool = True
    origin: int = Origin.SERVED
    kind: int = Kind.RATING
    browser: int = 0
    revision: int = 0
    id: int | None = None
    counted: bool = False
    place: int | None = None


class Derived(NamedTuple):
    status: int
    counted: int
    tie_break: bool
    label_code: int | None
    score: float | None
    discard_reason: str


@dataclass(slots=True)
class PairState:
    id: int
    text_hash: int
    check_code: int | None
    verdict_code: int | None
    derived: Derived
    answers: list[Answer] = field(default_factory=list)  # oldest first

    def answer_by(self, annotator_id: int, kind: int = Kind.RATING) -> Answer | None:
        for answer in self.answers:
            if answer.annotator_id == annotator_id and answer.kind == kind:
                return answer
        return None


def recount(pool: OpenPool, pair: PairState) -> Derived:
    """Set `counted` and `place` on the pair's answers, and return the pair's new fields."""
    ratings = [answer for answer in pair.answers if answer.kind == Kind.RATING]
    for rating in ratings:
        if not rating.in_good_standing:
            rating.counted, rating.place = False, None
        elif rating.origin == Origin.IMPORTED:
            rating.counted = True

    is_check = pair.check_code is not None
    # With tie-breakers switched off, a pair stops waiting for one.
    has_extra = sum(rating.counted for rating in ratings) > pool.per_pair
    tie_break = bool(pair.derived.tie_break and (pool.tie_breaker or has_extra))
    codes = _fill_places(ratings, pool.per_pair + tie_break)
    if (
        pool.tie_breaker
        and not is_check
        and not tie_break
        and pair.verdict_code is None
        and len(codes) == pool.per_pair
        and outcome(pool.scale, codes).disputed
    ):
        tie_break = True
        codes = _fill_places(ratings, pool.per_pair + 1)

    if pair.verdict_code is not None:
        result = outcome(pool.scale, (pair.verdict_code,))
    elif len(codes) >= pool.per_pair + tie_break:
        result = outcome(pool.scale, codes)
    else:
        result = Outcome()

    if result.label_code is not None:
        status = Pair.Status.ACCEPTED
    elif result.discard_reason:
        status = Pair.Status.DISCARDED
    elif is_check:
        status = Pair.Status.CHECK_ONLY
    else:
        status = Pair.Status.STARTED if codes else Pair.Status.UNSEEN
    return Derived(
        int(status), len(codes), tie_break, result.label_code, result.score, result.discard_reason
    )


def _fill_places(ratings: list[Answer], places: int) -> tuple[int, ...]:
    """Give the free places to the oldest ratings that lack one; return the counted labels."""
    codes = [rating.label_code for rating in ratings if rating.counted]
    for rating in ratings:
        if len(codes) >= places:
            break
        if not rating.counted and rating.in_good_standing and rating.origin == Origin.SERVED:
            taken = {other.place for other in ratings}
            rating.place = next(place for place in count(1) if place not in taken)
            rating.counted = True
            codes.append(rating.label_code)
    return tuple(sorted(codes))
