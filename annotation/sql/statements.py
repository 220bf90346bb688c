"""Run hand-written SQL on either database.

Parameters are written `:name`, and `column IN :name` takes a list of integers.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from django.db import connection

Row = tuple[Any, ...]


def rows(statement: str, **values: Any) -> list[Row]:
    with connection.cursor() as cursor:
        cursor.execute(*_bind(statement, values))
        return cursor.fetchall()


def run(statement: str, **values: Any) -> None:
    with connection.cursor() as cursor:
        cursor.execute(*_bind(statement, values))


def run_each(statement: str, each: Sequence[dict[str, Any]]) -> None:
    if not each:
        return
    text, names, _ = _translate(statement, connection.vendor)
    batch = [[values[name] for name in names] for values in each]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # psycopg2's executemany makes a round trip for every row.
            cursor.execute(b";".join(cursor.mogrify(text, values) for values in batch).decode())
        else:
            cursor.executemany(text, batch)


def _bind(statement: str, values: dict[str, Any]) -> tuple[str, list[Any]]:
    text, names, lists = _translate(statement, connection.vendor)
    for name in lists:
        listed = ",".join(str(int(number)) for number in values[name])
        values[name] = f"{{{listed}}}" if connection.vendor == "postgresql" else f"[{listed}]"
    return text, [values[name] for name in names]


@cache
def _translate(statement: str, vendor: str) -> tuple[str, list[str], set[str]]:
    names = re.findall(r":(\w+)", statement)
    lists = set(re.findall(r"IN :(\w+)", statement))
    among = (
        "= ANY(CAST(%s AS bigint[]))"
        if vendor == "postgresql"
        else "IN (SELECT value FROM json_each(%s))"
    )
    return re.sub(r":\w+", "%s", re.sub(r"IN :\w+", among, statement)), names, lists
