"""Find stored pairs by id or by text, through indexes that are divided into blocks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from annotation.formats.text import fingerprint
from annotation.models import Pool
from annotation.sql.bulk import pairs_with_ids
from annotation.sql.statements import Row, rows

_BY_TEXT = """
SELECT text_hash, id FROM annotation_pair
WHERE pool_id = :pool AND block IN :blocks AND text_hash IN :hashes
"""


class StoredPair(NamedTuple):
    key: int
    id: str
    sentence1: str
    sentence2: str
    block: int


class IdFinder:
    """Files mostly follow the order of import, so it looks first where it last found something."""

    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self._likely = {0}

    def find(self, ids: Sequence[str]) -> dict[str, StoredPair]:
        found = self._in_blocks(sorted(self._likely), ids)
        others = [block for block in self.pool.blocks if block not in self._likely]
        found |= self._in_blocks(others, [pair_id for pair_id in ids if pair_id not in found])
        self._likely = {pair.block for pair in found.values()}
        return found

    def _in_blocks(self, blocks: list[int], ids: Sequence[str]) -> dict[str, StoredPair]:
        columns = "id, external_id, sentence1, sentence2, block"
        found = pairs_with_ids(self.pool.pk, blocks, ids, columns)
        return {row[1]: StoredPair._make(row) for row in found}


def pairs_with_texts(pool: Pool, hashes: Sequence[int]) -> list[Row]:
    """The hash and key of each pair that has one of these texts, in either order."""
    both_orders = sorted({text_hash ^ swap for text_hash in hashes for swap in (0, 1)})
    return rows(_BY_TEXT, pool=pool.pk, blocks=pool.blocks, hashes=both_orders)


def whole_column(pool: Pool, column: str) -> Iterator[list]:
    statement = f"SELECT {column} FROM annotation_pair WHERE pool_id = :pool AND block = :block"
    for block in pool.blocks:
        yield [value for (value,) in rows(statement, pool=pool.pk, block=block)]


def find_pairs(pool: Pool, texts: Sequence[tuple[str, str]]) -> list[int | None]:
    """The key of the pool's pair with each text, by the rule that finds duplicates."""
    hashes = [fingerprint(*text) for text in texts]
    pool.refresh_from_db(fields=["visible_through"])
    found: dict[int, int] = dict(sorted(pairs_with_texts(pool, hashes), key=lambda row: -row[1]))
    swap = int(pool.project.scale.swappable)
    return [found.get(text_hash) or found.get(text_hash ^ swap) for text_hash in hashes]
