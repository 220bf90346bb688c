import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from annotation.artifacts.corpus import Corpus
from annotation.artifacts.examples import Example, Source
from annotation.artifacts.features import features, surface_cues
from annotation.artifacts.folds import deal_folds
from annotation.artifacts.labels import LabelMap
from annotation.artifacts.sampling import draw_batches
from annotation.artifacts.scores import macro_auc
from annotation.artifacts.search import MAX_TRIALS, search_strength
from annotation.artifacts.weights import InverseProbability, Residual, effective_share, weigh
from annotation.artifacts.words import split_words
from annotation.errors import UserError

P = np.array([[0.8, 0.2], [0.5, 0.5], [0.2, 0.8], [0.1, 0.9]])
Y = np.array([0, 0, 0, 1])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("It ISN’T a cat!", "it isn't a cat !"),
        ("A\u0308iti ei tule", "äiti ei tule"),
        ("Никто не спит.", "никто не спит ."),
        ("वह नहीं आया", "वह नहीं आया"),
        ("لَمْ يأتِ", "لَمْ يأتِ"),
        ("他没有iPhone。", "他 没 有 iphone 。"),
        ("ไม่มี", "ไ ม่ มี"),
    ],
)
def test_words_are_found_in_any_script(text, words):
    assert split_words(text) == tuple(words.split())


def labels_of(labels, *rules):
    rows = [Example("", "a", "b", label) for label in labels]
    source = Source.of("f", rows, LabelMap.parse(rules))
    return [row.label for row in source.rows], source.unlabelled


def test_rows_without_a_label_are_counted_and_spellings_are_merged():
    assert labels_of(["Yes", "-", "", "YES", "4.0", "4", "trash"]) == (
        ["Yes", "Yes", "4.0", "4.0"],
        3,
    )


def test_minus_one_is_no_label_only_beside_numbered_classes():
    assert labels_of(["0", "1", "2", "-1"]) == (["0", "1", "2"], 1)
    assert labels_of(["-1", "0", "1"]) == (["-1", "0", "1"], 0)


def test_a_label_map_renames_groups_and_leaves_out():
    mapped = labels_of(["0", "1.0", "2", "3.5", "5", "x"], "1=low,2..4=mid", "0=-")
    assert mapped == (["low", "mid", "mid", "5", "x"], 1)


@pytest.mark.parametrize("rule", ["neutral", "=x", "a=b=c"])
def test_a_bad_rule_is_refused(rule):
    with pytest.raises(UserError, match="not a rule of --label-map"):
        LabelMap.parse([rule])


def test_scores_are_refused_as_labels():
    with pytest.raises(UserError, match=r"50 different labels.*--label-map"):
        labels_of([str(number / 10) for number in range(50)])


def test_the_papers_weights():
    raw = 1 / (0.9 * np.array([0.8, 0.5, 0.2]) + 0.1)
    assert weigh(InverseProbability(0.1), P, Y) == pytest.approx([*(2 * raw / raw.sum()), 2])
    assert weigh(InverseProbability(0.1), P, Y, True) == pytest.approx([*(3 * raw / raw.sum()), 1])


def test_sharpening_raises_the_estimate_to_a_power():
    assert InverseProbability(0, 2).raw(P, Y) == pytest.approx([68 / 64, 2, 68 / 4, 82 / 81])


def test_a_probability_of_zero_gives_finite_weights():
    weights = weigh(InverseProbability(0), np.array([[0.0, 1], [1, 0], [0, 1]]), Y[1:])
    assert weights == pytest.approx([1.5, 0, 1.5], abs=1e-9)


def test_residual_weights_discount_the_prior():
    assert Residual(1).raw(P, Y) == pytest.approx(np.array([3 / 7, 3 / 4, 12 / 13, 1 / 28]) + 0.001)
    assert weigh(Residual(0), P, Y) == pytest.approx([2 / 3, 2 / 3, 2 / 3, 2])
    assert effective_share(np.array([2, 2, 0, 0])) == 0.5


