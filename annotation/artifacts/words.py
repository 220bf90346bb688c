"""Splitting text into words, in any script."""

import unicodedata

import regex

# These scripts put no space between words, so each character stands in for one.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"
# The standard library's \w leaves out vowel marks, which would cut Hindi words to pieces.
_LETTER = rf"[\w--{_UNSPACED}]"
_WORD = regex.compile(rf"{_LETTER}+(?:'{_LETTER}+)*|\S\p{{M}}*", regex.V1)
_STARTS_UNSPACED = regex.compile(_UNSPACED)

Words = tuple[str, ...]


def split_words(text: str) -> Words:
    """The words in lower case. Each punctuation mark and symbol is a word of its own."""
    return tuple(_WORD.findall(unicodedata.normalize("NFC", text).lower().replace("’", "'")))


def is_unspaced(word: str) -> bool:
    return _STARTS_UNSPACED.match(word) is not None
