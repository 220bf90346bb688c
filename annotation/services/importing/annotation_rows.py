"""The first pass of an annotation import: check each row, and group the rows by pair on disk."""

import re
import sqlite3
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache, partial
from itertools import groupby, islice
from typing import NamedTuple

from accounts.models import User
from annotation import clock
from annotation.errors import UserError
from annotation.formats.reader import PairFile, PairRow
from annotation.formats.rows import BadRow, NotText
from annotation.formats.text import match_label, quoted
from annotation.models import Project
from annotation.services.importing.lookup import IdFinder
from annotation.services.importing.options import ImportOptions
from annotation.services.importing.row_language import language_in_id, row_language
from annotation.services.importing.summary import FileSummary, Progress, Summary

ROWS_AT_ONCE = 1000
MAX_NAME_CHARS = 150

_COUNTED = dict.fromkeys(("", "true", "yes", "t", "y", "1", "1.0"), True) | dict.fromkeys(
    ("false", "no", "f", "n", "0", "0.0"), False
)
_DATE_AND_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d|\d{8}T\d")
_BY_PAIR = """
SELECT * FROM rating ORDER BY MIN(rowid) OVER (PARTITION BY language, pair_id), rowid
"""


class Rating(NamedTuple):
    language: str
    pair_id: str
    annotator: str
    label_code: int
    made_ms: int | None
    counted: bool
    sentence1: str
    sentence2: str
    file_number: int
    line: int


class StagedRatings:
    def __init__(self, project: Project) -> None:
        self._finders = [IdFinder(pool) for pool in project.pools.all()]
        self._label_code = cache(partial(match_label, project.scale))
        # With no name, SQLite keeps the table and its sorting in a file that removes itself.
        self._database = sqlite3.connect("")
        self._database.execute(f"CREATE TABLE rating ({', '.join(Rating._fields)})")
        self.count = 0

    def close(self) -> None:
        self._database.close()

    def read(
        self, file: PairFile, options: ImportOptions, summary: Summary, progress: Progress
    ) -> None:
        about = FileSummary.of(file)
        summary.files.append(about)
        names = [file.column_of(role) for role in ("annotator", "time", "counted")]
        before = self.count
        rows = iter(file)
        while chunk := list(islice(rows, ROWS_AT_ONCE)):
            ratings = []
            for row in chunk:
                if isinstance(row, BadRow):
                    about.bad.add(*row)
                    continue
                try:
                    ratings.append(self._rating(row, names, options, len(summary.files) - 1))
                except UserError as error:
                    about.bad.add(row.line, str(error))
                if not about.first_pair and row.sentence1:
                    about.first_pair = row.sentence1, row.sentence2
            ratings = self._with_languages(ratings, about)
            self._database.executemany(f"INSERT INTO rating VALUES (?{', ?' * 9})", ratings)
            self.count += len(ratings)
            progress(f"Reading {file.name}", file.share_read)
        if self.count == before and not about.bad.count:
            raise UserError(f"{file.name} has a header but no annotations.")

    def by_pair(self) -> Iterator[list[list[Rating]]]:
        """Chunks of pairs in the order of their first rows, each pair as its ratings."""
        chunk: list[list[Rating]] = []
        size = 0
        for _, rows in groupby(self._database.execute(_BY_PAIR), key=lambda row: row[:2]):
            chunk.append(list(map(Rating._make, rows)))
            size += len(chunk[-1])
            if size >= ROWS_AT_ONCE:
                yield chunk
                chunk, size = [], 0
        yield chunk

    def _rating(
        self, row: PairRow, names: list[str], options: ImportOptions, file_number: int
    ) -> Rating:
        annotator, time, counted = [row.extras.get(name, "") for name in names]
        language, problem = row_language(row.language, options.language)
        if problem:
            raise UserError(problem)
        if not row.id:
            raise UserError("the pair's id is empty.")
        annotator = User.normalize_username(annotator)
        if not 0 < len(annotator) <= MAX_NAME_CHARS or not annotator.isprintable():
            raise UserError(f"the annotator needs a name of 1 to {MAX_NAME_CHARS} characters.")
        counts = _COUNTED.get(counted.lower())
        if counts is None:
            raise UserError(f"counted is {quoted(counted)}, which is neither true nor false.")
        return Rating(
            language,
            options.id_prefix + row.id,
            annotator,
            self._label_code(row.label),
            _milliseconds(time) if time else None,
            counts,
            row.sentence1,
            row.sentence2,
            file_number,
            row.line,
        )

    def _with_languages(self, ratings: list[Rating], about: FileSummary) -> list[Rating]:
        """A row that names no language belongs to the one pool that has its id."""
        found: dict[str, list[str]] = {r.pair_id: [] for r in ratings if not r.language}
        if not found:
            return ratings
        for finder in self._finders:
            for pair_id in finder.find(list(found)):
                found[pair_id].append(finder.pool.language)
        placed = []
        for rating in ratings:
            if not rating.language:
                languages = found[rating.pair_id] or [language_in_id(rating.pair_id)]
                if len(languages) > 1 or not languages[0]:
                    where = "several languages" if languages[0] else "no language of the project"
                    problem = f"{quoted(rating.pair_id)} is a pair in {where}. Use --language."
                    about.bad.add(rating.line, problem)
                    continue
                rating = rating._replace(language=languages[0])
            placed.append(rating)
        return placed


def _milliseconds(text: str) -> int:
    """A bare date is refused: as midnight it would make a day's work look instantaneous."""
    try:
        if not _DATE_AND_TIME.match(text) and not isinstance(text, NotText):
            raise ValueError
        moment = datetime.fromisoformat(text)
        made_ms = clock.to_ms(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
        if made_ms < 0 or moment.year > 2200:
            raise ValueError
    except ValueError:
        raise UserError(
            f"the time {quoted(text)} is not an ISO 8601 date and time from 1970 to 2200, such as "
            "2024-05-17T14:03:09Z.\nTo import without times, use --columns time="
        ) from None
    return made_ms
