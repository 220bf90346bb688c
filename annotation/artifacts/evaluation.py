"""The paper's Table 1: Hyp and Norm, trained with each weighting and tested on other corpora."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from annotation.artifacts.corpus import Corpus
from annotation.artifacts.examples import Source
from annotation.artifacts.labels import label_key
from annotation.artifacts.learner import Learner, Models, Progress, quiet
from annotation.artifacts.recipe import EASY, HARD, HYP_SEEDS, PAPER_EPSILONS, Recipe
from annotation.artifacts.scores import CHANCE, accuracy, is_right, macro_auc, majority_share
from annotation.artifacts.training import Training
from annotation.artifacts.views import BOTH
from annotation.artifacts.weights import InverseProbability, Weighting, effective_share
from annotation.artifacts.words import split_words
from annotation.errors import UserError


@dataclass(frozen=True)
class Part:
    """A test set, or its Hard or Easy rows."""

    rows: int
    unlabelled: int
    majority: float
    _test: int
    _chosen: np.ndarray


@dataclass(frozen=True)
class Row:
    name: str
    weighting: Weighting | None
    effective_share: float
    hyp_auc: dict[str, float]  # the mean over the seeds
    hyp_auc_spread: dict[str, float]  # their standard deviation
    norm_accuracy: dict[str, float]
    hyp_gains: list[str]  # the test sets on which Hyp is closer to chance than unweighted
    norm_gains: list[str]  # and those on which Norm is more accurate


@dataclass(frozen=True)
class CrossEvaluation:
    source: str
    rows: int
    unlabelled: int
    models: dict[str, str]
    recipe: Recipe
    hyp_seeds: int
    tests: dict[str, Part]
    split_test: str  # the test set that Hard and Easy divide
    hard_source: str | None  # None where Hard is what the unweighted Hyp gets wrong
    results: list[Row]


def cross_evaluate(
    train: Source,
    tests: Mapping[str, Source],
    models: Models,
    recipe: Recipe,
    epsilons: Sequence[float] = PAPER_EPSILONS,
    hard: Source | None = None,
    seeds: int = HYP_SEEDS,
    progress: Progress = quiet,
) -> CrossEvaluation:
    corpus = Corpus.of(train.rows)
    if reason := corpus.shortfall(recipe.view):
        raise UserError(f"{train.name} cannot be trained on. {reason}")
    corpora = [_test_corpus(name, test, corpus.labels) for name, test in tests.items()]
    divided, is_hard = _find_hard(hard, corpora) if hard else (0, None)

    training = Training(corpus, models, recipe, progress)
    searched = training.search()
    weightings: dict[str, Weighting | None] = {"Unweighted": None}
    weightings |= {str(paper): paper for paper in map(InverseProbability, epsilons)}
    weightings[f"Searched, {searched}"] = searched
    weights = {name: training.weights(how) if how else None for name, how in weightings.items()}

    def predictions(role: str, learner: Learner, view: str, runs: int) -> list[list[list]]:
        """Probabilities by weighting, then by seed, then by test set."""
        inputs, *unseen = learner.encode(view, [corpus, *corpora])

        def run(task: tuple[str, int]) -> list[np.ndarray]:
            name, seed = task
            progress(f"Training {role}: {name}" + (f", seed {seed}" if runs > 1 else ""))
            model = learner.fit(inputs, corpus.y, len(corpus.labels), weights[name], seed)
            return [model(rows) for rows in unseen]

        done = learner.map(run, [(name, recipe.seed + n) for name in weights for n in range(runs)])
        return [done[start : start + runs] for start in range(0, len(done), runs)]

    seeds = seeds if models.hyp.is_random else 1
    hyps = predictions("Hyp", models.hyp, recipe.view, seeds)
    norms = predictions("Norm", models.norm, BOTH, 1)
    if is_hard is None:
        is_hard = ~is_right(corpora[0].y, np.mean([run[0] for run in hyps[0]], axis=0))

    def part(test: int, chosen: np.ndarray, unlabelled: int = 0) -> Part:
        majority = majority_share(corpora[test].y[chosen])
        return Part(int(chosen.sum()), unlabelled, majority, test, chosen)

    parts = {
        name: part(test, np.ones(len(source.rows), dtype=bool), source.unlabelled)
        for test, (name, source) in enumerate(tests.items())
    } | {HARD: part(divided, is_hard), EASY: part(divided, ~is_hard)}

    def of(part: Part, run: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        return corpora[part._test].y[part._chosen], run[part._test][part._chosen]

    results: list[Row] = []
    for (name, weighting), hyp, (norm,) in zip(weightings.items(), hyps, norms, strict=True):
        aucs = {key: [macro_auc(*of(p, run)).value for run in hyp] for key, p in parts.items()}
        right = {key: accuracy(*of(p, norm)) for key, p in parts.items()}
        results.append(_row(name, weighting, weights[name], aucs, right, results[:1]))
    return CrossEvaluation(
        source=train.name,
        rows=len(corpus),
        unlabelled=train.unlabelled,
        models=models.names,
        recipe=recipe,
        hyp_seeds=seeds,
        tests=parts,
        split_test=list(tests)[divided],
        hard_source=hard.name if hard else None,
        results=results,
    )


def _row(
    name: str,
    weighting: Weighting | None,
    weights: np.ndarray | None,
    aucs: dict[str, list[float]],
    right: dict[str, float],
    baselines: list[Row],
) -> Row:
    means = {key: float(np.mean(values)) for key, values in aucs.items()}
    return Row(
        name=name,
        weighting=weighting,
        effective_share=1.0 if weights is None else effective_share(weights),
        hyp_auc=means,
        hyp_auc_spread={key: float(np.std(values)) for key, values in aucs.items()},
        norm_accuracy=right,
        hyp_gains=[
            key
            for baseline in baselines
            for key, auc in means.items()
            if abs(auc - CHANCE) < abs(baseline.hyp_auc[key] - CHANCE)
        ],
        norm_gains=[
            key
            for baseline in baselines
            for key, share in right.items()
            if share > baseline.norm_accuracy[key]
        ],
    )


def _test_corpus(name: str, test: Source, labels: tuple[str, ...]) -> Corpus:
    if not test.rows:
        raise UserError(f"{test.name} has no labelled rows.")
    known = set(map(label_key, labels))
    if strange := [label for label in Corpus.of(test.rows).labels if label_key(label) not in known]:
        raise UserError(
            f"{test.name} has labels that the training file lacks: "
            f"{', '.join(repr(label[:40]) for label in strange)}. Turn each into one of "
            f"{', '.join(repr(label[:40]) for label in labels)}, or into - to leave its rows out: "
            f"--label-map '{name}:{strange[0][:40]}={labels[0][:40]},...'"
        )
    return Corpus(test.rows, labels)


def _find_hard(hard: Source, corpora: Sequence[Corpus]) -> tuple[int, np.ndarray]:
    """The test set that the Hard file is part of, and which of its rows are in that file."""

    def texts(rows: Sequence) -> list[str]:
        # Without spaces, so that a tokenised copy of a test set still matches.
        return ["".join(split_words(f"{row.sentence1}\0{row.sentence2}")) for row in rows]

    wanted = set(texts(hard.rows))
    for test, corpus in enumerate(corpora):
        own = texts(corpus.rows)
        if wanted and len(wanted.intersection(own)) >= 0.9 * len(wanted):
            return test, np.array([text in wanted for text in own])
    raise UserError(
        f"The pairs of {hard.name} are not part of any test set. "
        "--hard takes the Hard rows of one of the files given with --test."
    )
