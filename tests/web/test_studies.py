import pytest
from django.contrib.sessions.models import Session
from django.test import Client

from accounts.models import User
from annotation.models import Annotation, Membership, Participant, Project, Study
from annotation.reports.studies import participant_rows
from annotation.services.deleting import delete_annotations
from annotation.services.standing import set_standing
from tests.builders import add_member, add_pairs

CODE = "C0FFEE42"


def make_study(project, **fields):
    usual = {"title": "A study", "language": "en", "consent": "Agree?", "quota": 2}
    return Study.objects.create(project=project, completion_code=CODE, **usual | fields)


@pytest.fixture
def study(project):
    add_pairs(project, 6)
    return make_study(project)


def link(study, participant_id="p1"):
    return f"/study/{study.token}/?PROLIFIC_PID={participant_id}"


def join(client, study, participant_id="p1", **request):
    return client.post(link(study), {"PROLIFIC_PID": participant_id}, follow=True, **request)


def call(client, path, **body):
    return client.post(f"/api/{path}/", body, content_type="application/json")


def work(client, most=100):
    answer = call(client, "next", language="en").json()
    for _ in range(most):
        if answer["pairs"]:
            ticket = answer["pairs"][0]["ticket"]
            answer = call(client, "annotations", ticket=ticket, label="4").json()


def ending(client, study):
    return client.get(link(study), follow=True).text


def test_nothing_is_stored_or_served_before_consent(client, study):
    assert "Agree?" in client.get(link(study)).text
    assert call(client, "next", language="en").status_code == 401
    assert (User.objects.count(), Session.objects.count()) == (0, 0)


def test_the_code_comes_after_the_quota_on_any_device(client, study):
    join(client, study)
    work(client, 1)
    assert CODE not in ending(client, study)

    phone = Client()
    join(phone, study, "P1")
    work(phone)
    assert CODE in ending(phone, study)
    assert (Annotation.objects.count(), User.objects.count()) == (2, 1)
    assert call(client, "next", language="en").status_code == 401


def test_running_out_of_pairs_earns_the_code_and_ends_the_work(client, study, project):
    Study.objects.update(quota=50)
    join(client, study)
    work(client)
    assert CODE in ending(client, study)
    assert "no pairs for you" in join(client, make_study(project)).text
    add_pairs(project, 1)
    assert call(client, "next", language="en").json()["notice"] == "quota"


def test_the_excluded_and_the_screened_out_get_no_completion_code(client, study, project):
    join(client, study)
    set_standing(project, User.objects.get().pk, "excluded", "")
    assert "has ended" in ending(client, study)
    assert CODE not in ending(client, study)

    Study.objects.update(screen_out_code="NOPASS")
    Membership.objects.update(standing="good", training="failed")
    page = client.get("/p/default/", follow=True).text
    assert ("cc=NOPASS" in page, CODE in page) == (True, False)


def test_an_id_opens_no_account_and_nothing_else(client, study, project, admin_user):
    add_pairs(project, 1, "fi")
    add_pairs(Project.objects.create(name="other"), 1)
    join(client, study, admin_user.username)

    assert Participant.objects.get().user != admin_user
    assert "_auth_user_id" not in client.session
    assert call(client, "next", language="en").status_code == 200
    assert call(client, "next", language="fi").status_code == 403
    assert call(client, "next", language="en", project="other").status_code == 401
    for path in ("/admin/", "/admin/p/default/studies/", "/p/other/"):
        assert "login" in client.get(path).url
    assert "password" not in client.get("/p/default/me/").text


def test_a_second_study_has_the_same_annotator_and_a_quota_of_its_own(client, study, project):
    later = make_study(project, quota=3)
    join(client, study)
    assert join(client, later).status_code == 409
    work(client)
    join(client, later)
    assert CODE not in ending(client, later)
    work(client)
    assert CODE in ending(client, later)
    assert CODE in ending(client, study)
    assert (Annotation.objects.count(), User.objects.count()) == (5, 1)


def test_answers_in_a_later_study_are_not_credited_to_an_unfinished_one(client, study, project):
    join(client, study)
    work(client, 1)
    Study.objects.update(is_open=False)
    later = make_study(project, quota=3)
    join(client, later)
    work(client)
    rows = [*participant_rows(study), *participant_rows(later)]
    assert [(row.status, row.answered) for row in rows] == [("started", 1), ("completed", 3)]


def test_discarding_a_finished_participants_work_does_not_let_them_back_in(client, study):
    join(client, study)
    work(client)
    assert CODE in ending(client, study)
    delete_annotations(Annotation.objects.all())
    assert call(client, "next", language="en").json()["notice"] == "quota"


def test_a_link_cannot_fill_the_database(study):
    Study.objects.update(places=3, places_per_address=2)
    tries = [("a", 1), ("b", 1), ("c", 1), ("d", 2), ("e", 3), ("a", 3), ("a", 4)]
    statuses = [
        join(Client(), study, name, REMOTE_ADDR=f"192.0.2.{host}").status_code
        for name, host in tries
    ]
    assert statuses == [200, 200, 403, 200, 403, 200, 200]
    assert [model.objects.count() for model in (User, Membership, Session)] == [3, 3, 3]
    assert "This study is full" in Client().get(link(study, "f")).text


def test_a_closed_study_lets_only_its_participants_in(client, study):
    join(Client(), study)
    Study.objects.update(is_open=False)
    assert join(client, study, "p2").status_code == 403
    assert join(client, study, "p1").status_code == 200


@pytest.mark.parametrize("bad", ["", "{{%PROLIFIC_PID%}}", "x" * 65, "a\0", "<i>"])
def test_without_a_proper_id_the_page_asks_for_one(client, study, bad):
    assert "Your participant id" in client.get(link(study), {"PROLIFIC_PID": bad}).text
    assert join(client, study, bad).status_code == 400
    assert not User.objects.exists()


def test_a_lead_can_try_the_link_and_leave(client, study, project):
    client.force_login(add_member(project, "lead1", role="lead"))
    assert join(client, study).context["desk"].name == "Participant"
    assert client.post("/p/default/leave/", follow=True).context["desk"].name == "lead1"


def test_only_the_projects_leads_see_its_participants(client, study, project):
    participant = Client()
    join(participant, study)
    work(participant, 1)
    other = Project.objects.create(name="other")
    client.force_login(add_member(other, "lead1", role="lead"))
    for name in ("default", "other"):
        assert client.get(f"/admin/p/{name}/studies/{study.pk}/participants.csv").status_code == 404

    add_member(project, "lead1", role="lead")
    table = client.get(f"/admin/p/default/studies/{study.pk}/participants.csv").text.splitlines()
    assert table[1].split(",")[:5] == [
        "p1",
        Participant.objects.get().user.username,
        "started",
        "1",
        "2",
    ]


def test_consent_is_fixed_once_given_and_links_are_web_links(admin_client, study):
    join(Client(), study)
    page = f"/admin/p/default/studies/{study.pk}/"
    form = {"title": "New", "consent": "Other", "completion_code": "X"}
    form |= dict.fromkeys(["quota", "places", "places_per_address"], 5)
    assert "valid URL" in admin_client.post(page, form | {"completion_url": "javascript:x"}).text
    admin_client.post(page, form)
    assert Study.objects.values_list("title", "consent", "is_open").get() == (
        "New",
        "Agree?",
        False,
    )
