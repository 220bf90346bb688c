"""Each fault strikes while a crowd works and one person sits at the page in Chromium."""

import re
import resource
from contextlib import ExitStack
from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect

from tests.browser.steps import log_in
from tests.server import Site, free_port
from tests.trials.crowd import FULL, ROUNDS, Crowd
from tests.trials.programs import postgres, small_disk

full_run_only = pytest.mark.skipif(not FULL, reason="`make trials` runs this")


class Person:
    def __init__(self, page, site, crowd):
        self.page, self.crowd, self.status = page, crowd, page.locator("#save-status")
        log_in(page, "browser", f"{site.url}/accounts/login/")
        self.rate("4")
        self.catches_up()

    def rate(self, label):
        sentence = self.page.locator("#sentence1")
        expect(sentence).to_contain_text("First")
        text = sentence.inner_text().strip()
        self.page.keyboard.press(label)
        expect(sentence).not_to_have_text(text)
        self.crowd.acknowledged["browser", text] = label  # it must get there in the end

    def is_told_that_nothing_is_saved(self):
        self.rate("2")
        expect(self.page.locator("#trouble")).to_be_visible()
        expect(self.status).to_contain_text(re.compile("not saved|not saving|unsaved", re.I))

    def catches_up(self):
        expect(self.status).to_have_text("All saved", timeout=90_000)
        expect(self.page.locator("#trouble")).to_be_hidden()


def test_the_server_is_killed(site, page):
    crowd, port = Crowd(site), free_port()
    with ExitStack() as server:  # closing it sends SIGKILL to gunicorn and all its workers
        server.enter_context(site.serving(port=port))
        person = Person(page, site, crowd)
        with crowd.working(site.url):
            for _ in range(ROUNDS):
                crowd.goes_on()
                server.close()
                crowd.meets("no answer")
                person.is_told_that_nothing_is_saved()
                server.enter_context(site.serving(port=port))
                person.catches_up()
            crowd.goes_on()
    assert set(crowd.outcomes) == {200, "no answer"}
    crowd.assert_nothing_lost(site)


def test_postgres_crashes_and_restarts(postgres_site, cluster, page):
    crowd = Crowd(postgres_site)
    with postgres_site.serving() as site:
        person = Person(page, site, crowd)
        with crowd.working(site.url):
            for number in range(ROUNDS):
                crowd.goes_on()
                cluster.stop("fast" if number % 2 else "immediate")
                try:
                    crowd.meets(503)
                    person.is_told_that_nothing_is_saved()
                    for path in ("/healthz", "/p/default/"):
                        assert requests.get(site.url + path).status_code == 503
                finally:
                    cluster.start()
                person.catches_up()
            crowd.goes_on()

        # With nobody at work, a restart costs not even one request.
        page.close()
        cluster.stop("fast")
        cluster.start()
        assert {requests.get(f"{site.url}/healthz").status_code for _ in range(40)} == {200}
    assert set(crowd.outcomes) == {200, 503}
    crowd.assert_nothing_lost(site)


def run_out_of_room(site, page, fill, make_room):
    crowd = Crowd(site)
    with site.serving("--workers", "2"):
        person = Person(page, site, crowd)
        with crowd.working(site.url):
            for _ in range(min(ROUNDS, 3)):
                crowd.goes_on()
                fill()
                crowd.meets(503)
                person.is_told_that_nothing_is_saved()
                make_room()
                person.catches_up()
            crowd.goes_on()
    assert set(crowd.outcomes) == {200, 503}
    crowd.assert_nothing_lost(site)
    check = "from annotation.sql.statements import rows; print(rows('PRAGMA integrity_check'))"
    assert site.run("shell", "-v0", "-c", check).stdout == "[('ok',)]\n"


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Needs Linux's prlimit")
def test_no_file_can_be_written_to(sqlite_site, page):
    """A full disk as near as it can be had without the right to mount one."""

    def limit_workers(size):
        server = sqlite_site.process.pid
        for worker in Path(f"/proc/{server}/task/{server}/children").read_text().split():
            resource.prlimit(int(worker), resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    run_out_of_room(
        sqlite_site, page, lambda: limit_workers(0), lambda: limit_workers(resource.RLIM_INFINITY)
    )


@full_run_only
def test_the_disk_under_sqlite_fills_up(sqlite_site, page):
    site, arguments = sqlite_site, sqlite_site.arguments
    with small_disk(site.folder / "data") as disk:
        site.arguments = lambda *given: disk.enter + arguments(*given)
        run_out_of_room(site, page, disk.fill, disk.make_room)


@full_run_only
def test_the_disk_under_postgres_fills_up(tmp_path):
    with postgres(on_small_disk=True) as cluster:
        site = Site(tmp_path, cluster.url)
        crowd = Crowd(site)
        with site.serving(), crowd.working(site.url):
            for _ in range(3):
                crowd.goes_on()
                cluster.disk.fill()
                crowd.meets(503)
                cluster.disk.make_room()
                cluster.start(check=False)  # it stops by itself if it cannot write its log
            crowd.goes_on()
        assert set(crowd.outcomes) == {200, 503}
        crowd.assert_nothing_lost(site)


def test_a_200_means_on_disk(site):
    if site.environment["DATABASE_URL"]:
        question, expected = "SHOW synchronous_commit", "on"
    else:
        question, expected = "PRAGMA synchronous", "2"  # FULL
    script = f"from annotation.sql.statements import rows; print(rows({question!r})[0][0])"
    assert site.run("shell", "-v0", "-c", script).stdout.strip() == expected
