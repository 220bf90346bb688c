"""Correcting and discarding annotations."""

from collections import defaultdict

from django.db.models import QuerySet

from annotation import clock
from annotation.errors import Conflict, NotFound
from annotation.models import Annotation, Edit
from annotation.services.counting import Answer
from annotation.services.pools import open_pool
from annotation.services.settling import CHUNK, forget_answers, load_pairs, settle, settle_ids
from annotation.sql.locks import writing

# Each edit is a row, so without a limit one ticket could fill the database.
MAX_EDITS = 50


def revise(answer: Answer, editor_id: int, label_code: int, revision: int | None) -> None:
    """Change a stored answer's label, unless a later revision has got here first."""
    assert answer.id is not None
    changed = label_code != answer.label_code
    if revision is None:
        revision = answer.revision + changed
    if revision < answer.revision or (revision == answer.revision and not changed):
        return
    by_its_author = changed and editor_id == answer.annotator_id
    if by_its_author and Edit.objects.filter(annotation=answer.id).count() >= MAX_EDITS:
        raise Conflict(f"This annotation has been changed {MAX_EDITS} times, which is the limit.")
    Annotation.objects.filter(pk=answer.id).update(label_code=label_code, revision=revision)
    if changed:
        Edit.objects.create(
            annotation_id=answer.id,
            editor_id=editor_id,
            old_code=answer.label_code,
            new_code=label_code,
            made_ms=clock.now_ms(),
        )
    answer.label_code, answer.revision = label_code, revision


def edit_annotation(annotation: Annotation, label: str, editor_id: int) -> None:
    """The caller has made sure that the editor may change this annotation."""
    with open_pool(annotation.pool_id) as pool:
        pair = load_pairs(pool, [annotation.pair_id]).get(annotation.pair_id)
        answer = pair and pair.answer_by(annotation.annotator_id, annotation.kind)
        if not pair or not answer:
            raise NotFound("This annotation has been removed.")
        revise(answer, editor_id, pool.scale.code(label), None)
        settle(pool, [pair])


def discard_annotations(annotations: QuerySet[Annotation]) -> int:
    """Delete annotations for good and reopen their places; return how many there were."""
    by_pool = defaultdict(list)
    for pool_id, annotation_id in annotations.order_by().values_list("pool_id", "id"):
        by_pool[pool_id].append(annotation_id)
    with writing():
        for pool_id, ids in sorted(by_pool.items()):
            with open_pool(pool_id) as pool:
                pair_ids: list[int] = []
                for start in range(0, len(ids), CHUNK):
                    chunk = Annotation.objects.filter(pk__in=ids[start : start + CHUNK])
                    pair_ids += chunk.values_list("pair_id", flat=True)
                    forget_answers(
                        pool, chunk.values_list("annotator_id", "browser", "kind", "counted")
                    )
                    chunk.only("id").delete()
                settle_ids(pool, pair_ids)
    return sum(map(len, by_pool.values()))
