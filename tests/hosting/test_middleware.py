import io

import pytest
from django.test import Client

from tests.builders import add_pairs


@pytest.mark.parametrize("path", ["/accounts/login/", "/admin/login/", "/nothing/"])
def test_pages_allow_nothing_inline_and_nothing_from_elsewhere(project, client, path):
    policy = client.get(path)["Content-Security-Policy"]
    sources = {source for rule in policy.split("; ") for source in rule.split()[1:]}
    assert sources == {"'none'", "'self'", "data:"}
    assert "default-src 'none'; script-src 'self';" in policy
    assert "frame-ancestors 'none'" in policy


def test_a_mistyped_api_path_is_json(client):
    answer = client.post("/api/nothing/")
    assert (answer.status_code, list(answer.json())) == (404, ["error"])


def test_nul_in_a_path_a_query_or_a_cookie_is_never_a_server_error(project, admin_client):
    add_pairs(project, 1)
    for path in (
        "/p/default/?language=%00",
        "/admin/annotation/pair/?q=%00",
        "/admin/annotation/annotation/?annotator=%00",
        "/admin/accounts/user/%00/change/",
    ):
        assert admin_client.get(path).status_code < 500
    assert admin_client.get("/", HTTP_COOKIE=r'sessionid="abcdefgh\000"').status_code < 500


def test_a_strangers_upload_is_not_read(project, client, admin_client):
    def upload(browser):
        return browser.post("/accounts/request/", {"file": io.BytesIO(bytes(2_000_000))})

    refused = upload(client)
    assert (refused.status_code, refused.wsgi_request._read_started) == (400, False)
    assert upload(admin_client).status_code == 200


def test_a_form_from_another_address_is_refused_with_advice(project):
    browser = Client(enforce_csrf_checks=True)
    answer = browser.post("/accounts/login/", HTTP_ORIGIN="https://annotate.example")
    assert (answer.status_code, "OPUSPARCUS_URL" in answer.text) == (403, True)
    assert "reload the page" in browser.post("/accounts/login/").text
