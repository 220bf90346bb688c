import pytest

from annotation.errors import UserError
from annotation.formats.similarity import edit_ratios
from annotation.formats.text import derived_id, fingerprint, match_label
from annotation.scales import load_scale


def test_a_fingerprint_ignores_composition_and_tells_order_by_one_bit():
    assert fingerprint("café", "b") == fingerprint("cafe\u0301", "b")
    assert fingerprint("a", "b") ^ fingerprint("b", "a") == 1
    assert fingerprint("ab", "c") >> 1 != fingerprint("a", "bc") >> 1


def test_a_derived_id_is_the_same_in_every_version():
    assert derived_id("Sit down.", "Take a seat.") == "pd955c76cf940ed84"


def test_the_edit_ratio_is_over_the_shorter_sentence():
    assert edit_ratios(["abcde", "café"], ["abcdefg", "cafe\u0301"]) == [0.4, 0]


@pytest.mark.parametrize(
    ("scale", "written", "value"),
    [
        ("paraphrase", "4.0", "4"),
        ("paraphrase", "3,0", "3"),
        ("paraphrase", "mostly GOOD", "3"),
        ("paraphrase", "-1", "trash"),
        ("paraphrase", "Trash", "trash"),
        ("nli", "NEUTRAL", "neutral"),
        ("binary", "0", "0"),
    ],
)
def test_labels_as_files_write_them(scale, written, value):
    assert load_scale(scale).values[match_label(load_scale(scale), written)] == value


@pytest.mark.parametrize("written", ["", "9", "3.5", "nan"])
def test_other_labels_are_refused(written):
    with pytest.raises(UserError, match="is not a label"):
        match_label(load_scale("paraphrase"), written)
