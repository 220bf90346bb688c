"""What the linear models see of a pair. Nothing here looks at a label."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.preprocessing import SplineTransformer

from annotation.artifacts.corpus import Corpus
from annotation.artifacts.views import BOTH, SENTENCE1, SENTENCE2, SURFACE
from annotation.artifacts.words import Words

# Of a row's length. Letter groups tie inflected forms together; more would drown out the words.
_SUBWORD_SHARE = 0.45
_CUE_SCALE = 0.3  # beside words; at full size the solver takes twice as long to the same accuracy

Terms = Callable[[Words], Iterable[str]]


def count_terms(sentences: Sequence[Words], terms: Terms) -> tuple[sparse.csr_matrix, np.ndarray]:
    """How often each term occurs in each sentence, and the terms."""
    counter = CountVectorizer(analyzer=terms, dtype=np.float32)
    if not any(True for sentence in sentences for _ in terms(sentence)):
        return sparse.csr_matrix((len(sentences), 0), dtype=np.float32), np.array([], dtype=object)
    return counter.fit_transform(sentences), counter.get_feature_names_out()


def surface_cues(corpus: Corpus) -> dict[str, np.ndarray]:
    """What can be said of each pair without understanding a word of it."""
    first, second = corpus.words(SENTENCE1), corpus.words(SENTENCE2)
    sizes = np.array(
        [
            (len(one & other), len(one), len(other))
            for one, other in zip(map(set, first), map(set, second), strict=True)
        ]
    )
    groups1, groups2 = corpus.groups(SENTENCE1), corpus.groups(SENTENCE2)
    return {
        "length1": np.array([len(words) for words in first]),
        "length2": np.array([len(words) for words in second]),
        "overlap1": sizes[:, 0] / sizes[:, 1].clip(1),
        "overlap2": sizes[:, 0] / sizes[:, 2].clip(1),
        "recurrence1": np.bincount(groups1)[groups1],
        "recurrence2": np.bincount(groups2)[groups2],
    }


def features(view: str, corpora: Sequence[Corpus], subwords: bool) -> list[sparse.csr_matrix]:
    """A matrix for each corpus. The first corpus alone decides the columns and their scales."""
    learnt = len(corpora[0])

    def words(view: str) -> list[Words]:
        return [sentence for corpus in corpora for sentence in corpus.words(view)]

    if view == SURFACE:
        blocks = [_curves(corpora, ("length", "overlap", "recurrence"))]
    elif view == BOTH:
        present = count_terms(words(SENTENCE1) + words(SENTENCE2), dict.fromkeys)[0]
        first, second = present[: present.shape[0] // 2], present[present.shape[0] // 2 :]
        shared = first.multiply(second).tocsr()
        blocks = [
            _tf_idf(count_terms(words(SENTENCE2), _ngrams)[0], learnt),
            *(_tf_idf(counts, learnt) for counts in (first - shared, second - shared, shared)),
            _curves(corpora, ("length", "overlap")) * _CUE_SCALE,
        ]
    else:
        blocks = [_tf_idf(count_terms(words(view), _ngrams)[0], learnt)]
        if subwords:
            counts, vocabulary = count_terms(words(view), iter)
            pieces = counts @ count_terms([(word,) for word in vocabulary], _trigrams)[0]
            shares = (np.sqrt(1 - _SUBWORD_SHARE**2), _SUBWORD_SHARE)
            blocks = [blocks[0] * shares[0], _tf_idf(pieces, learnt) * shares[1]]
    matrix = sparse.hstack(blocks, format="csr", dtype=np.float32)
    ends = np.cumsum([0, *map(len, corpora)])
    return [matrix[start:end] for start, end in pairwise(ends)]


def _ngrams(words: Words) -> list[str]:
    return [*words, *map(" ".join, pairwise(words))]


def _trigrams(words: Words) -> list[str]:
    padded = f" {words[0]} "
    return [padded[start : start + 3] for start in range(len(padded) - 2)]


def _tf_idf(counts: sparse.csr_matrix, learnt: int) -> sparse.csr_matrix:
    counts = counts[:, counts[:learnt].getnnz(axis=0) >= 2]
    if not counts.shape[1]:
        return _no_features(counts.shape[0])
    return TfidfTransformer(sublinear_tf=True).fit(counts[:learnt]).transform(counts)


def _curves(corpora: Sequence[Corpus], kinds: tuple[str, ...]) -> sparse.csr_matrix:
    """Splines of the surface cues, so that a linear model can follow a cue up and down."""
    parts = []
    for cues in map(surface_cues, corpora):
        logs = {name: np.log1p(cue) for name, cue in cues.items() if name.startswith(kinds)}
        parts.append(np.column_stack([*logs.values(), logs["length1"] - logs["length2"]]))
    varying = np.ptp(parts[0], axis=0) > 0
    values = np.vstack(parts)[:, varying]
    if not varying.any():
        return _no_features(len(values))
    splines = SplineTransformer(n_knots=6, degree=2).fit(parts[0][:, varying])
    return sparse.csr_matrix(splines.transform(values))


def _no_features(rows: int) -> sparse.csr_matrix:
    return sparse.csr_matrix((rows, 1), dtype=np.float32)  # scikit-learn wants one column
