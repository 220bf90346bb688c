"""A lead runs their own project, and gets at nothing else."""

from io import StringIO
from types import SimpleNamespace

import pytest
from django.core.management import call_command
from django.test import Client

from accounts.links import find_link
from accounts.models import AccountRequest, User
from annotation.models import Annotation, Membership, Project, Seat
from tests.admin.helpers import client_of, listed, save
from tests.builders import PASSWORD, add_member, add_pairs, rate

PEOPLE = "/admin/accounts/user/"


@pytest.fixture
def world(project):
    """The lead runs `default`. Everything about the other project has "secret" in its name."""
    other = Project.objects.create(name="secret-project", scale_source='labels = ["secret", "4"]')
    (own_pair,) = add_pairs(project, 1)
    (other_pair,) = add_pairs(other, [("First secret", "Second secret")], "x-secret")
    shared = add_member(project, "shared")
    add_member(other, "shared", ["x-secret"])
    stranger = add_member(other, "secret-person", ["x-secret"])
    lead = add_member(project, "lead1", [], "lead")
    rate(other_pair, shared, "4")
    return SimpleNamespace(
        lead=lead,
        client=client_of(lead),
        other=other,
        own=add_member(project, "annotator1"),
        shared=shared,
        stranger=stranger,
        own_annotation=rate(own_pair, shared, "4"),
        other_annotation=rate(other_pair, stranger, "4"),
        wish=AccountRequest.objects.create(username="secret-wish", project=other.name),
    )


def test_the_role_alone_opens_the_admin(world):
    def logs_in(name):
        typed = {"username": name, "password": PASSWORD, "next": "/admin/"}
        return Client().post("/admin/login/", typed).status_code == 302

    assert (logs_in("lead1"), logs_in("annotator1")) == (True, False)
    assert client_of(world.own).get("/admin/annotation/pair/").url.startswith("/admin/login/")
    world.lead.memberships.update(role="annotator")
    assert world.client.get("/admin/").status_code == 302


def test_no_page_tells_of_another_project(world):
    lists = ("annotation/annotation", "annotation/pair", "annotation/pool", "annotation/project")
    person = f"accounts/user/{world.shared.pk}"
    for path in (*lists, "accounts/user", "accounts/user/add", "requests", f"{person}/change"):
        response = world.client.get(f"/admin/{path}/")
        assert response.status_code == 200
        assert "secret" not in response.text, path
    assert "secret" not in world.client.get("/admin/").text
    assert listed(world.client, "annotation/annotation", q="first") == [world.own_annotation]
    assert listed(world.client, "annotation/annotation", project="secret-project") == []
    assert listed(world.client, "accounts/user", q="shared")[0].answers == 1
    assert world.client.get(f"/admin/{person}/history/").status_code == 403
    assert "Discard 1 annotation?" in world.client.get(f"/admin/{person}/discard/").text


def test_another_projects_rows_do_not_exist_for_a_lead(world):
    annotation = world.other_annotation
    for path in (
        f"annotation/annotation/{annotation.pk}",
        f"annotation/pair/{annotation.pair_id}",
        f"annotation/pool/{annotation.pool_id}",
        f"annotation/project/{world.other.pk}",
        f"accounts/user/{world.stranger.pk}",
    ):
        for page in ("change", "delete"):
            address = f"/admin/{path}/{page}/"
            assert world.client.get(address).status_code == 404
            assert world.client.post(address, {"post": "yes"}).status_code == 404
    for page in ("link", "discard"):
        assert world.client.post(f"{PEOPLE}{world.stranger.pk}/{page}/").status_code == 404

    for path, action, pk in (
        ("annotation", "discard", annotation.pk),
        ("pair", "delete", annotation.pair_id),
    ):
        chosen = {"action": action, "index": 0, "_selected_action": pk, "post": "yes"}
        world.client.post(f"/admin/annotation/{path}/", chosen)
    assert Annotation.objects.count() == 3
    world.client.post("/admin/requests/", {"request": world.wish.pk, "decision": "decline"})
    assert AccountRequest.objects.count() == 1


