"""Means of per-annotation agreement, with 95% margins.

Annotations are not independent: those of one session share a mood, and those of one pair share an
outcome. Standard errors are therefore clustered both ways (Cameron, Gelbach and Miller 2011).
"""

from dataclasses import dataclass

import numpy as np

from annotation.stats.patterns import Floats, Ints, Mask, ratio, run_starts

LEAST_FREEDOM = 4


@dataclass(frozen=True)
class Sample:
    """An entry for each annotation, sorted by session."""

    values: Floats
    person: Ints
    session: Ints
    pair: Ints  # numbered without large gaps


def mean_with_margin(sample: Sample, group: Ints, groups: int) -> tuple[Floats, Floats]:
    """Each group's mean and margin. The margin is NaN with under five sessions."""
    sizes = np.bincount(group, minlength=groups)
    mean = ratio(np.bincount(group, sample.values, groups), sizes)
    sessions = np.bincount(group[run_starts(sample.session * groups + group)], minlength=groups)
    variance = _variance_of_sum(sample, sample.values - mean[group], group, groups)
    return mean, ratio(_margin(variance, sessions, sessions - 1), sizes)


def difference_within_people(sample: Sample, marked: Mask) -> tuple[float, float]:
    """How much higher the values are in a person's marked sessions than in their other ones.

    This is least squares with a level for each person, so only those with sessions of both kinds
    have a say. The difference and its margin are NaN where they have too few.
    """
    person = sample.person
    sizes = np.bincount(person)
    x, y = (v - ratio(np.bincount(person, v), sizes)[person] for v in (marked * 1.0, sample.values))
    starts = run_starts(sample.session)
    useful = starts[x[starts] != 0]
    freedom = len(useful) - len(np.unique(person[useful])) - 1
    if freedom < LEAST_FREEDOM:
        return np.nan, np.nan
    spread = (x * x).sum()
    difference = (x * y).sum() / spread
    variance = _variance_of_sum(sample, x * (y - difference * x), np.zeros_like(person), 1)
    return float(difference), float(_margin(variance, len(useful), freedom)[0] / spread)


def _variance_of_sum(sample: Sample, residuals: Floats, group: Ints, groups: int) -> Floats:
    starts = run_starts(sample.session * groups + group)
    by_session = np.bincount(group[starts], np.add.reduceat(residuals, starts) ** 2, groups)
    pairs = int(sample.pair.max(initial=0)) + 1
    per_pair = np.bincount(group * pairs + sample.pair, residuals, groups * pairs)
    by_pair = (per_pair.reshape(groups, pairs) ** 2).sum(axis=1)
    return by_session + np.maximum(by_pair - np.bincount(group, residuals**2, groups), 0)


def _margin(variance: Floats, sessions: Ints | int, freedom: Ints | int) -> Floats:
    enough = np.where(freedom >= LEAST_FREEDOM, freedom, np.nan)
    student = 1.96 + 2.37 / enough + 3.6 / enough**2  # Student's t, within 1%
    return student * np.sqrt(variance * sessions / enough)
