import re

import pytest
from django.test import Client

from accounts.models import User
from annotation.models import Annotation, Membership, Pair, Project
from annotation.models.annotations import Kind
from tests.builders import PASSWORD, add_member, add_pairs, rate

PAGE = "/p/default/me/"


@pytest.fixture
def member(client, project):
    user = add_member(project, "<i>annotator1", ["en", "fi"])
    client.force_login(user)
    return user


def call(client, path, **body):
    return client.post(f"/api/{path}/", body, content_type="application/json")


def test_it_lists_my_latest_100_across_languages(client, project, member):
    english, finnish = add_pairs(project, 60), add_pairs(project, 60, "fi")
    for pairs in zip(english, finnish, strict=True):
        for pair in pairs:
            rate(pair, member, "4")
    rate(english[0], add_member(project, "annotator2"), "1")

    response = client.get(PAGE)
    listed = [(entry.language.code, entry.sentence1) for entry in response.context["entries"]]
    assert listed == [(code, f"First {n}") for n in range(60, 10, -1) for code in ("fi", "en")]
    assert "<i>" not in response.text


def test_checks_and_uncounted_answers_look_like_the_rest(client, project, member):
    rating, check, late, tutorial = add_pairs(project, [("A", "B")] * 4)
    Pair.objects.filter(pk=check.pk).update(check_code=0, check_explanation="Secret")
    for name in ("annotator2", "annotator3"):
        rate(late, add_member(project, name), "1")
    for pair, kind in ((rating, Kind.RATING), (check, Kind.CHECK), (late, Kind.RATING)):
        rate(pair, member, "4", made_ms=1000, kind=kind)
    rate(tutorial, member, "4", kind=Kind.TUTORIAL)

    rows = re.findall(r'<li class="entry".*?</li>', client.get(PAGE).text, re.DOTALL)
    assert len(rows) == 3
    assert len({re.sub(r'data-ticket="[^"]*"|entry-\d', "", row) for row in rows}) == 1


def test_browsers_at_one_address_see_and_edit_only_their_own(db):
    add_pairs(Project.objects.create(name="open", access="public"), 2)
    mine, neighbour = Client(), Client()
    ticket = call(mine, "next", project="open", language="en").json()["pairs"][0]["ticket"]
    call(mine, "annotations", ticket=ticket, label="4", hold=0)

    assert neighbour.get("/p/open/me/").context["entries"] == []
    (entry,) = mine.get("/p/open/me/").context["entries"]
    assert call(neighbour, "annotations", ticket=entry.ticket, label="1").status_code == 403
    assert call(mine, "annotations", ticket=entry.ticket, label="2").status_code == 200
    assert Annotation.objects.get().label_code == 1


@pytest.mark.parametrize(
    ("typed", "goal"), [("50", 50), ("", None), ("0", None), ("-1", 7), ("5001", 7), ("x", 7)]
)
def test_setting_a_goal(client, member, typed, goal):
    Membership.objects.update(daily_goal=7)
    response = client.post(PAGE, {"goal": typed}, follow=True)
    assert Membership.objects.get().daily_goal == goal
    assert ("errorlist" in response.text) == (goal == 7)


def test_a_goal_makes_no_stranger_a_member(client, project):
    client.force_login(User.objects.create_user("stranger"))
    assert client.post(PAGE, {"goal": "5"}).status_code == 403
    assert not Membership.objects.exists()


def test_the_password_needs_the_old_one_but_no_project(client, db):
    user = User.objects.create_user("annotator1", password=PASSWORD)
    client.force_login(user)
    form = dict.fromkeys(["new_password1", "new_password2"], "another long password")
    assert "entered incorrectly" in client.post("/me/", form | {"old_password": "guess"}).text
    assert (
        "been changed" in client.post("/me/", form | {"old_password": PASSWORD}, follow=True).text
    )
    user.refresh_from_db()
    assert user.check_password("another long password")


def test_the_leaderboard_is_off_by_default(client, project, member):
    rate(add_pairs(project, 1)[0], add_member(project, "annotator2"), "4")
    assert "annotator2" not in client.get(PAGE).text
    Project.objects.update(leaderboard=True)
    assert "annotator2" in client.get(PAGE).text
