import re
import signal
import socket
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest
import requests
from django.test import override_settings

from annotation.pacing import Backlog
from opusparcus_annotate.server import THREADS
from tests.server import HttpAnnotator, Site, free_port
from tests.trials.programs import wait_until


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("serve"))
    with site.serving("--workers", "1"):
        site.port = urlsplit(site.url).port
        site.log = site.folder / f"serve-{site.port}.log"
        yield site


def test_it_says_where_the_data_lives_and_how_to_make_the_first_admin(server):
    assert f"Data: {server.folder}/data/opusparcus.sqlite3" in server.log.read_text()
    link = re.search(rf"{server.url}/accounts/link/\w+/", server.log.read_text())[0]
    assert "Create the first admin" in requests.get(link).text


def test_links_from_other_commands_name_the_port_in_use(server):
    link = server.run("add_annotator", "annotator1", "--languages", "en").stdout.strip()
    assert link.startswith(server.url)
    assert "Choose a password" in requests.get(link).text


def test_a_fresh_installation_is_closed_and_private(server):
    assert "/accounts/login/" in requests.get(server.url).url
    assert HttpAnnotator(server.url).post("/api/next/", language="en").status_code == 401
    assert "URLconf" not in requests.get(f"{server.url}/nothing/").text
    for name in ("", "opusparcus.sqlite3", "opusparcus.sqlite3-wal", "secret_key"):
        assert (server.folder / "data" / name).stat().st_mode & 0o077 == 0


def test_static_files_are_compressed_and_cached_for_good(server):
    page = requests.get(f"{server.url}/accounts/login/")
    assert page.headers["Content-Encoding"] == "gzip"
    path = re.search(r'href="(/static/\w{10}/site/site.css)"', page.text)[1]
    headers = requests.get(server.url + path).headers
    assert (headers["Content-Encoding"], "immutable" in headers["Cache-Control"]) == ("gzip", True)
    unversioned = requests.get(f"{server.url}/static/site/site.css")
    assert unversioned.headers["Cache-Control"] == "max-age=60, public"


def test_another_host_name_is_refused_with_advice_but_may_ask_for_health(server):
    elsewhere = {"Host": "annotate.example"}
    refused = requests.get(f"{server.url}/accounts/login/", headers=elsewhere)
    assert (refused.status_code, "OPUSPARCUS_URL" in refused.text) == (400, True)
    assert requests.get(f"{server.url}/healthz", headers=elsewhere).text == "ok\n"


def test_idle_connections_hold_no_thread(server):
    with ExitStack() as stack:
        # At gunicorn's own five seconds for each, these would stand in the way for two minutes.
        for _ in range(24 * THREADS):
            stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        assert requests.get(f"{server.url}/healthz", timeout=30).ok


def test_stalled_requests_hold_up_no_other_until_they_have_every_thread(server):
    def stall():
        client = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        client.sendall(b"GET /healthz HTTP/1.1\r\n")

    with override_settings(DATA_DIR=server.folder / "data"), closing(Backlog()) as backlog:
        with ExitStack() as stack:
            for _ in range(THREADS - 1):
                stall()
            assert requests.get(f"{server.url}/healthz", timeout=30).ok
            for _ in range(2 * THREADS):
                stall()
            wait_until(backlog.is_shown)
        wait_until(lambda: not backlog.is_shown())


def test_a_busy_port_and_bad_numbers_are_one_line_each(server):
    for options, words in [
        (("--port", server.port), "Address already in use"),
        (("--workers", 0), "--workers must be"),
    ]:
        [line] = server.run("serve", *options, check=False).stderr.splitlines()
        assert words in line


def test_restore_refuses_to_run_beside_the_server(server):
    server.run("backup", "copy")
    assert "Stop it first" in server.run("restore", "copy", "--overwrite", check=False).stderr


def test_no_address_reaches_the_log_or_the_data_folder(site):
    address = "203.0.113.77"
    site.environment["OPUSPARCUS_PROXY_COUNT"] = "1"
    script = "from tests.builders import *; add_pairs(Project.objects.get(), 3)"
    site.run("shell", "-c", f"{script}; Project.objects.update(access='public')")
    with site.serving("--workers", "1"):
        visitor = HttpAnnotator(site.url)
        visitor.session.headers["X-Forwarded-For"] = address
        visitor.save(visitor.next()["pairs"][0]["ticket"], "4")
        form = {"username": "nobody", "csrfmiddlewaretoken": visitor.session.cookies["csrftoken"]}
        for path in ("/accounts/login/", "/admin/login/", "/accounts/request/", "/nothing/"):
            visitor.session.post(site.url + path, form)
        with socket.create_connection(("127.0.0.1", urlsplit(site.url).port)) as connection:
            connection.sendall(f"GET / HTTP/1.1\r\nX-Forwarded-For : {address}\r\n\r\n".encode())
            assert b"400" in connection.recv(100)
        site.run("backup", "copy")
        site.process.send_signal(signal.SIGTERM)
        visitor.session.close()
        assert site.process.wait(60) == 0
    everything = b"".join(path.read_bytes() for path in site.folder.rglob("*") if path.is_file())
    assert address.encode() not in everything
    [log] = site.folder.glob("*.log")
    assert "127.0.0.1" not in log.read_text().replace(site.url, "").split("\n", 2)[2]


def test_it_can_be_started_again_at_once_after_only_its_main_process_was_killed(tmp_path):
    site, port = Site(tmp_path), free_port()
    with site.serving("--workers", "1", port=port), requests.Session() as keeps_a_worker_alive:
        keeps_a_worker_alive.get(f"{site.url}/healthz")
        site.process.kill()
        with site.serving("--workers", "1", port=port):
            log = tmp_path / f"serve-{port}.log"
            wait_until(lambda: log.read_text().count("is running") == 2 or site.process.poll())
            assert site.process.poll() is None
