"""Agreement among any number of annotators, pooled over a set of pairs.

Kappa is Fleiss' (1971), which is Scott's pi for two annotators: chance comes from one label
distribution for everyone. 1 is full agreement and 0 is what chance gives. NaN means undefined.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from annotation.scales import Scale
from annotation.stats.patterns import Floats, Ints, Patterns, cross_count, defined, ratio

RESAMPLES = 2000
MAX_RESAMPLED_PATTERNS = 2000
NO_PAIRS = "no pair has two annotations"
NO_VARIATION = "all the labels given agree with each other, so chance alone gives full agreement"
_BANDS = ((0.2, "slight"), (0.4, "fair"), (0.6, "moderate"), (0.8, "substantial"))


@dataclass(frozen=True)
class Kappa:
    observed: float | None
    expected: float | None
    kappa: float | None
    band: str | None
    interval: tuple[float, float] | None
    reason: str | None  # why kappa is undefined


@dataclass(frozen=True)
class Estimate:
    """Observed and expected agreement, and kappa in each bootstrap resample."""

    observed: float
    expected: float
    kappa: float
    resampled: Floats

    def summary(self) -> Kappa:
        observed, expected = defined(self.observed), defined(self.expected)
        if np.isnan(self.kappa):
            reason = NO_PAIRS if observed is None else NO_VARIATION
            return Kappa(observed, expected, None, None, None, reason)
        resampled = self.resampled[~np.isnan(self.resampled)]
        interval = None
        if len(resampled):
            low, high = np.quantile(resampled, [0.025, 0.975])
            interval = (float(low), float(high))
        return Kappa(observed, expected, self.kappa, band(self.kappa), interval, None)


def schemes(scale: Scale) -> dict[str, Floats]:
    """For each way of comparing labels, a matrix with 1 where two labels agree."""
    classes = np.array(scale.merged_classes)
    result = {"exact": np.eye(len(classes)), "merged": (classes[:, None] == classes) * 1.0}
    if scale.ordered:
        result["adjacent"] = np.eye(len(classes))
        result["adjacent"][:-1, :-1] = _steps(scale.trash_code) <= 1
    return result


def weightings(scale: Scale) -> dict[str, Floats]:
    """Cohen's (1968) partial credit over the whole scale, without trash; none if unordered."""
    distance = _steps(scale.trash_code) / (scale.trash_code - 1)
    return {"linear": 1 - distance, "quadratic": 1 - distance**2} if scale.ordered else {}


def band(kappa: float) -> str:
    """Landis and Koch's (1977) word for a kappa."""
    rounded = round(kappa, 2)
    if rounded < 0:
        return "poor"
    return next((word for top, word in _BANDS if rounded <= top), "almost perfect")


def chance_corrected(observed: Floats, expected: Floats) -> Floats:
    return ratio(observed - expected, np.where(expected > 1 - 1e-12, 0, 1 - expected))


def estimate(patterns: Patterns, weights: Mapping[str, Floats], seed: int) -> dict[str, Estimate]:
    """Kappa under each matrix of weights, all on the same resamples of the pairs."""
    patterns = patterns.comparable()
    total = int(patterns.pairs.sum())
    features = _features(patterns.votes, list(weights.values()))
    means = ratio(patterns.pairs @ features, np.array(total))[None]
    means = np.vstack([means, _resampled_means(features, patterns.pairs, seed)])
    result = {}
    for index, (name, matrix) in enumerate(weights.items()):
        observed, expected = means[:, index], _expected(means[:, len(weights) :], matrix)
        kappas = chance_corrected(observed, expected)
        result[name] = Estimate(observed[0], expected[0], float(kappas[0]), kappas[1:])
    return result


def average(estimates: Sequence[Estimate]) -> Estimate:
    """The plain mean of those that are defined. Each was resampled on its own."""
    usable = [one for one in estimates if not np.isnan(one.kappa)]
    if not usable:
        return Estimate(np.nan, np.nan, np.nan, np.empty(0))
    observed, expected, kappa = np.mean([(e.observed, e.expected, e.kappa) for e in usable], axis=0)
    return Estimate(
        observed, expected, float(kappa), np.mean([e.resampled for e in usable], axis=0)
    )


def kappa_by_group(
    patterns: Patterns, pattern: Ints, group: Ints, groups: int, weights: Floats
) -> tuple[Ints, Floats]:
    """The number of comparable pairs and their kappa in each group, given each pair's group."""
    comparable = patterns.votes.sum(axis=1) >= 2
    counts = cross_count(group, pattern, groups, len(patterns.pairs))[:, comparable]
    pairs = counts.sum(axis=1)
    means = ratio(counts @ _features(patterns.votes[comparable], [weights]), pairs[:, None])
    return pairs, chance_corrected(means[:, 0], _expected(means[:, 1:], weights))


def alpha(patterns: Patterns, *, ordinal: bool) -> float:
    """Krippendorff's alpha, from the coincidence matrix."""
    patterns = patterns.comparable()
    coincidences = _couples(patterns.votes, patterns.pairs / (patterns.votes.sum(axis=1) - 1))
    totals = coincidences.sum(axis=0)
    mid_ranks = np.cumsum(totals) - totals / 2
    distance = (mid_ranks[:, None] - mid_ranks) ** 2 if ordinal else 1 - np.eye(len(totals))
    by_chance = totals @ distance @ totals
    return float(1 - ratio((totals.sum() - 1) * (coincidences * distance).sum(), by_chance))


def confusion(patterns: Patterns) -> Ints:
    """How often two annotators of one pair chose these two labels, in either order."""
    couples = _couples(patterns.votes, patterns.pairs.astype(float)).round().astype(np.int64)
    return couples - np.diag(np.diag(couples) // 2)


def _couples(votes: Ints, weight: Floats) -> Floats:
    return (votes.T * weight) @ votes - np.diag(weight @ votes)


def _steps(grades: int) -> Ints:
    return np.abs(np.arange(grades)[:, None] - np.arange(grades))


def _features(votes: Ints, weights: Sequence[Floats]) -> Floats:
    """Per pattern: the share of agreeing couples under each matrix, then each label's share."""
    size = votes.sum(axis=1)
    agreeing = [(((votes @ w) * votes).sum(axis=1) - size) / (size * (size - 1)) for w in weights]
    return np.column_stack([*agreeing, votes / size[:, None]])


def _expected(shares: Floats, weights: Floats) -> Floats:
    return ((shares @ weights) * shares).sum(axis=1)


def _resampled_means(features: Floats, pairs: Ints, seed: int) -> Floats:
    total = pairs.sum()
    if total < 2:
        return np.full((RESAMPLES, features.shape[1]), np.nan)
    random = np.random.default_rng(seed)
    if len(pairs) <= MAX_RESAMPLED_PATTERNS:
        # Drawing pairs with replacement is one multinomial draw over their patterns.
        return random.multinomial(total, pairs / total, size=RESAMPLES) @ features / total
    # With thousands of patterns that is slow, and the resampled means are as good as normal.
    covariance = np.cov(features.T, fweights=pairs, bias=True) / total
    return random.multivariate_normal(pairs @ features / total, covariance, size=RESAMPLES)
