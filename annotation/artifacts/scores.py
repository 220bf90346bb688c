"""How well predicted probabilities fit the labels."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

CHANCE = 0.5
_Z_95 = 1.96
# Six languages make eighteen verdicts, and fewer standard errors would often get one wrong.
_Z_ARTIFACT = 3.0
_NEGLIGIBLE = 0.02


@dataclass(frozen=True)
class Auc:
    value: float
    error: float  # standard error

    @property
    def interval(self) -> tuple[float, float]:
        margin = _Z_95 * self.error
        return max(0.0, self.value - margin), min(1.0, self.value + margin)

    @property
    def shows_artifact(self) -> bool:
        return self.value - CHANCE > max(_Z_ARTIFACT * self.error, _NEGLIGIBLE)


def macro_auc(y: np.ndarray, probabilities: np.ndarray, groups: np.ndarray | None = None) -> Auc:
    """The mean AUC of each label that occurs against the rest; NaN unless two occur.

    The error is DeLong's, summed within groups because rows that share a sentence move together.
    """
    present = np.unique(y)
    if len(present) < 2:
        return Auc(np.nan, np.nan)
    areas, influence = [], np.zeros(len(y))
    for label in present:
        scores, own = probabilities[:, label].astype(float), y == label
        ranks = rankdata(scores)
        others_below = (ranks[own] - rankdata(scores[own])) / (~own).sum()
        own_above = 1 - (ranks[~own] - rankdata(scores[~own])) / own.sum()
        areas.append(others_below.mean())
        influence[own] += (others_below - areas[-1]) / own.sum()
        influence[~own] += (own_above - areas[-1]) / (~own).sum()
    sums = influence if groups is None else np.bincount(groups, influence)
    return Auc(float(np.mean(areas)), float(np.linalg.norm(sums) / len(present)))


def cross_predicted_auc(y: np.ndarray, probabilities: np.ndarray, groups: np.ndarray) -> Auc:
    """Each row helps to predict the others, so a chance likeness of two rows is counted twice.

    On shuffled labels that doubles the variance. Far from chance the wider interval is cautious.
    """
    auc = macro_auc(y, probabilities, groups)
    return Auc(auc.value, auc.error * 2**0.5)


def is_right(y: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    return probabilities.argmax(axis=1) == y


def accuracy(y: np.ndarray, probabilities: np.ndarray) -> float:
    return float(is_right(y, probabilities).mean()) if len(y) else np.nan


def majority_share(y: np.ndarray) -> float:
    """The accuracy of always answering with the commonest label."""
    return float(np.bincount(y).max() / len(y)) if len(y) else np.nan
