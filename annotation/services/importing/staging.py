"""The first pass of a pair import: choose the rows and put them on disk."""

import random
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from enum import IntEnum
from itertools import compress

import numpy as np
import orjson
from django.conf import settings

from annotation.errors import UserError
from annotation.formats.limits import MAX_COLUMNS, MAX_ID_CHARS
from annotation.formats.rows import BadRow
from annotation.formats.similarity import edit_ratio
from annotation.formats.spool import KeyFile, Keys, Spool, States
from annotation.formats.text import RELEASE_EDIT_RATIO, fingerprint, id_from_fingerprint
from annotation.services.importing.row_language import language_in_id, row_language
from annotation.services.importing.storing import (
    CHARS_PER_TRANSACTION,
    ROWS_PER_TRANSACTION,
    NewPair,
)
from annotation.services.importing.summary import FileSummary, PairSummary, Progress, Rows


@dataclass(frozen=True)
class ImportOptions:
    language: str = ""
    id_prefix: str = ""
    skip_bad_rows: bool = False
    dry_run: bool = False
    # For pairs only:
    min_edit_ratio: float = 0
    limit: int | None = None
    sample: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.min_edit_ratio <= 100:
            raise UserError("--min-edit-ratio must be a number from 0, such as 0.4.")
        for name, number in (("--limit", self.limit), ("--sample", self.sample)):
            if number is not None and number < 1:
                raise UserError(f"{name} must be at least 1.")
        if len(self.id_prefix) > MAX_ID_CHARS // 4 or not self.id_prefix.isprintable():
            raise UserError(
                f"--id-prefix must be at most {MAX_ID_CHARS // 4} printable characters."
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
    """The rows of all the files of one import, with the keys that duplicates are found by."""

    def __init__(self, stack: ExitStack, swappable: bool) -> None:
        self._stack = stack
        self._swappable = swappable
        self._spool = stack.enter_context(closing(Spool(settings.DATA_DIR)))
        self.text_keys, self.id_keys = self.new_key_file(), self.new_key_file()
        self.languages: Counter[str] = Counter()
        self.extra_columns: dict[str, str] = {}
        self._taken = 0  # rows that passed the filter, sampled or not
        self._sample = array("q")  # the staged row in each place of the sample
        self._similar = bytearray()  # for each staged row of a sample
        self._random: random.Random | None = None

    def new_key_file(self) -> KeyFile:
        return self._stack.enter_context(closing(KeyFile(settings.DATA_DIR)))

    def text_key(self, hashes: Sequence[int]) -> Keys:
        return np.array(hashes, np.int64) >> int(self._swappable)

    def id_key(self, ids: Sequence[str]) -> Keys:
        return np.fromiter(map(hash, ids), np.int64)

    def is_full(self, options: ImportOptions) -> bool:
        return self._taken == options.limit

    def read(
        self, file: Rows, options: ImportOptions, summary: PairSummary, progress: Progress
    ) -> None:
        about = FileSummary.of(file)
        summary.files.append(about)
        given, prefix, least = options.language, options.id_prefix, options.min_edit_ratio
        pairs: list[NewPair] = []
        lines: list[int] = []
        size = 0
        for number, row in enumerate(file):
            if not number & 0xFFF:
                progress(f"Reading {file.name}", file.share_read)
            if isinstance(row, BadRow):
                about.bad.add(*row)
                continue
            line, pair_id, first, second, _, language, extras = row
            language, problem = row_language(language, given)
            if not (language or problem or (language := language_in_id(pair_id))):
                problem = "the row has no language. Give one with --language."
                if "language" not in about.columns:
                    raise UserError(f"{file.name} does not say its language. Use --language.")
            if problem:
                about.bad.add(line, problem)
                continue
            if not about.first_pair:
                about.first_pair = first, second
            ratio = edit_ratio(first, second)
            if ratio < least:
                summary.too_similar += 1
                continue
            self._taken += 1
            if not options.sample:
                summary.under_release_ratio += ratio < RELEASE_EDIT_RATIO
            if not options.sample or self._draws(options, len(pairs), ratio):
                text_hash = fingerprint(first, second)
                pair_id = prefix + (pair_id or id_from_fingerprint(text_hash))
                extra = orjson.dumps(extras).decode() if extras else ""
                self.extra_columns.update(extras)
                pairs.append((language, pair_id, first, second, text_hash, extra))
                lines.append(line)
                size += len(first) + len(second) + len(extra)
                if len(pairs) == ROWS_PER_TRANSACTION or size > CHARS_PER_TRANSACTION:
                    self._flush(len(summary.files) - 1, lines, pairs)
                    pairs, lines, size = [], [], 0
            if self._taken == options.limit:
                break
        if pairs:
            self._flush(len(summary.files) - 1, lines, pairs)
        if not about.first_pair and not about.bad.count:
            raise UserError(f"{file.name} has a header but no pairs.")

    def initial_states(self, summary: PairSummary) -> States:
        states = np.zeros(self.text_keys.count, np.uint8)
        if self._sample:
            sampled = np.asarray(self._sample)
            states[:] = State.NOT_SAMPLED
            states[sampled] = State.NEW
            summary.under_release_ratio = int(np.frombuffer(self._similar, np.uint8)[sampled].sum())
        return states

    def chunks(self) -> Iterator[tuple[int, int, list[int], list[NewPair]]]:
        """Each chunk's first row number, its file's number, its lines and its pairs."""
        return iter(self._spool)

    def new_pairs(self, states: States) -> Iterator[tuple[list[int], list[NewPair]]]:
        """The numbers and the pairs of the rows that are still in state NEW, chunk by chunk."""
        for start, _, _, pairs in self.chunks():
            new = states[start : start + len(pairs)] == State.NEW
            if new.any():
                yield (np.flatnonzero(new) + start).tolist(), list(compress(pairs, new.tolist()))

    def _draws(self, options: ImportOptions, waiting: int, ratio: float) -> bool:
        """Reservoir sampling: only a row that enters the sample, even for a while, is staged."""
        self._random = self._random or random.Random(options.seed)
        row = self.text_keys.count + waiting
        if len(self._sample) < (options.sample or 0):
            self._sample.append(row)
        elif (place := int(self._random.random() * self._taken)) < len(self._sample):
            self._sample[place] = row
        else:
            return False
        self._similar.append(ratio < RELEASE_EDIT_RATIO)
        return True

    def _flush(self, file_number: int, lines: list[int], pairs: list[NewPair]) -> None:
        if len(self.extra_columns) > MAX_COLUMNS:
            raise UserError(f"The rows have more than the limit of {MAX_COLUMNS:,} columns in all.")
        self._spool.append((self.text_keys.count, file_number, lines, pairs))
        languages, ids, _, _, hashes, _ = zip(*pairs, strict=True)
        # The same text or id in another language must get another key.
        salts = np.fromiter(map(hash, languages), np.int64)
        self.text_keys.append(self.text_key(hashes) ^ salts)
        self.id_keys.append(self.id_key(ids) ^ salts)
        self.languages.update(languages)
