"""Locking and copying a database as a whole."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import connection

from annotation.sql.statements import rows

_SETUP_LOCK = 0x6F707573  # any number, as long as every server uses the same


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


def snapshot_sqlite(target: Path) -> None:
    """Copy to an empty file as of one moment, without holding up writers or keeping freed pages."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [os.fspath(target)])
