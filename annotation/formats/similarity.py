"""The measure by which Opusparcus left out pairs that are too alike to be of interest."""

from unicodedata import normalize

from rapidfuzz.distance import Levenshtein


def edit_ratio(sentence1: str, sentence2: str) -> float:
    """Character edit distance over the length of the shorter sentence."""
    first, second = normalize("NFC", sentence1), normalize("NFC", sentence2)
    return Levenshtein.distance(first, second) / min(len(first), len(second))
