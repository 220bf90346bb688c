"""The pairs behind one cell of a confusion matrix."""

from dataclasses import dataclass

import numpy as np

from annotation.models import Pair
from annotation.models.annotations import Kind
from annotation.presenting.document import (
    Block,
    Cell,
    Column,
    Document,
    Link,
    Paragraph,
    Section,
    Table,
    Value,
)
from annotation.reports.agreement import compared_rows
from annotation.reports.links import pair_cell
from annotation.reports.rows import fetch_rows
from annotation.reports.selection import Selection
from annotation.reports.wording import counted
from annotation.stats.patterns import run_starts

PAGE_SIZE = 100


@dataclass(frozen=True)
class ConfusedPair:
    _pk: int
    id: str
    sentence1: str
    sentence2: str
    status: str
    labels: dict[str, str]  # by annotator


@dataclass(frozen=True)
class ConfusedPairs:
    _selection: Selection
    first: str
    second: str
    total: int
    skipped: int
    pairs: list[ConfusedPair]


def confused_pairs(
    selection: Selection, first: str, second: str, page: int | None
) -> ConfusedPairs:
    """Pairs that one annotator, the selected one if any, labelled `first` and another `second`.

    With no page, all of them.
    """
    scale = selection.project.scale
    ratings = fetch_rows(selection.project, selection.language, [Kind.RATING])
    rows = compared_rows(ratings.where(ratings.counted), selection)
    starts = run_starts(rows.pair)
    gave_first, gave_second = rows.label == scale.code(first), rows.label == scale.code(second)
    needed = 1 + (first == second)
    if selection.annotator:
        own = rows.annotator == rows.index_of(selection.annotator)
        gave_first, gave_second, needed = gave_first & own, gave_second & ~own, 1
    firsts, seconds = np.add.reduceat(gave_first, starts), np.add.reduceat(gave_second, starts)
    found = np.flatnonzero((firsts > 0) & (seconds >= needed))
    skipped = 0 if page is None else (page - 1) * PAGE_SIZE
    listed = found if page is None else found[skipped : skipped + PAGE_SIZE]
    ends = np.append(starts[1:], len(rows))
    texts = Pair.objects.only("external_id", "sentence1", "sentence2", "status").in_bulk(
        rows.pair[starts[listed]].tolist()
    )
    pairs = [
        ConfusedPair(
            pair.pk,
            pair.external_id,
            pair.sentence1,
            pair.sentence2,
            pair.get_status_display(),
            {
                rows.people[rows.annotator[row]].name: scale.values[rows.label[row]]
                for row in range(starts[n], ends[n])
            },
        )
        for n in listed
        if (pair := texts.get(rows.pair[starts[n]]))
    ]
    return ConfusedPairs(selection, first, second, len(found), skipped, pairs)


def confused_document(report: ConfusedPairs) -> Document:
    selection = report._selection
    names = ["Pair", *selection.project.scale.sentence_names, "Labels", "Status"]
    rows: list[list[Cell | Value]] = [
        [
            pair_cell(pair._pk, pair.id),
            pair.sentence1,
            pair.sentence2,
            ", ".join(f"{name}: {label}" for name, label in pair.labels.items()),
            pair.status,
        ]
        for pair in report.pairs
    ]
    one = selection.annotator.username if selection.annotator else "one annotator"
    summary = (
        f"{counted(report.total, 'pair')} that {one} labelled {report.first} "
        f"and another {report.second}."
    )
    back = Link("project:agreement", (selection.project.name,))
    blocks: list[Block] = [
        Paragraph(summary, link=back, link_text="Back to agreement"),
        Table("", [Column(name) for name in names], rows, empty="No pairs here."),
    ]
    reached = report.skipped + len(rows)
    if rows and len(rows) < report.total:
        query = selection.query() | {"first": report.first, "second": report.second}
        query["page"] = str(reached // PAGE_SIZE + 1)
        more = Link("project:confused", (selection.project.name,), query)
        text = f"Pairs {report.skipped + 1:,} to {reached:,}."
        blocks.append(Paragraph(text, "", more if reached < report.total else None, "Next page"))
    return Document("Pairs behind a cell", [Section("", blocks)], selection.describe())
