"""The words that go with one label far more often than chance allows."""

from collections.abc import Iterator
from itertools import groupby, islice

import numpy as np
from scipy import sparse
from scipy.stats import binom

from annotation.artifacts.corpus import Corpus
from annotation.artifacts.features import count_terms
from annotation.artifacts.findings import Giveaway
from annotation.artifacts.words import Words, is_unspaced

PER_LABEL = 10
_EXAMPLES = 2
_MIN_SENTENCES = 5
_LONGEST_RUN = 6  # characters, in a script without spaces
_FALSE_ALARM = 0.001  # the chance of listing any word when none has a bearing on the label
_SMOOTHING = 100  # made-up ordinary rows added to each word's, so that rare words do not lead
_SAME_ROWS = 0.8


def find_giveaways(corpus: Corpus, view: str) -> list[Giveaway]:
    """For each label its most telling words in one of the two sentences, best first."""
    holds, words = count_terms(corpus.words(view), _candidates)
    # A sentence that recurs with one label is one piece of evidence, not many.
    distinct = np.unique(corpus.groups(view) * len(corpus.labels) + corpus.y, return_index=True)[1]
    by_label = np.eye(len(corpus.labels))[corpus.y[distinct]]
    counts = holds[distinct].T @ by_label
    common = counts.sum(axis=1) >= _MIN_SENTENCES
    holds, words, counts = holds[:, common].tocsc(), words[common], counts[common]

    totals, priors = counts.sum(axis=1, keepdims=True), by_label.mean(axis=0)
    telling = binom.sf(counts - 1, totals, priors) * counts.size < _FALSE_ALARM
    shares = (counts + _SMOOTHING * priors) / (totals + _SMOOTHING)
    texts, found = corpus.texts(view), []
    for code, label in enumerate(corpus.labels):
        ranked = sorted(
            np.flatnonzero(telling[:, code]).tolist(),
            key=lambda at: (-shares[at, code], -len(words[at])),
        )
        for word, rows in islice(_without_fragments(ranked, words, holds), PER_LABEL):
            own = rows[corpus.y[rows] == code]
            examples = list(dict.fromkeys(texts[row] for row in own))[:_EXAMPLES]
            found.append(Giveaway(label, word, view, len(rows), len(own), examples))
    return found


def _candidates(words: Words) -> list[str]:
    """Each word once. Where a script marks no words, any short run of characters may be one."""
    terms = set(words)
    if not all(map(str.isascii, words)):
        for run in (list(run) for unspaced, run in groupby(words, is_unspaced) if unspaced):
            for length in range(2, _LONGEST_RUN + 1):
                terms.update("".join(run[at : at + length]) for at in range(len(run) - length + 1))
    return list(terms)


def _without_fragments(
    ranked: list[int], words: np.ndarray, holds: sparse.csc_matrix
) -> Iterator[tuple[str, np.ndarray]]:
    """Each word with its rows, except runs of characters that only repeat a better run."""
    runs: list[np.ndarray] = []
    for column in ranked:
        rows = np.sort(holds[:, column].indices)
        if is_unspaced(words[column]):
            if any(np.isin(rows, better).mean() >= _SAME_ROWS for better in runs):
                continue
            runs.append(rows)
        yield words[column], rows
