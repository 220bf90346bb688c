"""A real installation in a folder of its own: commands, gunicorn and an HTTP annotator."""

import os
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psycopg2
import pytest
import requests

PASSWORD = "a long test password"
ROOT = Path(__file__).resolve().parent.parent
POSTGRES_URL = os.environ.get("OPUSPARCUS_TEST_DATABASE_URL", "")


def skip_outside_ci(reason):
    """A user's machine may lack a program. CI installs them all, so there it is a failure."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def scratch_database(server_url):
    name = f"opusparcus_{uuid.uuid4().hex}"

    def execute(statement):  # on a connection of its own, since a trial may restart the server
        with closing(psycopg2.connect(server_url)) as connection:
            connection.autocommit = True
            connection.cursor().execute(statement)

    execute(f"CREATE DATABASE {name}")
    try:
        yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
    finally:
        execute(f"DROP DATABASE {name} WITH (FORCE)")


class Site:
    def __init__(self, folder, database_url="", **environment):
        self.folder = Path(folder)
        self.environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": "opusparcus_annotate.settings",
            "OPUSPARCUS_DATA_DIR": str(self.folder / "data"),
            "DATABASE_URL": database_url,
            **environment,
        }
        self.url = self.process = None

    def arguments(self, *arguments):
        return [sys.executable, str(ROOT / "manage.py"), *map(str, arguments)]

    def run(self, *arguments, stdin="", check=True):
        result = subprocess.run(
            self.arguments(*arguments),
            env=self.environment,
            cwd=self.folder,
            input=stdin,
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0 or not check, result.stderr
        return result

    def add_annotator(self, name, *options, languages="en"):
        self.run(
            "add_annotator", name, "--languages", languages, "--password-stdin", *options,
            stdin=PASSWORD,
        )  # fmt: skip

    @contextmanager
    def serving(self, *options, port=None):
        port = port or free_port()
        self.url = f"http://127.0.0.1:{port}"
        log = self.folder / f"serve-{port}.log"
        with log.open("a") as output:
            self.process = process = subprocess.Popen(
                self.arguments("serve", "--port", port, *options),
                env=self.environment,
                cwd=self.folder,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            deadline = time.monotonic() + 120
            while not self._answers():
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.02)
            yield self
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def _answers(self):
        with suppress(requests.ConnectionError):
            return requests.get(f"{self.url}/healthz", timeout=60) is not None
        return False


class HttpAnnotator:
    """Logs in if given a name; otherwise a visitor."""

    def __init__(self, url, name=None, project="default", language="en"):
        self.url, self.project, self.language = url, project, language
        self.session = requests.Session()
        self.session.get(f"{url}/accounts/login/")
        if name:
            form = {"username": name, "password": PASSWORD}
            answer = self.session.post(
                f"{url}/accounts/login/", form, headers=self._csrf(), allow_redirects=False
            )
            assert answer.status_code == 302, answer.text

    def post(self, path, **body):
        return self.session.post(f"{self.url}{path}", json=body, headers=self._csrf(), timeout=120)

    def next(self, **body):
        return self._ok("/api/next/", language=self.language, project=self.project, **body)

    def save(self, ticket, label, **body):
        return self._ok("/api/annotations/", ticket=ticket, label=label, **body)

    def _ok(self, path, **body):
        answer = self.post(path, **body)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def _csrf(self):
        return {"X-CSRFToken": self.session.cookies["csrftoken"]}
