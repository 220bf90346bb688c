"""Choose the next pairs for a person. Every query walks an index from a known start.

Conditions on other tables are scalar subqueries, because a planner may turn NOT EXISTS into a
join over everything that the person has annotated.
"""

import random
from typing import NamedTuple

from annotation.models import Pair
from annotation.models.annotations import Kind
from annotation.services.bookmarks import HAS_FREE_PLACE, advance_bookmark, advance_pool_bookmark
from annotation.services.holds import HeldPair
from annotation.services.pools import OpenPool
from annotation.services.seating import Sitter
from annotation.sql.statements import Frequent, rows

chance = random.Random()

_TEXT = "p.id, p.text_hash, p.sentence1, p.sentence2"
_MY_ANSWERS = """
(SELECT COUNT(*) FROM annotation_annotation a WHERE a.pair_id = p.id AND a.annotator_id = :me)
"""
_NOT_HELD_BY_ME = """
(SELECT COUNT(*) FROM annotation_hold h WHERE h.pair_id = p.id AND h.annotator_id = :me) = 0
"""
_MINE = "annotator_id = :me AND browser = :browser AND {table}.pool_id = :pool"
_HELD_PART = -1  # the other two parts of _NEXT are named by their status
_HELD = f"""
SELECT {_TEXT}, h.kind, h.served_ms, h.expires_ms, {_HELD_PART}, h.id, 0
FROM annotation_hold h JOIN annotation_pair p ON p.id = h.pair_id WHERE {_MINE.format(table="h")}
"""
_OPEN = f"""
SELECT {_TEXT}, {Kind.RATING}, CAST(:now AS bigint), 0, p.status, p.position, {{bookmark}}
FROM annotation_pair p
WHERE p.pool_id = :pool AND p.status = {{status}} AND p.position BETWEEN {{bookmark}} AND :last
  AND {HAS_FREE_PLACE} AND {_MY_ANSWERS} = 0 AND {_NOT_HELD_BY_ME}
ORDER BY p.position LIMIT :hold + 1
"""
# Read here, not passed in: freeing expired holds may have just pulled them back.
_MY_BOOKMARK = f"""
COALESCE((SELECT bookmark FROM annotation_seat s WHERE {_MINE.format(table="s")}), 0)
"""
_POOL_BOOKMARK = "(SELECT bookmark FROM annotation_pool WHERE id = :pool)"
# A caller that wants no pair is still told whether there is one.
_WANTED = f"""
(SELECT CASE WHEN COUNT(*) < :hold THEN :hold - COUNT(*) ELSE 1 END
 FROM annotation_hold h WHERE {_MINE.format(table="h")})
"""
# Both databases run the parts of a UNION ALL in order, and stop once they have enough.
_NEXT = Frequent(f"""
{_HELD}
UNION ALL
SELECT * FROM (
    SELECT * FROM ({_OPEN.format(status=Pair.Status.STARTED, bookmark=_MY_BOOKMARK)}) AS half_done
    UNION ALL
    SELECT * FROM ({_OPEN.format(status=Pair.Status.UNSEEN, bookmark=_POOL_BOOKMARK)}) AS unseen
    LIMIT {_WANTED}
) AS open_to_me
""")
_HELD_BY_OTHERS = Frequent(f"""
SELECT 1 FROM annotation_hold held
WHERE held.pool_id = :pool
  AND (SELECT 1 FROM annotation_pair p
       WHERE p.id = held.pair_id AND p.status <= {Pair.Status.STARTED} AND {_MY_ANSWERS} = 0) = 1
LIMIT 1
""")
_CHECK_RANGE = Frequent("""
SELECT (SELECT MIN(id) FROM annotation_pair WHERE pool_id = :pool AND check_code IS NOT NULL),
       (SELECT MAX(id) FROM annotation_pair WHERE pool_id = :pool AND check_code IS NOT NULL)
""")
_CHECK = Frequent(f"""
SELECT {_TEXT} FROM annotation_pair p
WHERE p.pool_id = :pool AND p.check_code IS NOT NULL AND p.id BETWEEN :first AND :last
  AND NOT p.id IN :chosen AND {_MY_ANSWERS} = 0 AND {_NOT_HELD_BY_ME}
ORDER BY p.id LIMIT 1
""")
_MY_HISTORY = "r.annotator_id = :me AND r.browser = :browser AND r.pool_id = :pool"
_REPEAT_RANGE = Frequent(f"""
SELECT (SELECT r.id FROM annotation_annotation r WHERE {_MY_HISTORY} ORDER BY r.id LIMIT 1),
       (SELECT r.id FROM annotation_annotation r WHERE {_MY_HISTORY}
        ORDER BY r.id DESC LIMIT 1 OFFSET :gap)
""")
_REPEAT = Frequent(f"""
SELECT {_TEXT} FROM annotation_pair p WHERE p.id = (
    SELECT r.pair_id FROM annotation_annotation r
    WHERE {_MY_HISTORY} AND r.id BETWEEN :first AND :last AND r.kind = {Kind.RATING}
      AND NOT r.pair_id IN :chosen
      AND (SELECT 1 FROM annotation_pair p
           WHERE p.id = r.pair_id AND {_MY_ANSWERS} = 1 AND {_NOT_HELD_BY_ME}) = 1
    ORDER BY r.id LIMIT 1)
""")
_PAIR_END = len(HeldPair._fields)


