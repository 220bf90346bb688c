"""Where searches start: each person's for a half-done pair, and the pool's for an unseen one.

Without bookmarks, someone who has worked far ahead alone would scan all their own pairs on every
request, and a crowd would scan all that it holds. A bookmark moves on as searches pass closed
pairs, and back when a place opens.
"""

from collections.abc import Sequence

from accounts.identity import Annotator
from annotation.models import Pair
from annotation.models.annotations import Kind
from annotation.services.pools import OpenPool
from annotation.sql.statements import Frequent, Step, run

# Trailing this far behind, a bookmark is seldom written, and seldom passed by a late answer.
SLACK = 24

_ADVANCE = Frequent("""
UPDATE annotation_seat SET bookmark = :bookmark
WHERE annotator_id = :annotator AND browser = :browser AND pool_id = :pool
""")
HAS_FREE_PLACE = f"""
p.counted + (SELECT COUNT(*) FROM annotation_hold h
             WHERE h.pair_id = p.id AND h.kind = {Kind.RATING})
    < :per_pair + CAST(p.tie_break AS integer)
"""
_PULL_BACK = Frequent(f"""
WITH opened AS (
    SELECT p.id, p.position FROM annotation_pair p
    WHERE p.id IN :pairs AND p.status = {Pair.Status.STARTED} AND {HAS_FREE_PLACE})
UPDATE annotation_seat AS s SET bookmark = (SELECT MIN(position) FROM opened)
WHERE pool_id = :pool AND bookmark > (SELECT MIN(position) FROM opened)
  AND (SELECT 1 FROM opened p
       WHERE p.position < s.bookmark
         AND (SELECT COUNT(*) FROM annotation_annotation a
              WHERE a.pair_id = p.id AND a.annotator_id = s.annotator_id) = 0
       LIMIT 1) = 1
""")
_ADVANCE_POOL = Frequent(f"""
UPDATE annotation_pool SET bookmark = (
    SELECT p.position FROM annotation_pair p
    WHERE p.pool_id = :pool AND p.status = {Pair.Status.UNSEEN} AND p.position >= :bookmark
      AND {HAS_FREE_PLACE}
    ORDER BY p.position LIMIT 1)
WHERE id = :pool
""")
_FIRST_UNSEEN = f"""
(SELECT MIN(CASE WHEN status = {Pair.Status.UNSEEN} THEN position END)
 FROM annotation_pair WHERE id IN :pairs)
"""
_PULL_BACK_POOL = Frequent(f"""
UPDATE annotation_pool SET bookmark = {_FIRST_UNSEEN}
WHERE id = :pool AND bookmark > {_FIRST_UNSEEN}
""")


def advance_bookmark(pool: OpenPool, who: Annotator, bookmark: int, closed_through: int) -> None:
    if closed_through - bookmark > 2 * SLACK:
        run(
            _ADVANCE,
            bookmark=closed_through - SLACK,
            annotator=who.user_id,
            browser=who.browser,
            pool=pool.id,
        )


def advance_pool_bookmark(pool: OpenPool, bookmark: int, open_position: int) -> None:
    """Call it while the unseen pair at this position still has its free place."""
    if open_position - bookmark > SLACK:
        run(_ADVANCE_POOL, pool=pool.id, bookmark=bookmark, per_pair=pool.per_pair)


def pulling_back(pool: OpenPool, half_done: Sequence[int], unseen: Sequence[int]) -> list[Step]:
    """These pairs may have a free place now: let everyone who could take it find it."""
    return [
        (statement, {"pool": pool.id, "pairs": pair_ids, "per_pair": pool.per_pair})
        for statement, pair_ids in ((_PULL_BACK, half_done), (_PULL_BACK_POOL, unseen))
        if pair_ids
    ]
