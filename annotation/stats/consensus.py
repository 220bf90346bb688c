"""A label and a confidence for each item, from a model of how each annotator errs.

This is Dawid and Skene's model (1979), fitted by expectation maximisation: an item has one true
label, and an annotator has a confusion matrix. A free matrix overfits someone with a few dozen
labels, so each is shrunk towards a simpler one of the same annotator: a liking for each label,
times a weight for hitting the truth, for missing it by a step and for missing it by more.
"""

from dataclasses import dataclass

import numpy as np

from annotation.scales import Scale

MAX_ROUNDS = 100
TOLERANCE = 1e-3  # the mean change of an item's probabilities at which the fit stops
SIMPLE_MATRIX_WEIGHT = 12.0  # in labels, for each row of an annotator's matrix
CROWD_WEIGHT = 4.0  # in labels: a newcomer starts out like the crowd


@dataclass(frozen=True)
class Consensus:
    items: np.ndarray  # ascending
    probabilities: np.ndarray  # items by label codes

    @property
    def codes(self) -> np.ndarray:
        return self.probabilities.argmax(axis=1)

    @property
    def confidences(self) -> np.ndarray:
        return self.probabilities.max(axis=1)


def consensus(
    scale: Scale, items: np.ndarray, annotators: np.ndarray, codes: np.ndarray
) -> Consensus:
    """Fit the model to parallel arrays with one entry for each annotation."""
    item_ids, item = np.unique(items, return_inverse=True)
    probabilities = np.zeros((len(item_ids), len(scale.labels)))
    if len(item):
        # A label that nobody chose cannot be the answer, so it stays out of the model.
        used, label = np.unique(codes, return_inverse=True)
        annotator = np.unique(annotators, return_inverse=True)[1]
        probabilities[:, used] = _fit(item, annotator, label, _error_kinds(scale, used)).T
    return Consensus(item_ids, probabilities)


def _error_kinds(scale: Scale, used: np.ndarray) -> np.ndarray:
    """For each true and given label: 0 a hit, 1 a near miss, 2 a far miss, 3 trash found."""
    distance = np.abs(used[:, None] - used)
    trash = used == scale.trash_code
    near = (distance == 1) & ~trash[:, None] & ~trash & scale.ordered
    kinds = np.where(near, 1, 2)
    np.fill_diagonal(kinds, np.where(trash, 3, 0))
    return np.unique(kinds, return_inverse=True)[1].reshape(kinds.shape)


def _fit(
    item: np.ndarray, annotator: np.ndarray, label: np.ndarray, kinds: np.ndarray
) -> np.ndarray:
    labels, items, annotators = len(kinds), item.max() + 1, annotator.max() + 1
    cell = annotator * labels + label
    votes = np.bincount(label * items + item, minlength=labels * items).reshape(labels, items)
    belief = votes / votes.sum(axis=0)
    simple = _SimpleMatrices(annotators, kinds)
    for _ in range(MAX_ROUNDS):
        counts = np.stack(
            [np.bincount(cell, row[item], annotators * labels) for row in belief]
        ).reshape(labels, annotators, labels)
        matrices = counts + SIMPLE_MATRIX_WEIGHT * simple.refit(counts)
        log_matrices = np.log(matrices / matrices.sum(axis=2, keepdims=True)).reshape(labels, -1)
        scores = np.stack([np.bincount(item, row[cell], items) for row in log_matrices])
        scores += np.log(belief.sum(axis=1, keepdims=True) + 1)
        previous, belief = belief, np.exp(scores - scores.max(axis=0))
        belief /= belief.sum(axis=0)
        if np.abs(belief - previous).sum() < TOLERANCE * items:
            break
    return belief


class _SimpleMatrices:
    """P(given | true) ∝ liking[given] × weight[kind of error], by iterative proportional fitting.

    Arrays are indexed by true label, annotator and given label.
    """

    def __init__(self, annotators: int, kinds: np.ndarray) -> None:
        self.kinds = np.eye(kinds.max() + 1)[kinds]
        self.weights = np.ones((annotators, kinds.max() + 1))
        self.likings = np.ones((annotators, len(kinds)))

    def refit(self, counts: np.ndarray) -> np.ndarray:
        # The extra hits tie each true label to the given label of the same name.
        crowd = counts.sum(axis=1, keepdims=True) + np.eye(len(counts))[:, None] + 0.05
        counts = counts + CROWD_WEIGHT * crowd / crowd.sum()
        totals = counts.sum(axis=2, keepdims=True)
        for _ in range(2):
            self.weights *= self._by_kind(counts) / self._by_kind(totals * self._matrices())
            self.likings *= counts.sum(axis=0) / (totals * self._matrices()).sum(axis=0)
        return self._matrices()

    def _matrices(self) -> np.ndarray:
        matrices = (self.weights @ self.kinds.transpose(0, 2, 1)) * self.likings
        return matrices / matrices.sum(axis=2, keepdims=True)

    def _by_kind(self, counts: np.ndarray) -> np.ndarray:
        return (counts @ self.kinds).sum(axis=0)
