"""Annotation times and annotation sessions.

An annotation's time is the gap since the same person's previous one. A session is a run in which
every gap is under five minutes, and its first annotation has no time.
"""

from dataclasses import dataclass

import numpy as np

from annotation.stats.patterns import Floats, Ints, ratio, run_numbers

SESSION_GAP_MS = 300_000
NO_TIME = -1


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
    return ratio(np.bincount(group, values, groups), np.bincount(group, minlength=groups))
