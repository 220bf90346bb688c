"""Pairs grouped by the labels they got.

Agreement depends only on how many times a pair got each label. Half a million pairs with two
annotations each come to fifteen such patterns, so the statistics and the bootstrap run on those.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Patterns:
    votes: Ints  # a row for each distinct pattern, a column for each label
    pairs: Ints  # how many pairs have each pattern

    def comparable(self) -> "Patterns":
        """Only the pairs with two or more annotations."""
        keep = self.votes.sum(axis=1) >= 2
        return Patterns(self.votes[keep], self.pairs[keep])

    def without_last_label(self) -> "Patterns":
        """With trash, the last label of every scale, taken as missing."""
        return Patterns(self.votes[:, :-1], self.pairs).comparable()


def run_starts(values: Ints) -> Ints:
    """Where each run of equal values begins."""
    begins = np.ones(len(values), dtype=bool)
    begins[1:] = values[1:] != values[:-1]
    return np.flatnonzero(begins)


def run_numbers(starts: Ints, length: int) -> Ints:
    """For each element, the number of the run that it lies in."""
    return np.repeat(np.arange(len(starts)), np.diff(starts, append=length))


def find_patterns(pair: Ints, label: Ints, labels: int) -> tuple[Patterns, Ints]:
    """The patterns of annotations sorted by pair, and the pattern of each pair in that order."""
    starts = run_starts(pair)
    # A sum of random 64-bit numbers names a multiset of labels in one pass, for any scale and any
    # number of annotations. Among 100,000 distinct patterns, two collide with odds of 1 in 10^8.
    tokens = np.random.default_rng(0).integers(2**64, size=labels, dtype=np.uint64)
    keys = np.add.reduceat(tokens[label], starts)
    distinct, pairs = np.unique(keys, return_counts=True)
    pattern = np.searchsorted(distinct, keys)
    of_row = pattern[run_numbers(starts, len(pair))]
    totals = cross_count(of_row, label, len(distinct), labels)
    return Patterns(totals // pairs[:, None], pairs), pattern


def cross_count(row: Ints, column: Ints, rows: int, columns: int) -> Ints:
    return np.bincount(row * columns + column, minlength=rows * columns).reshape(rows, columns)


def ratio(top: NDArray[np.number], bottom: NDArray[np.number]) -> Floats:
    """NaN where the divisor is zero."""
    return top / np.where(bottom == 0, np.nan, bottom)


def defined(value: float) -> float | None:
    return None if np.isnan(value) else float(value)
