"""Insert many rows that are given as one list for each column."""

import io
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, cycle, groupby
from typing import Any

from django.db import OperationalError, connection

from annotation.sql.bulk import bulk_writing, join_import
from annotation.sql.locks import giving_way, writing
from annotation.sql.statements import rows, send_writes

Columns = dict[str, Sequence[Any]]

# PostgreSQL gives a connection one core, and indexing takes longer than all the rest of an import.
_CONNECTIONS = 2
SIDE_BY_SIDE_FROM = 50_000  # rows
_ID_LOCK = 0x696473  # any number that no other advisory lock uses
_SQLITE_PARAMETERS = 999
_NULL = "\\N"
_RESERVE_IDS = f"""
SELECT setval(ids, nextval(ids) + :count - 1) - :count + 1
FROM (SELECT pg_get_serial_sequence(:table, 'id') AS ids, pg_advisory_xact_lock({_ID_LOCK})) AS turn
"""


def insert_chunks(
    table: str, chunks: Iterable[Columns], count: int, project_id: int
) -> Generator[int, None, None]:
    """For an import that has its turn: a transaction for each chunk, with ids in their order.

    Yields the size of each chunk once it is stored. `count` is the sum of those.
    """
    with ExitStack() as stack:
        writers = _writers(stack, project_id) if count >= SIDE_BY_SIDE_FROM else []
        if connection.vendor == "postgresql":
            # An answer also shows that the import still had its turn when the writers joined it.
            chunks = _numbered(chunks, rows(_RESERVE_IDS, table=table, count=count)[0][0])
        if not writers:
            with bulk_writing():
                yield from (_store(table, chunk) for chunk in chunks)
            return
        underway: deque[Future[int]] = deque()
        for writer, chunk in zip(cycle(writers), chunks):
            underway.append(writer.submit(_store, table, chunk))
            if len(underway) > len(writers):
                yield underway.popleft().result()
        yield from (stored.result() for stored in underway)


def _numbered(chunks: Iterable[Columns], next_id: int) -> Iterator[Columns]:
    for chunk in chunks:
        yield chunk | {"id": range(next_id, next_id := next_id + _length(chunk))}


def _writers(stack: ExitStack, project_id: int) -> list[ThreadPoolExecutor]:
    """As many as can be had. A server's thread gets none: it may outlive the right to start one."""
    writers = []
    in_command = threading.current_thread() is threading.main_thread()
    if connection.vendor == "postgresql" and in_command and not connection.in_atomic_block:
        with suppress(OperationalError):  # too many connections
            for _ in range(_CONNECTIONS):
                writers.append(stack.enter_context(_writer(project_id)))
    return writers


@contextmanager
def _writer(project_id: int) -> Iterator[ThreadPoolExecutor]:
    """A thread with a connection of its own."""
    with ThreadPoolExecutor(1) as thread:
        try:
            thread.submit(join_import, project_id).result()
            yield thread
        finally:
            thread.submit(lambda: connection.close())


def _store(table: str, chunk: Columns) -> int:
    with giving_way(), writing():
        insert_columns(table, chunk)
    return _length(chunk)


def _length(chunk: Columns) -> int:
    return len(next(iter(chunk.values())))


def insert_columns(table: str, columns: Columns) -> None:
    names = ", ".join(columns)
    send_writes()
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            lines = map("\t".join, zip(*map(_as_copy_text, columns.values()), strict=True))
            data = "\n".join(lines).encode()
            with connection.wrap_database_errors:
                # In one piece, or each would wait for the interpreter.
                cursor.copy_expert(
                    f"COPY {table} ({names}) FROM STDIN", io.BytesIO(data), len(data)
                )
            return
        values = list(chain.from_iterable(zip(*columns.values(), strict=True)))
        row = f"({', '.join(['%s'] * len(columns))})"
        step = _SQLITE_PARAMETERS // len(columns) * len(columns)
        for size, batches in groupby(
            (values[at : at + step] for at in range(0, len(values), step)), len
        ):
            marks = ", ".join([row] * (size // len(columns)))
            cursor.executemany(f"INSERT INTO {table} ({names}) VALUES {marks}", list(batches))


def _as_copy_text(values: Sequence[Any]) -> Sequence[str]:
    kinds = set(map(type, values))
    if str not in kinds:
        return [_NULL if value is None else str(value) for value in values]
    if kinds == {str} and _escaped(joined := "".join(values)) == joined:
        return values
    return [_NULL if value is None else _escaped(str(value)) for value in values]


def _escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace("\t", "\\t").replace("\n", "\\n").replace("\r", "\\r")
