import threading

import pytest

from opusparcus_annotate import worker
from tests.trials.programs import wait_until


@pytest.fixture
def relay():
    relay = worker.Relay(threads=2)
    yield relay
    relay.shutdown(wait=True)


def test_quick_jobs_share_one_thread_and_keep_their_order(relay, monkeypatch):
    monkeypatch.setattr(worker, "PATIENCE_SECONDS", 600)
    done = []
    jobs = [relay.submit(lambda n: done.append((n, threading.get_ident())), n) for n in range(50)]
    wait_until(lambda: not relay.relieve() and jobs[-1].done())
    assert done == [(n, done[0][1]) for n in range(50)]


def test_a_stuck_job_holds_up_no_other(relay):
    for _ in range(3):  # more often than there are threads, so each must come back
        freed = threading.Event()
        stuck, quick = relay.submit(freed.wait), relay.submit(int, "7")
        wait_until(lambda quick=quick: not relay.relieve() and quick.done())
        assert (quick.result(), stuck.done()) == (7, False)
        freed.set()
        assert stuck.result(60)


def test_jobs_wait_while_every_thread_is_stuck_and_run_afterwards(relay):
    freed = threading.Event()
    *_, last = [relay.submit(freed.wait) for _ in range(3)]
    wait_until(lambda: relay.relieve() == 1)
    freed.set()
    wait_until(lambda: not relay.relieve() and last.done())
    assert last.result()


def test_a_failing_job_does_not_end_the_thread(relay):
    assert isinstance(relay.submit(int, "x").exception(60), ValueError)
    assert relay.submit(int, "1").result(60) == 1
