from dataclasses import replace

import numpy as np
import pytest

from annotation.artifacts.balancing import Change, balance
from annotation.artifacts.corpus import Corpus
from annotation.artifacts.evaluation import cross_evaluate
from annotation.artifacts.learner import Models
from annotation.artifacts.linear import Linear, linear_models
from annotation.artifacts.recipe import Recipe
from annotation.artifacts.training import Training
from annotation.artifacts.weights import InverseProbability, Residual
from annotation.errors import UserError
from annotation.reports.balance_document import balance_document
from tests.artifacts.planted import CUE, planted, source

pytestmark = pytest.mark.filterwarnings("error")
QUICK = Recipe(folds=4, held_out=600)


def balanced(rows, weighting=None, recipe=QUICK):
    report = balance(source(rows), linear_models(), recipe, weighting)
    return report._weights, report


def evaluate(train, tests, **options):
    tests = {name: source(rows) for name, rows in tests.items()}
    models = options.pop("models", linear_models())
    return cross_evaluate(source(train), tests, models, QUICK, **options)


def test_weights_help_where_the_artifact_is_reversed():
    tests = {"same": planted(1500, seed=1), "reversed": planted(1500, 0.2, 0.8, seed=2)}
    plain, paper, searched = evaluate(planted(2000), tests, epsilons=[0.01]).results
    assert plain.hyp_auc["same"] > 0.77
    assert searched.hyp_auc["same"] == pytest.approx(0.5, abs=0.06)
    assert plain.norm_accuracy["reversed"] < 0.5 < 0.65 < searched.norm_accuracy["reversed"]
    assert searched.norm_gains == ["reversed", "Hard"]
    assert searched.hyp_gains == ["same", "reversed", "Hard", "Easy"]
    assert searched.effective_share > 0.45
    assert (paper.name, plain.norm_gains, plain.hyp_auc["Easy"]) == ("ε = 0.01", [], 1)


def test_no_test_set_takes_part_in_the_search():
    train = planted(400)
    found = [
        evaluate(train, {"test": test}, epsilons=[]).results[-1].weighting
        for test in (planted(200, seed=1), planted(300, 0.1, 0.9, seed=2))
    ]
    assert found == [balanced(train)[1].languages["all"].weighting] * 2


def test_no_model_of_a_trial_is_trained_on_the_held_out_rows():
    class Recording(Linear):
        def encode(self, view, corpora):
            return [np.arange(len(corpora[0]))]

        def fit(self, inputs, y, labels, weights, seed):
            trained.append(set(inputs))
            return lambda rows: asked.append(set(rows)) or np.full((len(rows), 2), 0.5)

    trained, asked = [], []
    models = Models(Recording(), Recording(), Linear())
    training = Training(Corpus.of(planted(400)), models, Recipe(held_out=1))
    assert training.estimator_auc.value == 0.5
    assert sorted(row for rows in asked for row in rows) == list(range(400))
    trained.clear()
    training.hyp_auc(Residual(2))
    held_out = asked[-1]
    assert (len(held_out), len(trained)) == (50, 8)
    assert not held_out & set.union(*trained)


def test_the_weighted_rows_no_longer_tie_the_cue_to_a_label():
    rows = planted(1500, share_yes=0.3)
    weights, report = balanced(rows)
    result = report.languages["all"]
    yes = np.array([row.label == "yes" for row in rows])
    cued = np.array([CUE in row.sentence2 for row in rows])
    assert weights[yes].sum() == pytest.approx(750) == weights[~yes].sum()
    assert weights[yes & cued].sum() / weights[cued].sum() == pytest.approx(0.5, abs=0.08)
    assert (result.method, result.largest_weight) == ("searched", weights.max())
    assert result.hyp_auc.before > 0.75
    assert result.hyp_auc.after == pytest.approx(0.5, abs=0.01)
    assert result.norm_accuracy.after < result.norm_accuracy.before
    assert result.effective_sample_size == pytest.approx(1500**2 / (weights**2).sum())
    assert (balanced(rows, result.weighting)[0] == weights).all()


