import pytest

from opusparcus_annotate.environment import PublicUrl
from opusparcus_annotate.gateway import behind_public_url


@pytest.fixture
def arrives(settings):
    settings.PUBLIC_URL = PublicUrl("https://example.org", "example.org", "/tools/para")
    settings.HTTPS = True

    def as_django_sees(path="/", proxies=1, **headers):
        settings.PROXY_COUNT = proxies
        environ = {"PATH_INFO": path, "wsgi.url_scheme": "http", **headers}
        return behind_public_url(lambda environ, _: environ)(environ, None)

    return as_django_sees


@pytest.mark.parametrize(
    ("sent", "seen"),
    [
        ("/tools/para/api/next/", "/api/next/"),
        ("/api/next/", "/api/next/"),
        ("/tools/para", "/"),
        ("/tools/paragraph/", "/tools/paragraph/"),
    ],
)
def test_the_prefix_is_taken_off_if_the_proxy_left_it_on(arrives, sent, seen):
    assert arrives(sent)["PATH_INFO"] == seen


def test_requests_are_https_unless_the_only_proxy_says_otherwise(arrives):
    assert arrives()["wsgi.url_scheme"] == "https"
    assert arrives(HTTP_X_FORWARDED_PROTO="http")["wsgi.url_scheme"] == "http"
    assert arrives(proxies=2, HTTP_X_FORWARDED_PROTO="http")["wsgi.url_scheme"] == "https"
