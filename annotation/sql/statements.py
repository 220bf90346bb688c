"""Run hand-written SQL on either database.

Parameters are written `:name`, and `column IN :name` takes a list of integers.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from hashlib import sha256
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.utils import CursorWrapper

Row = tuple[Any, ...]
Step = tuple[str, dict[str, Any]]


class Frequent(str):
    """A statement that PostgreSQL plans once for each connection.

    Planning the allocator's statements takes several times as long as running them.
    """


class _Translated(NamedTuple):
    text: str
    names: list[str]
    lists: set[str]
    brackets: str
    preparation: str = ""

    def bind(self, values: dict[str, Any]) -> list[Any]:
        return [
            self.brackets % ",".join(str(int(number)) for number in values[name])
            if name in self.lists
            else values[name]
            for name in self.names
        ]


_prepared: WeakKeyDictionary[Any, set[str]] = WeakKeyDictionary()


class _Runner:
    """A cursor, and on PostgreSQL the writes that it has not sent yet."""

    def __init__(self, cursor: CursorWrapper) -> None:
        self.cursor = cursor
        self.unsent: list[bytes] = []

    def read(self, statement: str, values: dict[str, Any]) -> list[Row]:
        translated = _ready(self.cursor, statement)
        if self.unsent:
            self.unsent.append(self.cursor.mogrify(translated.text, translated.bind(values)))
            self.flush()
        else:
            self.cursor.execute(translated.text, translated.bind(values))
        return self.cursor.fetchall()

    def write(self, steps: list[Step]) -> None:
        for statement, alike in groupby(steps, itemgetter(0)):
            translated = _ready(self.cursor, statement)
            batch = [translated.bind(values) for _, values in alike]
            if self.cursor.db.vendor == "postgresql":
                self.unsent += [self.cursor.mogrify(translated.text, values) for values in batch]
            elif len(batch) == 1:
                self.cursor.execute(translated.text, batch[0])
            else:
                self.cursor.executemany(translated.text, batch)

    def flush(self) -> None:
        if self.unsent:
            script, self.unsent = b";".join(self.unsent), []
            self.cursor.execute(script.decode())

    def flush_first(self, execute: Callable[..., Any], *arguments: Any) -> Any:
        self.flush()
        return execute(*arguments)


_shared: ContextVar[_Runner | None] = ContextVar("shared runner", default=None)


def rows(statement: str, **values: Any) -> list[Row]:
    if runner := _shared.get():
        return runner.read(statement, values)
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        return _Runner(cursor).read(statement, values)


def run(statement: str, **values: Any) -> None:
    run_steps([(statement, values)])


def run_each(statement: str, each: Iterable[dict[str, Any]]) -> None:
    run_steps([(statement, values) for values in each])


def run_steps(steps: list[Step]) -> None:
    """Run statements in order; on PostgreSQL, in one round trip."""
    if runner := _shared.get():
        runner.write(steps)
        return
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        runner = _Runner(cursor)
        runner.write(steps)
        runner.flush()


def send_writes() -> None:
    """Before what Django does not see, such as COPY."""
    if runner := _shared.get():
        runner.flush()


@contextmanager
def few_round_trips() -> Iterator[None]:
    """First thing in an atomic block: share one cursor, and send writes with the next read.

    Each round trip made while holding a lock is a wait for everyone else. Nothing is reordered:
    any other statement, the ORM's included, sends the writes first.
    """
    database = connections[DEFAULT_DB_ALIAS]
    begins = database.vendor == "postgresql" and len(database.atomic_blocks) == 1
    with database.cursor() as cursor:
        runner = _Runner(cursor)
        token = _shared.set(runner)
        try:
            with database.execute_wrapper(runner.flush_first):
                if begins:
                    yield from _begun_and_committed_in_passing(runner)
                else:
                    yield
                    runner.flush()
        finally:
            _shared.reset(token)


def _begun_and_committed_in_passing(runner: _Runner) -> Iterator[None]:
    """The driver would spend a round trip on BEGIN and one on COMMIT. In autocommit it sends
    neither, while Django still knows that it is in an atomic block.
    """
    database = runner.cursor.db
    database.connection.autocommit = True
    runner.unsent.append(b"BEGIN")
    try:
        yield
        database.validate_no_broken_transaction()
        runner.unsent.append(b"COMMIT")
        runner.flush()
    except BaseException:
        with suppress(database.Database.Error):  # a lost connection has rolled back by itself
            runner.cursor.cursor.execute("ROLLBACK")
        raise


def _ready(cursor: CursorWrapper, statement: str) -> _Translated:
    translated = _translate(statement, cursor.db.vendor)
    if translated.preparation:
        known = _prepared.setdefault(cursor.db.connection, set())
        if translated.preparation not in known:
            cursor.execute(translated.preparation)  # this outlives a rollback
            known.add(translated.preparation)
    return translated


@lru_cache(maxsize=512, typed=True)
def _translate(statement: str, vendor: str) -> _Translated:
    names = re.findall(r":(\w+)", statement)
    lists = set(re.findall(r"IN :(\w+)", statement))
    if vendor != "postgresql":
        text = re.sub(r"IN (:\w+)", r"IN (SELECT value FROM json_each(\1))", statement)
        return _Translated(re.sub(r":\w+", "%s", text), names, lists, "[%s]")
    text = re.sub(r"IN (:\w+)", r"= ANY(CAST(\1 AS bigint[]))", statement)
    if not isinstance(statement, Frequent):
        return _Translated(re.sub(r":\w+", "%s", text), names, lists, "{%s}")
    names = list(dict.fromkeys(names))
    text = re.sub(r":(\w+)", lambda match: f"${names.index(match[1]) + 1}", text)
    plan = f"plan_{sha256(text.encode()).hexdigest()[:16]}"
    call = f"EXECUTE {plan}({', '.join(['%s'] * len(names))})"
    return _Translated(call, names, lists, "{%s}", f"PREPARE {plan} AS {text}")
