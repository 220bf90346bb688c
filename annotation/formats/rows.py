"""What the readers of every format yield, and the tally of the rows that cannot be used."""

from typing import NamedTuple

EXPLAINED_ROWS = 20
MAX_LINE_RANGES = 100_000

Cells = tuple[int, list[str]]  # a line number, and that row's trimmed cells
Record = tuple[int, dict[str, str]]  # a line number, and that row's cells by column name


class NotText(str):
    """The written form of a value that cannot be a sentence: a JSON list, a date, `#NAME?`."""

    __slots__ = ()


class PairRow(NamedTuple):
    line: int
    id: str
    sentence1: str
    sentence2: str
    label: str
    language: str
    extras: dict[str, str]  # all other columns, the label's included


class BadRow(NamedTuple):
    line: int
    problem: str  # any lines after the first are advice, which a report gives only once


class BadRows:
    """Names every bad row of one file: the first with their problems, the rest by line."""

    def __init__(self, file_name: str) -> None:
        self.file_name = file_name
        self.count = 0
        self._explained: list[BadRow] = []
        self._ranges: list[list[int]] = []
        self._unnamed = 0

    def add(self, line: int, problem: str) -> None:
        self.count += 1
        if len(self._explained) < EXPLAINED_ROWS:
            self._explained.append(BadRow(line, problem))
        elif self._ranges and self._ranges[-1][1] == line - 1:
            self._ranges[-1][1] = line
        elif len(self._ranges) < MAX_LINE_RANGES:
            self._ranges.append([line, line])
        else:
            self._unnamed += 1

    def describe(self) -> list[str]:
        lines, advice = [], {}
        for line, problem in sorted(self._explained):
            what, *hints = problem.split("\n")
            lines.append(f"{self.file_name}, line {line}: {what}")
            advice.update(dict.fromkeys(hints))
        if self._ranges:
            merged: list[list[int]] = []  # The passes of an import each find some.
            for first, last in sorted(self._ranges):
                if merged and merged[-1][1] >= first - 1:
                    first = merged.pop()[0]
                merged.append([first, last])
            spans = (f"{a}" if a == b else f"{a}-{b}" for a, b in merged)
            more = f" and {self._unnamed:,} more" if self._unnamed else ""
            lines.append(f"{self.file_name}, further bad lines: {', '.join(spans)}{more}")
        return [*lines, *advice]
