"""What the labels of two careful annotators look like, as a joint table for each language."""

from dataclasses import dataclass

import numpy as np

from annotation.scales import Scale

# How many comparisons each fallback is worth. A language leans on all languages, these on a
# smooth table, and that on the belief that careful people agree about half-way beyond chance.
POOLED_WEIGHT = 100.0
SMOOTH_WEIGHT = 200.0
BELIEF_WEIGHT = 30.0
MIN_KAPPA = 0.2

NOISY_SHARE = 0.35  # of a noisy but honest annotator's labels carry no information
TRASH_SHARE = 0.2  # of pairs are thrown out by someone who is quick to choose trash


@dataclass(frozen=True)
class Styles:
    """The ways in which a careful person may differ. The first is typical, the last noisy."""

    channels: np.ndarray  # style, the typical label, the label given instead
    prior: np.ndarray


def is_graded(scale: Scale) -> bool:
    """Whether "stricter" means anything: on an ordered scale, or on a 0 or 1 one."""
    return scale.ordered or scale.values[:-1] == ("0", "1")


def styles(scale: Scale) -> Styles:
    same = np.eye(len(scale.labels))
    top = scale.trash_code - 1
    options = [((1 - TRASH_SHARE) * same + TRASH_SHARE * same[-1], 0.02)]
    if is_graded(scale):
        for step in (-1, 1):
            moved = same[[*np.clip(np.arange(top + 1) + step, 0, top), scale.trash_code]]
            options.append(((same + moved) / 2, 0.04))
            if top > 1:  # with two grades, a whole step would be one label throughout
                options.append((moved, 0.02))
    options.append((same, 0.08))
    options.insert(0, (same, 1 - sum(weight for _, weight in options)))
    return Styles(np.stack([c for c, _ in options]), np.array([w for _, w in options]))


def joint_tables(scale: Scale, counts: np.ndarray) -> np.ndarray:
    """Smoothed probabilities from counts by language and two labels, taken in both directions."""
    counts = (counts + counts.transpose(0, 2, 1)) / 4
    pooled = counts.sum(axis=0)
    shares = _normalised(pooled.sum(axis=0) + 1)
    pooled = pooled + BELIEF_WEIGHT / 2 * (np.diag(shares) + np.outer(shares, shares)) / 2
    pooled = _normalised(pooled + SMOOTH_WEIGHT * _normalised(_by_distance(scale, pooled)))
    tables = counts + POOLED_WEIGHT * pooled
    return np.stack([_beyond_chance(_normalised(table)) for table in tables])


def styled_tables(tables: np.ndarray, channels: np.ndarray) -> np.ndarray:
    """The joint table of each style with a typical partner: style, language, mine, theirs."""
    joint = channels.transpose(0, 2, 1)[:, None] @ tables
    # A label that a style never gives then says nothing, rather than dividing by zero.
    joint += 1e-12 * tables.sum(axis=1, keepdims=True)
    joint[-1] = NOISY_SHARE * independent(joint[-1]) + (1 - NOISY_SHARE) * joint[-1]
    return joint


def independent(joint: np.ndarray) -> np.ndarray:
    return joint.sum(axis=-1, keepdims=True) * joint.sum(axis=-2, keepdims=True)


def _beyond_chance(table: np.ndarray) -> np.ndarray:
    """Where everyone guesses, guessing must not become the standard of care."""
    shares = table.sum(axis=0)
    kappa = (table.trace() - shares @ shares) / (1 - shares @ shares)
    lacking = max(0, (MIN_KAPPA - kappa) / (1 - kappa))
    return (1 - lacking) * table + lacking * np.diag(shares)


def _by_distance(scale: Scale, table: np.ndarray) -> np.ndarray:
    """The nearest table with the same margins in which only the distance of two labels matters."""
    codes = np.arange(len(table))
    kinds = np.abs(codes[:, None] - codes) if scale.ordered else (codes[:, None] != codes) * 1
    kinds[-1, :] = kinds[:, -1] = len(table)
    kinds[-1, -1] = len(table) + 1
    flat = np.unique(kinds, return_inverse=True)[1].ravel()
    wanted = np.bincount(flat, table.ravel())
    fit = np.outer(table.sum(axis=0), table.sum(axis=0))
    for _ in range(10):
        fit *= (wanted / np.bincount(flat, fit.ravel()))[flat].reshape(fit.shape)
        correction = np.sqrt(table.sum(axis=0) / fit.sum(axis=0))
        fit *= np.outer(correction, correction)
    return fit


def _normalised(values: np.ndarray) -> np.ndarray:
    return values / values.sum()
