"""Cohen's kappa for each two annotators who share pairs."""

import math
from dataclasses import dataclass

from annotation.presenting.document import Cell, Column, Table, Value
from annotation.reports.links import person_cell
from annotation.reports.rows import Rows
from annotation.reports.wording import statistic
from annotation.scales import Scale
from annotation.stats.agreement import schemes, weightings
from annotation.stats.couples import cohen, couple_tables

# A crowd of a thousand has half a million couples, most of whom share one pair.
MAX_COUPLES = 5000
_COUPLES_LISTED = {"text": 20, "markdown": 300, "latex": 300, "html": 300}


@dataclass(frozen=True)
class Couple:
    _pks: tuple[int, int]
    annotators: tuple[str, str]
    pairs: int
    observed: float
    kappa: dict[str, float | None]  # by scheme and by weighting


def couples_listed(format: str) -> int:
    """How many couples a language lists unless the user says: fewer where people read them."""
    return _COUPLES_LISTED.get(format, MAX_COUPLES)


def list_couples(
    rows: Rows, scale: Scale, limit: int, only: int | None = None
) -> tuple[list[Couple], int]:
    """Those who share the most pairs, and how many couples there are in all."""
    found = couple_tables(rows.pair, rows.annotator, rows.label, len(scale.labels), limit, only)
    matrices = schemes(scale) | weightings(scale)
    results = {name: cohen(found.tables, matrix) for name, matrix in matrices.items()}
    kappas = [
        [None if math.isnan(k) else k for k in kappa.tolist()] for _, kappa in results.values()
    ]
    couples = [
        Couple(
            (first.pk, second.pk),
            (first.name, second.name),
            pairs,
            observed,
            dict(zip(matrices, own, strict=True)),
        )
        for first, second, pairs, observed, *own in zip(
            [rows.people[index] for index in found.first.tolist()],
            [rows.people[index] for index in found.second.tolist()],
            found.tables.sum(axis=(1, 2)).tolist(),
            results["exact"][0].tolist(),
            *kappas,
            strict=True,
        )
    ]
    return couples, found.total


def shown_schemes(scale: Scale) -> list[str]:
    """Where a scale merges no labels, the merged scheme would only repeat the exact one."""
    return [name for name in schemes(scale) if name != "merged" or scale.has_merged_classes]


def couples_table(
    title: str, couples: list[Couple], total: int, project: str, scale: Scale
) -> Table:
    names = [*shown_schemes(scale), *weightings(scale)]
    rows: list[list[Cell | Value]] = [
        [
            person_cell(project, couple._pks[0], couple.annotators[0]),
            person_cell(project, couple._pks[1], couple.annotators[1]),
            couple.pairs,
            couple.observed,
            *(statistic(None) if couple.kappa[n] is None else couple.kappa[n] for n in names),
        ]
        for couple in couples
    ]
    columns = [Column("Annotator"), Column("Partner"), Column("Pairs", ",")]
    columns += [Column("Same label", ".1%"), *(Column(f"κ {name}", ".2f") for name in names)]
    note = ""
    if total > len(couples):
        note = (
            f"The {len(couples):,} of {total:,} couples who share the most pairs. CSV and JSON "
            f"list up to {MAX_COUPLES:,}, and agreement_report --max-couples any number."
        )
    return Table(title, columns, rows, note, "No two annotators share a pair yet.")
