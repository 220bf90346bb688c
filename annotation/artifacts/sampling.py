"""Mini-batches in which each row turns up in proportion to its weight."""

import numpy as np

_BATCHES_SORTED_TOGETHER = 8


def draw_batches(
    weights: np.ndarray, lengths: np.ndarray, size: int, epochs: int, seed: int
) -> list[np.ndarray]:
    """The positions of the rows of each batch. An epoch draws as many rows as there are.

    The draws are evenly spaced along the summed weights, so a row of weight 2.5 comes two or three
    times an epoch, and equal weights give the usual shuffle: the baseline is trained the same way.
    """
    random, count = np.random.default_rng(seed), len(weights)
    batches: list[np.ndarray] = []
    for _ in range(epochs):
        order = random.permutation(count)
        ends = np.cumsum(weights[order]) * count / weights.sum()
        places = np.searchsorted(ends, np.arange(count) + random.random()).clip(max=count - 1)
        drawn = random.permutation(order[places])
        epoch = []
        for start in range(0, count, size * _BATCHES_SORTED_TOGETHER):
            # Rows of like length share a batch, so that little of it is padding.
            pool = drawn[start : start + size * _BATCHES_SORTED_TOGETHER]
            pool = pool[np.argsort(lengths[pool], kind="stable")]
            epoch += np.split(pool, range(size, len(pool), size))
        batches += [epoch[index] for index in random.permutation(len(epoch))]
    return batches
