"""A real but tiny BERT with random weights, so that nothing is downloaded."""

import sys

import numpy as np
import pytest

from annotation.artifacts.choice import choose_models
from annotation.artifacts.corpus import Corpus
from annotation.artifacts.learner import quiet
from annotation.artifacts.recipe import Tuning
from annotation.artifacts.scores import macro_auc
from annotation.errors import UserError
from tests.artifacts.planted import CUE, WORDS, planted

TUNING = Tuning(epochs=3, batch_size=32, learning_rate=0.01)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    torch = pytest.importorskip("torch", reason="the transformers extra is not installed")
    transformers = pytest.importorskip("transformers")
    folder = tmp_path_factory.mktemp("bert")
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", CUE, *WORDS]
    (folder / "vocab.txt").write_text("\n".join(vocabulary))
    config = transformers.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=16,
        intermediate_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        initializer_range=0.2,
    )
    torch.manual_seed(0)
    torch.set_num_threads(1)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def encoder(folder):
    return choose_models("linear", folder, "linear", TUNING, quiet).hyp


def test_sampling_by_weight_decides_what_the_encoder_learns(encoder):
    train, test = Corpus.of(planted(600)), Corpus.of(planted(300, seed=1))
    inputs, unseen = encoder.encode("sentence2", [train, test])
    against = np.array([(CUE in row.sentence2) != (row.label == "yes") for row in train.rows])
    plain, again, reseeded, inverted = (
        encoder.fit(inputs, train.y, 2, weights, seed)(unseen)
        for weights, seed in [(None, 0), (None, 0), (None, 1), (np.where(against, 30.0, 1), 0)]
    )
    assert macro_auc(test.y, plain).value > 0.7
    assert macro_auc(test.y, inverted).value < 0.35
    assert plain.sum(axis=1) == pytest.approx(1, abs=1e-6)
    assert plain == pytest.approx(again, abs=1e-4)
    assert plain != pytest.approx(reseeded, abs=1e-4)


def test_padding_and_order_do_not_change_a_prediction(encoder):
    rows = [
        row._replace(sentence1=row.sentence1 + " bap" * n) for n, row in enumerate(planted(200))
    ]
    corpus = Corpus.of(rows[::-1])
    (inputs,) = encoder.encode("both", [corpus])
    assert inputs.shape == (200, 2, TUNING.max_tokens)
    predict = encoder.fit(inputs[-8:], corpus.y[-8:], 2, None, 0)
    assert predict(inputs)[-1] == pytest.approx(predict(inputs[-1:])[0], abs=1e-5)


def test_what_an_encoder_cannot_do_is_refused(encoder, tmp_path):
    with pytest.raises(UserError, match="linear model for surface cues"):
        encoder.encode("surface", [])
    with pytest.raises(UserError, match="Cannot load the model"):
        choose_models(str(tmp_path), "linear", "linear", TUNING, quiet)


def test_without_torch_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "annotation.artifacts.encoder", raising=False)
    with pytest.raises(UserError, match="pip install torch transformers"):
        choose_models("any", "linear", "linear", TUNING, quiet)
