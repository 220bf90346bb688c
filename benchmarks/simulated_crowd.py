"""Simulated crowds on the paraphrase scale, a quarter of them careless, two annotations a pair.

Honest people agree on about 60 to 65 % of pairs in every world. The worlds differ in how they err.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

TRASH = 4
SHARES = np.array([0.185, 0.18, 0.285, 0.315, 0.035])
CARELESS_KINDS = ("random", "constant", "mimic")

# A world gives the honest label of each annotation, from its pair and its annotator.
World = Callable[[np.random.Generator, np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Crowd:
    items: np.ndarray  # these four have an entry for each annotation, in the order they were made
    annotators: np.ndarray
    codes: np.ndarray
    ordinals: np.ndarray  # 1 for an annotator's first annotation
    kinds: np.ndarray  # for each annotator: "honest", "strict" or one of CARELESS_KINDS


def perception(rng: np.random.Generator, item: np.ndarray, who: np.ndarray) -> np.ndarray:
    """Similarity is a continuum. People differ in noise, thresholds and slips; pairs in clarity."""
    items, people = item.max() + 1, who.max() + 1
    similarity, obscurity = rng.normal(size=items), rng.lognormal(0, 0.35, items)
    noise, slips = rng.lognormal(np.log(0.27), 0.25, people), rng.uniform(0, 0.04, people)
    cuts = rng.normal(0, 0.12, (people, 1)) + rng.normal([-0.9, -0.33, 0.47], 0.07, (people, 3))
    seen = similarity[item] + rng.normal(size=len(item)) * noise[who] * obscurity[item]
    codes = (seen[:, None] > cuts[who]).sum(axis=1)
    codes = np.where(rng.random(len(item)) < slips[who], rng.integers(0, 4, len(item)), codes)
    broken = rng.random(items) < 0.04
    return np.where(rng.random(len(item)) < np.where(broken[item], 0.7, 0.005), TRASH, codes)


def neighbours(rng: np.random.Generator, item: np.ndarray, who: np.ndarray) -> np.ndarray:
    """Each pair has a true label, which people miss by one step."""
    truth = rng.choice(5, item.max() + 1, p=SHARES)[item]
    step = np.where(truth == 0, 1, np.where(truth == 3, -1, rng.choice([-1, 1], len(item))))
    missed = np.where(truth == TRASH, rng.integers(0, 4, len(item)), truth + step)
    accuracy = rng.uniform(0.7, 0.83, who.max() + 1)
    return np.where(rng.random(len(item)) < accuracy[who], truth, missed)


def scattered(rng: np.random.Generator, item: np.ndarray, who: np.ndarray) -> np.ndarray:
    """A miss lands anywhere on the scale, so a far miss says little: the hardest world."""
    truth = rng.choice(5, item.max() + 1, p=SHARES)[item]
    attention = rng.uniform(0.66, 0.76, who.max() + 1)
    guess = rng.choice(5, len(item), p=SHARES)
    return np.where(rng.random(len(item)) < attention[who], truth, guess)


def own_matrices(rng: np.random.Generator, item: np.ndarray, who: np.ndarray) -> np.ndarray:
    """Every person has a confusion matrix of their own, and good pairs are the commonest."""
    truth = rng.choice(5, item.max() + 1, p=[0.12, 0.13, 0.25, 0.45, 0.05])[item]
    distance = np.abs(np.arange(5)[:, None] - np.arange(5))
    usual = np.array([1, 0.16, 0.03, 0.01, 0.01])[distance]
    usual[:TRASH, TRASH], usual[TRASH, :TRASH] = 0.01, 0.08
    usual /= usual.sum(axis=1, keepdims=True)
    matrices = rng.gamma(25 * usual, size=(who.max() + 1, 5, 5)).cumsum(axis=2)
    draw = rng.random(len(item)) * matrices[who, truth, -1]
    return (draw[:, None] > matrices[who, truth]).sum(axis=1)


def best_first(rng: np.random.Generator, item: np.ndarray, who: np.ndarray) -> np.ndarray:
    """A pool sorted like a training file: mostly good pairs first, mostly bad ones last."""
    items = item.max() + 1
    similarity = np.linspace(1, -1, items) + rng.normal(0, 0.85, items)
    noise = rng.uniform(0.22, 0.42, who.max() + 1)
    seen = similarity[item] + rng.standard_t(4, len(item)) * noise[who] * 0.9
    return np.digitize(seen, [-0.8, -0.2, 0.5])


WORLDS: dict[str, World] = {
    "perception": perception,
    "neighbours": neighbours,
    "scattered": scattered,
    "own matrices": own_matrices,
    "best first": best_first,
}


def simulate(
    world: World, seed: int, people: int = 40, each: int = 500, online: int = 0, strict: int = 0
) -> Crowd:
    """`online` people work at once (all, by default); `strict` honest ones rate a step lower."""
    rng = np.random.default_rng(seed)
    kinds = [CARELESS_KINDS[(seed + n) % 3] for n in range(people // 4)] + ["strict"] * strict
    kind = rng.permutation(kinds + ["honest"] * (people - len(kinds)))
    item, who, ordinals = _allocate(rng, people, each, online or people)
    honest = world(rng, item, who)
    codes = np.select(
        [kind[who] == name for name in ("random", "constant", "mimic", "strict")],
        [
            rng.integers(0, 4, len(item)),
            rng.integers(0, 4, people)[who],
            rng.permutation(honest),
            np.where(honest == TRASH, TRASH, np.maximum(honest - 1, 0)),
        ],
        honest,
    )
    return Crowd(item, who, codes, ordinals, kind)


def _allocate(rng: np.random.Generator, people: int, each: int, online: int) -> np.ndarray:
    """Serve as the allocator does: a pair that someone else has begun, or else a new one."""
    pace = rng.lognormal(0, 0.25, people)
    working, waiting = list(range(online)), list(range(online, people))
    done = [0] * people
    begun: list[tuple[int, int]] = []
    rows, pairs = [], 0
    while working:
        chances = pace[working] / pace[working].sum()
        for who in rng.choice(working, len(working), p=chances).tolist():
            if done[who] == each:
                continue
            # Whoever finds another's pair open takes it, so all open pairs are one person's.
            if begun and begun[0][1] != who:
                item = begun.pop(0)[0]
            else:
                item, pairs = pairs, pairs + 1
                begun.append((item, who))
            done[who] += 1
            rows.append((item, who, done[who]))
            if done[who] == each:
                working.remove(who)
                working += waiting[:1]
                del waiting[:1]
    return np.array(rows).T
