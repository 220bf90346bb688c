"""Annotation times and annotation sessions.

An annotation's time is the gap since the same person's previous one. A session is a run in which
every gap is under five minutes, and its first annotation has no time.
"""

from dataclasses import dataclass

import numpy as np

from annotation.stats.patterns import Floats, Ints, Mask, ratio, run_numbers, run_starts

SESSION_GAP_MS = 300_000
NO_TIME = -1
LEAST_FREEDOM = 4


@dataclass(frozen=True)
class Timeline:
    """Annotations by person, then by moment. `order` leads back to the rows that were given."""

    order: Ints
    gap_ms: Ints  # NO_TIME for the first of a session
    session: Ints
    session_starts: Ints

    @property
    def session_lengths(self) -> Ints:
        return np.diff(self.session_starts, append=len(self.order))

    @property
    def position(self) -> Ints:
        """Counted from 1 in each session."""
        return np.arange(len(self.order)) - self.session_starts[self.session] + 1


def timeline(person: Ints, moment_ms: Ints) -> Timeline:
    order = np.argsort(moment_ms, kind="stable")
    # NumPy sorts 16-bit integers by radix, several times faster than wider ones.
    narrow = person.astype(np.uint16) if person.max(initial=0) < 2**16 else person
    order = order[np.argsort(narrow[order], kind="stable")]
    gap = np.diff(moment_ms[order], prepend=0)
    begins = (gap >= SESSION_GAP_MS) | (np.diff(person[order], prepend=-1) != 0)
    starts = np.flatnonzero(begins)
    return Timeline(order, np.where(begins, NO_TIME, gap), run_numbers(starts, len(order)), starts)


def median_seconds(gap_ms: Ints, group: Ints, groups: int) -> Floats:
    """The median time in each group; NaN for a group with none."""
    timed = gap_ms != NO_TIME
    ranked = np.append(np.sort(group[timed] * SESSION_GAP_MS + gap_ms[timed]) % SESSION_GAP_MS, 0)
    sizes = np.bincount(group[timed], minlength=groups)
    starts = np.cumsum(sizes) - sizes
    middle = ranked[starts + (sizes - 1) // 2] + ranked[starts + sizes // 2]
    return np.where(sizes > 0, middle / 2000, np.nan)


def running_median(values: Floats, at: Ints, window: int) -> Floats:
    """The median of the `window` values centred on each index in `at`; fewer at the ends."""
    half = window // 2
    padded = np.pad(values, half, constant_values=np.nan)
    windows = np.sort(padded[at[:, None] + np.arange(2 * half + 1)], axis=1)
    sizes, rows = (~np.isnan(windows)).sum(axis=1), np.arange(len(at))
    return (windows[rows, (sizes - 1) // 2] + windows[rows, sizes // 2]) / 2


def mean_by_group(values: Floats, group: Ints, groups: int) -> Floats:
    """Leaves NaN values out."""
    known: Mask = ~np.isnan(values)
    sums = np.bincount(group[known], values[known], groups)
    return ratio(sums, np.bincount(group[known], minlength=groups))


def mean_with_margin(
    values: Floats, group: Ints, groups: int, session: Ints
) -> tuple[Floats, Floats]:
    """Each group's mean, and half the width of its 95% interval, which takes five sessions.

    Answers in one session are not independent, so the standard error is clustered by session.
    """
    starts = run_starts(session * groups + group)
    sums, sizes = np.add.reduceat(values, starts), np.diff(starts, append=len(values))
    group = group[starts]
    total = np.bincount(group, sizes, groups)
    mean = ratio(np.bincount(group, sums, groups), total)
    squares = np.bincount(group, (sums - mean[group] * sizes) ** 2, groups)
    sessions = np.bincount(group, minlength=groups)
    freedom = np.where(sessions > LEAST_FREEDOM, sessions - 1, np.nan)
    return mean, _student(freedom) * ratio(np.sqrt(squares * sessions / freedom), total)


def difference_within_people(
    values: Floats, marked: Mask, person: Ints, session: Ints
) -> tuple[float, float]:
    """How much higher the values are in a person's marked sessions than in their other ones.

    This is least squares with a level for each person, so only those with sessions of both kinds
    have a say. Returns it with half the width of a 95% interval; NaN with too few sessions.
    """
    starts = run_starts(session)
    sizes = np.diff(starts, append=len(values))
    person = person[starts]

    def centred(per_session: Floats) -> Floats:
        means = ratio(np.bincount(person, per_session * sizes), np.bincount(person, sizes))
        return per_session - means[person]

    x, y = centred(marked[starts] * 1.0), centred(np.add.reduceat(values, starts) / sizes)
    useful = x != 0
    freedom = useful.sum() - len(np.unique(person[useful])) - 1
    if freedom < LEAST_FREEDOM:
        return np.nan, np.nan
    spread = sizes @ x**2
    difference = (sizes * x) @ y / spread
    squares = ((sizes * x * (y - difference * x)) ** 2).sum()
    return difference, _student(freedom) * np.sqrt(squares * useful.sum() / freedom) / spread


def _student(freedom: Floats) -> Floats:
    """The 97.5th percentile of Student's t, within 1% from four degrees of freedom up."""
    return 1.96 + 2.37 / freedom + 3.6 / freedom**2
