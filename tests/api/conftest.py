import pytest
from django.test import Client

from annotation import clock
from tests.builders import add_member


class Caller:
    def __init__(self, user=None, **client_options):
        self.user, self.client = user, Client(**client_options)
        if user:
            self.client.force_login(user)

    def post(self, path, **body):
        return self.client.post(path, body, content_type="application/json")

    def next(self, **body):
        return self.post("/api/next/", **{"language": "en"} | body).json()

    def ticket(self):
        return self.next()["pairs"][0]["ticket"]

    def save(self, ticket, label="4", **body):
        return self.post("/api/annotations/", ticket=ticket, label=label, **body)


@pytest.fixture
def member(project):
    return lambda name, **options: Caller(add_member(project, name, **options))


@pytest.fixture
def wait(monkeypatch):
    """Stops the clock; calling it moves the clock on by so many seconds."""
    now = [clock.now_ms()]
    monkeypatch.setattr(clock, "now_ms", lambda: now[0])
    return lambda seconds: now.__setitem__(0, now[0] + 1000 * seconds)
