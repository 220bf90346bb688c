import pytest
from django.apps import apps
from django.contrib.auth.hashers import make_password
from django.contrib.sessions.models import Session
from django.test import Client

from accounts.identity import Annotator
from accounts.links import find_link, password_link
from accounts.models import AccountRequest, Address, User
from annotation.models import Annotation, Hold, Membership, Pair, Participant
from annotation.services.annotating import next_pairs
from annotation.web.access import participant_session_key
from tests.admin.helpers import assert_totals_are_right, client_of, save
from tests.builders import PASSWORD, add_member, add_pairs, rate

PEOPLE, REQUESTS = "/admin/accounts/user/", "/admin/requests/"


def add(client, **typed):
    return save(client, f"{PEOPLE}add/", {"username": "new", "role": "annotator"} | typed)


def everything_stored():
    rows = [list(model._base_manager.values()) for model in apps.get_models()]
    return repr([rows, [session.get_decoded() for session in Session.objects.all()]])


def test_a_person_is_added_with_a_password(admin_client, project):
    add(admin_client, languages="English, fi, EN", new_password=PASSWORD)
    assert Client().login(username="new", password=PASSWORD)
    assert project.memberships.get().languages == ["en", "fi"]


def test_without_a_password_a_link_is_shown(admin_client, project):
    link = add(admin_client, languages="en").context["link"]
    assert find_link(link.split("/")[-2]).user.username == "new"


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"languages": "Klingonese"}, "not a known language"),
        ({"languages": ""}, "at least one language"),
        ({"languages": "en", "new_password": "1234"}, "too short"),
        ({"languages": "en", "username": "ADMIN"}, "is taken"),
        ({"languages": "en", "username": "a b"}, "cannot be a user name"),
    ],
)
def test_a_mistake_adds_nobody(admin_client, project, typed, message):
    assert message in add(admin_client, **typed).text
    assert User.objects.count() == 1


def test_an_imported_name_can_be_given_languages_as_it_is(admin_client, project):
    imported = User.objects.create_user("Worker #7")
    row = {"memberships-0-languages": "en", "memberships-0-role": "annotator"}
    row |= {"memberships-TOTAL_FORMS": 1, "memberships-0-project": project.pk}
    assert save(admin_client, f"{PEOPLE}{imported.pk}/change/", row).status_code == 302
    assert imported.memberships.get().languages == ["en"]


@pytest.mark.parametrize(
    ("changes", "without"),
    [
        ({}, ["is_active"]),
        ({"memberships-0-DELETE": "on"}, []),
        ({"memberships-0-languages": "fi"}, []),
    ],
    ids=["deactivated", "removed", "another language"],
)
def test_whoever_is_stopped_frees_their_holds_and_keeps_their_work(
    admin_client, project, changes, without
):
    pairs, user = add_pairs(project, 2), add_member(project, "annotator1")
    rate(pairs[0], user, "4")
    next_pairs(pairs[0].pool_id, Annotator(user.pk))
    client = client_of(user)
    assert save(admin_client, f"{PEOPLE}{user.pk}/change/", changes, without).status_code == 302
    assert not Hold.objects.exists()
    assert user.annotations.get().counted
    assert client.post("/api/next/", {"language": "en"}, "application/json").status_code in (
        401,
        403,
    )


def test_an_admin_cannot_lock_themselves_out(admin_client, admin_user, project):
    save(admin_client, f"{PEOPLE}{admin_user.pk}/change/", {}, ["is_active", "is_superuser"])
    assert admin_client.post(f"{PEOPLE}{admin_user.pk}/delete/", {"post": "yes"}).status_code == 403
    assert admin_client.get("/admin/").status_code == 200


def test_discarding_a_persons_work_is_a_step_of_its_own(admin_client, project):
    pairs, user = add_pairs(project, 2), add_member(project, "annotator1")
    for pair in pairs:
        rate(pair, user, "4")
    page = f"{PEOPLE}{user.pk}/discard/?project=default"
    assert "Discard 2 annotations?" in admin_client.get(page).text
    admin_client.post(page, {"post": "yes"})
    assert set(Pair.objects.values_list("status", flat=True)) == {Pair.Status.UNSEEN}
    assert_totals_are_right()


