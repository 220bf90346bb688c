"""Two servers with a data folder each, as on two machines, and one PostgreSQL."""

import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
import requests

from accounts import rate_limit, throttling
from tests.server import HttpAnnotator, Site, scratch_database
from tests.trials.crowd import FULL, Crowd, stored
from tests.trials.programs import wait_until

WORKERS = 2


@pytest.fixture(scope="module")
def servers(cluster, tmp_path_factory):
    """Both are started at the same moment, on an empty database."""
    with scratch_database(cluster.url) as url, ExitStack() as stack:
        sites = [
            Site(tmp_path_factory.mktemp(name), url, OPUSPARCUS_SECRET_KEY="shared " * 10)
            for name in ("first", "second")
        ]
        with ThreadPoolExecutor() as threads:
            list(threads.map(stack.enter_context, [s.serving("--workers", WORKERS) for s in sites]))
        yield sites


def test_together_they_give_every_pair_exactly_two_annotations(servers):
    pairs = 2000 if FULL else 60
    crowd = Crowd(servers[0], pairs)
    with crowd.working(*(site.url for site in servers)):
        wait_until(lambda: crowd.finished == set(crowd.sessions), 600)
    assert set(crowd.outcomes) == {200}
    crowd.assert_nothing_lost(servers[1])
    assert list(Counter(row["pair_id"] for row in stored(servers[1])).values()) == [2] * pairs


def test_a_page_from_one_finds_its_files_on_the_other(servers):
    page = requests.get(f"{servers[0].url}/accounts/login/").text
    stylesheet = re.search(r'href="(/static/\S+\.css)"', page)[1]
    assert requests.get(servers[1].url + stylesheet).ok


def test_they_share_the_count_of_wrong_passwords(servers):
    guesser = HttpAnnotator(servers[0].url)
    form = {"username": "nobody", "csrfmiddlewaretoken": guesser.session.cookies["csrftoken"]}
    statuses = [
        guesser.session.post(f"{servers[number % 2].url}/accounts/login/", form).status_code
        for number in range(throttling.TRIES + 2)
    ]
    assert statuses == [200] * throttling.TRIES + [429] * 2


def test_they_share_the_rate_limit(servers):
    # The quick run starts near the limit, and the full one from nothing.
    spent = 0 if FULL else rate_limit.PER_MINUTE - 100
    script = (
        "Project.objects.create(name='open', access='public'); from accounts import tallies;"
        f"tallies.add('requests from 127.0.0.1', 600, {spent})"
    )
    servers[0].run("shell", "-c", script)
    visitor, passed, refusing = HttpAnnotator(servers[0].url), spent, set()
    most = rate_limit.PER_MINUTE + rate_limit.BATCH * WORKERS * len(servers)
    while len(refusing) < len(servers) and passed <= most:
        for site in servers:
            visitor.url = site.url
            status = visitor.post("/api/next/", language="en", project="open").status_code
            assert status in (200, 429)
            passed += status == 200
            refusing |= {site} if status == 429 else set()
    assert rate_limit.PER_MINUTE <= passed <= most
