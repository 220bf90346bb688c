"""Split pairs in two so that no sentence is on both sides."""

from collections import Counter

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from annotation.stats.patterns import Ints


def split_apart(sentences: Ints, strata: Ints, share: float, seed: int) -> list[bool]:
    """Whether each pair goes to the second side, which should get `share` of every stratum.

    `sentences` has a row of two keys for each pair. Pairs that are linked through shared sentences
    move as one group, the largest groups first, so that the small ones can even things out.
    """
    distinct, ends = np.unique(sentences, return_inverse=True)
    ends = ends.reshape(-1, 2)
    links = coo_array((np.ones(len(ends), bool), tuple(ends.T)), shape=(len(distinct),) * 2)
    sentence_group = connected_components(links, directed=False)[1]
    _, firsts, group, sizes = np.unique(
        sentence_group[ends[:, 0]], return_index=True, return_inverse=True, return_counts=True
    )
    # Shuffled from the order of the pairs, so that the keys' values play no part.
    shuffled = np.random.default_rng(seed).permutation(np.argsort(firsts))
    order = shuffled[np.argsort(-sizes[shuffled], kind="stable")]

    placed: Counter[tuple[int, bool]] = Counter()
    second = np.zeros(len(sizes), bool)
    for number, stratum, size in zip(
        order.tolist(), strata[firsts[order]].tolist(), sizes[order].tolist(), strict=True
    ):
        # Each side's fill is taken at the group's middle, so that a large one gets the larger side.
        fills = [(placed[stratum, side] + size / 2) for side in (False, True)]
        second[number] = side = fills[1] / share < fills[0] / (1 - share)
        placed[stratum, side] += size
    return second[group].tolist()
