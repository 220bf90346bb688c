"""Taking, renewing and dropping holds."""

from typing import NamedTuple

from accounts.identity import Annotator
from annotation.services.bookmarks import pulling_back
from annotation.services.pools import OpenPool
from annotation.services.seating import Sitter
from annotation.sql.statements import Frequent, rows, run, run_each, run_steps

# A visitor who has never answered is most often a passer-by or a crawler.
NEWCOMER_HOLD_SECONDS = 120
# Room for a large class behind one address; dropping a hold never loses its answer.
MAX_HOLDS_PER_ADDRESS = 300
# Of a hold's length. Renewing at every answer would rewrite each hold once for every pair ahead.
RENEWAL_SLACK = 0.01


class HeldPair(NamedTuple):
    pair_id: int
    text_hash: int
    sentence1: str
    sentence2: str
    kind: int
    served_ms: int
    expires_ms: int  # 0 until it is held


_RENEW = Frequent("""
UPDATE annotation_hold SET expires_ms = :expires_ms
WHERE annotator_id = :annotator AND browser = :browser AND pool_id = :pool
""")
_RELEASE = Frequent("""
DELETE FROM annotation_hold WHERE pair_id = :pair AND annotator_id = :annotator
""")
_TAKE = Frequent("""
INSERT INTO annotation_hold (pool_id, pair_id, annotator_id, browser, kind, served_ms, expires_ms)
VALUES (:pool, :pair, :annotator, :browser, :kind, :served_ms, :expires_ms)
""")
_OLDEST_OVER_LIMIT = f"""
annotator_id = :annotator AND id <= (
    SELECT id FROM annotation_hold WHERE annotator_id = :annotator AND pool_id = :pool
    ORDER BY id DESC LIMIT 1 OFFSET {MAX_HOLDS_PER_ADDRESS})
"""


def free_expired(pool: OpenPool, sitter: Sitter, now: int) -> None:
    """Anyone's holds, not only the sitter's."""
    if sitter.any_hold_expired:
        _drop(pool, "expires_ms <= :now", now=now)


def renew_holds(pool: OpenPool, sitter: Sitter, held: list[HeldPair], now: int) -> None:
    expiry = _expiry(pool, sitter, now)
    if any(abs(expiry - pair.expires_ms) > RENEWAL_SLACK * (expiry - now) for pair in held):
        run(_RENEW, expires_ms=expiry, **_holder(pool, sitter.who))


def take_holds(pool: OpenPool, sitter: Sitter, pairs: list[HeldPair], now: int) -> None:
    shared = _holder(pool, sitter.who) | {
        "served_ms": now,
        "expires_ms": _expiry(pool, sitter, now),
    }
    run_each(_TAKE, [shared | {"pair": pair.pair_id, "kind": int(pair.kind)} for pair in pairs])
    if _is_newcomer(sitter):
        _drop(pool, _OLDEST_OVER_LIMIT, annotator=sitter.who.user_id)


def release_answered(who: Annotator, pair_id: int) -> None:
    """The caller settles the pair, which sees to the bookmarks."""
    run(_RELEASE, pair=pair_id, annotator=who.user_id)


def drop_holds_of(pool: OpenPool, user_id: int) -> None:
    _drop(pool, "annotator_id = :annotator", annotator=user_id)


def _drop(pool: OpenPool, condition: str, **values: int) -> None:
    drop = f"DELETE FROM annotation_hold WHERE pool_id = :pool AND {condition} RETURNING pair_id"
    freed = [pair_id for (pair_id,) in rows(Frequent(drop), pool=pool.id, **values)]
    run_steps(pulling_back(pool, freed, freed))


def _holder(pool: OpenPool, who: Annotator) -> dict[str, int]:
    return {"annotator": who.user_id, "browser": who.browser, "pool": pool.id}


def _is_newcomer(sitter: Sitter) -> bool:
    return sitter.who.is_visitor and not sitter.answered


def _expiry(pool: OpenPool, sitter: Sitter, now: int) -> int:
    if _is_newcomer(sitter):
        return now + 1000 * min(pool.hold_seconds, NEWCOMER_HOLD_SECONDS)
    return now + 1000 * pool.hold_seconds
