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

PATIENCE_SECONDS = 0.03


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

    def relieve(self) -> bool:
        """If jobs wait behind a slow one, hand them to another thread. Says whether any wait."""
        if self._jobs.empty():
            return False
        since = self._shift.busy_since
        if since is not None and time.monotonic() - since > PATIENCE_SECONDS:
            self._start_shift()
        return True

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
        try:
            super().init_process()
        finally:  # after a crash too, or the process would wait for its idle thread for ever
            self.tpool.shutdown(wait=False)

    def wait_for_and_dispatch_events(self, timeout: float) -> None:
        jobs_wait = self.tpool.relieve()
        super().wait_for_and_dispatch_events(PATIENCE_SECONDS / 3 if jobs_wait else timeout)
