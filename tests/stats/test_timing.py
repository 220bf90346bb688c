import numpy as np
import pandas as pd
import pytest

from annotation.stats.timing import median_seconds, running_median, timeline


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
