"""Where each person's search for a half-done pair starts.

Without a bookmark, someone who has worked far ahead alone would scan all their own pairs on
every request. It moves on as their searches pass closed pairs, and back when a place opens.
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


def advance_bookmark(pool: OpenPool, who: Annotator, bookmark: int, closed_through: int) -> None:
    if closed_through - bookmark > 2 * SLACK:
        run(
            _ADVANCE,
            bookmark=closed_through - SLACK,
            annotator=who.user_id,
            browser=who.browser,
            pool=pool.id,
        )


def pulling_back(pool: OpenPool, pair_ids: Sequence[int]) -> list[Step]:
    """These pairs may have a free place now: let everyone who could take it find it."""
    values = {"pool": pool.id, "pairs": pair_ids, "per_pair": pool.per_pair}
    return [(_PULL_BACK, values)] if pair_ids else []
