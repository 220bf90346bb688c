"""The consensus model's label for each pair of a project."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from annotation.models import Project
from annotation.models.annotations import Kind
from annotation.reports.rows import fetch_rows
from annotation.stats.consensus import consensus
from annotation.stats.patterns import Floats, Ints, ratio


class Verdict(NamedTuple):
    code: int
    confidence: float
    score: float | None  # the expected grade, given that the pair is not trash


@dataclass(frozen=True)
class ProjectConsensus:
    first_pair: int
    row_of_pair: Ints  # -1 for a pair with no counted annotation
    codes: Ints
    confidences: Floats
    scores: Floats | None

    def of(self, pair_pk: int) -> Verdict | None:
        offset = pair_pk - self.first_pair
        row = self.row_of_pair.item(offset) if 0 <= offset < len(self.row_of_pair) else -1
        if row < 0:
            return None
        score = None if self.scores is None else self.scores.item(row)
        return Verdict(self.codes.item(row), self.confidences.item(row), score)


def project_consensus(project: Project) -> ProjectConsensus:
    """Fitted on all languages, so that exporting one of them changes no label."""
    scale = project.scale
    rows = fetch_rows(project, kinds=[Kind.RATING])
    rows = rows.where(rows.counted)
    result = consensus(scale, rows.pair, rows.annotator, rows.label)
    first = int(result.items[0]) if len(rows) else 0
    row_of_pair = np.full(int(result.items.max(initial=-1)) + 1 - first, -1)
    row_of_pair[result.items - first] = np.arange(len(result.items))
    graded = result.probabilities[:, : scale.trash_code]
    scores = ratio(graded @ np.array(scale.grades), graded.sum(axis=1)) if scale.ordered else None
    return ProjectConsensus(first, row_of_pair, result.codes, result.confidences, scores)
