import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts import passers_by, rate_limit, visitors
from accounts.addresses import client_address
from accounts.models import Address, Tally, User
from annotation.models import Hold
from tests.builders import PASSWORD, add_member, add_pairs


@pytest.fixture(autouse=True)
def public(project):
    project.access = "public"
    project.save()
    add_pairs(project, 30)


def call(browser, address, path="/api/next/", **body):
    body = body or {"language": "en", "hold": 0}
    return browser.post(path, body, content_type="application/json", REMOTE_ADDR=address)


@pytest.mark.parametrize(
    ("proxies", "header", "expected"),
    [
        (1, "198.51.100.9, 203.0.113.7", "203.0.113.7"),
        (2, "forged, 198.51.100.9, 203.0.113.7", "198.51.100.9"),
        (0, "198.51.100.9, 203.0.113.7", "192.0.2.200"),
        (2, "203.0.113.7", "192.0.2.200"),
        (1, "", "192.0.2.200"),
        (1, "203.0.113.7:50123", "203.0.113.7"),
        (1, "[2001:db8::1]:50123", "2001:db8::/64"),
        (1, "2001:db8::2", "2001:db8::/64"),
        (1, "::ffff:192.0.2.1", "192.0.2.1"),
    ],
)
def test_the_client_address(rf, settings, proxies, header, expected):
    settings.PROXY_COUNT = proxies
    request = rf.get("/", REMOTE_ADDR="192.0.2.200", HTTP_X_FORWARDED_FOR=header)
    assert client_address(request) == expected


@pytest.mark.parametrize(
    ("addresses", "annotators"),
    [(("2001:db8::1", "2001:db8::2"), 1), (("::ffff:192.0.2.1", "::ffff:192.0.2.2"), 2)],
)
def test_which_addresses_are_one_annotator(addresses, annotators):
    for address in addresses:
        call(Client(), address)
    assert User.objects.count() == annotators


def test_the_cookie_wins_claims_a_free_address_and_merges_nobody(client, monkeypatch):
    monkeypatch.setattr(visitors, "MOST_ADDRESSES", 2)
    call(client, "192.0.2.1")
    call(Client(), "192.0.2.2")
    for address in ("192.0.2.2", "192.0.2.3", "192.0.2.4"):
        call(client, address)
    assert [user.addresses.count() for user in User.objects.order_by("id")] == [2, 1]


def test_looking_at_pages_stores_nothing():
    for number, path in enumerate(["/", "/p/default/", "/me/", "/accounts/request/", "/admin/"]):
        assert Client().get(path, REMOTE_ADDR=f"192.0.2.{number}", follow=True).status_code == 200
    assert [model.objects.count() for model in (User, Address, Hold, Session, Tally)] == [0] * 5


def test_only_the_newest_passers_by_are_kept_and_everyone_who_did_something(client, monkeypatch):
    monkeypatch.setattr(passers_by, "KEPT", 3)
    monkeypatch.setattr(passers_by, "SWEEP_EVERY", 1)
    ticket = call(client, "192.0.2.1", language="en").json()["pairs"][0]["ticket"]
    call(client, "192.0.2.1", "/api/annotations/", ticket=ticket, label="4", hold=0)
    call(Client(), "192.0.2.2", language="en")  # holds a pair
    busy = set(User.objects.all())
    for host in range(12):
        call(Client(), f"198.51.100.{host}")
    assert busy < set(User.objects.all())
    assert User.objects.count() == Address.objects.count() == 2 + 3


def test_the_rate_limit_is_for_one_address_and_passes(client, monkeypatch, wait):
    monkeypatch.setattr(rate_limit, "PER_MINUTE", 40)
    statuses = [call(client, "192.0.2.1").status_code for _ in range(62)]
    assert statuses == [200] * 59 + [429] * 3  # it shows when the third batch is reported
    refused = call(Client(), "192.0.2.1")
    assert refused.json() == {"error": "Too many requests are coming from your network."}
    assert 0 < int(refused["Retry-After"]) <= 60
    assert call(Client(), "192.0.2.2").status_code == 200
    wait(61)
    assert call(client, "192.0.2.1").status_code == 200


def test_a_lecture_hall_stays_under_the_limit_at_one_write_in_twenty_requests(rf, wait):
    request = rf.post("/", REMOTE_ADDR="192.0.2.1")
    with CaptureQueriesContext(connection) as queries:
        for _ in range(40):  # a hundred people, every three seconds, for two minutes
            assert not any(rate_limit.seconds_to_wait(request) for _ in range(100))
            wait(3)
    assert sum("INSERT INTO accounts_tally" in query["sql"] for query in queries) == 4000 / 20


def test_members_of_private_projects_are_not_limited(project, client, monkeypatch):
    monkeypatch.setattr(rate_limit, "PER_MINUTE", 0)
    project.access = "private"
    project.save()
    client.login(username=add_member(project, "annotator1").username, password=PASSWORD)
    assert {call(client, "192.0.2.1").status_code for _ in range(25)} == {200}
