"""Bring the database up to date before any command runs."""

import fcntl
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.exceptions import MigrationSchemaMissing

from accounts.models import Installation
from annotation.errors import UserError
from annotation.sql.whole_database import setup_turn, snapshot_sqlite, text_encoding

Migrations = set[tuple[str, str]]


def set_up() -> None:
    with setup_turn():
        if not prepare_migration():
            return
        if (encoding := text_encoding()) != "UTF8":
            raise UserError(
                f"The {describe_database()} has the encoding {encoding}, which cannot hold every"
                " language. Create it with: createdb --encoding UTF8 --template template0 NAME"
            )
        try:
            call_command("migrate", verbosity=0, skip_checks=True, interactive=False)
        except MigrationSchemaMissing as error:
            reason = str(error.__context__).partition("\n")[0]
            raise UserError(
                f"Cannot create tables ({describe_database()}): {reason}. The database must"
                " belong to the user who connects to it."
            ) from None
        Installation.objects.get_or_create(pk=1)


def prepare_migration() -> bool:
    """Say whether there is anything to migrate, and if so back up an SQLite file first."""
    applied = applied_migrations(connection)
    if not missing_migrations(applied, "The database"):
        return False
    if applied and connection.vendor == "sqlite":
        saved = backup_path("before-upgrade")
        with new_file(saved) as draft:
            snapshot_sqlite(draft)
        print(f"Upgrading the database. The old one is saved as {saved}", file=sys.stderr)
    return True


def applied_migrations(database: BaseDatabaseWrapper) -> Migrations:
    with database.cursor() as cursor:
        if "django_migrations" not in database.introspection.table_names(cursor):
            return set()
        cursor.execute("SELECT app, name FROM django_migrations")
        return set(cursor.fetchall())


def missing_migrations(applied: Migrations, subject: str) -> Migrations:
    """Goes by file names, which costs a hundredth of loading the migrations."""
    known = {
        (app.label, path.stem)
        for app in apps.get_app_configs()
        for path in Path(app.path, "migrations").glob("[0-9]*.py")
    }
    if applied - known:
        raise UserError(
            f"{subject} was made by a newer version of Opusparcus, or by another program:"
            f" this version does not know its migration {'.'.join(min(applied - known))}."
        )
    return known - applied


def backup_path(occasion: str) -> Path:
    folder = settings.DATA_DIR / "backups"
    folder.mkdir(exist_ok=True)
    return folder / f"{occasion}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.sqlite3"


@contextmanager
def new_file(target: Path) -> Iterator[Path]:
    """An empty, private draft, which becomes `target` once it is whole and on disk."""
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".opusparcus-") as scratch:
        draft = Path(scratch, "draft")
        draft.touch(0o600)
        yield draft
        _flush(draft)
        draft.replace(target)
    _flush(target.parent)


def describe_database() -> str:
    config = connection.settings_dict
    if connection.vendor == "sqlite":
        return str(config["NAME"])
    port = f":{config['PORT']}" if config["PORT"] else ""
    return f"PostgreSQL database {config['NAME']} at {config['HOST'] or 'localhost'}{port}"


@contextmanager
def serving() -> Iterator[None]:
    """Mark the data folder as in use, for as long as any worker lives."""
    with _serving_lock() as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
        yield


def is_being_served() -> bool:
    with _serving_lock() as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def _serving_lock() -> BinaryIO:
    return (settings.DATA_DIR / "serving.lock").open("ab")


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
