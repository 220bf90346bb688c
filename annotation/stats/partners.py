"""Who shared which pairs with whom: the graph over which reliability is estimated."""

import numpy as np

from annotation.stats.patterns import run_numbers, run_starts

MAX_REACH = 3  # on a pair with many annotations, each is compared with twice this many others


class Partners:
    """Every annotation beside the others on its pair, gathered into directed edges (me, other).

    A cell is (language, my label, the other's label). An annotation's comparisons share a weight
    of one, so that a single unusual answer is never counted several times over.
    """

    def __init__(
        self,
        items: np.ndarray,
        person: np.ndarray,
        languages: np.ndarray,
        codes: np.ndarray,
        people: int,
        labels: int,
    ) -> None:
        """`person` and `languages` are numbered from 0."""
        self.people = people
        self.shape = (int(languages.max(initial=0)) + 1, labels, labels)
        cells = int(np.prod(self.shape))
        mine, theirs, weights = _comparisons(items)
        edge_keys = person[mine] * people + person[theirs]
        cell = (languages[mine] * labels + codes[mine]) * labels + codes[theirs]
        keys, entry = np.unique(edge_keys * cells + cell, return_inverse=True)
        entry_edges, self.cell = np.divmod(keys, cells)
        self.weight = _sums(entry, weights, len(keys))
        starts = run_starts(entry_edges)
        edges, self.edge = entry_edges[starts], run_numbers(starts, len(keys))
        self.edge_me, self.edge_other = np.divmod(edges, people)
        # Every edge has its reverse, so sorting by the other end lists the reverses in order.
        self.edge_back = np.argsort(self.edge_other * people + self.edge_me)
        self.edge_size = _sums(self.edge, self.weight, len(edges))
        self._degree = np.bincount(self.edge_me, minlength=people)
        self._first_edges = run_starts(self.edge_me)

    def per_edge(self, cell_values: np.ndarray, choice: np.ndarray | None = None) -> np.ndarray:
        """The sum over each edge's comparisons of a value that depends on the cell.

        With `choice`, there are several sets of values and each person uses the one it names.
        """
        sets = np.broadcast_to(cell_values, cell_values.shape[:-3] + self.shape)
        sets = sets.reshape(-1, np.prod(self.shape))
        if choice is None:
            values = sets[0].take(self.cell)
        else:
            values = sets[self.spread(choice)[self.edge], self.cell]
        return _sums(self.edge, self.weight * values, len(self.edge_me))

    def per_person(self, edge_values: np.ndarray) -> np.ndarray:
        """Sums along the last axis."""
        sums = np.zeros((*edge_values.shape[:-1], self.people))
        sums[..., self._degree > 0] = np.add.reduceat(edge_values, self._first_edges, axis=-1)
        return sums

    def spread(self, person_values: np.ndarray) -> np.ndarray:
        """For each edge, the value of its `me`, along the last axis."""
        return np.repeat(person_values, self._degree, axis=-1)

    def cell_totals(self, edge_weights: np.ndarray) -> np.ndarray:
        weights = self.weight * edge_weights[self.edge]
        return _sums(self.cell, weights, int(np.prod(self.shape))).reshape(self.shape)

    def label_totals(self, edge_weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each person and label: how often they gave it, and how often their partners did."""
        labels = self.shape[1]
        row = self.edge_me[self.edge] * labels
        weights = self.weight * edge_weights[self.edge]
        mine, theirs = (
            _sums(row + code % labels, weights, self.people * labels).reshape(-1, labels)
            for code in (self.cell // labels, self.cell)
        )
        return mine, theirs


def _sums(groups: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    # bincount returns integers when it is given nothing.
    return np.bincount(groups, values, size).astype(float, copy=False)


def _comparisons(items: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Indexes of two annotations of one pair, in both directions, and the comparison's weight."""
    order = np.argsort(items, kind="stable")
    starts = run_starts(items[order])
    sizes = np.diff(starts, append=len(items))
    # A pair's annotations stand in a ring, and each is compared with the next few.
    size, end = np.repeat(sizes, sizes), np.repeat(starts + sizes, sizes)
    place = np.arange(len(items))
    mine, theirs = [place[:0]], [place[:0]]
    for step in range(1, min(MAX_REACH, sizes.max(initial=0) // 2) + 1):
        # Half-way round, going on from both ends would make each comparison twice.
        at = np.flatnonzero((size > 2 * step) | ((size == 2 * step) & (place + step < end)))
        ahead = at + step
        ahead -= size[at] * (ahead >= end[at])
        mine += [at, ahead]
        theirs += [ahead, at]
    first, second = np.concatenate(mine), np.concatenate(theirs)
    return order[first], order[second], 1 / np.minimum(size[first] - 1, 2 * MAX_REACH)
