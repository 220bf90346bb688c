import numpy as np
import pytest

from annotation.scales import load_scale
from annotation.stats import signs
from annotation.stats.checks import is_right
from annotation.stats.partners import Partners

PARAPHRASE = load_scale("paraphrase")


def one_label(*columns):
    """Each column is one person's labels for the same pairs."""
    label = np.array(columns).T.ravel()
    item, person = np.divmod(np.arange(len(label)), len(columns))
    partners = Partners(item, person, 0 * item, label, len(columns), 5)
    return signs.one_label(partners, person, label)


def test_one_label_throughout():
    found = one_label([3] * 19 + [0], [0, 1, 2, 3] * 5)
    assert found.flagged.tolist() == [True, False]
    assert (found.code[0], found.times[0], found.total[0]) == (3, 19, 20)
    assert found.partner_share[0] == 0.25


def test_one_label_is_no_sign_where_the_pairs_deserve_it():
    assert not one_label([3] * 200, [3] * 200).flagged.any()
    assert not one_label([3] * 200, [3] * 170 + [2] * 30, [2] * 30 + [3] * 170).flagged.any()


def test_alone_it_takes_a_longer_run():
    assert one_label([3] * 30).flagged.tolist() == [False]
    assert one_label([3] * 60).flagged.tolist() == [True]


def haste(*browsers):
    """Each browser of one person is a list of gaps in milliseconds."""
    moments = np.concatenate([np.cumsum(gaps) for gaps in browsers])
    pace = np.repeat(np.arange(len(browsers)), [len(gaps) for gaps in browsers])
    return signs.haste(0 * pace, pace, moments, 1)


def test_a_run_faster_than_reading():
    found = haste([9000] * 30 + [300] * 12 + [9000] * 30)
    assert (found.flagged[0], found.hasty[0], found.timed[0]) == (True, 12, 72)
    assert found.seconds[0] == pytest.approx(0.3)


@pytest.mark.parametrize(
    "browsers",
    [
        pytest.param([[1200] * 100], id="a quick reader"),
        pytest.param([([300] * 4 + [6000]) * 20], id="short bursts"),
        pytest.param([[9000] * 2000 + [300] * 12], id="one run in a long career"),
        pytest.param([([0] * 14 + [60_000]) * 5], id="a clock in minutes"),
        pytest.param([[4000 + n] * 20 for n in range(30)], id="a class"),
        pytest.param([[200] * 300] + [[4000] * 5] * 29, id="a class with one hasty pupil"),
    ],
)
def test_what_is_not_haste(browsers):
    assert not haste(*browsers).flagged[0]


def checks(*missed_of_twenty, leaning=False):
    person = np.repeat(np.arange(len(missed_of_twenty)), 20)
    given = np.concatenate([[0] * missed + [3] * (20 - missed) for missed in missed_of_twenty])
    leans = np.full(len(missed_of_twenty), leaning)
    return signs.failed_checks(PARAPHRASE, person, given, 0 * given + 3, leans)


def test_failed_checks():
    found = checks(2, 3, 6, 10)
    assert found.flagged.tolist() == [False, False, False, False]
    assert checks(2, 3, 1, 10).flagged.tolist() == [False, False, False, True]
    assert found.missed.tolist() == [2, 3, 6, 10]


def test_hard_checks_and_strict_people_get_more_room():
    assert not checks(9, 10, 11).flagged.any()
    assert checks(11).flagged[0] and not checks(11, leaning=True).flagged[0]


@pytest.mark.parametrize(
    ("source", "right", "accepted"),
    [
        ("paraphrase", "4", ["3", "4"]),
        ("paraphrase", "2", ["1", "2"]),
        ("paraphrase", "trash", ["trash"]),
        ("binary", "1", ["1"]),
        ("nli", "neutral", ["neutral"]),
        (f"ordered = true\nlabels = {list('12345')}", "5", ["4", "5"]),
        (f"ordered = true\nlabels = {list('123')}", "2", ["2"]),
    ],
)
def test_which_answers_are_right(source, right, accepted):
    scale = load_scale(source)
    code = scale.code(right)
    assert [v for v in scale.values if is_right(scale, code, scale.code(v))] == accepted
