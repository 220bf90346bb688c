"""Labelled pairs, as the models take them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from annotation.artifacts.examples import Example
from annotation.artifacts.labels import label_key, label_order
from annotation.artifacts.views import SENTENCE1, SENTENCE2
from annotation.artifacts.words import Words, split_words

MIN_ROWS = 100
MIN_ROWS_PER_LABEL = 10
MIN_DIFFERENT = 20  # sentences, so that every fold can be given some


@dataclass(frozen=True, eq=False)
class Corpus:
    rows: Sequence[Example]
    labels: tuple[str, ...]

    @classmethod
    def of(cls, rows: Iterable[Example]) -> "Corpus":
        rows = list(rows)
        return cls(rows, tuple(sorted({row.label for row in rows}, key=label_order)))

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def y(self) -> np.ndarray:
        """Each row's label as its index in `labels`."""
        codes = {label_key(label): code for code, label in enumerate(self.labels)}
        spelt = {label: codes[label_key(label)] for label in {row.label for row in self.rows}}
        return np.array([spelt[row.label] for row in self.rows], dtype=np.intp)

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.y, minlength=len(self.labels))

    def texts(self, view: str) -> list[str]:
        return [getattr(row, view) for row in self.rows]

    def words(self, view: str) -> list[Words]:
        return self._words1 if view == SENTENCE1 else self._words2

    def groups(self, view: str) -> np.ndarray:
        """A number for each row, the same where the view shows the same words."""
        if view in (SENTENCE1, SENTENCE2):
            return _numbered(self.words(view))
        return _numbered(zip(self._words1, self._words2, strict=True))

    @cached_property
    def sentence_numbers(self) -> np.ndarray:
        """Two numbers for each row, the same for the same words in either place."""
        return _numbered(self._words1 + self._words2).reshape(2, -1).T

    def shortfall(self, view: str | None = None) -> str:
        """Why there are too few rows to learn from, or nothing if there are enough."""
        if len(self) < MIN_ROWS:
            return f"Too few rows: {len(self):,} labelled, and at least {MIN_ROWS} are needed."
        if len(self.labels) < 2:
            return f"Every row has the label {self.labels[0]!r}, so there is nothing to predict."
        if (fewest := self.counts.min()) < MIN_ROWS_PER_LABEL:
            return (
                f"Too few rows: {fewest} with the label {self.labels[self.counts.argmin()]!r}, "
                f"and each label needs at least {MIN_ROWS_PER_LABEL}."
            )
        if view and (different := self.groups(view).max() + 1) < MIN_DIFFERENT:
            return (
                f"Too few different sentences: {different}, "
                f"and at least {MIN_DIFFERENT} are needed."
            )
        return ""

    @cached_property
    def _words1(self) -> list[Words]:
        return [split_words(row.sentence1) for row in self.rows]

    @cached_property
    def _words2(self) -> list[Words]:
        return [split_words(row.sentence2) for row in self.rows]


def _numbered(keys: Iterable[object]) -> np.ndarray:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.intp)
