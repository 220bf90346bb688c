"""A project's check pairs: what each is used for, and how people fare on it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count

from annotation.languages import language_name
from annotation.models import Annotation, Pair, Project
from annotation.models.annotations import Kind
from annotation.reports.training import syllabus
from annotation.reports.wording import counted
from annotation.stats.checks import is_right

USES = {
    Kind.SECOND_ENTRY_TEST: "Entry test",
    Kind.ENTRY_TEST: "Entry test",
    Kind.TUTORIAL: "Tutorial",
}


@dataclass(frozen=True)
class CheckRow:
    pair: Pair
    label_name: str
    use: str
    answers: int
    right: int

    @property
    def doubtful(self) -> bool:
        """Most people miss it, so its label may be wrong or the pair too hard."""
        return self.answers >= 5 and 2 * self.right < self.answers


def check_rows(project: Project, pairs: Sequence[Pair]) -> list[CheckRow]:
    scale = project.scale
    uses = {
        pair_id: USES[kind]
        for pool in {pair.pool for pair in pairs}
        for kind, pair_ids in syllabus(project, pool).items()
        for pair_id in pair_ids
    }
    right_code = {pair.pk: pair.check_code or 0 for pair in pairs}
    answers: Counter[int] = Counter()
    right: Counter[int] = Counter()
    given = Annotation.objects.filter(pair__in=right_code).values_list("pair_id", "label_code")
    for pair_id, code, times in given.annotate(times=Count("*")):
        answers[pair_id] += times
        right[pair_id] += times * is_right(scale, right_code[pair_id], code)
    spare = "Hidden check" if project.check_rate else "Not in use"
    return [
        CheckRow(
            pair,
            scale.labels[right_code[pair.pk]].name,
            uses.get(pair.pk, spare),
            answers[pair.pk],
            right[pair.pk],
        )
        for pair in pairs
    ]


def shortages(project: Project) -> list[str]:
    """A sentence for each language that has too few check pairs for the project's settings."""
    training = project.tutorial_pairs + project.entry_test_pairs
    sentences = []
    for pool in project.pools.all():
        have = pool.pairs.checks().count()
        has = f"{language_name(pool.language)} has {counted(have, 'check pair')}"
        if have < training:
            result = "are shortened" if have else "are skipped"
            sentences.append(
                f"{has}. The tutorial and entry test take {training}, so they {result}."
            )
        elif have == training and project.check_rate:
            sentences.append(f"{has}, which leaves none for hidden checks.")
    return sentences
