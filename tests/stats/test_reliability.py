import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.scales import load_scale
from annotation.stats.assessment import Answers, assess
from annotation.stats.partners import Partners
from benchmarks.quality import run_trial
from benchmarks.simulated_crowd import WORLDS, simulate

PARAPHRASE = load_scale("paraphrase")


def assessed(item, who, label, scale=PARAPHRASE, excluded=()):
    barred = np.isin(np.arange(who.max(initial=-1) + 1), excluded)
    return assess(scale, Answers.of_ratings(item, who, label), barred)


def couples(shared, careless=(), labels=4, seed=0):
    """`shared` maps two people to their number of pairs. The careful are right 3 times in 4."""
    rng = np.random.default_rng(seed)
    who = np.concatenate([np.tile(couple, pairs) for couple, pairs in shared.items()])
    item = np.arange(len(who)) // 2
    truth = rng.integers(0, labels, len(who))[item]
    guessing = np.isin(who, careless) | (rng.random(len(who)) < 0.25)
    return item, who, np.where(guessing, rng.integers(0, labels, len(who)), truth)


def test_the_careless_are_found_early_and_the_honest_are_left_alone():
    trials = [run_trial(simulate(WORLDS["perception"], seed), every=5) for seed in range(4)]
    assert 0.60 <= np.mean([trial.honest_agreement for trial in trials]) <= 0.65
    assert np.mean([trial.caught for trial in trials]) >= 0.95
    assert np.mean([trial.accused for trial in trials]) <= 0.01


def test_mostly_being_paired_with_a_careless_person_is_not_held_against_anyone():
    shared = {(0, 3): 400, (0, 1): 30, (1, 2): 60, (2, 3): 40}
    found = assessed(*couples(shared, careless=[3]))
    assert found.flagged.tolist() == [False, False, False, True]
    assert found.reliability.careful.tolist() == [True, True, True, False]
    assert found.reliability.score[0] > 0.7 > 0.25 > found.reliability.score[3]


@pytest.mark.parametrize("people", [2, 3, 5])
def test_where_nobody_bears_anybody_out_nobody_is_blamed(people):
    shared = {(a, b): 300 for b in range(people) for a in range(b)}
    found = assessed(*couples(shared, careless=range(1, people)))
    assert not found.flagged.any()


def test_an_excluded_partner_is_no_evidence_but_can_still_be_judged():
    shared = {(0, 1): 100, (1, 2): 100}
    assert assessed(*couples(shared, careless=[2])).flagged.tolist() == [False, False, True]
    found = assessed(*couples(shared, careless=[2]), excluded=[1])
    assert not found.flagged.any()
    assert found.reliability.careful.tolist() == [False, True, False]


def test_someone_a_whole_step_stricter_is_strict_and_not_careless():
    crowd = simulate(WORLDS["perception"], seed=3, people=16, each=200, strict=2)
    found = assessed(crowd.items, crowd.annotators, crowd.codes)
    strict = crowd.kinds == "strict"
    assert not found.flagged[strict].any()
    assert found.reliability.lean[strict].tolist() == [-1, -1]
    assert found.reliability.shift[strict] == pytest.approx(-0.8, abs=0.2)
    assert (found.reliability.score[strict] > 0.7).all()
    assert not found.reliability.lean[crowd.kinds == "honest"].any()


def test_on_the_binary_scale_a_higher_bar_is_strictness():
    item, who, label = couples({(a, b): 150 for b in range(5) for a in range(b)}, labels=2)
    label[(who == 0) & (item % 2 == 0)] = 0
    found = assessed(item, who, label, load_scale("binary"))
    assert not found.flagged.any()
    assert found.reliability.lean.tolist() == [-1, 0, 0, 0, 0]


@pytest.mark.parametrize("source", ["binary", "nli", f"ordered = true\nlabels = {list('0123456')}"])
def test_any_scale(source):
    scale = load_scale(source)
    shared = {(a, b): 40 for b in range(6) for a in range(b)}
    found = assessed(*couples(shared, careless=[4], labels=scale.trash_code), scale)
    assert np.flatnonzero(found.flagged).tolist() == [4]


def test_many_annotations_a_pair_are_not_counted_many_times_over():
    rng = np.random.default_rng(0)
    item, who = np.repeat(np.arange(30), 20), np.tile(np.arange(20), 30)
    label = np.where(who == 7, rng.integers(0, 4, 600), item % 4)
    found = assessed(item, who, label)
    assert np.flatnonzero(found.flagged).tolist() == [7]
    assert found.reliability.compared[7] == pytest.approx(30, abs=0.1)


def test_someone_who_guesses_more_often_than_not_is_noisy_and_not_flagged():
    item, who, label = couples({(a, b): 300 for b in range(6) for a in range(b)})
    guessed = (who == 0) & (np.random.default_rng(1).random(len(who)) < 0.6)
    found = assessed(item, who, np.where(guessed, item % 4, label))
    assert not found.flagged.any()
    assert np.flatnonzero(found.reliability.noisy).tolist() == [0]


@pytest.mark.parametrize("size", range(2, 10))
def test_each_annotation_weighs_one_and_every_edge_has_its_reverse(size):
    item, who = np.divmod(np.arange(3 * size), size)
    partners = Partners(item, who, 0 * item, 0 * item, size, 5)
    assert partners.per_person(partners.edge_size) == pytest.approx([3] * size)
    assert (partners.edge_me[partners.edge_back] == partners.edge_other).all()


def test_a_few_pairs_decide_nothing():
    found = assessed(*couples({(0, 1): 80, (1, 2): 8}, careless=[2]))
    assert not found.flagged[2] and not found.reliability.careful[2]


@settings(max_examples=40)
@given(st.dictionaries(st.tuples(st.integers(0, 30), st.integers(0, 4)), st.integers(0, 4)))
@pytest.mark.filterwarnings("error")
def test_any_labels_give_finite_evidence(labels):
    rows = np.array([(*key, label) for key, label in labels.items()], dtype=int).reshape(-1, 3)
    assert np.isfinite(assessed(*rows.T).reliability.log_odds).all()


@pytest.mark.filterwarnings("error")
def test_overwhelming_evidence_does_not_overflow():
    found = assessed(*couples({(0, 1): 20_000, (1, 2): 20_000, (0, 2): 20_000}, careless=[2]))
    assert found.flagged.tolist() == [False, False, True]
