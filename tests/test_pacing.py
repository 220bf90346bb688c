import fcntl
import signal
import time
from contextlib import closing

import pytest
from django.db import connection

from annotation import pacing
from annotation.sql import locks
from annotation.sql.locks import giving_way, writing


@pytest.fixture
def pauses(monkeypatch, settings, tmp_path):
    """Sleeping takes no time here, but moves the clock and is noted."""
    settings.DATA_DIR = tmp_path
    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)
    monkeypatch.setattr(time, "monotonic", lambda: sum(slept))
    return slept


@pytest.fixture
def server(pauses):
    with closing(pacing.Backlog()) as backlog:
        yield backlog


def test_a_command_waits_only_while_the_server_is_behind_and_never_for_ever(server, pauses):
    pacing.let_server_catch_up(0.1)
    assert not pauses
    server.show(True)
    pacing.let_server_catch_up(0.1)
    assert sum(pauses) == pytest.approx(0.5, abs=0.02)
    pacing.let_server_catch_up(3600)
    assert sum(pauses) == pytest.approx(1.5, abs=0.04)
    server.show(False)
    pauses.clear()
    pacing.let_server_catch_up(0.1)
    assert not pauses


def test_any_computation_pauses(server, pauses):
    server.show(True)
    with pacing.pausing_for_server():
        while not pauses:
            sum(range(1000))
    assert sum(pauses) >= 0.19


@pytest.mark.django_db(transaction=True)
def test_no_pause_comes_while_writing_or_committing(server, pauses, monkeypatch):
    def commit_as_the_timer_fires(commit=connection.commit):
        signal.raise_signal(signal.SIGVTALRM)
        commit()

    server.show(True)
    monkeypatch.setattr(pacing, "_WORK_SECONDS", 600)
    monkeypatch.setattr(connection, "commit", commit_as_the_timer_fires)
    with pacing.pausing_for_server():
        with writing():
            signal.raise_signal(signal.SIGVTALRM)
        assert not pauses
        signal.raise_signal(signal.SIGVTALRM)
    assert pauses


@pytest.mark.django_db(transaction=True)
def test_a_long_series_gives_way_between_its_transactions(server, pauses):
    def pause_after_a_step():
        with giving_way(), writing():
            pauses[:] = [sum(pauses), 0.1]  # the step's own time
        return sum(pauses[2:])

    assert pause_after_a_step() < 0.01
    server.show(True)
    assert pause_after_a_step() == pytest.approx(0.5, abs=0.02)
    with writing():
        assert pause_after_a_step() == 0


@pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite has one writer")
def test_on_sqlite_it_gives_way_to_any_other_writer(db, pauses):
    with locks._turn_file() as turn:
        fcntl.flock(turn, fcntl.LOCK_EX)
        locks.give_way(0.1)
    assert pauses[-1] == 0.5
