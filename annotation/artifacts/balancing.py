"""Weights for every row of a corpus, with what they gain and what they cost."""

from dataclasses import dataclass

import numpy as np

from annotation.artifacts.corpus import Corpus
from annotation.artifacts.examples import Source
from annotation.artifacts.learner import Models, Progress, quiet
from annotation.artifacts.recipe import Recipe
from annotation.artifacts.training import Training
from annotation.artifacts.weights import InverseProbability, Weighting, effective_share
from annotation.errors import UserError


@dataclass(frozen=True)
class Change:
    before: float
    after: float


@dataclass(frozen=True)
class Balanced:
    method: str  # "paper", "sharpened", "given", "searched" or "uniform"
    weighting: Weighting
    rows: int
    estimator_auc: float
    held_out_rows: int
    hyp_auc: Change
    hyp_auc_error: float  # the standard error of the figure after
    norm_accuracy: Change
    effective_sample_size: float
    effective_share: float
    largest_weight: float


@dataclass(frozen=True)
class BalanceReport:
    source: str
    rows: int
    unlabelled: int
    models: dict[str, str]
    recipe: Recipe
    languages: dict[str, Balanced]
    too_few: dict[str, str]  # the languages whose rows keep weight 1, and why
    _weights: np.ndarray  # in the order of the source's rows


def balance(
    source: Source,
    models: Models,
    recipe: Recipe,
    weighting: Weighting | None = None,
    progress: Progress = quiet,
) -> BalanceReport:
    """Balance each language by itself. With no weighting given, search for one."""
    weights = np.ones(len(source.rows))
    languages, too_few = {}, {}
    for language, positions in source.by_language().items():
        corpus = Corpus.of(source.rows[at] for at in positions)
        if reason := corpus.shortfall(recipe.view):
            too_few[language] = reason
            continue
        training = Training(corpus, models, recipe, progress)
        chosen = weighting or training.search()
        weights[positions] = own = training.weights(chosen)
        languages[language] = Balanced(
            method=_method(weighting, training.estimator_auc.shows_artifact),
            weighting=chosen,
            rows=len(corpus),
            estimator_auc=training.estimator_auc.value,
            held_out_rows=training.held_out_rows,
            hyp_auc=Change(training.hyp_auc(None).value, training.hyp_auc(chosen).value),
            hyp_auc_error=training.hyp_auc(chosen).error,
            norm_accuracy=Change(training.norm_accuracy(None), training.norm_accuracy(chosen)),
            effective_sample_size=effective_share(own) * len(own),
            effective_share=effective_share(own),
            largest_weight=float(own.max()),
        )
    if not languages:
        reason = next(iter(too_few.values()), Corpus.of([]).shortfall())
        raise UserError(f"{source.name} cannot be balanced. {reason}")
    return BalanceReport(
        source.name,
        len(source.rows),
        source.unlabelled,
        models.names,
        recipe,
        languages,
        too_few,
        weights,
    )


def _method(given: Weighting | None, artifact: bool) -> str:
    if isinstance(given, InverseProbability):
        return "paper" if given.sharpen == 1 else "sharpened"
    if given:
        return "given"
    return "searched" if artifact else "uniform"
