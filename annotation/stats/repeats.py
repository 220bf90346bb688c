"""Whether people agree with themselves when a pair is shown to them again."""

import numpy as np

from annotation.stats.patterns import Ints, Mask, cross_count


def repeat_tables(
    pair: Ints, person: Ints, label: Ints, rating: Mask, repeat: Mask, shape: tuple[int, int]
) -> Ints:
    """For each of `shape` (people, labels): first answers down, repeated answers across."""
    people, labels = shape
    again = np.flatnonzero(repeat)
    first = np.flatnonzero(rating & np.isin(pair, pair[again]))
    _, in_first, in_again = np.intersect1d(
        pair[first] * people + person[first],
        pair[again] * people + person[again],
        assume_unique=True,
        return_indices=True,
    )
    first, again = first[in_first], again[in_again]
    counts = cross_count(person[first], label[first] * labels + label[again], people, labels**2)
    return counts.reshape(people, labels, labels)
