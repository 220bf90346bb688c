import pytest
from django.contrib.sessions.models import Session
from django.test import Client

from accounts import links, throttling
from accounts.models import Tally, User
from accounts.throttling import TRIES, WINDOW_SECONDS
from tests.builders import PASSWORD

HOME, STRANGER = "192.0.2.1", "198.51.100.9"
PAGES = ["/accounts/login/", "/admin/login/"]


@pytest.fixture(autouse=True)
def boss():
    return User.objects.create_superuser("boss", password=PASSWORD)


def attempt(password, address=HOME, name="boss", page=PAGES[0], browser=None):
    form = {"username": name, "password": password}
    return (browser or Client()).post(page, form, REMOTE_ADDR=address)


def use_up_tries(address, **options):
    statuses = [attempt("guess", address, **options).status_code for _ in range(TRIES + 1)]
    assert statuses[-1] == 429
    return statuses


@pytest.mark.parametrize("page", PAGES)
def test_guessing_is_stopped_on_both_pages_and_the_stop_expires(page, wait):
    assert use_up_tries(HOME, page=page) == [200] * TRIES + [429]
    for either in PAGES:
        refused = attempt(PASSWORD, page=either)
        assert refused.status_code == 429
        assert "Wait 10 minutes" in refused.text
        assert 0 < int(refused["Retry-After"]) <= WINDOW_SECONDS
    wait(WINDOW_SECONDS - 60)
    assert attempt(PASSWORD).status_code == 429  # and trying does not prolong it
    wait(61)
    assert attempt(PASSWORD, page=page).status_code == 302


@pytest.mark.parametrize("spelling", [" boss ", "ｂｏｓｓ"])
def test_another_spelling_of_the_name_gives_no_more_tries(spelling):
    use_up_tries(HOME)
    assert attempt(PASSWORD, name=spelling).status_code == 429


def test_strangers_everywhere_get_one_try_each_and_do_not_lock_the_admin_out():
    for host in range(throttling.UNDER_ATTACK):
        assert attempt("guess", f"203.0.113.{host}").status_code == 200
    assert use_up_tries(STRANGER) == [200] + [429] * TRIES
    assert attempt(PASSWORD).status_code == 302


def test_a_stranger_at_the_same_address_does_not_lock_out_a_known_browser():
    browser = Client()
    attempt(PASSWORD, browser=browser)
    browser.post("/accounts/logout/")
    use_up_tries(HOME)
    assert attempt(PASSWORD, browser=browser).status_code == 302
    use_up_tries(HOME, browser=browser)


def test_being_known_to_one_account_gives_no_tries_at_another():
    User.objects.create_user("pupil", password=PASSWORD)
    browser = Client()
    attempt(PASSWORD, name="pupil", browser=browser)
    use_up_tries(HOME)
    assert attempt(PASSWORD, browser=browser).status_code == 429


def test_a_link_lets_a_throttled_admin_in(boss, client):
    use_up_tries(HOME)
    form = {"new_password1": "a brand new phrase", "new_password2": "a brand new phrase"}
    client.post(links.password_link(boss), form, REMOTE_ADDR=HOME, SERVER_NAME="localhost")
    assert client.get("/admin/").status_code == 200


def test_a_class_behind_one_address_logs_in_despite_slips_and_one_stubborn_pupil(monkeypatch):
    monkeypatch.setattr(throttling, "TRIES_PER_ADDRESS", 20)
    for _ in range(30):
        attempt("guess")
    for number in range(25):
        name = User.objects.create_user(f"pupil{number}", password=PASSWORD).username
        if number % 3 == 0:
            attempt("slip", name=name)
        assert attempt(PASSWORD, name=name).status_code == 302


def test_made_up_names_add_a_bounded_number_of_rows_that_go_away(monkeypatch, wait):
    monkeypatch.setattr(throttling, "TRIES_PER_ADDRESS", 10)
    statuses = [attempt("guess", STRANGER, f"name{n}").status_code for n in range(30)]
    assert statuses == [200] * 10 + [429] * 20
    assert Tally.objects.count() == 21
    assert not Session.objects.exists()
    wait(WINDOW_SECONDS + 1)
    attempt("guess")
    assert Tally.objects.count() == 3


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("name", ["", "a\0b", "x" * 100_000], ids=["empty", "nul", "long"])
def test_odd_names_are_refused_by_the_form(page, name):
    assert attempt("guess", name=name, page=page).status_code == 200


def test_login_never_sends_people_to_another_site(client):
    form = {"username": "boss", "password": PASSWORD, "next": "https://example.org/"}
    assert client.post(PAGES[0], form)["Location"] == "/"
