"""The limit on requests to public projects from one address, across all workers and servers."""

import math
import threading
import time
from collections import Counter

from django.http import HttpRequest

from accounts import tallies
from accounts.addresses import client_address

PER_MINUTE = 2400  # a lecture hall of 120, each answering every three seconds
# A worker reports to the database only this often, so it may let this many too many through.
BATCH = 20
_MOST_REMEMBERED = 10_000

_unreported: Counter[str] = Counter()
_refused_until: dict[str, float] = {}
_lock = threading.Lock()


def seconds_to_wait(request: HttpRequest) -> int:
    """Count this request. 0 means that it may go ahead."""
    address = client_address(request)
    wait = _refused_until.get(address, 0) - time.time()
    if wait > 0:
        return math.ceil(wait)
    with _lock:
        if len(_unreported) + len(_refused_until) > _MOST_REMEMBERED:
            forget()
        _unreported[address] += 1
        if _unreported[address] < BATCH:
            return 0
        del _unreported[address]
    total = tallies.add(f"requests from {address}", 60, BATCH)
    if total.times <= PER_MINUTE:
        return 0
    _refused_until[address] = time.time() + total.seconds_left
    return total.seconds_left


def forget() -> None:
    """Empty this worker's memory. The shared counts stay."""
    _unreported.clear()
    _refused_until.clear()
