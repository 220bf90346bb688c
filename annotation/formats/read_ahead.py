"""Parse a file in a second process, while the first makes use of the rows."""

import multiprocessing
import signal
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice
from multiprocessing.connection import Connection
from typing import Any

from annotation.errors import UserError
from annotation.formats.rows import BadRow, PairRow
from annotation.formats.source import Source

READ_AHEAD_BYTES = 500_000  # a smaller file is read before a second process would pay
_ROWS_AT_ONCE = 200


def read_ahead(rows: Iterator[PairRow | BadRow], source: Source) -> Iterator[PairRow | BadRow]:
    """The same rows, and any error at the same place. It forks, so it is for commands only."""
    ours, theirs = multiprocessing.Pipe()
    reader = multiprocessing.get_context("fork").Process(
        target=_send, args=(rows, source, theirs, ours), daemon=True
    )
    with closing(theirs):
        reader.start()
    new_row: Any = tuple.__new__
    try:
        while True:
            try:
                batch, source.position, error = ours.recv()
            except (EOFError, OSError):
                raise UserError(f"The process that was reading {source.name} was killed.") from None
            for row in batch:
                yield new_row(PairRow if len(row) > 2 else BadRow, row)
            if error:
                raise error
            if not batch:
                return
    finally:
        reader.kill()
        reader.join()
        ours.close()


def _send(rows: Iterable[Any], source: Source, pipe: Connection, other_end: Connection) -> None:
    other_end.close()  # so that sending fails once the first process has gone
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    while True:
        batch: list[tuple[Any, ...]] = []
        error = None
        try:
            batch.extend(map(tuple, islice(rows, _ROWS_AT_ONCE)))  # plain ones pickle far faster
        except Exception as raised:
            error = raised
        try:
            pipe.send((batch, source.position, error))
        except OSError:
            return
        if error or not batch:
            return
