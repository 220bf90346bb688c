"""What imports and exports need from the database beyond the ORM."""

import fcntl
import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import orjson
from django.db import DatabaseError, connection

from annotation.sql.statements import Row, rows, run

_IMPORT_LOCKS = 0x696D70  # any number that no other advisory lock uses
_SQLITE_PARAMETERS = 999
_SQLITE_BULK_SETTINGS = {"synchronous": "NORMAL", "cache_size": "-24000", "temp_store": "MEMORY"}
_COPY_ESCAPES = (("\\", "\\\\"), ("\t", "\\t"), ("\n", "\\n"), ("\r", "\\r"))


@contextmanager
def import_turn(project_id: int, wait: bool) -> Iterator[bool]:
    """Yields whether this is now the project's only import. A killed process frees the lock."""
    if connection.vendor == "postgresql":
        key = {"space": _IMPORT_LOCKS, "project": project_id}
        function = "pg_advisory_lock" if wait else "pg_try_advisory_lock"
        held = rows(f"SELECT {function}(:space, :project)", **key)[0][0] is not False
        try:
            yield held
        finally:
            if held:
                with suppress(DatabaseError):  # A lost connection has freed it already.
                    run("SELECT pg_advisory_unlock(:space, :project)", **key)
        return
    with Path(f"{connection.settings_dict['NAME']}-import-{project_id}").open("ab") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            held = True
        except BlockingIOError:
            held = False
        yield held


@contextmanager
def bulk_writing() -> Iterator[None]:
    """Commits inside do not wait for the disk. The first ordinary commit after them does."""
    if connection.in_atomic_block:
        yield
        return
    postgres = connection.vendor == "postgresql"
    show, change = ("SHOW", "SET") if postgres else ("PRAGMA", "PRAGMA")
    wanted = {"synchronous_commit": "off"} if postgres else _SQLITE_BULK_SETTINGS
    before = {name: rows(f"{show} {name}")[0][0] for name in wanted}
    try:
        for name, value in wanted.items():
            run(f"{change} {name} = {value}")
        yield
    finally:
        for name, value in before.items():
            run(f"{change} {name} = {value}")


def insert_columns(table: str, columns: Mapping[str, Sequence[Any]]) -> None:
    """Insert rows that are given as one list of integers or of texts for each column."""
    names = ", ".join(columns)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            lines = map("\t".join, zip(*map(_as_copy_text, columns.values()), strict=True))
            data = io.BytesIO("\n".join(lines).encode())
            with connection.wrap_database_errors:
                cursor.copy_expert(f"COPY {table} ({names}) FROM STDIN", data, 1 << 16)
            return
        values = list(chain.from_iterable(zip(*columns.values(), strict=True)))
        row = f"({', '.join(['%s'] * len(columns))})"
        step = _SQLITE_PARAMETERS // len(columns) * len(columns)
        for size, batches in groupby(
            (values[at : at + step] for at in range(0, len(values), step)), len
        ):
            marks = ", ".join([row] * (size // len(columns)))
            cursor.executemany(f"INSERT INTO {table} ({names}) VALUES {marks}", list(batches))


def _as_copy_text(values: Sequence[Any]) -> list[str]:
    if not isinstance(values[0], str):
        return list(map(str, values))
    joined = "\0".join(values)
    for character, escape in _COPY_ESCAPES:
        joined = joined.replace(character, escape)
    return joined.split("\0")


def refresh_statistics(table: str) -> None:
    """PostgreSQL would plan for the table's old size until its own vacuum came round."""
    if connection.vendor == "postgresql":
        run(f"ANALYZE (SKIP_LOCKED) {table}")


def pairs_with_ids(
    pool_id: int, blocks: Sequence[int], external_ids: Sequence[str], columns: str
) -> list[Row]:
    if not (blocks and external_ids):
        return []
    select = f"SELECT {columns} FROM annotation_pair WHERE pool_id = %s"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                f"{select} AND block = ANY(%s) AND external_id = ANY(%s)",
                [pool_id, list(blocks), list(external_ids)],
            )
        else:
            listed = "IN (SELECT value FROM json_each(%s))"
            cursor.execute(
                f"{select} AND block {listed} AND external_id {listed}",
                [pool_id, orjson.dumps(list(blocks)).decode(), orjson.dumps(external_ids).decode()],
            )
        return cursor.fetchall()


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads inside see one state of the database, and hold up no writer."""
    if connection.in_atomic_block:
        yield
        return
    # Not `atomic`, which on SQLite takes the write lock.
    postgres = connection.vendor == "postgresql"
    run("BEGIN ISOLATION LEVEL REPEATABLE READ" if postgres else "BEGIN DEFERRED")
    try:
        yield
    finally:
        run("ROLLBACK")
