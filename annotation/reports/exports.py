"""The rows of the pair and annotation exports, streamed from one query each."""

import hmac
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain, islice
from typing import IO, TYPE_CHECKING

import orjson

from accounts.keys import key_for
from accounts.models import User
from annotation import clock
from annotation.formats.writers import Row, encode_table
from annotation.models import Annotation, Pair, Pool, Project
from annotation.reports.selection import select
from annotation.scales import Scale
from annotation.stats.outcome import TRASHED

if TYPE_CHECKING:
    from annotation.reports.consensus import ProjectConsensus

PAIR_FORMATS = ("jsonl", "opusparcus", "csv", "tsv", "xlsx")
ANNOTATION_FORMATS = ("jsonl", "csv", "tsv", "xlsx")
STATUSES = ("accepted", "discarded", "unfinished", "all")
CONSENSUS = ("rule", "model")

PAIR_FIELDS = ("id", "language", "sentence1", "sentence2", "status", "score", "label")
ANNOTATION_FIELDS = (
    *("pair_id", "language", "sentence1", "sentence2"),
    *("annotator", "label", "time", "counted"),
)
ROWS_AT_ONCE = 2000

_FINISHED = (Pair.Status.ACCEPTED, Pair.Status.DISCARDED)
_UNFINISHED = (Pair.Status.UNSEEN, Pair.Status.STARTED)
_STATUS_NAMES = {
    Pair.Status.UNSEEN.value: "unfinished",
    Pair.Status.STARTED.value: "unfinished",
    Pair.Status.ACCEPTED.value: "accepted",
    Pair.Status.DISCARDED.value: "discarded",
    Pair.Status.CHECK_ONLY.value: "check",
}


@dataclass(frozen=True)
class Export:
    fields: Sequence[str]
    rows: Generator[Row, None, None]

    def write(self, stream: IO[bytes], format: str) -> bool:
        """Returns whether there were any rows."""
        with closing(self.rows):  # If the reader goes away, the cursor must close at once.
            first = list(islice(self.rows, 1))
            rows = chain(first, self.rows)
            shaped = map(release_row, rows) if format == "opusparcus" else rows
            stream.writelines(encode_table(format, self.fields, shaped))
        return bool(first)


def release_row(row: Row) -> Row:
    """Where the scale has no scores, the label takes the score's column."""
    pair_id, _, first, second, _, score, label = row[:7]
    return pair_id, first, second, (label or "") if score is None else f"{score:.1f}"


def file_ending(format: str) -> str:
    return "txt" if format == "opusparcus" else format


def selected_pools(project: Project, language: str) -> list[Pool]:
    code = select(project, language).language
    pools = project.pools.filter(visible_through__gt=0)
    return list(pools.filter(language=code) if code else pools)


def pair_export(
    project: Project,
    language: str = "",
    status: str = "accepted",
    consensus: "ProjectConsensus | None" = None,
    extra_columns: bool = True,
) -> Export:
    """`consensus` is what `fitted_consensus` gave: a model, or None for the rule."""
    pools = selected_pools(project, language)
    extras = _extra_columns(project, pools) if extra_columns else []
    fields = [*PAIR_FIELDS, *(["confidence"] if consensus else []), "reason", "adjudicated"]
    fields += [f"source_{name}" for name in extras]
    return Export(fields, _pair_rows(project.scale, pools, status, consensus, extras))


def fitted_consensus(project: Project, method: str) -> "ProjectConsensus | None":
    if method != "model":
        return None
    from annotation.reports.consensus import project_consensus  # Loads NumPy.

    return project_consensus(project)


