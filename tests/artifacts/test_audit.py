import random

import pytest

from annotation.artifacts.audit import audit
from annotation.artifacts.corpus import Corpus
from annotation.artifacts.examples import Example
from annotation.artifacts.giveaways import find_giveaways
from annotation.artifacts.linear import linear_models
from annotation.artifacts.recipe import Recipe
from tests.artifacts.planted import CUE, WORDS, planted, source

pytestmark = pytest.mark.filterwarnings("error")


def report_on(rows):
    return audit(source(rows), linear_models(), Recipe(folds=5))


def test_a_planted_artifact_is_found_with_its_word():
    rows = planted(1500)
    report = report_on(rows)
    found, hypothesis = report.languages["all"], report.views["sentence2"]
    assert hypothesis.verdict.startswith("Strong artifact")
    assert (hypothesis.auc, hypothesis.accuracy) == pytest.approx((0.8, 0.8), abs=0.03)
    assert hypothesis.interval[0] < hypothesis.auc < hypothesis.interval[1]
    assert hypothesis.majority == max(found.labels.values()) / 1500
    assert report.views["sentence1"].verdict.startswith("No artifact:")
    assert report.views["surface"].artifact  # the real signal here is word overlap

    (word,), holding = found.giveaways, [row for row in rows if CUE in row.sentence2]
    assert (word.word, word.label, word.view, word.rows) == (CUE, "yes", "sentence2", len(holding))
    assert word.with_label == sum(row.label == "yes" for row in holding)
    assert all(CUE in example for example in word.examples)

    hard, easy = report._split["hard"], report._split["easy"]
    assert (len(hard), len(easy)) == (found.hard, found.easy)
    assert sorted(hard + easy) == sorted(rows)
    assert sum((CUE in row.sentence2) == (row.label == "yes") for row in easy) > 0.98 * len(easy)


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_labels_show_no_artifact(seed):
    rows = planted(600, share_yes=0.7)
    labels = random.Random(seed).sample([row.label for row in rows], len(rows))
    report = report_on([r._replace(label=label) for r, label in zip(rows, labels, strict=True)])
    assert all(view.verdict.startswith("No artifact") for view in report.views.values())
    assert report.languages["all"].giveaways == []


def test_a_premise_that_recurs_with_each_label_is_at_chance():
    rows = [row._replace(label=label) for row in planted(150) for label in "abc"]
    assert report_on(rows).views["sentence1"].auc == pytest.approx(0.5, abs=0.001)


def test_each_language_is_judged_alone():
    report = report_on(
        planted(300, language="en")
        + planted(900, 0.5, 0.5, seed=1, share_yes=0.2, language="fi")
        + planted(99, language="sv")
    )
    english, finnish, swedish = (found.views["sentence2"] for found in report.languages.values())
    assert (english.artifact, finnish.artifact, swedish.artifact) == (True, False, None)
    assert (swedish.auc, swedish.accuracy) == (None, None)
    assert swedish.verdict == "Too few rows: 99 labelled, and at least 100 are needed."
    assert report.views["sentence2"].auc == pytest.approx((english.auc + 3 * finnish.auc) / 4)
    assert report.views["sentence2"].artifact


def test_a_stray_label_is_left_out_and_named():
    found = report_on([*planted(200), Example("x", "a", "b", "maybe")]).languages["all"]
    assert (found.rows, found.rare_labels) == (200, {"maybe": 1})


@pytest.mark.parametrize(
    ("rows", "verdict"),
    [
        ([], "Too few rows: 0 labelled"),
        (planted(200, share_yes=1), "Every row has the label 'yes'"),
        (planted(200, share_yes=0.02), "each label needs at least 10"),
        (
            [row._replace(sentence2="same") for row in planted(200)],
            "Too few different sentences: 1",
        ),
    ],
)
def test_no_number_is_given_without_enough_rows(rows, verdict):
    report = report_on(rows)
    assert verdict in report.views["sentence2"].verdict
    assert (report.views["sentence2"].auc, report._split) == (None, {})


def test_sentences_that_share_no_word_are_no_trouble():
    rows = [Example("", f"a{n}", f"b{n}", str(n % 2)) for n in range(120)]
    assert not any(view.artifact for view in report_on(rows).views.values())


@pytest.mark.parametrize(
    ("cue", "alphabet", "space"),
    [
        ("没有", "人在大中小山水火天地日月上下左右", ""),
        ("ไม่มี", "กขคงจฉชซดตถทนบปผ", ""),
        ("नहीं", [word + "ा" for word in "कखगघचछजझटठडढतथदध"], " "),
        ("никто", WORDS, " "),
    ],
)
def test_the_word_is_found_in_any_script(cue, alphabet, space):
    chance, rows = random.Random(0), []
    for number in range(400):
        words = chance.choices(alphabet, k=8)
        if chance.random() < (0.6 if number % 2 else 0.05):
            words.insert(chance.randrange(8), cue)
        rows.append(Example("", "x", space.join(words), str(number % 2)))
    found = find_giveaways(Corpus.of(rows), "sentence2")
    assert [(word.label, word.word) for word in found] == [("1", cue)]


def test_one_sentence_repeated_gives_nothing_away():
    rows = planted(300, 0, 0) + [Example("", "a", "thank you", "yes")] * 60
    assert find_giveaways(Corpus.of(rows), "sentence2") == []
