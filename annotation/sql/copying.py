"""Copy every row between an SQLite file and PostgreSQL. Both have the current schema."""

import os
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import DateTimeField, Model

from annotation.sql.bulk import snapshot
from annotation.sql.bulk_insert import insert_columns
from annotation.sql.statements import Row, run

_CHUNK_ROWS = 5000


def copy_postgres_to(file: BaseDatabaseWrapper) -> None:
    """Every table is read as of the same moment, and no writer waits."""
    with (
        Path(file.settings_dict["NAME"]).open("rb") as draft,
        file.constraint_checks_disabled(),
        transaction.atomic(file.alias),
        snapshot(),
    ):
        for model in _models():
            fields = model._meta.concrete_fields
            has_times = any(isinstance(field, DateTimeField) for field in fields)
            insert = f"INSERT INTO {_table(model)} ({', '.join(_columns(model))})"
            with file.cursor() as cursor:
                cursor.execute(f"DELETE FROM {_table(model)}")  # what the migrations put there
                for chunk in _chunks(connection, model):
                    cursor.executemany(
                        f"{insert} VALUES ({', '.join(['%s'] * len(fields))})",
                        [_with_sqlite_times(row, file) for row in chunk] if has_times else chunk,
                    )
                    os.fsync(draft.fileno())  # all at once, it would hold up the server's commits


def replace_postgres_with(file: BaseDatabaseWrapper) -> None:
    """One transaction: if it fails, the old rows are all still there."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(f"TRUNCATE {', '.join(map(_table, _models()))}")
        for model in _models():
            for chunk in _chunks(file, model):
                columns = zip(_columns(model), zip(*chunk, strict=True), strict=True)
                insert_columns(_table(model), dict(columns))
        for statement in connection.ops.sequence_reset_sql(no_style(), _models()):
            cursor.execute(statement)
    run(f"ANALYZE {', '.join(map(_table, _models()))}")


def _models() -> list[type[Model]]:
    every = apps.get_models(include_auto_created=True)
    return [model for model in every if model._meta.managed and not model._meta.proxy]


def _table(model: type[Model]) -> str:
    return f'"{model._meta.db_table}"'


def _columns(model: type[Model]) -> list[str]:
    return [f'"{field.column}"' for field in model._meta.concrete_fields]


def _chunks(database: BaseDatabaseWrapper, model: type[Model]) -> Iterator[list[Row]]:
    with database.chunked_cursor() as cursor:
        cursor.execute(f"SELECT {', '.join(_columns(model))} FROM {_table(model)}")
        while chunk := cursor.fetchmany(_CHUNK_ROWS):
            yield chunk


def _with_sqlite_times(row: Row, file: BaseDatabaseWrapper) -> Row:
    adapt = file.ops.adapt_datetimefield_value
    return tuple(adapt(value) if isinstance(value, datetime) else value for value in row)
