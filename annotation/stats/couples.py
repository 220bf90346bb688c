"""Agreement between two named annotators: Cohen's (1960) kappa, with a distribution for each."""

from dataclasses import dataclass

import numpy as np

from annotation.stats.agreement import chance_corrected
from annotation.stats.patterns import (
    Floats,
    Ints,
    Mask,
    cross_count,
    ratio,
    run_numbers,
    run_starts,
)


@dataclass(frozen=True)
class CoupleTables:
    first: Ints
    second: Ints
    tables: Ints  # for each couple, the first's labels down and the second's across
    total: int  # couples who share a pair, listed or not


def couple_tables(
    pair: Ints, annotator: Ints, label: Ints, labels: int, limit: int, only: int | None = None
) -> CoupleTables:
    """The `limit` couples who share the most pairs, from annotations sorted by pair.

    With `only`, just that annotator's couples, with that annotator first.
    """
    from scipy import sparse  # slow to import, and other reports do without it

    people = int(annotator.max(initial=0)) + 1
    chose = sparse.csr_array(
        (
            np.ones(len(pair), dtype=np.int32),
            annotator * labels + label,
            np.append(run_starts(pair), len(pair)),
        ),
        shape=(len(run_starts(pair)), people * labels),
    )
    together = (chose.T @ chose).tocoo()
    first, down = np.divmod(together.row.astype(np.int64), labels)
    second, across = np.divmod(together.col.astype(np.int64), labels)
    keep = first < second if only is None else (first == only) & (second != only)
    couples, couple = np.unique((first * people + second)[keep], return_inverse=True)
    counts = together.data[keep]

    listed = np.argsort(-np.bincount(couple, counts), kind="stable")[:limit]
    place = np.full(len(couples), len(listed))
    place[listed] = np.arange(len(listed))
    tables = np.zeros((len(listed) + 1, labels, labels), dtype=np.int64)
    tables[place[couple], down[keep], across[keep]] = counts
    return CoupleTables(*np.divmod(couples[listed], people), tables[:-1], len(couples))


def cohen(tables: Ints, weights: Floats) -> tuple[Floats, Floats]:
    """Observed agreement and kappa of each table. Labels that `weights` lacks are left out."""
    tables = tables[:, : len(weights), : len(weights)]
    pairs = tables.sum(axis=(1, 2))
    observed = ratio((tables * weights).sum(axis=(1, 2)), pairs)
    by_chance = ((tables.sum(axis=2) @ weights) * tables.sum(axis=1)).sum(axis=1)
    return observed, chance_corrected(observed, ratio(by_chance, pairs**2))


def confusion_with_partners(pair: Ints, label: Ints, own: Mask, labels: int) -> Ints:
    """One annotator's labels down and their partners' across; `own` marks that annotator's rows."""
    starts = run_starts(pair)
    number = run_numbers(starts, len(pair))
    own_label = np.full(len(starts), -1)
    own_label[number[own]] = label[own]
    partner = ~own & (own_label[number] >= 0)
    return cross_count(own_label[number[partner]], label[partner], labels, labels)


def agreement_with_partners(pair: Ints, label: Ints, labels: int) -> Floats:
    """For each annotation, sorted by pair: the share of the pair's others with the same label."""
    starts = run_starts(pair)
    number = run_numbers(starts, len(pair))
    same = cross_count(number, label, len(starts), labels)[number, label]
    return ratio(same - 1, np.diff(starts, append=len(pair))[number] - 1)
