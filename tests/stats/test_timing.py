import numpy as np
import pandas as pd
import pytest
from scipy import stats

from annotation.stats.timing import (
    difference_within_people,
    mean_with_margin,
    median_seconds,
    running_median,
    timeline,
)


def test_a_gap_of_exactly_five_minutes_starts_a_session():
    line = timeline(np.array([1, 0, 0, 0, 0]), np.array([5, 599_999, 0, 299_999, 603_999]))
    assert line.order.tolist() == [2, 3, 1, 4, 0]
    assert line.gap_ms.tolist() == [-1, 299_999, -1, 4000, -1]
    assert line.position.tolist() == [1, 2, 1, 2, 1]
    assert line.session_lengths.tolist() == [2, 2, 1]


def test_medians_by_group_equal_numpys():
    random = np.random.default_rng(0)
    gaps, group = random.integers(-1, 40, size=300), random.choice([0, 2, 3], size=300)
    found = median_seconds(gaps, group, 5)
    for number in (0, 2, 3):
        assert found[number] == np.median(gaps[(group == number) & (gaps >= 0)]) / 1000
    assert np.isnan(found[[1, 4]]).all()


def test_the_running_median_equals_pandas():
    values = np.random.default_rng(0).random(60)
    expected = pd.Series(values).rolling(25, center=True, min_periods=1).median()
    assert running_median(values, np.arange(60), 25) == pytest.approx(expected.to_numpy())


@pytest.mark.parametrize("sessions", [5, 12, 200])
def test_repeating_a_sessions_answer_does_not_narrow_the_interval(sessions):
    values = np.random.default_rng(0).random(sessions)
    session = np.repeat(np.arange(sessions), 10)
    _, margin = mean_with_margin(values[session], np.zeros_like(session), 1, session)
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
        found, margin = difference_within_people(agreed, long[session], person[session], session)
        covered += abs(found + 0.05) <= margin
    assert 0.91 <= covered / 400 <= 0.98


def test_people_with_one_session_each_say_nothing_about_length():
    session = np.repeat(np.arange(20), 5)
    found = difference_within_people(np.arange(100) % 3 / 2, session > 9, session, session)
    assert np.isnan(found).all()
