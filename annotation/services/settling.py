"""Bring everything stored about some pairs in line with their annotations.

Every change to annotations, standings or rules ends here, so the pairs' statuses, the pool's
counters, the seats and the bookmarks have one author.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from annotation.models import Membership, Pair
from annotation.models.annotations import SERVED_KINDS
from annotation.services.bookmarks import pulling_back
from annotation.services.counting import Answer, Derived, PairState, recount
from annotation.services.pools import OpenPool
from annotation.sql.bulk_insert import insert_columns
from annotation.sql.statements import Frequent, Row, Step, rows, run_steps

CHUNK = 2000

# Of a pair `p` in the pool `:pool`, and its annotations `a`.
PAIR_COLUMNS = """
p.id, p.text_hash, p.check_code, p.verdict_code,
p.status, p.counted, p.tie_break, p.label_code, p.score, p.discard_reason,
a.annotator_id, a.label_code, a.made_ms,
(SELECT standing FROM annotation_membership
 WHERE project_id = (SELECT project_id FROM annotation_pool WHERE id = :pool)
   AND user_id = a.annotator_id),
a.origin, a.kind, a.browser, a.revision, a.id, a.counted, a.place
"""
_PAIRS = Frequent(f"""
SELECT {PAIR_COLUMNS} FROM annotation_pair p LEFT JOIN annotation_annotation a ON a.pair_id = p.id
WHERE p.id IN :pairs
""")
_NEW_COLUMNS = (
    *("pair_id", "pool_id", "annotator_id", "browser", "kind", "origin", "label_code"),
    *("made_ms", "revision", "counted", "place", "places"),
)
_INSERT = Frequent(
    f"INSERT INTO annotation_annotation ({', '.join(_NEW_COLUMNS)})"
    f" VALUES (:{', :'.join(_NEW_COLUMNS)})"
)
_RECOUNT = Frequent("""
UPDATE annotation_annotation SET counted = :counted, place = :place, places = :places
WHERE id IN :annotations
""")
_DERIVE = Frequent("""
UPDATE annotation_pair
SET status = :status, counted = :counted, tie_break = :tie_break, label_code = :label_code,
    score = :score, discard_reason = :discard_reason
WHERE id IN :pairs
""")
_COUNTERS = [status.name.lower() for status in Pair.Status]
_COUNT_PAIRS = Frequent(
    f"UPDATE annotation_pool SET {', '.join(f'{name} = {name} + :{name}' for name in _COUNTERS)}"
    " WHERE id = :pool"
)
_COUNT_ANSWERS = Frequent("""
INSERT INTO annotation_seat AS s (pool_id, annotator_id, browser, answered, counted, last_ms,
                                  bookmark)
VALUES (:pool, :annotator, :browser, :answered, :counted, :last_ms, 0)
ON CONFLICT (annotator_id, browser, pool_id) DO UPDATE
SET answered = s.answered + excluded.answered, counted = s.counted + excluded.counted,
    last_ms = CASE WHEN excluded.last_ms > s.last_ms THEN excluded.last_ms ELSE s.last_ms END
