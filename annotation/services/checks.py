"""Marking pairs with their right label."""

from collections.abc import Mapping
from typing import NamedTuple

from annotation.errors import UserError
from annotation.models import Pair
from annotation.services.pools import open_pool
from annotation.services.settling import settle_ids
from annotation.sql.statements import run_each

MAX_EXPLANATION = 2000
CHUNK = 1000

_MARK = "UPDATE annotation_pair SET check_code = :code, check_explanation = :text WHERE id = :pair"


class Mark(NamedTuple):
    code: int | None  # None makes it an ordinary pair again
    explanation: str = ""


def checked_explanation(text: str) -> str:
    if len(text) > MAX_EXPLANATION:
        raise UserError(
            f"The explanation has {len(text):,} characters; the limit is {MAX_EXPLANATION:,}."
        )
    return text.strip()


def mark_check(pair: Pair, label: str | None, explanation: str = "") -> None:
    if label is None:
        mark = Mark(None)
    else:
        mark = Mark(pair.pool.project.scale.code(label), checked_explanation(explanation))
    mark_checks(pair.pool_id, {pair.pk: mark})


def mark_checks(pool_id: int, marks: Mapping[int, Mark]) -> None:
    """`marks` is keyed by pair. An unfinished pair leaves the queue while it is a check."""
    rows = [{"pair": pk, "code": mark.code, "text": mark.explanation} for pk, mark in marks.items()]
    pair_ids = list(marks)
    for start in range(0, len(rows), CHUNK):
        with open_pool(pool_id) as pool:
            run_each(_MARK, rows[start : start + CHUNK])
            settle_ids(pool, pair_ids[start : start + CHUNK])
