"""Deleting annotations, pairs, languages and projects.

Large deletions go in short transactions, each of which leaves the counters right, so that people
can go on annotating and an interrupted deletion can simply be repeated.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import Any

from django.db.models import QuerySet

from accounts.models import User
from annotation.errors import Conflict
from annotation.models import Annotation, Pair, Pool, Project
from annotation.models.projects import DEFAULT_PROJECT
from annotation.services.editing import discard_annotations
from annotation.services.importing.storing import importing_into
from annotation.services.importing.summary import no_progress
from annotation.services.pools import open_pool, open_pools
from annotation.services.settling import CHUNK, forget_answers
from annotation.sql.cascade import delete_with_dependants
from annotation.sql.locks import giving_way
from annotation.sql.statements import rows, run

_ANSWERS = """
SELECT annotator_id, browser, kind, counted FROM annotation_annotation WHERE pair_id IN :pairs
"""
_STATUSES = """
SELECT status, COUNT(*) FROM annotation_pair WHERE id IN :pairs AND position <= :visible_through
GROUP BY status
"""


def delete_annotations(annotations: QuerySet[Annotation]) -> None:
    """Their places reopen."""
    for _, ids in _steps(annotations):
        discard_annotations(Annotation.objects.filter(pk__in=ids))


def delete_pairs(pairs: QuerySet[Pair]) -> int:
    """Their annotations, notes and holds go with them. Returns how many pairs there were."""
    deleted = 0
    for pool_id, ids in _steps(pairs):
        with giving_way(), open_pool(pool_id) as pool:
            forget_answers(pool, rows(_ANSWERS, pairs=ids))
            for status, count in rows(_STATUSES, pairs=ids, visible_through=pool.visible_through):
                counter = Pair.Status(status).name.lower()
                run(
                    f"UPDATE annotation_pool SET {counter} = {counter} - :count WHERE id = :pool",
                    count=count,
                    pool=pool_id,
                )
            delete_with_dependants(Pair, ids)
        deleted += len(ids)
    return deleted


def delete_pool(pool: Pool) -> None:
    with _no_import_running(pool.project):
        _delete_pool(pool)


def delete_project(project: Project) -> None:
    """Accounts stay. Simulated users and participants who had no other part go with it."""
    if project.name == DEFAULT_PROJECT:
        raise Conflict("The default project stays. Delete its languages to empty it.")
    made_for_it = User.objects.filter(
        memberships__project=project, kind__in=[User.Kind.SIMULATED, User.Kind.PARTICIPANT]
    )
    user_ids = list(made_for_it.values_list("pk", flat=True))
    with _no_import_running(project):
        for pool in project.pools.all():
            _delete_pool(pool)
        with open_pools(project):
            project.delete()
            User.objects.filter(pk__in=user_ids, memberships=None, annotations=None).delete()


def _no_import_running(project: Project) -> AbstractContextManager[None]:
    return importing_into(project, no_progress, wait=False)


def _delete_pool(pool: Pool) -> None:
    delete_pairs(pool.pairs.all())
    with open_pool(pool.pk):
        # Positions start again in a new pool, whose pairs an old import must not take back.
        for batch in pool.project.imports.filter(positions__has_key=pool.language):
            del batch.positions[pool.language]
            batch.save(update_fields=["positions"])
        pool.project.imports.filter(positions={}).delete()
        pool.delete()


def _steps(doomed: QuerySet[Any]) -> Iterator[tuple[int, list[int]]]:
    """A pool's id with a transaction's worth of the ids in it, again and again."""
    by_pool = defaultdict(list)
    for pool_id, row_id in doomed.order_by().values_list("pool_id", "id").iterator():
        by_pool[pool_id].append(row_id)
    for pool_id, ids in by_pool.items():
        # Newest first, so that no annotation takes over a place only to be deleted next.
        ids.sort(reverse=True)
        for start in range(0, len(ids), CHUNK):
            yield pool_id, ids[start : start + CHUNK]
