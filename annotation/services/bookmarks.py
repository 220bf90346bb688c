"""Where each person's search for a half-done pair starts.

Without a bookmark, someone who has worked far ahead alone would scan all their own pairs on
every request. It moves on as their searches pass closed pairs, and back when a place opens.
"""

from collections.abc import Sequence

from accounts.identity import Annotator
from annotation.models import Pair
from annotation.services.pools import OpenPool
from annotation.sql.statements import Frequent, Step, run

# Trailing this far behind, a bookmark is seldom written, and seldom passed by a late answer.
SLACK = 24

_ADVANCE = Frequent("""
UPDATE annotation_seat SET bookmark = :bookmark
WHERE annotator_id = :annotator AND browser = :browser AND pool_id = :pool
""")
_PULL_BACK = Frequent(f"""
UPDATE annotation_seat AS s
SET bookmark = (SELECT MIN(position) FROM annotation_pair WHERE id IN :pairs)
WHERE pool_id = :pool
  AND bookmark > (SELECT MIN(position) FROM annotation_pair WHERE id IN :pairs)
  AND (SELECT 1 FROM annotation_pair p
       WHERE p.id IN :pairs AND p.status = {Pair.Status.STARTED} AND p.position < s.bookmark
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
    return [(_PULL_BACK, {"pool": pool.id, "pairs": pair_ids})] if pair_ids else []
