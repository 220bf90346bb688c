"""The headline figures, on real data, with models that this package did not build."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline

from annotation.artifacts.corpus import Corpus
from annotation.artifacts.examples import read_source
from annotation.artifacts.linear import Linear, linear_models
from annotation.artifacts.recipe import Recipe
from annotation.artifacts.scores import is_right
from annotation.artifacts.training import Training
from annotation.artifacts.weights import effective_share


@pytest.fixture(scope="module")
def snli(corpora):
    names = ("snli_train_sample.tsv", "snli_1.0_test.jsonl.gz", "snli_1.0_test_hard.jsonl.gz")
    return [Corpus.of(read_source(str(corpora / "nli" / name)).rows) for name in names]


def test_the_premises_show_no_artifact(snli):
    auc = Training(snli[0], linear_models(), Recipe(view="sentence1", folds=3)).estimator_auc
    assert not auc.shows_artifact
    assert auc.value == pytest.approx(0.5, abs=0.01)


def test_the_default_weights_take_the_artifact_out(snli):
    train, test, hard = snli
    training = Training(train, linear_models(), Recipe())
    weights = training.weights(training.search())
    assert effective_share(weights) > 0.5

    def hyp_auc(weights, **features):
        model = make_pipeline(TfidfVectorizer(**features), LogisticRegression(solver="newton-cg"))
        model.fit(train.texts("sentence2"), train.y, logisticregression__sample_weight=weights)
        scores = model.predict_proba(test.texts("sentence2"))
        return roc_auc_score(test.y, scores, multi_class="ovr")

    words, characters = (
        hyp_auc(weights, ngram_range=(1, 2)),
        hyp_auc(weights, analyzer="char_wb", ngram_range=(2, 4)),
    )
    assert hyp_auc(None, ngram_range=(1, 2)) == pytest.approx(0.78, abs=0.01)
    assert words == pytest.approx(0.5, abs=0.03)
    assert characters == pytest.approx(0.5, abs=0.05)

    inputs, unseen = Linear().encode("both", [train, test])
    hard_ids = {row.id for row in hard.rows}
    is_hard = np.array([row.id in hard_ids for row in test.rows])

    def gap(weights):
        right = is_right(test.y, Linear().fit(inputs, train.y, 3, weights, 0)(unseen))
        return right[~is_hard].mean() - right[is_hard].mean()

    assert gap(None) > 0.3
    assert abs(gap(weights)) < 0.08