def test_erasing_removes_the_identity_everywhere(admin_client, project):
    (pair,) = add_pairs(project, 1)
    add(admin_client, username="identifiable", languages="en", role="lead", new_password=PASSWORD)
    user = User.objects.get(username="identifiable")
    User.objects.filter(pk=user.pk).update(email="identifiable@example.org")
    save(admin_client, f"{PEOPLE}{user.pk}/change/", {"memberships-0-languages": "en, fi"})
    user.memberships.update(standing_reason="identifiable is careful")
    annotation, own_client = rate(pair, user, "4"), client_of(user)
    own_client.post(f"/admin/annotation/annotation/{annotation.pk}/change/", {"label": "3"})
    pair.notes.create(author=user, text="Regards, identifiable")
    password_link(user)

    page = f"{PEOPLE}{user.pk}/delete/"
    assert "Their 1 annotation will stay" in admin_client.get(page).text
    admin_client.post(page, {"post": "yes"})

    assert "identifiable" not in everything_stored()
    assert user.password not in everything_stored()
    assert Session.objects.count() == 1  # the admin's
    kept = Annotation.objects.get()
    assert (kept.counted, kept.label_code, kept.edits.count()) == (True, 2, 1)
    assert kept.annotator.username.startswith("erased-")
    assert_totals_are_right()


def test_an_erased_visitor_comes_back_as_someone_new(admin_client, project):
    project.access = "public"
    project.save()
    add_pairs(project, 2)
    browser = Client()

    def annotate():
        served = browser.post("/api/next/", {"language": "en"}, "application/json").json()
        answer = {"ticket": served["pairs"][0]["ticket"], "label": "4", "hold": 0}
        browser.post("/api/annotations/", answer, "application/json")
        return Annotation.objects.latest("id").annotator

    visitor = annotate()
    admin_client.post(f"{PEOPLE}{visitor.pk}/delete/", {"post": "yes"})
    assert not Address.objects.exists()
    assert annotate() != visitor
    assert len(set(Annotation.objects.values_list("browser", flat=True))) == 2
    assert_totals_are_right()


def test_erasing_a_participant_removes_their_study_id_and_session(admin_client, project):
    (pair,), user = add_pairs(project, 1), add_member(project, "participant-1")
    User.objects.filter(pk=user.pk).update(kind=User.Kind.PARTICIPANT)
    study = project.studies.create(title="Study", language="en")
    numbers = {"answered_before": 0, "quota": 1, "consented_ms": 0}
    Participant.objects.create(study=study, user=user, external_id="5f3a9c0b7d1e", **numbers)
    session = Client().session
    session[participant_session_key(project.pk)] = user.pk
    session.save()
    rate(pair, user, "4")
    admin_client.post(f"{PEOPLE}{user.pk}/delete/", {"post": "yes"})
    assert "5f3a9c0b7d1e" not in everything_stored()
    assert not Session.objects.filter(pk=session.session_key).exists()


def test_someone_without_annotations_is_simply_deleted(admin_client, project):
    user = add_member(project, "identifiable")
    admin_client.post(f"{PEOPLE}{user.pk}/delete/", {"post": "yes"})
    assert (User.objects.count(), Membership.objects.count()) == (1, 0)
    assert "identifiable" not in everything_stored()


def test_requests_are_approved_with_their_languages_or_declined(admin_client, project):
    first, second, third = (
        AccountRequest.objects.create(
            username=name, password=make_password(PASSWORD), languages="English and some Finnish"
        )
        for name in ("first", "second", "third")
    )
    assert 'value="English and some Finnish"' in admin_client.get("/admin/").text
    approval = {"request": first.pk, "decision": "approve", "languages": first.languages}
    assert "first is still waiting" in admin_client.post(REQUESTS, approval, follow=True).text
    approval["languages"] = "English, Finnish"
    admin_client.post(REQUESTS, approval)
    assert Client().login(username="first", password=PASSWORD)
    assert project.memberships.get().languages == ["en", "fi"]
    assert "dealt with already" in admin_client.post(REQUESTS, approval, follow=True).text

    admin_client.post(REQUESTS, {"request": second.pk, "decision": "decline"})
    assert list(AccountRequest.objects.all()) == [third]
    admin_client.post(REQUESTS, {"request": [third.pk], "decision": "decline listed"})
    assert (AccountRequest.objects.count(), User.objects.count()) == (0, 2)


def test_a_request_never_replaces_an_account(admin_client, project):
    wish = AccountRequest.objects.create(username="admin", password=make_password(PASSWORD))
    approval = {"request": wish.pk, "decision": "approve", "languages": "en"}
    assert "is taken" in admin_client.post(REQUESTS, approval, follow=True).text
    assert not Client().login(username="admin", password=PASSWORD)
