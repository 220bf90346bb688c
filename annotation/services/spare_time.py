"""Work that no request should wait for, done in a small share of this process's time."""

import logging
import threading
import time
from collections.abc import Callable, Hashable

from django.db import connection

from annotation.pacing import let_server_catch_up

REST_FACTOR = 6

logger = logging.getLogger(__name__)


class SpareTime:
    """Calls a function for what is added, oldest first. What still waits at exit is dropped."""

    def __init__(self, work: Callable[..., object]) -> None:
        self._work = work
        self._waiting: dict[tuple[Hashable, ...], None] = {}
        self._lock = threading.Lock()
        self.thread: threading.Thread | None = None

    def add(self, *arguments: Hashable) -> None:
        """A call that is waiting already keeps its place, and is made once."""
        with self._lock:
            self._waiting[arguments] = None
            if self.thread is None:
                thread = threading.Thread(target=self._run, daemon=True)
                thread.start()
                self.thread = thread

    def _run(self) -> None:
        while arguments := self._next():
            start = time.monotonic()
            try:
                self._work(*arguments)
            except Exception:
                logger.exception("Work in the background failed")
                connection.close()  # it may be what is broken
            spent = time.monotonic() - start
            time.sleep(min(REST_FACTOR * spent, 2))
            let_server_catch_up(spent)
        connection.close()

    def _next(self) -> tuple[Hashable, ...]:
        with self._lock:
            if not self._waiting:
                self.thread = None
                return ()
            oldest = next(iter(self._waiting))
            del self._waiting[oldest]
            return oldest