def _pair_rows(
    scale: Scale,
    pools: list[Pool],
    wanted: str,
    consensus: "ProjectConsensus | None",
    extras: list[str],
) -> Generator[Row, None, None]:
    languages = {pool.pk: pool.language for pool in pools}
    visible_through = {pool.pk: pool.visible_through for pool in pools}
    pairs = Pair.objects.filter(pool__in=pools).order_by("id")
    if wanted == "unfinished":
        pairs = pairs.filter(status__in=_UNFINISHED)
    elif wanted != "all":
        # The model may accept what the rule discards, and the other way round.
        pairs = pairs.filter(status__in=_FINISHED if consensus else [Pair.Status[wanted.upper()]])
    stored = pairs.values_list(
        *("id", "pool_id", "position", "external_id", "sentence1", "sentence2", "status", "score"),
        *("label_code", "discard_reason", "verdict_code", "extra"),
    )
    blanks = [""] * len(extras)
    for row in stored.iterator(ROWS_AT_ONCE):
        key, pool, position, pair_id, first, second, stage, score, code, reason, verdict, extra = (
            row
        )
        if position > visible_through[pool]:
            continue
        status = _STATUS_NAMES[stage]
        model_fields: tuple[float | None, ...] = ()
        if consensus:
            found = consensus.of(key) if stage in _FINISHED and verdict is None else None
            model_fields = (found.confidence if found else None,)
            if found and found.code == scale.trash_code:
                status, score, code, reason = "discarded", None, None, TRASHED
            elif found:
                status, score, code, reason = "accepted", found.score, found.code, ""
            if wanted not in (status, "all"):
                continue
        yield (
            *(pair_id, languages[pool], first, second, status, score),
            None if code is None else scale.values[code],
            *model_fields,
            *(reason, verdict is not None),
            *(map(orjson.loads(extra).get, extras, blanks) if extra and extras else blanks),
        )


def _extra_columns(project: Project, pools: list[Pool]) -> list[str]:
    languages = {pool.language for pool in pools}
    names = (
        name
        for batch in project.imports.order_by("id")
        if batch.added > batch.removed and not languages.isdisjoint(batch.positions)
        for name in batch.extra_columns
    )
    return list(dict.fromkeys(names))


def annotation_export(project: Project, language: str = "", anonymise: bool = False) -> Export:
    """Ratings only, pair by pair. Answers to check pairs and repeats are not annotations."""
    pools = selected_pools(project, language)
    return Export(ANNOTATION_FIELDS, _annotation_rows(project, pools, anonymise))


def _annotation_rows(
    project: Project, pools: list[Pool], anonymise: bool
) -> Generator[Row, None, None]:
    @cache
    def name_of(user_id: int) -> str:
        user = User.objects.only("username", "kind").get(pk=user_id)
        return pseudonym(project, user) if anonymise else user.username

    languages = {pool.pk: pool.language for pool in pools}
    labels = project.scale.values
    stored = (
        Annotation.objects.ratings()
        .filter(pool__in=pools)
        .order_by("pair_id", "id")
        .values_list(
            *("pair__external_id", "pool_id", "pair__sentence1", "pair__sentence2"),
            *("annotator_id", "label_code", "made_ms", "counted"),
        )
    )
    for pair_id, pool, first, second, user, code, made_ms, counted in stored.iterator(ROWS_AT_ONCE):
        time = None if made_ms is None else _iso_time(made_ms)
        yield pair_id, languages[pool], first, second, name_of(user), labels[code], time, counted


def pseudonym_key() -> bytes:
    return key_for("pseudonyms")


def pseudonym(project: Project, user: User) -> str:
    """The same in every export of a project, and of no use for linking two projects."""
    digest = hmac.digest(pseudonym_key(), f"{project.pk}:{user.pk}".encode(), "sha256")
    return f"{'simulated' if user.kind == User.Kind.SIMULATED else 'annotator'}-{digest[:6].hex()}"


def _iso_time(made_ms: int) -> str:
    hour, rest = divmod(made_ms, 3_600_000)
    return f"{_iso_hour(hour)}{_MINUTES_AND_SECONDS[rest // 1000]}{_FRACTIONS[rest % 1000]}"


_MINUTES_AND_SECONDS = [f":{second // 60:02}:{second % 60:02}" for second in range(3600)]
_FRACTIONS = [f".{ms:03}+00:00" for ms in range(1000)]


@lru_cache(maxsize=65536)
def _iso_hour(hour: int) -> str:
    """Formatting a whole datetime would take longer than all the rest of a row."""
    return f"{clock.to_datetime(hour * 3_600_000):%Y-%m-%dT%H}"
