"""A backup is an SQLite database, whichever kind it was taken from.

So any SQLite tool can read it, and an old one is upgraded by the ordinary migrations.
"""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, DataError, IntegrityError, connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper

from accounts.models import User
from annotation.errors import UserError
from annotation.models import Annotation, Guidelines, Pair, Project, Seat
from annotation.sql import copying, whole_database
from opusparcus_annotate import installing
from opusparcus_annotate.environment import SQLITE


def back_up(target: Path) -> str:
    """Write the file, and say what it holds."""
    with installing.new_file(target) as draft:
        if connection.vendor == "sqlite":
            whole_database.snapshot_sqlite(draft)
        with _opened(draft) as file:
            if connection.vendor == "postgresql":
                _migrate(file)
                copying.copy_postgres_to(file)
            return contents(file.alias)


def restore(source: Path, name: str, overwrite: bool) -> tuple[str, Path | None]:
    """Replace everything. Returns what is there now, and where the replaced data was saved."""
    # A running server would go on using the old database's keys. One that starts waits its turn.
    if installing.is_being_served() or whole_database.has_other_clients():
        raise UserError("A server or a command is using this database. Stop it first.")
    with (
        whole_database.setup_turn(),
        tempfile.TemporaryDirectory(dir=settings.DATA_DIR, prefix=".restore-") as scratch,
        _opened(_checked_copy(source, name, Path(scratch, "copy"))) as file,
    ):
        if installing.missing_migrations(installing.applied_migrations(file), name):
            _migrate(file)
        saved = None
        if holds_real_data():
            if not overwrite:
                raise UserError(
                    f"This installation already holds {contents()}. To replace it all, add"
                    " --overwrite; a backup of it is then made first."
                )
            saved = installing.backup_path("before-restore")
            back_up(saved)
        try:
            if connection.vendor == "sqlite":
                whole_database.replace_sqlite_with(file)
            else:
                copying.replace_postgres_with(file)
        except (DataError, IntegrityError) as error:
            raise UserError(f"Nothing was changed: the database refuses {name}: {error}") from None
    return contents(), saved


def holds_real_data() -> bool:
    """Anything that someone has made, as opposed to what a first start and `--demo` make."""
    demo = Seat.objects.filter(annotator__kind=User.Kind.SIMULATED).values("pool__project")
    own = Project.objects.exclude(pk__in=demo)
    return (
        own.count() > 1
        or User.objects.filter(kind=User.Kind.ACCOUNT).exists()
        or Pair.objects.filter(pool__project__in=own).exists()
        or Guidelines.objects.filter(project__in=own).exists()
        or Annotation.objects.exclude(annotator__kind=User.Kind.SIMULATED).exists()
    )


def contents(alias: str = DEFAULT_DB_ALIAS) -> str:
    counts = {
        "project": Project.objects.using(alias).count(),
        "account": User.objects.using(alias).filter(kind=User.Kind.ACCOUNT).count(),
        "pair": Pair.objects.using(alias).count(),
        "annotation": Annotation.objects.using(alias).count(),
    }
    return ", ".join(f"{n:,} {thing}{'s' * (n != 1)}" for thing, n in counts.items())


def _checked_copy(source: Path, name: str, copy: Path) -> Path:
    """The original is never written to. SQLite does the copying, in case it has a -wal file."""
    try:
        with (
            closing(sqlite3.connect(f"{source.absolute().as_uri()}?mode=ro", uri=True)) as original,
            closing(sqlite3.connect(copy)) as database,
        ):
            original.backup(database)
            verdict = database.execute("PRAGMA quick_check(1)").fetchone()[0]
            tables = {table for (table,) in database.execute("SELECT name FROM sqlite_master")}
    except sqlite3.OperationalError as error:
        raise UserError(f"Cannot copy {name} into {settings.DATA_DIR}: {error}.") from None
    except sqlite3.DatabaseError as error:
        raise UserError(f"{name} is damaged or is not a backup: {error}.") from None
    if verdict != "ok":
        raise UserError(f"{name} is damaged. Use another backup.")
    if not {"django_migrations", Annotation._meta.db_table} <= tables:
        raise UserError(f"{name} is not a file that `backup` wrote.")
    return copy


@contextmanager
def _opened(path: Path) -> Iterator[BaseDatabaseWrapper]:
    """The file as a second database of Django's."""
    # A draft is flushed as a whole or thrown away, so it needs no durability of its own.
    pragmas = "PRAGMA journal_mode=MEMORY; PRAGMA synchronous=OFF; PRAGMA cache_size=-64000"
    alias = str(path)
    connections.settings[alias] = connection.settings_dict | {
        "ENGINE": SQLITE,
        "NAME": path,
        "OPTIONS": {"init_command": pragmas},
    }
    try:
        yield connections[alias]
    finally:
        connections[alias].close()
        del connections[alias], connections.settings[alias]


def _migrate(file: BaseDatabaseWrapper) -> None:
    call_command("migrate", database=file.alias, verbosity=0, skip_checks=True, interactive=False)
