"""The first pass of a pair import: put the chosen rows on disk, with keys to compare them by."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from enum import IntEnum
from itertools import chain, compress

import numpy as np
import orjson
from django.conf import settings

from annotation.errors import UserError
from annotation.formats.limits import MAX_COLUMNS
from annotation.formats.rows import PairRow
from annotation.formats.spool import KeyFile, Keys, Spool, States
from annotation.formats.text import fingerprint, id_from_fingerprint
from annotation.services.importing.storing import (
    CHARS_PER_TRANSACTION,
    ROWS_PER_TRANSACTION,
    NewPairs,
)


class State(IntEnum):
    NEW = 0
    NOT_SAMPLED = 1
    IN_POOL = 2
    REPEATED = 3
    ID_IN_POOL = 4
    ID_REPEATED = 5
    REPEATS_BAD_ROW = 6


class Staged:
    """The rows of all the files of one import, numbered from 0."""

    def __init__(self, stack: ExitStack, swappable: bool, id_prefix: str) -> None:
        self._stack = stack
        self._swappable = swappable
        self._id_prefix = id_prefix
        self._spool = stack.enter_context(closing(Spool(settings.DATA_DIR)))
        self.text_keys, self.id_keys = self.new_key_file(), self.new_key_file()
        self._language_keys = self.new_key_file()
        self.languages: Counter[str] = Counter()
        self.extra_columns: dict[str, None] = {}

    def new_key_file(self) -> KeyFile:
        return self._stack.enter_context(closing(KeyFile(settings.DATA_DIR)))

    def text_key(self, hashes: Sequence[int]) -> Keys:
        return np.array(hashes, np.int64) >> int(self._swappable)

    def id_key(self, ids: Sequence[str]) -> Keys:
        return np.fromiter(map(hash, ids), np.int64)

    def add(self, file_number: int, batches: Iterable[tuple[list[PairRow], list[str]]]) -> None:
        lines: list[int] = []
        pairs = NewPairs.empty()
        size = 0
        for rows, languages in batches:
            if not rows:
                continue
            numbers, ids, firsts, seconds, _, _, extras = zip(*rows, strict=True)
            hashes = list(map(fingerprint, firsts, seconds))
            if self._id_prefix or not all(ids):
                ids = tuple(
                    self._id_prefix + (given or id_from_fingerprint(text_hash))
                    for given, text_hash in zip(ids, hashes, strict=True)
                )
            written = [orjson.dumps(extra).decode() if extra else "" for extra in extras]
            self.extra_columns.update(dict.fromkeys(chain.from_iterable(extras)))
            lines += numbers
            pairs.extend(languages, ids, firsts, seconds, hashes, written)
            size += sum(map(len, chain(firsts, seconds, written)))
            if len(lines) >= ROWS_PER_TRANSACTION or size > CHARS_PER_TRANSACTION:
                self._flush(file_number, lines, pairs)
                lines, pairs, size = [], NewPairs.empty(), 0
        if lines:
            self._flush(file_number, lines, pairs)

    def initial_states(self, sample: Sequence[int]) -> States:
        first = State.NOT_SAMPLED if sample else State.NEW
        states = np.full(self.text_keys.count, first, np.uint8)
        states[np.asarray(sample, np.int64)] = State.NEW
        return states

    def chunks(self) -> Iterator[tuple[int, int, list[int], NewPairs]]:
        """Each chunk's first row number, its file's number, its lines and its pairs."""
        for start, file_number, lines, columns in self._spool:
            yield start, file_number, lines, NewPairs(*columns)

    def new_pairs(self, states: States) -> Iterator[NewPairs]:
        """The rows that are still in state NEW, chunk by chunk."""
        for start, _, lines, pairs in self.chunks():
            new = states[start : start + len(lines)] == State.NEW
            if new.all():
                yield pairs
            elif new.any():
                kept = new.tolist()
                yield NewPairs._make(list(compress(column, kept)) for column in pairs)

    def new_by_language(self, states: States) -> Counter[str]:
        counts: Counter[int] = Counter()
        for start, keys in self._language_keys.blocks():
            new = keys[states[start : start + len(keys)] == State.NEW]
            counts.update(dict(np.column_stack(np.unique_counts(new)).tolist()))
        return +Counter({language: counts[hash(language)] for language in self.languages})

    def _flush(self, file_number: int, lines: list[int], pairs: NewPairs) -> None:
        if len(self.extra_columns) > MAX_COLUMNS:
            raise UserError(f"The rows have more than the limit of {MAX_COLUMNS:,} columns in all.")
        self._spool.append((self.text_keys.count, file_number, lines, tuple(pairs)))
        # The same text or id in another language must get another key.
        salts = np.fromiter(map(hash, pairs.language), np.int64)
        self.text_keys.append(self.text_key(pairs.text_hash) ^ salts)
        self.id_keys.append(self.id_key(pairs.external_id) ^ salts)
        self._language_keys.append(salts)
        self.languages.update(pairs.language)