""")


def load_pairs(pool: OpenPool, pair_ids: Sequence[int]) -> dict[int, PairState]:
    return pair_states(rows(_PAIRS, pool=pool.id, pairs=pair_ids))


def pair_states(found: Iterable[Row]) -> dict[int, PairState]:
    """From rows of PAIR_COLUMNS."""
    pairs: dict[int, PairState] = {}
    for row in sorted(found, key=lambda row: row[18] or 0):
        if row[0] not in pairs:
            pairs[row[0]] = PairState(row[0], row[1], row[2], row[3], Derived(*row[4:10]))
        annotator_id, label_code, made_ms, standing, *rest = row[10:]
        if annotator_id is not None:
            good = standing not in Membership.NOT_COUNTING
            pairs[row[0]].answers.append(Answer(annotator_id, label_code, made_ms, good, *rest))
    return pairs


def settle_ids(pool: OpenPool, pair_ids: Iterable[int]) -> None:
    ordered = sorted(set(pair_ids))
    for start in range(0, len(ordered), CHUNK):
        settle(pool, load_pairs(pool, ordered[start : start + CHUNK]).values())


def settle(pool: OpenPool, pairs: Iterable[PairState]) -> None:
    """Store the new answers of these freshly loaded pairs, and all that follows from them."""
    changes = _Changes(pool)
    for pair in pairs:
        before = [answer.counted for answer in pair.answers]
        derived = recount(pool, pair)
        changes.note_pair(pair, derived)
        for answer, counted_before in zip(pair.answers, before, strict=True):
            if answer.id is None or answer.counted != counted_before:
                changes.note_answer(pair.id, answer, counted_before, derived)
    changes.store()


def forget_answers(pool: OpenPool, deleted: Iterable[tuple[int, int, int, bool]]) -> None:
    """Take deleted annotations, each (annotator, browser, kind, counted), off the seats."""
    changes = _Changes(pool)
    for annotator_id, browser, kind, counted in deleted:
        seat = changes.seats[annotator_id, browser]
        seat["answered"] -= kind in SERVED_KINDS
        seat["counted"] -= counted
    changes.store()


class _Changes:
    """Rows that get the same values share a statement, so a large change takes few."""

    def __init__(self, pool: OpenPool) -> None:
        self.pool = pool
        self.inserts: list[Row] = []  # of _NEW_COLUMNS
        self.recounts: dict[tuple[bool, int | None, int | None], list[int]] = defaultdict(list)
        self.derived: dict[Derived, list[int]] = defaultdict(list)
        self.statuses: Counter[int] = Counter()
        self.half_done: list[int] = []
        self.unseen: list[int] = []
        self.seats: dict[tuple[int, int], dict[str, int]] = defaultdict(
            lambda: {"answered": 0, "counted": 0, "last_ms": 0}
        )

    def note_pair(self, pair: PairState, derived: Derived) -> None:
        if derived != pair.derived:
            self.derived[derived].append(pair.id)
            self.statuses[pair.derived.status] -= 1
            self.statuses[derived.status] += 1
        if derived.status == Pair.Status.STARTED:
            self.half_done.append(pair.id)
        elif derived.status == Pair.Status.UNSEEN:
            self.unseen.append(pair.id)

    def note_answer(
        self, pair_id: int, answer: Answer, counted_before: bool, derived: Derived
    ) -> None:
        places = self.pool.per_pair + derived.tie_break if answer.place else None
        seat = self.seats[answer.annotator_id, answer.browser]
        seat["counted"] += answer.counted - counted_before
        if answer.id is not None:
            self.recounts[answer.counted, answer.place, places].append(answer.id)
            return
        seat["answered"] += answer.kind in SERVED_KINDS
        seat["last_ms"] = max(seat["last_ms"], answer.made_ms or 0)
        self.inserts.append(
            (
                *(pair_id, self.pool.id, answer.annotator_id, answer.browser),
                *(int(answer.kind), int(answer.origin), answer.label_code, answer.made_ms),
                *(answer.revision, answer.counted, answer.place, places),
            )
        )

    def store(self) -> None:
        pool = {"pool": self.pool.id}
        # Places are given up before others take them, as the unique constraint requires.
        recounts = sorted(self.recounts.items(), key=lambda item: item[0][0])
        steps: list[Step] = [
            (_RECOUNT, {"counted": counted, "place": place, "places": places, "annotations": ids})
            for (counted, place, places), ids in recounts
        ]
        if len(self.inserts) == 1:
            steps.append((_INSERT, dict(zip(_NEW_COLUMNS, self.inserts[0], strict=True))))
        elif self.inserts:
            run_steps(steps)
            steps = []
            columns = zip(_NEW_COLUMNS, zip(*self.inserts, strict=True), strict=True)
            insert_columns("annotation_annotation", dict(columns))
        steps += [(_DERIVE, new._asdict() | {"pairs": ids}) for new, ids in self.derived.items()]
        if any(self.statuses.values()):
            moved = {name: self.statuses[status] for status, name in enumerate(_COUNTERS)}
            steps.append((_COUNT_PAIRS, pool | moved))
        steps += [
            (_COUNT_ANSWERS, pool | {"annotator": annotator_id, "browser": browser} | totals)
            for (annotator_id, browser), totals in self.seats.items()
        ]
        run_steps(steps + pulling_back(self.pool, self.half_done, self.unseen))
