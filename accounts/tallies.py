"""Counters that expire, kept in the database so that limits hold across workers and servers."""

import hmac
import time
from typing import NamedTuple

from django.db import connection
from django.db.models import F

from accounts.keys import key_for
from accounts.models import Tally

_ADD = """
INSERT INTO accounts_tally ("key", "count", expires) VALUES (%s, %s, %s)
ON CONFLICT ("key") DO UPDATE SET
  "count" = excluded."count"
    + CASE WHEN accounts_tally.expires > %s THEN accounts_tally."count" ELSE 0 END,
  expires = CASE WHEN accounts_tally.expires > %s THEN accounts_tally.expires
    ELSE excluded.expires END
RETURNING "count", expires
"""


class Total(NamedTuple):
    times: int
    seconds_left: int


def add(name: str, seconds: int, amount: int = 1) -> Total:
    """Count towards `name`, which starts again from nothing `seconds` after its first count."""
    now = int(time.time())
    with connection.cursor() as cursor:
        cursor.execute(_ADD, [_key(name), amount, now + seconds, now, now])
        [(times, expires)] = cursor.fetchall()
    if times == amount:  # a new row is the only way for the table to grow
        Tally.objects.filter(expires__lte=now).delete()
    return Total(times, expires - now)


def read(name: str) -> int:
    live = Tally.objects.filter(key=_key(name), expires__gt=int(time.time()))
    return live.values_list("count", flat=True).first() or 0


def take_back(*names: str) -> None:
    Tally.objects.filter(key__in=map(_key, names), count__gt=0).update(count=F("count") - 1)


def clear(name: str) -> None:
    Tally.objects.filter(key=_key(name)).delete()


def _key(name: str) -> str:
    # Names hold addresses, and passwords typed into the wrong field.
    return hmac.digest(key_for("tallies"), name.encode(errors="replace"), "sha256").hex()
