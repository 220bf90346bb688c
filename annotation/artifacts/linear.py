"""The default model: logistic regression, which needs no download and has no randomness."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from joblib import cpu_count
from sklearn.linear_model import LogisticRegression
from threadpoolctl import ThreadpoolController

from annotation.artifacts.corpus import Corpus
from annotation.artifacts.features import features
from annotation.artifacts.learner import Inputs, Models, Predictor, Result, Task
from annotation.artifacts.recipe import LINEAR

_MAX_THREADS = 10  # each holds a copy of its training rows
_LIBRARIES = ThreadpoolController()  # finding them takes longer than a small training


@dataclass
class Linear:
    subwords: bool = False
    name: str = LINEAR
    is_random: bool = False

    def encode(self, view: str, corpora: Sequence[Corpus]) -> list[Inputs]:
        return features(view, corpora, self.subwords)

    def fit(
        self, inputs: Inputs, y: np.ndarray, labels: int, weights: np.ndarray | None, seed: int
    ) -> Predictor:
        seen = np.unique(y)
        model = None
        if len(seen) > 1:
            model = LogisticRegression(solver="newton-cg").fit(inputs, y, sample_weight=weights)

        def predict(rows: Inputs) -> np.ndarray:
            probabilities = np.zeros((rows.shape[0], labels))
            probabilities[:, seen] = model.predict_proba(rows) if model else 1.0
            return probabilities

        return predict

    def map(self, train: Callable[[Task], Result], tasks: Iterable[Task]) -> list[Result]:
        # Sparse products release the GIL. With one BLAS thread to a training, sums are added in
        # one order, and the weights do not depend on the number of cores.
        with _LIBRARIES.limit(limits=1), ThreadPoolExecutor(min(cpu_count(), _MAX_THREADS)) as pool:
            return list(pool.map(train, tasks))


def linear_models() -> Models:
    # An estimator that also sees parts of words gives weights that hold for more kinds of Hyp.
    return Models(estimator=Linear(subwords=True), hyp=Linear(), norm=Linear())
