"""HTTPS ends at real nginx, the site lives under a sub-path, and two settings say so."""

import re

import pytest
import requests
from playwright.sync_api import expect

from tests.builders import PASSWORD
from tests.server import free_port
from tests.trials.crowd import stored
from tests.trials.programs import documented_nginx_location, nginx

# The least that works: it takes the prefix off, and passes on neither the host nor the scheme.
BARE = """location /tools/para/ {
    proxy_pass http://127.0.0.1:8000/;
    proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
}"""


@pytest.mark.parametrize(
    "location", [documented_nginx_location, lambda: BARE], ids=["docs", "bare"]
)
def test_from_the_first_link_to_a_rating(sqlite_site, page, location):
    site, outer, inner = sqlite_site, free_port(), free_port()
    home = f"https://localhost:{outer}/tools/para/"
    site.environment |= {"OPUSPARCUS_URL": home, "OPUSPARCUS_PROXY_COUNT": "1"}
    (site.folder / "pairs.tsv").write_text("One.\tTwo.\nThree.\tFour.\nFive.\tSix.\n")
    site.run("import_pairs", "pairs.tsv", "--language", "en")
    astray = []
    page.on("response", lambda got: got.status >= 400 and astray.append(got.url))
    page.on("request", lambda sent: f"{sent.url}/".startswith(home) or astray.append(sent.url))

    def send_form(**fields):
        for name, value in fields.items():
            page.fill(f"[name={name}]", value)
        with page.expect_navigation():
            page.keyboard.press("Enter")

    def assert_links_stay_inside():
        targets = page.eval_on_selector_all(
            "a[href], form", "all => all.map(e => e.href || e.action)"
        )
        assert [url for url in targets if isinstance(url, str) and not url.startswith(home)] == []

    with (
        site.serving("--workers", "1", port=inner),
        nginx(site.folder / "nginx", outer, location().replace(":8000", f":{inner}")) as trusted,
    ):
        log = site.folder / f"serve-{inner}.log"
        page.goto(re.search(rf"{home}accounts/link/\w+/", log.read_text())[0])
        send_form(username="boss", password1=PASSWORD, password2=PASSWORD)
        expect(page).to_have_url(f"{home}admin/")
        assert "PROXY_COUNT" not in page.content()
        assert_links_stay_inside()

        page.context.clear_cookies()
        page.goto(home.removesuffix("/"))
        send_form(username="boss", password=PASSWORD)
        expect(page.locator("#sentence1")).to_have_text("One.")
        with page.expect_response(f"{home}api/annotations/"):
            page.keyboard.press("4")
        assert_links_stay_inside()
        assert astray == []
        assert {(c["secure"], c["path"]) for c in page.context.cookies()} == {(True, "/tools/para")}

        # nginx adds the true address after whatever the client claims.
        site.run("project", "default", "--access", "public")
        for claimed in ("198.51.100.1", "198.51.100.2"):
            headers = {"X-Forwarded-For": claimed, "X-CSRFToken": "x" * 32, "Referer": home}
            answer = requests.post(
                f"{home}api/next/",
                json={"language": "en"},
                headers=headers,
                cookies={"csrftoken": "x" * 32},
                verify=trusted,
            )
            assert answer.status_code == 200
            assert "max-age" in answer.headers["Strict-Transport-Security"]

    count = "print(User.objects.filter(kind='visitor').count())"
    assert site.run("shell", "-v0", "-c", count).stdout == "1\n"
    assert [(row["annotator"], row["label"]) for row in stored(site)] == [("boss", "4")]


def test_djangos_deployment_check_is_clean_with_an_https_address(sqlite_site):
    sqlite_site.environment["OPUSPARCUS_URL"] = "https://example.org/tools/para/"
    sqlite_site.environment.pop("DJANGO_ALLOW_ASYNC_UNSAFE", None)  # set for Playwright's sake
    result = sqlite_site.run("check", "--deploy", "--fail-level", "WARNING")
    assert "no issues" in result.stdout
