"""From P(label | view) to a weight for each row."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

_TINY = 1e-12  # stands in for a probability of zero
_FLOOR = 0.001  # no row is dropped altogether


@dataclass(frozen=True)
class InverseProbability:
    """Algorithm 1 of the paper, w = 1 / ((1 - ε) P + ε). With β other than 1, P is sharpened."""

    epsilon: float
    sharpen: float = 1.0

    def __str__(self) -> str:
        return f"ε = {self.epsilon:g}" + (f", β = {self.sharpen:g}" if self.sharpen != 1 else "")

    def raw(self, probabilities: np.ndarray, y: np.ndarray) -> np.ndarray:
        own = _of_own_label(_sharpened(probabilities, self.sharpen), y).clip(_TINY)
        return 1 / ((1 - self.epsilon) * own + self.epsilon)


@dataclass(frozen=True)
class Residual:
    """w = 1 - P, with P sharpened by `strength`. At strength 0 all weights are equal.

    1 / P evens out the labels by piling weight on a few surprising rows. This does it by taking
    weight off the predictable ones, so no row can dominate and far more of the sample is kept.
    """

    strength: float

    def __str__(self) -> str:
        return f"strength {self.strength:g}"

    def raw(self, probabilities: np.ndarray, y: np.ndarray) -> np.ndarray:
        # A label's being common is no artifact, and sharpening must not make it look like one.
        evidence = probabilities / np.bincount(y, minlength=probabilities.shape[1]).clip(1)
        return 1 - _of_own_label(_sharpened(evidence, self.strength), y) + _FLOOR


Weighting = InverseProbability | Residual
UNIFORM = Residual(0.0)
UNWEIGHTED = "unweighted"


def weigh(
    weighting: Weighting, probabilities: np.ndarray, y: np.ndarray, keep_prior: bool = False
) -> np.ndarray:
    """Weights with mean 1. Each label's have the same sum, or with `keep_prior` its row count."""
    raw = weighting.raw(probabilities, y)
    counts = np.bincount(y)
    sums = counts[y] if keep_prior else len(y) / np.count_nonzero(counts)
    return raw * sums / np.bincount(y, raw)[y]


def effective_share(weights: np.ndarray) -> float:
    """Kish's effective sample size, as a share of the rows."""
    return float(weights.sum() ** 2 / (weights**2).sum() / len(weights))


def as_confident_as(probabilities: np.ndarray, model: np.ndarray) -> np.ndarray:
    """The probabilities, with their log-odds stretched to vary as much as those of `model`."""

    def log_odds(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        logs = np.log(values.clip(_TINY))
        logs -= logs.mean(axis=1, keepdims=True)
        return logs.mean(axis=0), logs - logs.mean(axis=0)

    usual, own = log_odds(probabilities)
    return softmax(usual + own * log_odds(model)[1].std() / max(own.std(), _TINY), axis=1)


def _sharpened(probabilities: np.ndarray, power: float) -> np.ndarray:
    return softmax(power * np.log(probabilities.clip(_TINY)), axis=1)


def _of_own_label(probabilities: np.ndarray, y: np.ndarray) -> np.ndarray:
    return probabilities[np.arange(len(y)), y]
