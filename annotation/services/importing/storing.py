"""Add checked pairs to their pools, invisibly at first, and clear what a killed import left."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import count
from typing import Any, NamedTuple

from django.db.models import F, Max

from annotation.errors import Conflict
from annotation.models import ImportBatch, Pair, Pool, Project
from annotation.models.pairs import BLOCK_SIZE
from annotation.services.importing.summary import Progress
from annotation.services.pools import open_pools
from annotation.sql.bulk import import_turn, refresh_statistics
from annotation.sql.bulk_insert import Columns, insert_chunks
from annotation.sql.locks import giving_way, writing
from annotation.sql.statements import run

ROWS_PER_TRANSACTION = 8000
CHARS_PER_TRANSACTION = 2_000_000

_CLEAR = f"""
DELETE FROM annotation_pair
WHERE pool_id = :pool AND status = {Pair.Status.UNSEEN} AND position > :after
"""


class NewPairs(NamedTuple):
    """Pairs to store, as a list for each column."""

    language: list[str]
    external_id: list[str]
    sentence1: list[str]
    sentence2: list[str]
    text_hash: list[int]
    extra: list[str]

    @classmethod
    def empty(cls) -> "NewPairs":
        return cls([], [], [], [], [], [])

    def extend(self, *columns: Iterable[Any]) -> None:
        for name, more in zip(self._fields, columns, strict=True):
            getattr(self, name).extend(more)


@contextmanager
def importing_into(project: Project, progress: Progress, wait: bool) -> Iterator[None]:
    """One import at a time in a project, since each checks its rows against those before it."""
    for waiting in (False, True) if wait else (False,):
        with import_turn(project.pk, waiting) as held:
            if held:
                _clear_unfinished(project)
                yield
                return
        progress("Waiting for another import", 0)
    raise Conflict(f"Another import into {project.name} is running. Try again when it has ended.")


def store_pairs(
    project: Project,
    chunks: Iterable[NewPairs],
    counts: Counter[str],
    source: str,
    extra_columns: Sequence[str],
    progress: Progress,
) -> ImportBatch:
    """`counts` says how many pairs of each language the chunks hold."""
    with writing():
        pools = {code: project.pools.get_or_create(language=code)[0] for code in counts}
        batch = ImportBatch.objects.create(
            project=project,
            source=source,
            extra_columns=list(extra_columns),
            positions={
                code: [pool.visible_through + 1, pool.visible_through + counts[code]]
                for code, pool in pools.items()
            },
        )
    places = {code: count(pool.visible_through + 1) for code, pool in pools.items()}
    pool_ids = {code: pool.pk for code, pool in pools.items()}

    def placed(chunk: NewPairs) -> Columns:
        columns = chunk._asdict()
        languages = columns.pop("language")
        positions = list(map(next, map(places.__getitem__, languages)))
        return columns | {
            "pool_id": list(map(pool_ids.__getitem__, languages)),
            "position": positions,
            "block": [position // BLOCK_SIZE for position in positions],
            "batch_id": [batch.pk] * len(positions),
        }

    stored, total = 0, counts.total()
    with closing(insert_chunks("annotation_pair", map(placed, chunks), total, project.pk)) as sizes:
        for size in sizes:
            stored += size
            progress("Storing pairs", stored / total)
    if stored >= 1000:
        refresh_statistics("annotation_pair")
    with open_pools(project):
        for code, pool in pools.items():
            Pool.objects.filter(pk=pool.pk).update(
                visible_through=batch.positions[code][1], unseen=F("unseen") + counts[code]
            )
        batch.added = stored
        batch.save(update_fields=["added"])
    return batch


def _clear_unfinished(project: Project) -> None:
    for batch in project.imports.filter(added=0):
        for pool in project.pools.filter(language__in=batch.positions):
            unseen = pool.pairs.filter(status=Pair.Status.UNSEEN)
            after = unseen.aggregate(last=Max("position"))["last"] or 0
            while after > pool.visible_through:
                after = max(after - ROWS_PER_TRANSACTION, pool.visible_through)
                with giving_way(), writing():
                    run(_CLEAR, pool=pool.pk, after=after)
            with writing():
                project.pools.filter(pk=pool.pk, visible_through=0).delete()
        with writing():
            batch.delete()
