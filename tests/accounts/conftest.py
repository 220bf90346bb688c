import time

import pytest

from accounts import proxies, rate_limit


@pytest.fixture(autouse=True)
def fresh_worker(project, monkeypatch):
    """What a worker remembers between requests must not pass from one test to the next."""
    monkeypatch.setattr(proxies, "_quiet_until", 0.0)
    yield
    rate_limit.forget()


@pytest.fixture
def wait(monkeypatch):
    def move_clock(seconds):
        then = time.time() + seconds
        monkeypatch.setattr(time, "time", lambda: then)

    return move_clock
