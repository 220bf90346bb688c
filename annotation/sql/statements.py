"""Run hand-written SQL on either database.

Parameters are written `:name`, and `column IN :name` takes a list of integers.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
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
_held_back: ContextVar[list[bytes] | None] = ContextVar("held_back", default=None)


def rows(statement: str, **values: Any) -> list[Row]:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        translated = _ready(cursor, statement)
        if held_back := _held_back.get():
            held_back.append(cursor.mogrify(translated.text, translated.bind(values)))
            _send(cursor, held_back)
        else:
            cursor.execute(translated.text, translated.bind(values))
        return cursor.fetchall()


def run(statement: str, **values: Any) -> None:
    run_steps([(statement, values)])


def run_each(statement: str, each: Iterable[dict[str, Any]]) -> None:
    run_steps([(statement, values) for values in each])


def run_steps(steps: list[Step]) -> None:
    """Run statements in order; on PostgreSQL, in one round trip."""
    if not steps:
        return
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        script = []
        for statement, alike in groupby(steps, itemgetter(0)):
            translated = _ready(cursor, statement)
            batch = [translated.bind(values) for _, values in alike]
            if cursor.db.vendor == "postgresql":
                script += [cursor.mogrify(translated.text, values) for values in batch]
            elif len(batch) == 1:
                cursor.execute(translated.text, batch[0])
            else:
                cursor.executemany(translated.text, batch)
        held_back = _held_back.get()
        if held_back is not None and isinstance(steps[0][0], Frequent):
            held_back += script
        elif script:
            _send(cursor, script)


@contextmanager
def few_round_trips() -> Iterator[None]:
    """Within a PostgreSQL transaction, send frequent writes along with the next read.

    Each round trip made while holding a lock is a wait for everyone else. Nothing is reordered:
    any other statement, the ORM's included, sends what has been held back first.
    """
    database = connections[DEFAULT_DB_ALIAS]
    held_back: list[bytes] = []

    def flush() -> None:
        if held_back:
            with database.cursor() as cursor:
                _send(cursor, held_back)

    def in_order(execute: Callable[..., Any], *arguments: Any) -> Any:
        flush()
        return execute(*arguments)

    token = _held_back.set(held_back)
    try:
        with database.execute_wrapper(in_order):
            yield
            flush()
    finally:
        _held_back.reset(token)


def _send(cursor: CursorWrapper, script: list[bytes]) -> None:
    text = b";".join(script).decode()
    script.clear()
    cursor.execute(text)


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
