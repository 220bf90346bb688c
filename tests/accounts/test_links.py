from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.db.models import F
from django.test import Client

from accounts import links
from accounts.models import Link, User

PHRASE = "a brand new phrase"
NEW_PASSWORD = {"new_password1": PHRASE, "new_password2": PHRASE}
NEW_ADMIN = {"username": "boss", "password1": PHRASE, "password2": PHRASE}


@pytest.fixture
def user():
    return User.objects.create_user("annotator1")


def path_of(link):
    return urlsplit(link).path


def test_a_link_sets_the_password_logs_in_and_works_once(user, client):
    path = path_of(links.password_link(user))
    assert [Client().get(path).status_code for _ in range(2)] == [200, 200]
    assert client.post(path, NEW_PASSWORD)["Location"] == "/"
    assert client.session["_auth_user_id"] == str(user.pk)
    user.refresh_from_db()
    assert user.check_password(PHRASE)
    assert Client().post(path, NEW_PASSWORD).status_code == 410


def test_a_weak_password_is_refused_and_the_link_stays_good(user, client):
    path = path_of(links.password_link(user))
    weak = client.post(path, {"new_password1": "password", "new_password2": "password"})
    assert "too common" in weak.text
    assert client.post(path, NEW_PASSWORD).status_code == 302


@pytest.mark.parametrize(
    "end",
    [
        lambda user: Link.objects.update(expires=F("expires") - timedelta(days=7)),
        lambda user: links.password_link(user),
        lambda user: User.objects.update(is_active=False),
        lambda user: User.objects.update(kind=User.Kind.ERASED),
        lambda user: (user.set_password("changed since"), user.save()),
    ],
    ids=["expired", "replaced", "deactivated", "erased", "password changed"],
)
def test_what_ends_a_link(user, client, end):
    path = path_of(links.password_link(user))
    end(user)
    assert client.post(path, NEW_PASSWORD).status_code == 410
    assert "_auth_user_id" not in client.session


def test_the_token_is_not_stored(user):
    token = links.password_link(user).split("/")[-2]
    assert token not in str(list(Link.objects.values()))


def test_there_is_one_first_admin_however_many_links_were_printed(client):
    first, second = (path_of(links.first_admin_link()) for _ in range(2))
    assert "no admin yet" in client.get("/accounts/login/").text
    assert client.post(first, NEW_ADMIN)["Location"] == "/admin/"
    assert client.get("/admin/").status_code == 200
    assert Client().post(second, NEW_ADMIN | {"username": "other"}).status_code == 410
    assert [user.username for user in User.objects.filter(is_superuser=True)] == ["boss"]


def test_the_first_admin_link_ends_when_an_admin_is_made_otherwise(client):
    path = path_of(links.first_admin_link())
    User.objects.create_superuser("by-command")
    assert client.get(path).status_code == 410


def test_the_first_admin_cannot_take_over_an_account(user, client):
    answer = client.post(path_of(links.first_admin_link()), NEW_ADMIN | {"username": "annotator1"})
    assert "already exists" in answer.text
    assert not links.has_admin()
