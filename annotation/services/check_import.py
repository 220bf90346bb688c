"""Import check pairs. One whose text the project has is marked; any other is added first."""

from collections import defaultdict
from contextlib import nullcontext
from dataclasses import dataclass
from typing import NamedTuple

from annotation.errors import UserError
from annotation.formats.reader import PairFile, PairRow
from annotation.formats.rows import BadRow, BadRows
from annotation.formats.text import fingerprint, id_from_fingerprint, match_label
from annotation.languages import language_code
from annotation.models import Project
from annotation.scales import Scale
from annotation.services.checks import Mark, checked_explanation, mark_checks
from annotation.services.importing.pairs import (
    ImportOptions,
    RowsFromCode,
    find_pairs,
    import_pairs,
)
from annotation.services.importing.row_language import language_in_id, row_language

MAX_ROWS = 20_000
EXPLANATION_COLUMNS = ("explanation", "feedback", "reason", "comment")


@dataclass(frozen=True)
class CheckSummary:
    added: int
    marked: int  # pairs that the project had
    without_explanation: int

    def describe(self) -> str:
        text = (
            f"Check pairs: {self.added:,} added, and {self.marked:,} marked among the pairs "
            "that the project had."
        )
        if self.without_explanation:
            text += f" With no explanation: {self.without_explanation:,}."
        return text


class _Check(NamedTuple):
    row: PairRow
    mark: Mark


def import_checks(
    project: Project, file: PairFile, language: str = "", wait: bool = True
) -> CheckSummary:
    """`file` was opened with the label required. If a row is bad, nothing is stored."""
    checks = _read(project.scale, file, language and language_code(language))
    new_rows = RowsFromCode(file.name, [check.row for check in checks])
    added = import_pairs(project, [nullcontext(new_rows)], ImportOptions(), wait=wait).imported
    by_language = defaultdict(list)
    for check in checks:
        by_language[check.row.language].append(check)
    for pool in project.pools.filter(language__in=by_language):
        own = by_language[pool.language]
        keys = find_pairs(pool, [(row.sentence1, row.sentence2) for row, _ in own])
        mark_checks(pool.pk, {pk: check.mark for pk, check in zip(keys, own, strict=True) if pk})
    bare = sum(not check.mark.explanation for check in checks)
    return CheckSummary(added, len(checks) - added, bare)


def _read(scale: Scale, file: PairFile, language: str) -> list[_Check]:
    checks: dict[tuple[str, int], _Check] = {}
    bad = BadRows(file.name)
    for number, row in enumerate(file, 1):
        if number > MAX_ROWS:
            raise UserError(f"{file.name} has more than {MAX_ROWS:,} rows, the limit for checks.")
        if isinstance(row, BadRow):
            bad.add(*row)
            continue
        code, problem = row_language(row.language, language)
        code = code or language_in_id(row.id)
        if not (code or problem):
            raise UserError(f"{file.name} does not name its language. Give it with --language.")
        text_hash = fingerprint(row.sentence1, row.sentence2)
        # The file's own ids are dropped: they often count from 1, as the corpus's do.
        new_id = f"check-{id_from_fingerprint(text_hash)}"
        try:
            mark = Mark(match_label(scale, row.label), _explanation(row))
        except UserError as error:
            problem = problem or str(error)
        if problem:
            bad.add(row.line, problem)
            continue
        check = _Check(row._replace(id=new_id, language=code, extras={}), mark)
        first = checks.setdefault((code, text_hash | scale.swappable), check)
        if first.mark.code != mark.code:
            bad.add(row.line, f"line {first.row.line} gives the same pair another label.")
    if bad.count:
        raise UserError("\n".join([*bad.describe(), "Nothing was imported."]))
    if not checks:
        raise UserError(f"{file.name} holds no pairs.")
    return list(checks.values())


def _explanation(row: PairRow) -> str:
    columns = {name.strip().casefold(): text for name, text in row.extras.items()}
    return checked_explanation(next((columns[n] for n in EXPLANATION_COLUMNS if n in columns), ""))
