"""A training file: its cross-predictions, and trials of weights on rows held out of it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from annotation.artifacts.corpus import Corpus
from annotation.artifacts.folds import deal_folds
from annotation.artifacts.learner import Inputs, Learner, Models, Progress, quiet
from annotation.artifacts.recipe import Recipe
from annotation.artifacts.scores import Auc, accuracy, cross_predicted_auc, macro_auc
from annotation.artifacts.search import search_strength
from annotation.artifacts.views import BOTH
from annotation.artifacts.weights import (
    UNIFORM,
    UNWEIGHTED,
    Residual,
    Weighting,
    as_confident_as,
    weigh,
)

_PARTS = 8  # with fewer, the trial models are weaker than the real ones and the search overshoots


@dataclass(frozen=True)
class _Split:
    kept: np.ndarray
    held_out: np.ndarray
    probabilities: np.ndarray  # of the kept rows


class Training:
    """Knows no test set, so none can take part in the search."""

    def __init__(
        self, corpus: Corpus, models: Models, recipe: Recipe, progress: Progress = quiet
    ) -> None:
        self.corpus, self.models, self.recipe, self.progress = corpus, models, recipe, progress
        self._groups = corpus.groups(recipe.view)
        self._hyp_aucs: dict[Weighting | None, Auc] = {}

    @cached_property
    def probabilities(self) -> np.ndarray:
        """P(label | view) for every row, from a model that saw neither it nor its group."""
        self.progress(f"Cross-predicting {len(self.corpus):,} rows from {self.recipe.view}")
        fold = deal_folds(self._groups, self.corpus.y, self.recipe.folds, self.recipe.seed)
        unseen = [fold == number for number in range(fold.max() + 1)]
        probabilities = np.empty((len(fold), len(self.corpus.labels)))
        for rows, predicted in zip(unseen, self._predict_unseen(unseen), strict=True):
            probabilities[rows] = predicted
        return probabilities

    @cached_property
    def estimator_auc(self) -> Auc:
        return cross_predicted_auc(self.corpus.y, self.probabilities, self._groups)

    def weights(self, weighting: Weighting) -> np.ndarray:
        return weigh(weighting, self.probabilities, self.corpus.y, self.recipe.keep_prior)

    def search(self) -> Residual:
        """The weighting after which a fresh Hyp is at chance; uniform if there is no artifact."""
        if not self.estimator_auc.shows_artifact:
            return UNIFORM
        return Residual(search_strength(lambda strength: self.hyp_auc(Residual(strength)).value))

    @property
    def held_out_rows(self) -> int:
        return sum(len(split.held_out) for split in self._splits)

    def hyp_auc(self, weighting: Weighting | None) -> Auc:
        """Of a fresh Hyp on the held-out rows, trained on the others with this weighting."""
        if weighting not in self._hyp_aucs:
            scores = self._trial(self.models.hyp, self._hyp_inputs, weighting, self._splits)
            auc = self._hyp_aucs[weighting] = macro_auc(*scores)
            self.progress(f"Held-out Hyp AUC {auc.value:.3f}, {weighting or UNWEIGHTED}")
        return self._hyp_aucs[weighting]

    def norm_accuracy(self, weighting: Weighting | None) -> float:
        splits = [self._without_shared_sentences(split) for split in self._splits]
        right = accuracy(*self._trial(self.models.norm, self._norm_inputs, weighting, splits))
        self.progress(f"Held-out Norm accuracy {right:.1%}, {weighting or UNWEIGHTED}")
        return right

    def _trial(
        self, learner: Learner, inputs: Inputs, weighting: Weighting | None, splits: list[_Split]
    ) -> tuple[np.ndarray, np.ndarray]:
        """The labels of the held-out rows, and what models trained without them predict."""
        y, labels, recipe = self.corpus.y, len(self.corpus.labels), self.recipe

        def predict(split: _Split) -> np.ndarray:
            kept = split.kept
            weights = None
            if weighting:
                weights = weigh(weighting, split.probabilities, y[kept], recipe.keep_prior)
            model = learner.fit(inputs[kept], y[kept], labels, weights, recipe.seed)
            return model(inputs[split.held_out])

        truth = np.concatenate([y[split.held_out] for split in splits])
        return truth, np.vstack(learner.map(predict, splits))

    def _without_shared_sentences(self, split: _Split) -> _Split:
        """Norm sees both sentences, so it must not have met either with another label."""
        sentences = self.corpus.sentence_numbers
        apart = ~np.isin(sentences[split.kept], sentences[split.held_out]).any(axis=1)
        if apart.mean() < 0.5:  # the corpus is made of a few sentences, and so will its tests be
            return split
        return _Split(split.kept[apart], split.held_out, split.probabilities[apart])

    @cached_property
    def _splits(self) -> list[_Split]:
        """Eighths of the file, each held out in turn until enough rows have been.

        The kept rows are cross-predicted afresh. An estimator that had seen the held-out rows
        would take weight off their neighbours, and the artifact would seem gone too soon. One
        estimator that saw neither part A nor B predicts A when B is held out, and the reverse.
        """
        part = deal_folds(self._groups, self.corpus.y, _PARTS, self.recipe.seed + 1)
        turns = range(min(_PARTS, math.ceil(self.recipe.held_out * _PARTS / len(part))))
        couples = [(turn, other) for turn in turns for other in range(turn + 1, _PARTS)]
        self.progress(f"Cross-predicting again, holding out {len(turns)} of {_PARTS} parts in turn")
        unseen = [np.isin(part, couple) for couple in couples]
        predictions = self._predict_unseen(unseen)
        splits = []
        for turn in turns:
            probabilities = np.empty((len(part), len(self.corpus.labels)))
            for couple, rows, predicted in zip(couples, unseen, predictions, strict=True):
                if turn in couple:
                    probabilities[rows] = predicted
            kept, held_out = np.flatnonzero(part != turn), np.flatnonzero(part == turn)
            # Trained on fewer rows, these estimators are less sure than the real ones. Uncorrected,
            # a strength that suits them would be too much for the real weights.
            estimate = as_confident_as(probabilities[kept], self.probabilities[kept])
            splits.append(_Split(kept, held_out, estimate))
        return splits

    def _predict_unseen(self, unseen: list[np.ndarray]) -> list[np.ndarray]:
        """For each mask, P(label | view) of its rows by an estimator trained on the others."""
        estimator, inputs, y = self.models.estimator, self._estimator_inputs, self.corpus.y

        def predict(rows: np.ndarray) -> np.ndarray:
            model = estimator.fit(
                inputs[~rows], y[~rows], len(self.corpus.labels), None, self.recipe.seed
            )
            return model(inputs[rows])

        return estimator.map(predict, unseen)

    @cached_property
    def _estimator_inputs(self) -> Inputs:
        return self.models.estimator.encode(self.recipe.view, [self.corpus])[0]

    @cached_property
    def _hyp_inputs(self) -> Inputs:
        return self.models.hyp.encode(self.recipe.view, [self.corpus])[0]

    @cached_property
    def _norm_inputs(self) -> Inputs:
        return self.models.norm.encode(BOTH, [self.corpus])[0]
