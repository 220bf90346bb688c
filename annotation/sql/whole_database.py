"""The database as a whole: its health, its lock and its copies."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import DatabaseError, InterfaceError, OperationalError, connection
from django.db.backends.base.base import BaseDatabaseWrapper

from annotation.sql.locks import give_way
from annotation.sql.statements import rows

_STEPS_BETWEEN_PAUSES = 500_000  # of SQLite's virtual machine: some tens of milliseconds
_SETUP_LOCK = 0x6F707573  # any number, as long as every server uses the same


def is_outage(error: Exception) -> bool:
    """Whether the database is at fault (down, full, damaged) and not our statement."""
    # A damaged SQLite file, and at times a connection cut off in mid-answer, is a bare one.
    return type(error) in (DatabaseError, InterfaceError, OperationalError)


@contextmanager
def setup_turn() -> Iterator[None]:
    """Keeps out every other process that sets this database up, on whatever machine."""
    if connection.vendor == "postgresql":
        rows("SELECT pg_advisory_lock(:key)", key=_SETUP_LOCK)
        try:
            yield
        finally:
            if connection.connection is not None and connection.is_usable():
                rows("SELECT pg_advisory_unlock(:key)", key=_SETUP_LOCK)
        return
    # Taken before connecting: two first connections would collide in switching to WAL.
    path = Path(connection.settings_dict["NAME"])
    with Path(f"{path}-setup").open("ab") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists():
            path.touch(0o600)
        yield


def text_encoding() -> str:
    return rows("SHOW server_encoding")[0][0] if connection.vendor == "postgresql" else "UTF8"


def snapshot_sqlite(target: Path) -> None:
    """Copy to an empty file as of one moment, without holding up writers or keeping freed pages."""
    resumed = time.monotonic()

    def pause() -> None:
        # At full speed, or flushed all at once, the copy would keep commits waiting for the disk.
        nonlocal resumed
        os.fsync(draft.fileno())
        give_way(time.monotonic() - resumed)
        resumed = time.monotonic()

    with target.open("rb") as draft, connection.cursor() as cursor:
        connection.connection.set_progress_handler(pause, _STEPS_BETWEEN_PAUSES)
        try:
            cursor.execute("VACUUM INTO %s", [os.fspath(target)])
        finally:
            connection.connection.set_progress_handler(None, 0)


def replace_sqlite_with(file: BaseDatabaseWrapper) -> None:
    """One transaction: if it fails, the old rows are all still there."""
    file.ensure_connection()
    connection.ensure_connection()
    with connection.wrap_database_errors:
        file.connection.backup(connection.connection)


def has_other_clients() -> bool:
    """Whether another of our processes, on whatever machine, is connected to PostgreSQL."""
    return connection.vendor == "postgresql" and bool(
        rows(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database()"
            " AND application_name = current_setting('application_name')"
            " AND pid <> pg_backend_pid()"
        )
    )