class _Found(NamedTuple):
    """A row of _NEXT, which has the pair's columns first."""

    part: int
    order: int  # a hold's id, or else the pair's position
    bookmark: int
    pair: HeldPair


def held_and_open(
    pool: OpenPool, sitter: Sitter, hold: int, now: int
) -> tuple[list[HeldPair], list[HeldPair]]:
    """What the person holds, in serving order, and what would top that up, but at least one.

    Half-done pairs come first, then unseen ones, each in import order.
    """
    found = rows(
        _NEXT,
        pool=pool.id,
        me=sitter.who.user_id,
        browser=sitter.who.browser,
        per_pair=pool.per_pair,
        last=pool.visible_through,
        hold=hold,
        now=now,
    )
    ordered = sorted(
        _Found._make((*row[_PAIR_END:], HeldPair._make(row[:_PAIR_END]))) for row in found
    )
    held, half_done, unseen = (
        [one for one in ordered if one.part == part]
        for part in (_HELD_PART, Pair.Status.STARTED, Pair.Status.UNSEEN)
    )
    closed_through = half_done[0].order if half_done else sitter.last_half_done
    advance_bookmark(pool, sitter.who, sitter.bookmark, closed_through)
    if unseen:
        advance_pool_bookmark(pool, unseen[0].bookmark, unseen[0].order)
    return [one.pair for one in held], [one.pair for one in half_done + unseen]


def others_hold_pairs(pool: OpenPool, sitter: Sitter) -> bool:
    """Whether a pair could open to this person when a hold runs out."""
    return bool(rows(_HELD_BY_OTHERS, pool=pool.id, me=sitter.who.user_id))


def mix_in_checks(pool: OpenPool, sitter: Sitter, ratings: list[HeldPair]) -> list[HeldPair]:
    """Put checks and repeats among the pairs, at the project's rates; keep the length."""
    mixed: list[HeldPair] = []
    waiting = iter(ratings)
    for slot in ratings:
        draw = chance.random()
        extra = None
        if draw < pool.check_rate + pool.repeat_rate:
            kind = Kind.CHECK if draw < pool.check_rate else Kind.REPEAT
            extra = _random_extra(pool, sitter, kind, mixed, slot.served_ms)
        mixed.append(extra or next(waiting))
    return mixed


def _random_extra(
    pool: OpenPool, sitter: Sitter, kind: Kind, chosen: list[HeldPair], now: int
) -> HeldPair | None:
    bounds, query = (_CHECK_RANGE, _CHECK) if kind == Kind.CHECK else (_REPEAT_RANGE, _REPEAT)
    person = {"pool": pool.id, "me": sitter.who.user_id, "browser": sitter.who.browser}
    lowest, highest = rows(bounds, **person, gap=pool.repeat_gap)[0]
    if highest is None:
        return None
    pivot = chance.randint(lowest, highest)
    for first, last in ((pivot, highest), (lowest, pivot)):
        taken = [pair.pair_id for pair in chosen]
        if found := rows(query, **person, first=first, last=last, chosen=taken):
            return HeldPair._make((*found[0], kind, now, 0))
    return None