def test_a_lead_manages_an_account_that_is_wholly_theirs(world):
    page = f"{PEOPLE}{world.own.pk}/"
    save(world.client, f"{page}change/", {"new_password": "another long password"})
    assert Client().login(username="annotator1", password="another long password")
    assert "One-time link" in world.client.post(f"{page}link/").text
    world.client.post(f"{page}delete/", {"post": "yes"})
    assert not User.objects.filter(username="annotator1").exists()


@pytest.mark.parametrize(
    "who", ["member elsewhere", "worked elsewhere", "admin", "fellow lead", "named in an import"]
)
def test_no_other_account_can_be_taken_over(world, project, who):
    person = world.shared if who.endswith("elsewhere") else world.own
    if who == "worked elsewhere":
        person.memberships.filter(project=world.other).delete()
    elif who == "admin":
        User.objects.filter(pk=person.pk).update(is_superuser=True)
    elif who == "fellow lead":
        person.memberships.update(role="lead")
    elif who == "named in an import":
        person.memberships.all().delete()
        Seat.objects.create(pool=project.pools.get(), annotator=person)
        world.client.post("/admin/p/default/members/", {"name": "annotator1", "languages": "en"})
        row = {"memberships-0-project": project.pk, "memberships-0-role": "annotator"}
        save(world.client, f"{PEOPLE}{person.pk}/change/", row | {"memberships-TOTAL_FORMS": 1})
    before = User.objects.filter(pk=person.pk).values().get()

    page = f"{PEOPLE}{person.pk}/"
    changes = {"username": "mine", "new_password": "another long password"}
    save(world.client, f"{page}change/", changes, without=["is_active"])
    assert world.client.post(f"{page}link/").status_code == 403
    assert world.client.post(f"{page}delete/", {"post": "yes"}).status_code == 403
    assert User.objects.filter(pk=person.pk).values().get() == before


def test_a_lead_cannot_raise_anyones_rights(world, project):
    memberships = list(world.other.memberships.values())
    new = {"username": "new", "languages": "en", "role": "lead", "is_superuser": "on"}
    save(world.client, f"{PEOPLE}add/", new | {"project": world.other.name})
    assert User.objects.get(username="new").memberships.get().project == project

    row = {"memberships-1-project": world.other.pk, "memberships-1-role": "lead"}
    for person in (world.lead, world.own):
        page = f"{PEOPLE}{person.pk}/change/"
        save(world.client, page, {"is_superuser": "on", "is_staff": "on"})
        save(world.client, page, {"memberships-0-project": world.other.pk})
        save(world.client, page, row | {"memberships-TOTAL_FORMS": 2})
    theirs = Membership.objects.get(user=world.shared, project=world.other)
    for change in ({"memberships-0-role": "lead"}, {"memberships-0-DELETE": "on"}):
        save(
            world.client,
            f"{PEOPLE}{world.shared.pk}/change/",
            change | {"memberships-0-id": theirs.pk},
        )

    assert not User.objects.filter(is_superuser=True).exists()
    assert list(world.other.memberships.values()) == memberships
    assert world.client.get("/admin/annotation/project/add/").status_code == 403


def test_a_lead_cannot_enrol_or_detect_a_stranger(world):
    def errors(name):
        typed = {"name": name, "languages": "en"}
        return world.client.post("/admin/p/default/members/", typed).context["form"].errors

    assert errors("secret-person") == errors("nobody")
    assert world.stranger.memberships.count() == 1


def test_a_lead_changes_a_shared_members_languages_and_approves_own_requests(world, project):
    save(world.client, f"{PEOPLE}{world.shared.pk}/change/", {"memberships-0-languages": "sv"})
    assert project.memberships.get(user=world.shared).languages == ["sv"]
    wish = AccountRequest.objects.create(username="wish", project="default")
    approval = {"request": wish.pk, "decision": "approve", "languages": "en"}
    world.client.post("/admin/requests/", approval | {"project": world.other.name})
    assert User.objects.get(username="wish").memberships.get().project == project


