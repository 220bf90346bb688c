"""A gunicorn worker that answers one request at a time for as long as the answers come quickly.

Threads that share the interpreter slow each other, above all the one that holds a pool's lock,
and each warms up a database connection of its own. So one thread works through the queue, and
another takes over only when it is held up: by a slow page, a slow client or a lock.
"""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any

from gunicorn.workers import gthread

from annotation.pacing import Backlog

PATIENCE_SECONDS = 0.03
BACKLOG_REQUESTS = 3


class _Shift:
    """One thread's time at the head of the queue."""

    busy_since: float | None = None


class Relay:
    """An executor whose owner calls `relieve` now and then."""

    def __init__(self, threads: int) -> None:
        self._size = threads
        self._threads = ThreadPoolExecutor(threads)
        self._jobs: SimpleQueue[tuple[Future[Any], Callable[..., Any], Any] | None] = SimpleQueue()
        self._start_shift()

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        future: Future[Any] = Future()
        self._jobs.put((future, function, arguments))
        return future

    def relieve(self) -> int:
        """If jobs wait behind a slow one, hand them to another thread. Says how many wait."""
        waiting, since = self._jobs.qsize(), self._shift.busy_since
        if waiting and since is not None and time.monotonic() - since > PATIENCE_SECONDS:
            self._start_shift()
        return waiting

    def shutdown(self, wait: bool) -> None:
        for _ in range(self._size):
            self._jobs.put(None)
        self._threads.shutdown(wait)

    def _start_shift(self) -> None:
        self._shift = _Shift()
        self._threads.submit(self._work, self._shift)

    def _work(self, shift: _Shift) -> None:
        while self._shift is shift and (job := self._jobs.get()):
            future, function, arguments = job
            shift.busy_since = time.monotonic()
            try:
                future.set_result(function(*arguments))
            except BaseException as error:
                future.set_exception(error)
            shift.busy_since = None


class Worker(gthread.ThreadWorker):
    def get_thread_pool(self) -> Relay:
        return Relay(self.cfg.threads)

    def init_process(self) -> None:
        self.backlog = Backlog()
        try:
            super().init_process()
        finally:  # after a crash too, or the process would wait for its idle thread for ever
            self.tpool.shutdown(wait=False)

    def wait_for_and_dispatch_events(self, timeout: float) -> None:
        waiting = self.tpool.relieve()
        self.backlog.show(waiting >= BACKLOG_REQUESTS)
        super().wait_for_and_dispatch_events(PATIENCE_SECONDS / 3 if waiting else timeout)
