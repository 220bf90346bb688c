"""gunicorn, set up so that nobody waits for someone else's slow or silent connection."""

import errno
import gc
import logging
import os
import socket
import struct
import sys
import time
from collections.abc import Callable
from typing import Any
from wsgiref.types import WSGIApplication

from django.db import connections
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication
from gunicorn.workers import gthread

from annotation.errors import UserError

# Each thread keeps a database connection. Two servers stay within PostgreSQL's default of 100.
THREADS = 8
MOST_WORKERS = 4
STALLED_SECONDS = 60


def default_workers() -> int:
    return min(MOST_WORKERS, (os.cpu_count() or 1) + 1)


def listen(host: str, port: int, patience: float) -> socket.socket:
    """Take the port here and not in gunicorn, so that a mistake gets one clear line."""
    try:
        listener = _bind(host, port, time.monotonic() + patience)
    except OSError as error:
        reason = (
            "No such host" if isinstance(error, socket.gaierror) else os.strerror(error.errno or 0)
        )
        raise UserError(
            f"Cannot listen on {host}, port {port}: {reason}. Choose another --host or --port."
        ) from None
    # Connections inherit these, so a client that stops halfway gives its thread back.
    for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
        listener.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", STALLED_SECONDS, 0))
    return listener


def _bind(host: str, port: int, deadline: float) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    while True:
        try:
            return socket.create_server(
                (host, port), family=family, backlog=2048, dualstack_ipv6=host == "::"
            )
        except OSError as error:
            if error.errno != errno.EADDRINUSE or time.monotonic() >= deadline:
                raise
        time.sleep(0.1)


class Server(BaseApplication):
    def __init__(self, listener: socket.socket, workers: int, ready: Callable[[], None]) -> None:
        self.options: dict[str, Any] = {
            "bind": f"fd://{listener.detach()}",
            "workers": workers,
            "worker_class": "opusparcus_annotate.worker.Worker",
            "threads": THREADS,
            "keepalive": 75,  # longer than proxies keep theirs, so that they hang up first
            "timeout": 120,
            "graceful_timeout": 8,
            "preload_app": True,
            "loglevel": "warning",
            "proc_name": "opusparcus",
            "control_socket_disable": True,
            "forwarded_allow_ips": "",  # what a proxy says is judged in gateway.py alone
            "when_ready": lambda arbiter: ready(),
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)
        # Browsers open spare connections. Each would take a thread for five seconds before
        # gunicorn let it wait in the event loop. Its timeout constant cannot be lowered instead,
        # as that also closes live connections whenever a thread is kept waiting for the CPU.
        wait_for_data = gthread.TConn.wait_for_data
        gthread.TConn.wait_for_data = lambda connection, timeout: wait_for_data(connection, 0)
        logging.getLogger("gunicorn.error").addFilter(_names_no_address)

    def load(self) -> WSGIApplication:
        """Load everything once, before the workers are forked."""
        from opusparcus_annotate.wsgi import application

        get_resolver().reverse_dict  # noqa: B018
        connections.close_all()
        gc.freeze()
        # A thread that holds a database lock must not wait Python's usual 5 ms for its turn.
        sys.setswitchinterval(0.0002)
        return application


def _names_no_address(record: logging.LogRecord) -> bool:
    """gunicorn logs a malformed request with its sender's address, and may quote its headers."""
    return not str(record.msg).startswith("Invalid request from ip=")
