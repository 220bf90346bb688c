import numpy as np
import pytest

from annotation.scales import load_scale
from annotation.stats.consensus import consensus
from benchmarks.quality import accuracy, crowd_corpus, our_labels

PARAPHRASE = load_scale("paraphrase")


@pytest.mark.parametrize(("name", "best_of_crowd_kit"), [("rte", 0.928), ("web", 0.829)])
def test_it_matches_crowd_kit_on_real_crowds(corpora, name, best_of_crowd_kit):
    scale, columns, truth = crowd_corpus(corpora / "crowd", name)
    assert accuracy(our_labels(scale, columns), truth) >= best_of_crowd_kit


def two_a_pair(seed, pairs=3000, people=12):
    """The first quarter of the people answer at random; the others are right 80 % of the time."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(0, 4, pairs)
    item = np.repeat(np.arange(pairs), 2)
    who = rng.random((pairs, people)).argsort(axis=1)[:, :2].ravel()
    near = np.abs(3 - np.abs(3 - np.abs(truth[item] + rng.choice([-1, 1], 2 * pairs))))
    careful = np.where(rng.random(2 * pairs) < 0.8, truth[item], near)
    return truth, item, who, np.where(who < people // 4, rng.integers(0, 4, 2 * pairs), careful)


def test_with_two_annotations_a_pair_it_sides_with_the_careful_one():
    truth, item, who, label = two_a_pair(seed=1)
    result = consensus(PARAPHRASE, item, who, label)
    mixed = (who.reshape(-1, 2) < 3).sum(axis=1) == 1
    either_one = (label == truth[item]).reshape(-1, 2)[mixed].mean()
    assert either_one == pytest.approx(0.525, abs=0.03)
    assert (result.codes == truth)[mixed].mean() > 0.76


def test_confidence_is_close_to_the_share_that_is_right():
    truth, *columns = two_a_pair(seed=2)
    result = consensus(PARAPHRASE, *columns)
    sure = result.confidences > 0.9
    for part in (sure, ~sure):
        right = (result.codes == truth)[part].mean()
        assert result.confidences[part].mean() == pytest.approx(right, abs=0.06)


def test_unanimous_pairs_keep_their_label_even_if_it_is_rare():
    labels = np.array([3] * 60 + [2] * 30 + [0] * 8 + [4, 1])
    result = consensus(
        PARAPHRASE, np.repeat(np.arange(100) * 7, 2), np.tile([5, 9], 100), np.repeat(labels, 2)
    )
    assert result.items.tolist() == list(range(0, 700, 7))
    assert result.codes.tolist() == labels.tolist()


def test_one_label_and_no_labels():
    one = consensus(PARAPHRASE, np.array([1, 1]), np.array([1, 2]), np.array([2, 2]))
    assert one.probabilities.tolist() == [[0, 0, 1, 0, 0]]
    nothing = np.empty(0, dtype=int)
    assert len(consensus(PARAPHRASE, nothing, nothing, nothing).codes) == 0
