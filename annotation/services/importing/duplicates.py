"""The second pass of a pair import: find the rows whose text or id is known already."""

from collections.abc import Iterator, Sequence

import numpy as np

from annotation.formats.spool import States
from annotation.formats.text import quoted
from annotation.models import Pool, Project
from annotation.services.importing.staging import Staged, State
from annotation.services.importing.storing import HASH_BLOCK_SIZE
from annotation.services.importing.summary import PairSummary
from annotation.sql.bulk import pairs_with_ids
from annotation.sql.statements import Row, rows

# Up to this many rows, looking each one up in every block is quicker than reading the blocks.
LOOK_UP_LIMIT = HASH_BLOCK_SIZE // 8

ID_HINT = "If two files count from the same number, tell them apart with --id-prefix."

_BLOCK = "SELECT text_hash FROM annotation_pair WHERE pool_id = :pool AND hash_block = :block"
_LOOK_UP = """
SELECT text_hash, id FROM annotation_pair
WHERE pool_id = :pool AND hash_block = :block AND text_hash IN :hashes
"""
_PROBLEMS = {
    State.ID_IN_POOL: "the id {id} is already taken by a pair with other text.\n" + ID_HINT,
    State.ID_REPEATED: "an earlier row has the id {id} and other text.\n"
    + ID_HINT
    + "\nTo derive ids from the text instead, use --columns id=",
    State.REPEATS_BAD_ROW: "it repeats the text of an earlier row whose id is taken.",
}


def sort_out(project: Project, staged: Staged, states: States, summary: PairSummary) -> None:
    """Leave in state NEW only the rows to store, and count or name the others."""
    pools = list(project.pools.filter(language__in=staged.languages, visible_through__gt=0))
    known = staged.new_key_file()
    for pool in pools:
        for hashes in _known_hashes(pool, staged, states):
            known.append(staged.text_key(np.array(hashes, np.int64), hash(pool.language)))
    # Texts before ids, so that a file that was imported once is all duplicates the next time.
    staged.text_keys.mark_members(known, states, State.NEW, State.IN_POOL)
    staged.text_keys.mark_repeats(states, State.NEW, State.REPEATED)
    if pools:
        _mark_ids_in_pools(pools, staged, states)
    staged.id_keys.mark_repeats(states, State.NEW, State.ID_REPEATED)
    if states.max(initial=0) >= State.ID_IN_POOL:
        _name_bad_rows(staged, states, summary)

    summary.duplicates = sum(
        int(np.count_nonzero(states == state)) for state in (State.IN_POOL, State.REPEATED)
    )
    if len(staged.languages) > 1:
        for _, pairs in staged.new_pairs(states):
            summary.languages.update(pair[0] for pair in pairs)
    elif new := len(states) - int(np.count_nonzero(states)):
        summary.languages[next(iter(staged.languages))] = new


def look_up_texts(pool: Pool, hashes: Sequence[int]) -> list[Row]:
    """The hash and key of each pair that has one of these texts, in either order."""
    both_orders = sorted({text_hash ^ swap for text_hash in hashes for swap in (0, 1)})
    return [
        row
        for block in _blocks(pool)
        for row in rows(_LOOK_UP, pool=pool.pk, block=block, hashes=both_orders)
    ]


def _blocks(pool: Pool) -> range:
    return range(pool.visible_through // HASH_BLOCK_SIZE + 1)


def _known_hashes(pool: Pool, staged: Staged, states: States) -> Iterator[list[int]]:
    if staged.languages[pool.language] > LOOK_UP_LIMIT:
        for block in _blocks(pool):
            yield [text_hash for (text_hash,) in rows(_BLOCK, pool=pool.pk, block=block)]
        return
    wanted = [
        pair[4]
        for _, pairs in staged.new_pairs(states)
        for pair in pairs
        if pair[0] == pool.language
    ]
    yield [text_hash for text_hash, _ in look_up_texts(pool, wanted)]


def _mark_ids_in_pools(pools: list[Pool], staged: Staged, states: States) -> None:
    for numbers, pairs in staged.new_pairs(states):
        for pool in pools:
            ids = [pair[1] for pair in pairs if pair[0] == pool.language]
            if taken := {row[0] for row in pairs_with_ids(pool.pk, ids, "external_id")}:
                for number, pair in zip(numbers, pairs, strict=True):
                    if pair[1] in taken and pair[0] == pool.language:
                        states[number] = State.ID_IN_POOL


def _name_bad_rows(staged: Staged, states: States, summary: PairSummary) -> None:
    # A repeat of a bad row is no duplicate: its text would be in the pool under neither id.
    bad_texts = staged.new_key_file()
    for start, keys in staged.text_keys.blocks():
        bad_texts.append(keys[states[start : start + len(keys)] >= State.ID_IN_POOL])
    staged.text_keys.mark_members(bad_texts, states, State.REPEATED, State.REPEATS_BAD_ROW)
    for start, file_number, lines, pairs in staged.chunks():
        for line, pair, state in zip(
            lines, pairs, states[start:][: len(pairs)].tolist(), strict=True
        ):
            if state in _PROBLEMS:
                problem = _PROBLEMS[state].format(id=quoted(pair[1]))
                summary.files[file_number].bad.add(line, problem)
