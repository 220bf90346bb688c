from django.db.models import F
from django.test import Client

from accounts import account_requests, views
from accounts.models import AccountRequest, User
from tests.builders import PASSWORD


def ask(name, address="192.0.2.1", query="", **fields):
    form = {"username": name, "password1": PASSWORD, "password2": PASSWORD, "languages": "Finnish"}
    return Client().post(f"/accounts/request/{query}", form | fields, REMOTE_ADDR=address)


def log_in(name, password=PASSWORD):
    return Client().post("/accounts/login/", {"username": name, "password": password})


def test_a_request_is_no_account_until_it_is_approved():
    assert "Request sent" in ask("newcomer", query="?next=/tools/p/pilot/").text
    assert not User.objects.exists()
    assert "still waiting" in log_in("newcomer").text
    assert "still waiting" not in log_in("newcomer", "a guess").text

    wish = AccountRequest.objects.get()
    assert (wish.project, wish.languages) == ("pilot", "Finnish")
    assert PASSWORD not in wish.password
    assert not account_requests.approve(wish).is_superuser
    assert log_in("newcomer").status_code == 302
    assert not AccountRequest.objects.exists()


def test_a_name_in_use_or_asked_for_is_refused_in_any_case():
    User.objects.create_user("annotator1")
    ask("newcomer")
    assert "taken" in ask("Annotator1").text
    assert "taken" in ask("NEWCOMER").text
    assert AccountRequest.objects.count() == 1


def test_approving_never_touches_an_account_made_in_the_meantime():
    ask("newcomer")
    User.objects.create_user("newcomer", password="their own")
    assert account_requests.approve(AccountRequest.objects.get()) is None
    assert User.objects.get().check_password("their own")


def test_requests_are_capped_for_each_address_and_in_all_and_old_ones_make_room(monkeypatch):
    monkeypatch.setattr(account_requests, "MOST_PER_ADDRESS", 2)
    monkeypatch.setattr(account_requests, "MOST_PENDING", 3)
    assert [ask(f"a{n}").status_code for n in range(3)] == [200, 200, 429]
    assert [ask(f"b{n}", f"198.51.100.{n}").status_code for n in range(2)] == [200, 429]
    AccountRequest.objects.update(created=F("created") - AccountRequest.LIFETIME)
    assert "Request sent" in ask("a0").text
    assert AccountRequest.objects.count() == 1


def test_the_form_cannot_be_used_to_try_names_without_end(monkeypatch):
    monkeypatch.setattr(views, "FORMS_PER_ADDRESS", 2)
    assert [ask("probe", languages="").status_code for _ in range(3)] == [200, 200, 429]


def test_oversized_and_nul_fields_store_nothing():
    for fields in ({"message": "x" * 501}, {"languages": "fi\0"}, {"username": "<b>"}):
        assert "errorlist" in ask("newcomer", **fields).text
    assert not AccountRequest.objects.exists()
