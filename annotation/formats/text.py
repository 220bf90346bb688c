"""Rules about single values: comparing sentences, deriving ids, matching labels, formulas."""

import re
from hashlib import blake2b
from unicodedata import normalize

from annotation.scales import TRASH, Scale

RELEASE_EDIT_RATIO = 0.4
ORIGINAL_TOOL_TRASH = -1

# Apostrophes before the sign count too: otherwise a text that starts with one could not be told
# from a guarded text.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def fingerprint(sentence1: str, sentence2: str) -> int:
    """A signed 64-bit hash of the texts in NFC. Swapping them changes the lowest bit alone."""
    first, second = normalize("NFC", sentence1), normalize("NFC", sentence2)
    swapped = first > second
    text = f"{second}\0{first}" if swapped else f"{first}\0{second}"
    return (
        int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True) & ~1 | swapped
    )


def id_from_fingerprint(text_hash: int) -> str:
    """The letter keeps spreadsheets from reading the id as a number."""
    return f"p{text_hash & 0xFFFF_FFFF_FFFF_FFFF:016x}"


def derived_id(sentence1: str, sentence2: str) -> str:
    """The id of a pair whose file gives none."""
    return id_from_fingerprint(fingerprint(sentence1, sentence2))


def match_label(scale: Scale, text: str) -> int:
    """The code of a label as files write it: `4`, `4.0`, `NEUTRAL`, `Mostly good`, or -1."""
    wanted = text.strip().casefold()
    for written in (scale.values, [label.name for label in scale.labels]):
        for code, value in enumerate(written):
            if value.casefold() == wanted:
                return code
    number = _number(wanted)
    if number is not None:
        for code, value in enumerate(scale.values):
            if _number(value) == number:
                return code
    return scale.code(TRASH if number == ORIGINAL_TOOL_TRASH else text)


def _number(text: str) -> float | None:
    if re.fullmatch(r"-?\d+([.,]\d+)?(e[-+]?\d+)?", text):
        return float(text.replace(",", "."))
    return None


def guard_formula(text: str) -> str:
    """Keep a spreadsheet from running a CSV field as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard_formula(text: str) -> str:
    return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text


def quoted(text: str, limit: int = 60) -> str:
    """A user's text for a message: short, on one line, and with no control characters."""
    return repr(text if len(text) <= limit else f"{text[:limit]}...")
