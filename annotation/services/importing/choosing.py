"""Which rows of a file a pair import takes: good ones, unlike enough, within a limit or sample.

Rows are handled a few hundred at a time, so that the loops over millions run inside builtins.
"""

import random
from array import array
from collections.abc import Iterator
from itertools import compress, islice

from annotation.errors import UserError
from annotation.formats.rows import BadRow, PairRow
from annotation.formats.similarity import edit_ratios
from annotation.formats.text import RELEASE_EDIT_RATIO
from annotation.services.importing.options import ImportOptions
from annotation.services.importing.row_language import language_in_id, row_language
from annotation.services.importing.summary import FileSummary, PairSummary, Progress, Rows

ROWS_AT_ONCE = 200


class Chooser:
    def __init__(self, options: ImportOptions, summary: PairSummary, progress: Progress) -> None:
        self._options = options
        self._summary = summary
        self._progress = progress
        self._random = random.Random(options.seed)
        self._passed = 0  # rows that passed the filter
        self._drawn = 0  # of those, the ones that entered the sample, even if only for a while
        self._similar = bytearray()  # for each place of the sample
        self.sample = array("q")  # for each place, its row's number among those that were yielded

    @property
    def is_full(self) -> bool:
        return self._passed == self._options.limit

    def choose(self, file: Rows) -> Iterator[tuple[list[PairRow], list[str]]]:
        """Some rows and their languages at a time. With a sample, `sample` has the last word."""
        about = FileSummary.of(file)
        self._summary.files.append(about)
        remaining = iter(file)
        while batch := list(islice(remaining, self._room())):
            self._progress(f"Reading {file.name}", file.share_read)
            rows, languages = self._good_rows(batch, about)
            if rows and not about.first_pair:
                about.first_pair = rows[0].sentence1, rows[0].sentence2
            ratios = edit_ratios([row[2] for row in rows], [row[3] for row in rows])
            kept = [ratio >= self._options.min_edit_ratio for ratio in ratios]
            self._summary.too_similar += kept.count(False)
            if self._options.sample:
                kept = [keep and self._draws(r) for keep, r in zip(kept, ratios, strict=True)]
            else:
                self._passed += kept.count(True)
                similar = map(RELEASE_EDIT_RATIO.__gt__, compress(ratios, kept))
                self._summary.under_release_ratio += sum(similar)
            yield list(compress(rows, kept)), list(compress(languages, kept))
        if self._options.sample:
            self._summary.under_release_ratio = self._similar.count(1)
        if not about.first_pair and not about.bad.count:
            raise UserError(f"{file.name} has a header but no pairs.")

    def _room(self) -> int:
        limit = self._options.limit
        return min(ROWS_AT_ONCE, limit - self._passed) if limit else ROWS_AT_ONCE

    def _good_rows(
        self, batch: list[PairRow | BadRow], about: FileSummary
    ) -> tuple[list[PairRow], list[str]]:
        given = self._options.language
        rows, languages = [], []
        for row in batch:
            if isinstance(row, BadRow):
                about.bad.add(*row)
                continue
            language, problem = row_language(row[5], given) if row[5] else (given, "")
            if language or (not problem and (language := language_in_id(row.id))):
                rows.append(row)
                languages.append(language)
            elif problem or "language" in about.columns:
                about.bad.add(row.line, problem or "the row has no language. Use --language.")
            else:
                raise UserError(f"{about.name} does not say its language. Use --language.")
        return rows, languages

    def _draws(self, ratio: float) -> bool:
        """Reservoir sampling, which needs no count of the rows beforehand."""
        self._passed += 1
        if len(self.sample) < (self._options.sample or 0):
            self.sample.append(self._drawn)
            self._similar.append(ratio < RELEASE_EDIT_RATIO)
        elif (place := int(self._random.random() * self._passed)) < len(self.sample):
            self.sample[place] = self._drawn
            self._similar[place] = ratio < RELEASE_EDIT_RATIO
        else:
            return False
        self._drawn += 1
        return True
