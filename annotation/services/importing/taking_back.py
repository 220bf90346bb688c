"""Undo an import, apart from the pairs that someone has worked on."""

from django.db.models import F
from django.utils import timezone

from annotation.models import ImportBatch, Pair, Pool
from annotation.services.importing.storing import importing_into
from annotation.services.importing.summary import Progress, no_progress
from annotation.services.pools import open_pool
from annotation.sql.locks import writing
from annotation.sql.statements import rows, run

PAIRS_PER_TRANSACTION = 2000

# A pair in any other status has a counted annotation or a verdict.
_REMOVABLE = (Pair.Status.UNSEEN, Pair.Status.CHECK_ONLY)
_UNTOUCHED = """
SELECT p.id FROM annotation_pair p
WHERE p.pool_id = :pool AND p.status = :status AND p.position BETWEEN :first AND :last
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
                with open_pool(pool.pk):
                    removed += sum(
                        _remove(batch, pool, status, first, last) for status in _REMOVABLE
                    )
                done += last - first + 1
                progress("Removing pairs", done / batch.added)
        with writing():
            ImportBatch.objects.filter(pk=batch.pk).update(taken_back=timezone.now())
    batch.refresh_from_db()
    return removed


def _remove(batch: ImportBatch, pool: Pool, status: Pair.Status, first: int, last: int) -> int:
    found = rows(_UNTOUCHED, pool=pool.pk, status=int(status), first=first, last=last)
    if keys := [key for (key,) in found]:
        run("DELETE FROM annotation_hold WHERE pair_id IN :pairs", pairs=keys)
        run("DELETE FROM annotation_note WHERE pair_id IN :pairs", pairs=keys)
        run("DELETE FROM annotation_pair WHERE id IN :pairs", pairs=keys)
        counter = status.name.lower()
        Pool.objects.filter(pk=pool.pk).update(**{counter: F(counter) - len(keys)})
        ImportBatch.objects.filter(pk=batch.pk).update(removed=F("removed") + len(keys))
    return len(keys)
