"""Long commands pause while the server on the same machine is behind.

A lower priority would not do: Linux shares the processor out by service and by login first, and
PostgreSQL does its part of a command in a process of its own.
"""

import fcntl
import os
import signal
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar

from django.conf import settings

_PAUSE_FACTOR = 5
_LONGEST_PAUSE_SECONDS = 1
_POLL_SECONDS = 0.01
_WORK_SECONDS = 0.04

_may_pause = ContextVar("may pause", default=True)


class Backlog:
    """A shared lock on the data folder, held by each worker that has requests queued.

    It costs no write, and goes with a worker that is killed.
    """

    def __init__(self) -> None:
        self._folder = os.open(settings.DATA_DIR, os.O_RDONLY)
        self._raised = False

    def close(self) -> None:
        os.close(self._folder)

    def show(self, behind: bool) -> None:
        if behind != self._raised:
            with suppress(OSError):  # a command is looking just now
                fcntl.flock(
                    self._folder, (fcntl.LOCK_SH if behind else fcntl.LOCK_UN) | fcntl.LOCK_NB
                )
                self._raised = behind

    def is_shown(self) -> bool:
        try:
            fcntl.flock(self._folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        fcntl.flock(self._folder, fcntl.LOCK_UN)
        return False


def longest_pause(spent: float) -> float:
    """After so many seconds of work. It has a limit, so that every command comes to an end."""
    return min(_PAUSE_FACTOR * spent, _LONGEST_PAUSE_SECONDS)


def let_server_catch_up(spent: float) -> None:
    deadline = time.monotonic() + longest_pause(spent)
    with closing(Backlog()) as backlog:
        while backlog.is_shown() and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)


@contextmanager
def no_pausing() -> Iterator[None]:
    """Around a lock that the server may be waiting for."""
    token = _may_pause.set(False)
    try:
        yield
    finally:
        _may_pause.reset(token)


@contextmanager
def pausing_for_server() -> Iterator[None]:
    """Whatever the main thread computes inside, it stops now and then to let the server by."""

    def pause(*_: object) -> None:
        if _may_pause.get():
            let_server_catch_up(_WORK_SECONDS)
        signal.setitimer(signal.ITIMER_VIRTUAL, _WORK_SECONDS)

    signal.signal(signal.SIGVTALRM, pause)
    signal.setitimer(signal.ITIMER_VIRTUAL, _WORK_SECONDS)
    try:
        yield
    finally:
        signal.signal(signal.SIGVTALRM, signal.SIG_IGN)