def widen(how, admin_client, world):
    """Returns what the admin is told."""
    page = f"{PEOPLE}{world.own.pk}/change/"
    if how.startswith("--"):
        told = StringIO()
        call_command("add_annotator", "annotator1", *how.split(), stdout=StringIO(), stderr=told)
        return told.getvalue()
    if how == "admin":
        save(admin_client, page, {"is_superuser": "on"})
    elif how == "lead elsewhere":
        row = {"memberships-1-project": world.other.pk, "memberships-1-role": "lead"}
        save(admin_client, page, row | {"memberships-TOTAL_FORMS": 2})
    else:
        typed = {"name": "annotator1", "languages": "en"}
        admin_client.post(f"/admin/p/{world.other.name}/members/", typed)
    return admin_client.get("/admin/").text


@pytest.mark.parametrize(
    "how",
    ["admin", "lead elsewhere", "member elsewhere", "--admin", "--lead --project secret-project"],
)
def test_wider_rights_end_what_a_lead_knows_of_an_account(world, admin_client, how):
    page, kept_open = f"{PEOPLE}{world.own.pk}/", Client()
    save(world.client, f"{page}change/", {"new_password": "known to the lead"})
    assert kept_open.login(username="annotator1", password="known to the lead")
    token = world.client.post(f"{page}link/").context["link"].split("/")[-2]

    assert "password no longer works" in widen(how, admin_client, world)
    assert not Client().login(username="annotator1", password="known to the lead")
    assert kept_open.get("/me/").url.startswith("/accounts/login/")
    assert find_link(token) is None


def test_a_password_chosen_through_a_leads_link_ends_once(world, admin_client):
    link = world.client.post(f"{PEOPLE}{world.own.pk}/link/").context["link"]
    Client().post(link, dict.fromkeys(["new_password1", "new_password2"], "known to the lead"))
    assert "password no longer works" in widen("member elsewhere", admin_client, world)
    assert not Client().login(username="annotator1", password="known to the lead")
    assert "password no longer works" not in widen("--admin", admin_client, world)


def test_a_request_that_a_lead_approved_may_have_been_their_own(world, admin_client):
    wish = AccountRequest.objects.create(username="wish", password=world.own.password)
    approval = {"request": wish.pk, "decision": "approve", "languages": "en"}
    world.client.post("/admin/requests/", approval)
    assert Client().login(username="wish", password=PASSWORD)
    save(admin_client, f"{PEOPLE}{User.objects.latest('id').pk}/change/", {"is_superuser": "on"})
    assert not Client().login(username="wish", password=PASSWORD)


def test_a_password_stays_if_no_lead_gains_by_it(world, admin_client):
    page = f"{PEOPLE}{world.own.pk}/change/"
    save(world.client, page, {"new_password": "known to the lead"})
    widen("--lead --languages en,fi", admin_client, world)
    assert Client().login(username="annotator1", password="known to the lead")
    save(admin_client, page, {"new_password": "set by the admin", "is_superuser": "on"})
    assert Client().login(username="annotator1", password="set by the admin")


def test_a_lead_cannot_shut_a_visitor_out_of_anothers_public_project(world, project):
    visitor = User.objects.create_user("visitor-1", kind=User.Kind.VISITOR)
    rate(world.own_annotation.pair, visitor, "4", browser=1)
    page = f"{PEOPLE}{visitor.pk}/"
    assert world.client.get(f"{page}delete/").status_code == 200
    Project.objects.filter(pk=world.other.pk).update(access="public")
    save(world.client, f"{page}change/", {}, without=["is_active"])
    assert User.objects.get(pk=visitor.pk).is_active
