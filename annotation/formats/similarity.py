"""The measure by which Opusparcus left out pairs that are too alike to be of interest."""

from collections.abc import Iterable
from operator import truediv
from unicodedata import normalize

from rapidfuzz.distance import Levenshtein


def edit_ratios(firsts: Iterable[str], seconds: Iterable[str]) -> list[float]:
    """For each pair, the character edit distance over the length of the shorter sentence."""
    ones, others = ([normalize("NFC", text) for text in texts] for texts in (firsts, seconds))
    shorter = map(min, map(len, ones), map(len, others))
    return list(map(truediv, map(Levenshtein.distance, ones, others), shorter))
