"""Everything that is known for and against each annotator, from their answers alone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from annotation.scales import Scale
from annotation.stats import signs
from annotation.stats.partners import Partners
from annotation.stats.patterns import Ints, Mask
from annotation.stats.reliability import Reliability, reliability

NO_CHECK = -1


@dataclass(frozen=True)
class Answers:
    """Parallel arrays. People, languages and paces (a person's browser) are numbered from 0."""

    pair: Ints
    person: Ints
    language: Ints
    label: Ints
    rating: Mask  # not a hidden check or a repeat
    right: Ints  # the label of the check pair, or NO_CHECK
    pace: Ints
    made_ms: Ints
    timed: Mask

    @classmethod
    def of_ratings(cls, pair: Ints, person: Ints, label: Ints) -> "Answers":
        """Bare labels in one language."""
        zeros = np.zeros_like(pair)
        return cls(
            pair, person, zeros, label, zeros == 0, zeros + NO_CHECK, zeros, zeros, zeros > 0
        )


@dataclass(frozen=True)
class Assessment:
    reliability: Reliability
    one_label: signs.OneLabel
    haste: signs.Haste
    checks: signs.Checks

    @cached_property
    def flagged(self) -> Mask:
        plain = self.one_label.flagged | self.haste.flagged | self.checks.flagged
        return plain | self.reliability.careless


def assess(scale: Scale, answers: Answers, excluded: Mask) -> Assessment:
    """`excluded` has an entry for each person. Their labels are no evidence about the others."""
    people = len(excluded)
    pair, person, language, label = (
        column[answers.rating]
        for column in (answers.pair, answers.person, answers.language, answers.label)
    )
    partners = Partners(pair, person, language, label, people, len(scale.labels))
    one_label = signs.one_label(partners, person, label)
    estimate = reliability(scale, partners, distrusted=excluded | one_label.flagged)
    timed, checked = answers.timed, answers.right != NO_CHECK
    return Assessment(
        estimate,
        one_label,
        signs.haste(answers.person[timed], answers.pace[timed], answers.made_ms[timed], people),
        signs.failed_checks(
            scale,
            answers.person[checked],
            answers.label[checked],
            answers.right[checked],
            leaning=estimate.lean != 0,
        ),
    )
