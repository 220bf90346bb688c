"""How well each partial view predicts the label, in each language of a corpus."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from annotation.artifacts.corpus import MIN_ROWS_PER_LABEL, Corpus
from annotation.artifacts.examples import Example, Source
from annotation.artifacts.features import surface_cues
from annotation.artifacts.findings import ArtifactReport, LanguageFindings, ViewScore
from annotation.artifacts.giveaways import find_giveaways
from annotation.artifacts.learner import Models, Progress, quiet
from annotation.artifacts.linear import linear_models
from annotation.artifacts.recipe import Recipe
from annotation.artifacts.scores import Auc, is_right, majority_share
from annotation.artifacts.training import Training
from annotation.artifacts.views import PARTIAL_VIEWS, SENTENCE1, SENTENCE2, SURFACE

_STRENGTHS = ((0.7, "Strong"), (0.6, "Clear"), (0.0, "Weak"))
_STILL_POSSIBLE = 0.56  # an interval that reaches this has not ruled out an artifact that matters


@dataclass(frozen=True)
class _Measured:
    auc: Auc
    right: np.ndarray
    majority: float


def audit(
    source: Source, models: Models, recipe: Recipe, progress: Progress = quiet
) -> ArtifactReport:
    """`recipe.view` is the view whose right answers make a row Easy."""
    languages: dict[str, LanguageFindings] = {}
    measured: dict[str, list[_Measured]] = {view: [] for view in PARTIAL_VIEWS}
    split: dict[str, list[Example]] = {"hard": [], "easy": []}
    for language, positions in source.by_language().items():
        corpus, rare = _without_rare_labels([source.rows[at] for at in positions])
        views = {}
        for view in PARTIAL_VIEWS:
            if too_few := corpus.shortfall(view):
                views[view] = ViewScore(too_few)
                continue
            learners = linear_models() if view == SURFACE else models
            training = Training(corpus, learners, replace(recipe, view=view), progress)
            right = is_right(corpus.y, training.probabilities)
            measured[view].append(
                _Measured(training.estimator_auc, right, majority_share(corpus.y))
            )
            views[view] = _score(view, measured[view][-1:])
        found = LanguageFindings(
            rows=len(corpus),
            labels=dict(zip(corpus.labels, corpus.counts.tolist(), strict=True)),
            views=views,
            too_few=corpus.shortfall(),
            rare_labels=rare,
        )
        if not found.too_few:
            found = replace(
                found,
                giveaways=find_giveaways(corpus, SENTENCE2) + find_giveaways(corpus, SENTENCE1),
                surface_means=_surface_means(corpus),
            )
        if views[recipe.view].auc is not None:
            right = measured[recipe.view][-1].right
            found = replace(found, easy=int(right.sum()), hard=int((~right).sum()))
            for row, easy in zip(corpus.rows, right, strict=True):
                split["easy" if easy else "hard"].append(row)
        languages[language] = found

    largest = max(languages.values(), key=lambda found: found.rows, default=None)
    nothing = ViewScore(Corpus.of([]).shortfall())
    return ArtifactReport(
        source=source.name,
        model=models.estimator.name,
        folds=recipe.folds,
        rows=len(source.rows),
        unlabelled=source.unlabelled,
        views={
            view: _score(view, parts) if parts else largest.views[view] if largest else nothing
            for view, parts in measured.items()
        },
        languages=languages,
        split_view=recipe.view,
        _split=split if any(split.values()) else {},
    )


def _without_rare_labels(rows: list[Example]) -> tuple[Corpus, dict[str, int]]:
    """A stray label should not keep the others from being measured."""
    counts = Counter(row.label for row in rows)
    rare = {label: count for label, count in counts.items() if count < MIN_ROWS_PER_LABEL}
    corpus = Corpus.of(row for row in rows if row.label not in rare)
    return (Corpus.of(rows), {}) if corpus.shortfall() else (corpus, rare)


def _score(view: str, parts: Sequence[_Measured]) -> ViewScore:
    shares = np.array([len(part.right) for part in parts], dtype=float)
    shares /= shares.sum()
    auc = Auc(
        float(shares @ [part.auc.value for part in parts]),
        float(np.linalg.norm(shares * [part.auc.error for part in parts])),
    )
    # One language's artifact must not vanish in the mean of many.
    worst = max((part.auc for part in parts), key=lambda auc: (auc.shows_artifact, auc.value))
    judged = auc if auc.shows_artifact or not worst.shows_artifact else worst
    return ViewScore(
        verdict=_verdict(view, judged),
        artifact=judged.shows_artifact,
        auc=auc.value,
        interval=auc.interval,
        accuracy=float(shares @ [part.right.mean() for part in parts]),
        majority=float(shares @ [part.majority for part in parts]),
    )


def _verdict(view: str, auc: Auc) -> str:
    subject = PARTIAL_VIEWS[view].lower()
    if auc.shows_artifact:
        strength = next(word for least, word in _STRENGTHS if auc.value >= least)
        return f"{strength} artifact: the label can be guessed from {subject}."
    if auc.interval[1] >= _STILL_POSSIBLE:
        return f"No artifact found in {subject}, but it takes more rows to rule one out."
    return f"No artifact: the label cannot be guessed from {subject}."


def _surface_means(corpus: Corpus) -> dict[str, dict[str, float]]:
    cues = surface_cues(corpus)
    return {
        label: {name: float(values[corpus.y == code].mean()) for name, values in cues.items()}
        for code, label in enumerate(corpus.labels)
    }
