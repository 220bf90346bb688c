import numpy as np
import pytest
from scipy import stats

from annotation.stats.clustered import Sample, difference_within_people, mean_with_margin


def unpaired(values, person, session):
    return Sample(values, person, session, np.arange(len(values)))


@pytest.mark.parametrize("sessions", [5, 12, 200])
def test_repeating_a_sessions_answer_does_not_narrow_the_interval(sessions):
    values = np.random.default_rng(0).random(sessions)
    session = np.repeat(np.arange(sessions), 10)
    _, margin = mean_with_margin(unpaired(values[session], session, session), 0 * session, 1)
    assert margin == pytest.approx(
        [stats.t.ppf(0.975, sessions - 1) * stats.sem(values)], rel=0.005
    )


@pytest.mark.parametrize(("people", "sessions_each"), [(4, 15), (40, 2)])
def test_the_cost_of_long_sessions_is_found_whoever_works_them(people, sessions_each):
    random, covered = np.random.default_rng(0), 0
    for _ in range(400):
        person = np.repeat(np.arange(people), sessions_each)
        # The better annotators work more long sessions, which hides the cost from a plain mean.
        long = random.random(len(person)) < 0.2 + 0.6 * person / people
        chance = 0.5 + 0.3 * person / people - 0.05 * long + random.normal(0, 0.05, len(person))
        session = np.repeat(np.arange(len(person)), np.where(long, 80, 20))
        agreed = (random.random(len(session)) < chance[session]) * 1.0
        found, margin = difference_within_people(
            unpaired(agreed, person[session], session), long[session]
        )
        covered += abs(found + 0.05) <= margin
    assert 0.91 <= covered / 400 <= 0.98


def test_people_with_one_session_each_say_nothing_about_length():
    session = np.repeat(np.arange(20), 5)
    found = difference_within_people(
        unpaired(np.arange(100) % 3 / 2, session, session), session > 9
    )
    assert np.isnan(found).all()


def test_two_people_working_side_by_side_do_not_count_each_pair_twice():
    random, false_alarms = np.random.default_rng(0), 0
    lengths = np.tile([20, 80], 15)
    session = np.repeat(np.arange(60), np.tile(lengths, 2))
    pair = np.tile(np.arange(lengths.sum()), 2)
    for _ in range(400):
        agreed = (random.random(lengths.sum()) < 0.6)[pair] * 1.0
        sample = Sample(agreed, session // 30, session, pair)
        found, margin = difference_within_people(sample, session % 2 == 1)
        false_alarms += abs(found) > margin
    assert 0.02 <= false_alarms / 400 <= 0.08
