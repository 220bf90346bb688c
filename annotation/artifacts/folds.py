"""Folds in which rows that show the same words stay together."""

import numpy as np


def deal_folds(groups: np.ndarray, y: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """Each row's fold. Groups of one size and label are dealt in turn, so the folds are alike.

    Splitting a group would teach the model the opposite of the truth: an SNLI premise occurs once
    with each label, so the labels it was trained on are just those that it will not be asked for.
    """
    _, first, group, sizes = np.unique(
        groups, return_index=True, return_inverse=True, return_counts=True
    )
    order = np.lexsort((np.random.default_rng(seed).random(len(first)), y[first], -sizes))
    fold = np.empty(len(first), dtype=np.intp)
    fold[order] = np.arange(len(first)) % folds
    return fold[group]