def test_auc_agrees_with_scikit_learn_even_with_ties():
    random = np.random.default_rng(0)
    y, counts = random.integers(3, size=500), random.integers(1, 4, size=(500, 3))
    counts[np.arange(500), y] += random.integers(2, size=500)
    scores = counts / counts.sum(axis=1, keepdims=True)
    assert macro_auc(y, scores).value == pytest.approx(roc_auc_score(y, scores, multi_class="ovr"))
    assert np.isnan(macro_auc(y[y == 0], scores[y == 0]).value)


def test_the_interval_covers_the_truth_and_copies_do_not_narrow_it():
    random, y, covered = np.random.default_rng(0), np.arange(200) % 2, 0
    for _ in range(300):
        score = random.normal(size=200) + y  # the true AUC is Φ(1/√2)
        scores = np.column_stack([-score, score])
        low, high = macro_auc(y, scores).interval
        covered += low < 0.76025 < high
    assert 0.92 < covered / 300 < 0.98
    copies = np.tile(np.arange(200), 4)
    assert macro_auc(y[copies], scores[copies], copies).interval == pytest.approx((low, high))


def test_folds_keep_groups_whole_and_labels_even():
    groups, y = np.r_[np.arange(300), np.arange(100)], np.arange(400) % 4 // 3
    fold = deal_folds(groups, y, 5, seed=0)
    assert (fold[:100] == fold[300:]).all()
    assert np.bincount(fold).tolist() == [80] * 5
    assert np.bincount(fold, y).tolist() == [20] * 5


@pytest.mark.parametrize("crossing", [0.3, 3.4, 20])
def test_the_search_finds_where_the_auc_is_a_half(crossing):
    tried = []

    def auc_at(strength):
        tried.append(strength)
        return 0.5 - 0.3 * np.tanh(3 * (strength / crossing - 1))

    assert search_strength(auc_at) == pytest.approx(crossing, rel=0.005)
    assert len(tried) <= MAX_TRIALS + 1


def test_the_search_pays_nothing_for_a_goal_out_of_reach():
    assert search_strength(lambda strength: max(0.9 - strength / 10, 0.7 - strength / 10_000)) == 2
    assert search_strength(lambda strength: 0.48) == 0


def test_batches_draw_rows_in_proportion_to_their_weights():
    weights, lengths = np.tile([0.1, 0.4, 2.5], 100), np.arange(300) % 7
    batches = draw_batches(weights, lengths, size=16, epochs=20, seed=0)
    drawn = np.concatenate(batches)
    assert max(map(len, batches)) == 16
    assert np.bincount(drawn % 3) / 2000 == pytest.approx([0.1, 0.4, 2.5], abs=0.03)
    even = draw_batches(np.ones(300), lengths, size=16, epochs=1, seed=0)
    assert sorted(np.concatenate(even)) == list(range(300))


def test_surface_cues():
    pairs = [("a b c d", "a b"), ("A b c d", "x y a z")]
    cues = surface_cues(Corpus.of(Example("", *pair, "1") for pair in pairs))
    assert {name: values.tolist() for name, values in cues.items()} == {
        "length1": [4, 4],
        "length2": [2, 4],
        "overlap1": [0.5, 0.25],
        "overlap2": [1, 0.25],
        "recurrence1": [2, 2],
        "recurrence2": [1, 1],
    }


@pytest.mark.parametrize("view", ["sentence2", "surface", "both"])
def test_a_test_set_changes_nothing_in_the_training_features(view):
    train = Corpus.of(Example("", "a b c"[: 1 + 2 * (n % 3)], f"b {n % 4}", "1") for n in range(12))
    test = Corpus.of([Example("", "b b new new words here", "new new b", "1")] * 3)
    (alone,), (together, _) = features(view, [train], True), features(view, [train, test], True)
    assert (alone != together).nnz == 0
