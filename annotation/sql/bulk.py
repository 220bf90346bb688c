"""What imports and exports need from the database beyond the ORM."""

import fcntl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import orjson
from django.db import DatabaseError, connection

from annotation.sql.statements import Row, rows, run

_IMPORT_LOCKS = 0x696D70  # any number that no other advisory lock uses
_WRITER_LOCKS = _IMPORT_LOCKS + 1
_SQLITE_BULK_SETTINGS = {
    "synchronous": "NORMAL",
    "cache_size": "-24000",
    "temp_store": "MEMORY",
    "wal_autocheckpoint": "10000",
}


@contextmanager
def import_turn(project_id: int, wait: bool) -> Iterator[bool]:
    """Yields whether this is now the project's only import. A killed process frees the lock."""
    if connection.vendor == "postgresql":
        key = {"space": _IMPORT_LOCKS, "project": project_id}
        function = "pg_advisory_lock" if wait else "pg_try_advisory_lock"
        held = rows(f"SELECT {function}(:space, :project)", **key)[0][0] is not False
        try:
            if held:  # The writers of an import that was cut off may still be at work.
                run(f"SELECT pg_advisory_xact_lock({_WRITER_LOCKS}, :project)", **key)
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


def join_import(project_id: int) -> None:
    """Give this thread's PostgreSQL connection, for good, to the import that has its turn."""
    run(f"SELECT pg_advisory_lock_shared({_WRITER_LOCKS}, :project)", project=project_id)
    run("SET synchronous_commit = off")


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
