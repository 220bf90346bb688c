import pytest

from annotation.scales import load_scale
from annotation.stats.outcome import outcome


def decide(labels, scale="paraphrase"):
    scale = load_scale(scale)
    result = outcome(scale, tuple(scale.code(label) for label in labels.split()))
    if result.label_code is None:
        return result.discard_reason
    return result.score and round(result.score, 2), scale.values[result.label_code]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("4", (4.0, "4")),
        ("4 4", (4.0, "4")),
        ("3 4", (3.5, "3")),
        ("2 3", (2.5, "2")),
        ("2 4", "disagreement"),
        ("3 trash", "trash"),
        ("1 4 4", (4.0, "4")),
        ("2 3 4", (3.0, "3")),
        ("3 4 4", (3.67, "4")),
        ("3 4 trash", (3.5, "3")),
        ("1 3 trash", "disagreement"),
        ("1 1 4 4", "disagreement"),
    ],
)
def test_ordered_scale(labels, expected):
    assert decide(labels) == expected


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("1 1", (None, "1")),
        ("0 1", "disagreement"),
        ("0 0 1", (None, "0")),
        ("0 trash trash", "trash"),
    ],
)
def test_unordered_scale_needs_a_strict_majority(labels, expected):
    assert decide(labels, "binary") == expected
