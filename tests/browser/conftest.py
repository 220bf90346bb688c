"""Chromium against gunicorn. The server uses the test database, so tests set up with the ORM."""

import sys
from contextlib import contextmanager

import pytest
from django.db import connection, connections
from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import find_chromium
from tests.browser.steps import expect_pair, log_in
from tests.builders import add_member, add_pairs
from tests.server import POSTGRES_URL, ROOT, Site, skip_outside_ci

expect.set_options(timeout=30_000)


class SharedSite(Site):
    def arguments(self, _serve, _option, port):
        options = ["--bind", f"127.0.0.1:{port}", "--threads", "4", "--pythonpath", str(ROOT)]
        return [sys.executable, "-m", "gunicorn", "opusparcus_annotate.wsgi", *options]


@pytest.fixture(scope="package")
def serve(django_db_setup, tmp_path_factory):
    """`with serve(**environment) as site:` runs a server on the test database."""

    @contextmanager
    def serving(port=None, **environment):
        site = SharedSite(
            tmp_path_factory.mktemp("site"),
            database_url=POSTGRES_URL,
            DJANGO_SETTINGS_MODULE="tests.browser.settings",
            TEST_DATABASE_NAME=str(connection.settings_dict["NAME"]),
            PYTHONPATH=str(ROOT),
            **environment,
        )
        with site.serving(port=port):
            yield site

    return serving


@pytest.fixture(scope="package")
def server(serve):
    with serve() as site:
        yield site


@pytest.fixture(scope="package")
def chromium(django_db_setup):
    program = find_chromium()
    if not program:
        skip_outside_ci("Chromium is not installed")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop on this thread, which Django takes for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        browser = playwright.chromium.launch(
            executable_path=program, args=["--host-resolver-rules=MAP annotate.test 127.0.0.1"]
        )
        yield browser
        browser.close()
        connections.close_all()


@pytest.fixture
def new_page(chromium, server, transactional_db):
    """Opens a page with cookies of its own. A script error or a CSP violation fails the test."""
    contexts, faults = [], []

    def open_page(**options):
        context = chromium.new_context(**{"base_url": server.url} | options)
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on(
            "console", lambda line: "Content Security" in line.text and faults.append(line.text)
        )
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def desk(page, project):
    """The annotation page of annotator1, at the first of 30 pairs."""
    add_pairs(project, 30)
    add_member(project, "annotator1")
    log_in(page, "annotator1")
    expect_pair(page, 1)
    return page
