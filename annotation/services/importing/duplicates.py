"""The second pass of a pair import: find the rows whose text or id is known already."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from annotation.formats.spool import KeyFile, States
from annotation.formats.text import quoted
from annotation.models import Pool, Project
from annotation.models.pairs import BLOCK_SIZE
from annotation.services.importing.lookup import pairs_with_texts, whole_column
from annotation.services.importing.staging import Staged, State
from annotation.services.importing.summary import PairSummary
from annotation.sql.bulk import pairs_with_ids

# Up to this many rows, looking each one up in every block is quicker than reading the blocks.
LOOK_UP_LIMIT = BLOCK_SIZE // 4

ID_HINT = "If two files count from the same number, tell them apart with --id-prefix."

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
    # Texts before ids, so that a file that was imported once is all duplicates the next time.
    known = _keys_in_pools(pools, staged, states, ids=False)
    staged.text_keys.mark_members(known, states, State.NEW, State.IN_POOL)
    staged.text_keys.mark_repeats(states, State.NEW, State.REPEATED)
    known = _keys_in_pools([] if states.all() else pools, staged, states, ids=True)
    staged.id_keys.mark_members(known, states, State.NEW, State.ID_IN_POOL)
    staged.id_keys.mark_repeats(states, State.NEW, State.ID_REPEATED)
    if states.max(initial=0) >= State.ID_IN_POOL:
        _name_bad_rows(staged, states, summary)

    summary.duplicates = sum(
        int(np.count_nonzero(states == state)) for state in (State.IN_POOL, State.REPEATED)
    )
    summary.languages = staged.new_by_language(states)


def _keys_in_pools(pools: list[Pool], staged: Staged, states: States, ids: bool) -> KeyFile:
    """The keys of the pools' ids or texts: all of them, or at least those that rows have."""
    known = staged.new_key_file()
    for pool in pools:
        chunks: Iterable[list[Any]]
        if staged.languages[pool.language] > LOOK_UP_LIMIT:
            chunks = whole_column(pool, "external_id" if ids else "text_hash")
        else:
            wanted: list[Any] = [
                value
                for pairs in staged.new_pairs(states)
                for value, language in zip(
                    pairs.external_id if ids else pairs.text_hash, pairs.language, strict=True
                )
                if language == pool.language
            ]
            found = (
                pairs_with_ids(pool.pk, pool.blocks, wanted, "external_id")
                if ids
                else pairs_with_texts(pool, wanted)
            )
            chunks = [[row[0] for row in found]]
        for values in chunks:
            keys = staged.id_key(values) if ids else staged.text_key(values)
            known.append(keys ^ hash(pool.language))
    return known


def _name_bad_rows(staged: Staged, states: States, summary: PairSummary) -> None:
    # A repeat of a bad row is no duplicate: its text would be in the pool under neither id.
    bad_texts = staged.new_key_file()
    for start, keys in staged.text_keys.blocks():
        bad_texts.append(keys[states[start : start + len(keys)] >= State.ID_IN_POOL])
    staged.text_keys.mark_members(bad_texts, states, State.REPEATED, State.REPEATS_BAD_ROW)
    for start, file_number, lines, pairs in staged.chunks():
        own_states = states[start : start + len(lines)].tolist()
        for line, pair_id, state in zip(lines, pairs.external_id, own_states, strict=True):
            if state in _PROBLEMS:
                problem = _PROBLEMS[state].format(id=quoted(pair_id))
                summary.files[file_number].bad.add(line, problem)
