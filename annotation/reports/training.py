"""Which check pairs a newcomer meets in the tutorial and the entry test, and how far they are."""

import math
import random
from collections import defaultdict
from dataclasses import dataclass
from itertools import zip_longest

from django.db.models import Q

from annotation.models import Annotation, Pool, Project
from annotation.models.annotations import Kind
from annotation.stats.checks import is_right

ATTEMPTS = (Kind.ENTRY_TEST, Kind.SECOND_ENTRY_TEST)
MAX_CANDIDATES = 5000

Syllabus = dict[Kind, list[int]]


@dataclass(frozen=True)
class Step:
    kind: Kind
    pair_id: int
    number: int  # from 1
    total: int


@dataclass(frozen=True)
class Score:
    right: int
    total: int
    needed: int

    @property
    def passed(self) -> bool:
        return self.right >= self.needed


@dataclass(frozen=True)
class Progress:
    step: Step | None  # None once it is all over
    score: Score | None  # of the latest finished attempt

    @property
    def passed(self) -> bool:
        return self.step is None and (self.score is None or self.score.passed)


def syllabus(project: Project, pool: Pool) -> Syllabus:
    """Each part covers the labels evenly, and no test asks what the tutorial has answered."""
    by_label = defaultdict(list)
    checks = pool.pairs.checks().annotate(bare=Q(check_explanation="")).order_by("id")
    # Those with an explanation come first, for the tutorial.
    for _, pair_id, code in sorted(checks.values_list("bare", "id", "check_code")[:MAX_CANDIDATES]):
        by_label[code].append(pair_id)
    mixed = [pair for turn in zip_longest(*by_label.values()) for pair in turn if pair]

    lessons, questions = project.tutorial_pairs, project.entry_test_pairs
    if lessons + questions > len(mixed):
        lessons = len(mixed) * lessons // (lessons + questions)
    first, spare = mixed[lessons : lessons + questions], mixed[lessons + questions :]
    return {
        Kind.TUTORIAL: mixed[:lessons],
        Kind.ENTRY_TEST: first,
        Kind.SECOND_ENTRY_TEST: (spare + first)[: len(first)],
    }


def progress(project: Project, pool: Pool, user_id: int | None) -> Progress:
    """Answers in every language are counted, so changing language gives no further attempt."""
    answers: dict[int, dict[int, bool]] = defaultdict(dict)
    given = Annotation.objects.filter(
        annotator_id=user_id or 0, pool__project=project, kind__in=(Kind.TUTORIAL, *ATTEMPTS)
    )
    for kind, pair_id, code, right in given.values_list(
        "kind", "pair_id", "label_code", "pair__check_code"
    ):
        # A check pair that the lead has since withdrawn is held against nobody.
        answers[kind][pair_id] = right is None or is_right(project.scale, right, code)

    score = None
    for kind, pairs in syllabus(project, pool).items():
        done = answers[kind]
        if len(done) < len(pairs):
            left = [pair_id for pair_id in pairs if pair_id not in done]
            # The syllabus takes the labels in turn, which would give a test's answers away.
            next_id = left[0] if kind == Kind.TUTORIAL else _draw(left, user_id, len(done))
            return Progress(Step(kind, next_id, len(done) + 1, len(pairs)), score)
        if kind in ATTEMPTS and done:
            score = Score(sum(done.values()), len(done), needed(project, len(done)))
            if score.passed:
                break
    return Progress(None, score)


def needed(project: Project, questions: int) -> int:
    return math.ceil(round(project.pass_mark * questions, 9))


def _draw(pair_ids: list[int], user_id: int | None, answered: int) -> int:
    # A visitor gets an id with their first answer, so the first draw cannot depend on it.
    return random.Random(f"{user_id if answered else 0} {pair_ids}").choice(pair_ids)
