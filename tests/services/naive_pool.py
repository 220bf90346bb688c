"""The allocation rules in the plainest form: no index, bookmark or counter, only scans."""

from dataclasses import dataclass, field

from annotation.scales import load_scale
from annotation.stats.outcome import outcome

SCALE = load_scale("paraphrase")


@dataclass
class Rating:
    person: int
    label: str
    imported: bool = False
    counted: bool = False


@dataclass
class NaivePair:
    ratings: list = field(default_factory=list)
    other_answers: set = field(default_factory=set)  # (person, kind) of checks and repeats
    holds: dict = field(default_factory=dict)  # person -> expiry, for ratings only
    is_check: bool = False
    tie_break: bool = False
    has_verdict: bool = False

    def rating_by(self, person):
        return next((rating for rating in self.ratings if rating.person == person), None)

    def seen_by(self, person):
        return bool(self.rating_by(person)) or any(p == person for p, _ in self.other_answers)

    @property
    def counted(self):
        return [rating for rating in self.ratings if rating.counted]


class NaivePool:
    def __init__(self, per_pair, tie_breaker):
        self.per_pair, self.tie_breaker = per_pair, tie_breaker
        self.pairs = []
        self.excluded = set()

    def places(self, pair):
        return self.per_pair + pair.tie_break

    def unfinished(self, pair):
        return not (pair.is_check or pair.has_verdict) and len(pair.counted) < self.places(pair)

    def expire(self, now):
        for pair in self.pairs:
            pair.holds = {person: expiry for person, expiry in pair.holds.items() if expiry > now}

    def open_to(self, person, also_held):
        """Indexes of the pairs that the person could be served, in serving order."""
        free = [
            index
            for index, pair in enumerate(self.pairs)
            if self.unfinished(pair)
            and not pair.seen_by(person)
            and person not in pair.holds
            and index not in also_held
            and len(pair.counted) + len(pair.holds) < self.places(pair)
        ]
        return sorted(free, key=lambda index: not self.pairs[index].counted)

    def could_open_to(self, person):
        return any(self.unfinished(pair) and not pair.seen_by(person) for pair in self.pairs)

    def exclude(self, person):
        self.excluded.add(person)
        for pair in self.pairs:
            pair.holds.pop(person, None)
            if (rating := pair.rating_by(person)) and rating.counted:
                rating.counted = False
                self.fill(pair)

    def readmit(self, person):
        self.excluded.discard(person)
        for pair in self.pairs:
            if pair.rating_by(person):
                self.fill(pair)

    def fill(self, pair):
        candidates = [rating for rating in pair.ratings if rating.person not in self.excluded]
        for rating in candidates:
            rating.counted |= rating.imported
        for rating in candidates:
            rating.counted |= len(pair.counted) < self.places(pair)
        codes = tuple(SCALE.code(rating.label) for rating in pair.counted)
        may_break_tie = self.tie_breaker and not (
            pair.tie_break or pair.has_verdict or pair.is_check
        )
        if may_break_tie and len(codes) == self.per_pair and outcome(SCALE, codes).disputed:
            pair.tie_break = True
            self.fill(pair)