def test_epsilon_gives_the_papers_algorithm_on_the_cross_predictions():
    rows = planted(300)
    corpus = Corpus.of(rows)
    own = Training(corpus, linear_models(), QUICK).probabilities[np.arange(300), corpus.y]
    raw = 1 / (0.99 * own + 0.01)
    weights, report = balanced(rows, InverseProbability(0.01))
    assert weights == pytest.approx(150 * raw / np.bincount(corpus.y, raw)[corpus.y])
    assert report.languages["all"].method == "paper"


def test_without_an_artifact_weights_are_uniform_within_each_label():
    rows = planted(400, 0.5, 0.5, share_yes=0.25)
    yes = np.array([row.label == "yes" for row in rows])
    weights, report = balanced(rows)
    assert weights == pytest.approx(np.where(yes, 200 / yes.sum(), 200 / (~yes).sum()))
    assert report.languages["all"].method == "uniform"
    assert balanced(rows, recipe=Recipe(folds=4, held_out=1, keep_prior=True))[0] == pytest.approx(
        1
    )


def test_a_cue_that_decides_the_label_is_reported_as_left_in():
    _, report = balanced(planted(300, 1, 0), recipe=Recipe(folds=3, held_out=1))
    assert report.languages["all"].method == "searched"
    assert "part of the artifact is left" in balance_document(report).sections[0].blocks[-1].text


def test_noise_on_few_rows_is_not_called_an_artifact():
    _, report = balanced(planted(120, 0.5, 0.5), InverseProbability(0.01), Recipe(folds=2))

    def says_at(auc):
        result = replace(report.languages["all"], hyp_auc=Change(0.5, auc))
        return repr(balance_document(replace(report, languages={"all": result})))

    assert "not at chance" not in says_at(0.44)
    assert "the artifact is inverted" in says_at(0.35)


def test_norm_is_not_misled_by_a_premise_that_it_met_with_the_other_label():
    firsts, seconds = planted(200), planted(400, 0, 0, seed=1)
    rows = [
        row._replace(sentence1=firsts[n // 2].sentence1, label=str(n % 2))
        for n, row in enumerate(seconds)
    ]
    assert Training(Corpus.of(rows), linear_models(), QUICK).norm_accuracy(None) > 0.44


def test_each_language_is_balanced_alone_and_a_small_one_is_left_as_it_is():
    english, swedish = planted(300, language="en"), planted(30, language="sv")
    weights, report = balanced(swedish[:10] + english + swedish[10:])
    assert weights.tolist() == [1] * 10 + balanced(english)[0].tolist() + [1] * 20
    assert list(report.too_few) == ["sv"]
    with pytest.raises(UserError, match="Too few rows: 30 labelled"):
        balanced(swedish)


def test_a_hard_file_divides_the_test_set_that_it_comes_from():
    other, own = planted(100, seed=1), planted(150, seed=2)
    hard = source([row._replace(sentence1=row.sentence1.upper()) for row in own[:40]])
    table = evaluate(planted(200), {"other": other, "own": own}, hard=hard, epsilons=[])
    assert (table.split_test, table.tests["Hard"].rows, table.tests["Easy"].rows) == (
        "own",
        40,
        110,
    )
    right = table.results[0].norm_accuracy
    assert right["own"] == pytest.approx((40 * right["Hard"] + 110 * right["Easy"]) / 150)
    with pytest.raises(UserError, match="not part of any test set"):
        evaluate(planted(200), {"other": other}, hard=hard)


def test_a_random_hyp_is_the_mean_of_five_seeds():
    class Noisy(Linear):
        def fit(self, inputs, y, labels, weights, seed):
            rows = np.random.default_rng(seed).permutation(len(y))[:40]
            return super().fit(inputs[rows], y[rows], labels, None, seed)

    models = Models(Linear(), Noisy(is_random=True), Linear())
    table = evaluate(planted(200), {"test": planted(100, seed=1)}, models=models, epsilons=[])
    assert table.hyp_seeds == 5
    assert 0 < table.results[0].hyp_auc_spread["test"] < 0.2
