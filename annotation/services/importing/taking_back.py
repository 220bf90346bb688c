"""Undo an import, apart from the pairs that someone has worked on."""

from django.db.models import F
from django.utils import timezone

from annotation.models import ImportBatch, Pair, Pool
from annotation.reports.wording import counted
from annotation.services.deleting import delete_pairs
from annotation.services.importing.storing import importing_into
from annotation.services.importing.summary import Progress, no_progress
from annotation.services.pools import open_pool
from annotation.sql.locks import giving_way, writing
from annotation.sql.statements import rows

PAIRS_PER_TRANSACTION = 2000

# A pair in any other status has a counted annotation or a verdict.
_REMOVABLE = (Pair.Status.UNSEEN, Pair.Status.CHECK_ONLY)
_UNTOUCHED = """
SELECT p.id FROM annotation_pair p
WHERE p.pool_id = :pool AND p.status IN :statuses AND p.position BETWEEN :first AND :last
  AND (SELECT COUNT(*) FROM annotation_annotation a WHERE a.pair_id = p.id) = 0
"""


def take_back(batch: ImportBatch, progress: Progress = no_progress, wait: bool = True) -> int:
    """Return how many pairs were removed. If it is cut short, doing it again removes the rest."""
    removed = done = 0
    with importing_into(batch.project, progress, wait):
        for pool in batch.project.pools.filter(language__in=batch.positions):
            start, end = batch.positions[pool.language]
            for first in range(start, end + 1, PAIRS_PER_TRANSACTION):
                last = min(first + PAIRS_PER_TRANSACTION - 1, end)
                removed += _remove(batch, pool, first, last)
                done += last - first + 1
                progress("Removing pairs", done / batch.added)
        with writing():
            ImportBatch.objects.filter(pk=batch.pk).update(taken_back=timezone.now())
    batch.refresh_from_db()
    return removed


def describe_taking_back(batch: ImportBatch, removed: int) -> str:
    kept = sum(
        pool.pairs.filter(
            status__in=Pair.Status.values, position__range=batch.positions[pool.language]
        ).count()
        for pool in batch.project.pools.filter(language__in=batch.positions)
    )
    return f"Removed {counted(removed, 'pair')}, and kept {counted(kept, 'annotated pair')}."


def _remove(batch: ImportBatch, pool: Pool, first: int, last: int) -> int:
    with giving_way(), open_pool(pool.pk):
        found = rows(_UNTOUCHED, pool=pool.pk, statuses=_REMOVABLE, first=first, last=last)
        delete_pairs(Pair.objects.filter(pk__in=[key for (key,) in found]))
        ImportBatch.objects.filter(pk=batch.pk).update(removed=F("removed") + len(found))
    return len(found)
