"""Write transactions that wait their turn."""

import fcntl
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from django.db import connection, transaction

from annotation.pacing import let_server_catch_up, longest_pause, no_pausing
from annotation.sql.statements import Frequent, few_round_trips, run

_POOL_LOCKS = 0x706F6F  # any number that no other advisory lock uses
# An advisory lock is handed on in order, whereas all who wait for an updated row wake and race.
# The settings, which last for the transaction, keep to plans that walk an index: a plan is kept,
# and one made while a table was small would scan it.
_LOCK_POOL = Frequent(f"""
SELECT set_config('plan_cache_mode', 'force_generic_plan', true),
       set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
       set_config('enable_sort', 'off', true), pg_advisory_xact_lock({_POOL_LOCKS}, :pool)
""")


@contextmanager
def writing() -> Iterator[None]:
    """A transaction that writes. Keep it short: on SQLite it is the only one."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        with no_pausing(), transaction.atomic():
            yield
        return
    # SQLite's own waiting is a sleep that grows to 100 ms, and a busy import can starve it.
    # The kernel wakes those waiting for a file lock at once.
    with _turn_file() as turn:
        fcntl.flock(turn, fcntl.LOCK_EX)
        with transaction.atomic():
            yield


@contextmanager
def giving_way() -> Iterator[None]:
    """Around one transaction of a long series: afterwards, let those who waited catch up."""
    start = time.monotonic()
    yield
    if not connection.in_atomic_block:
        give_way(time.monotonic() - start)


def give_way(spent: float) -> None:
    """If others are waiting, pause for up to several times the seconds just spent."""
    if connection.vendor == "sqlite" and _others_are_writing():
        time.sleep(longest_pause(spent))
    else:
        let_server_catch_up(spent)


def _others_are_writing() -> bool:
    with _turn_file() as turn:
        for _ in range(2):
            time.sleep(0.001)  # whoever waited takes the lock meanwhile
            try:
                fcntl.flock(turn, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
            fcntl.flock(turn, fcntl.LOCK_UN)
    return False


@contextmanager
def _turn_file() -> Iterator[IO[bytes]]:
    with no_pausing(), Path(f"{connection.settings_dict['NAME']}-turn").open("ab", 0) as turn:
        yield turn


@contextmanager
def pool_turn(pool_id: int) -> Iterator[None]:
    """A transaction in which nobody else changes this pool. Lock several in the order of id."""
    with writing(), few_round_trips():
        if connection.vendor == "postgresql":
            run(_LOCK_POOL, pool=pool_id)
        yield
