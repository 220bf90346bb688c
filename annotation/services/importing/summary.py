"""What an import did, for the terminal, the admin and JSON."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol

from annotation.errors import UserError
from annotation.formats.rows import BadRow, BadRows, PairRow
from annotation.formats.text import RELEASE_EDIT_RATIO, quoted
from annotation.languages import language_name
from annotation.reports.wording import counted

Progress = Callable[[str, float], None]  # what is being done, and the share of it that is done


def no_progress(step: str, share: float) -> None:
    pass


class Rows(Protocol):
    """A `PairFile`, or rows from code."""

    name: str
    format: str
    roles: dict[str, str]  # the name of each role's column

    @property
    def share_read(self) -> float: ...

    def __iter__(self) -> Iterator[PairRow | BadRow]: ...


@dataclass
class FileSummary:
    name: str
    format: str
    columns: dict[str, str]
    bad: BadRows
    first_pair: tuple[str, str] | None = None

    @classmethod
    def of(cls, file: Rows) -> "FileSummary":
        return cls(file.name, file.format, file.roles, BadRows(file.name))

    def describe(self) -> list[str]:
        taken = (f"{role} = {quoted(name, 30)}" for role, name in self.columns.items())
        lines = [f"{self.name}: {self.format}", f"  Columns: {', '.join(taken)}"]
        if self.first_pair:
            lines.append(f"  First pair: {' | '.join(quoted(s, 100) for s in self.first_pair)}")
        return lines


@dataclass
class Summary:
    project: str
    dry_run: bool
    files: list[FileSummary] = field(default_factory=list)
    languages: Counter[str] = field(default_factory=Counter)  # how many were imported in each
    duplicates: int = 0

    @property
    def imported(self) -> int:
        return self.languages.total()

    @property
    def bad_rows(self) -> int:
        return sum(file.bad.count for file in self.files)

    def problems(self) -> list[str]:
        return [line for file in self.files for line in file.bad.describe()]

    def refuse_bad_rows(self) -> None:
        if self.bad_rows:
            head = (
                f"Nothing was imported, because of {counted(self.bad_rows, 'bad row')}. Correct "
                "the file, or leave such rows out with --skip-bad-rows."
            )
            raise UserError("\n".join([head, *self.problems()]))

    def as_json(self) -> dict[str, Any]:
        files = [
            {"name": f.name, "format": f.format, "columns": f.columns, "first_pair": f.first_pair}
            for f in self.files
        ]
        return {
            "imported": self.imported,
            "duplicates": self.duplicates,
            "bad_rows": self.bad_rows,
            **self._own_counts(),
            "languages": dict(self.languages),
            "dry_run": self.dry_run,
            "files": files,
        }

    def describe(self) -> list[str]:
        return [line for file in self.files for line in file.describe()] + self.outcome()

    def outcome(self) -> list[str]:
        raise NotImplementedError

    def _own_counts(self) -> dict[str, int]:
        raise NotImplementedError

    def _totals(self, noun: str) -> list[str]:
        verb = "Would import" if self.dry_run else "Imported"
        each = ", ".join(f"{language_name(code)} {n:,}" for code, n in self.languages.items())
        return [
            f"{verb} {counted(self.imported, noun)} into {self.project}"
            + (f" ({each})." if each else "."),
            f"Skipped {counted(self.duplicates, 'duplicate')} and "
            f"{counted(self.bad_rows, 'bad row')}.",
        ]


@dataclass
class PairSummary(Summary):
    min_edit_ratio: float = 0
    too_similar: int = 0
    under_release_ratio: int = 0  # of the rows that were kept
    unread: list[str] = field(default_factory=list)  # files that came after the limit
    batch_id: int | None = None

    def outcome(self) -> list[str]:
        if self.min_edit_ratio:
            similar = (
                f"Left out {counted(self.too_similar, 'pair')} with an edit ratio under "
                f"{self.min_edit_ratio:g}."
            )
        else:
            similar = (
                f"The edit-distance filter is off; --min-edit-ratio {RELEASE_EDIT_RATIO} would "
                f"remove {counted(self.under_release_ratio, 'pair')}."
            )
        unread = [f"{name} was not read: --limit had been reached." for name in self.unread]
        return [*self._totals("pair"), similar, *unread]

    def _own_counts(self) -> dict[str, int]:
        return {"too_similar": self.too_similar, "under_release_ratio": self.under_release_ratio}


@dataclass
class AnnotationSummary(Summary):
    new_pairs: int = 0
    new_annotators: int = 0

    def outcome(self) -> list[str]:
        return [
            *self._totals("annotation"),
            f"New: {counted(self.new_pairs, 'pair')}, and "
            f"{counted(self.new_annotators, 'annotator')} with no login.",
        ]

    def _own_counts(self) -> dict[str, int]:
        return {"new_pairs": self.new_pairs, "new_annotators": self.new_annotators}
