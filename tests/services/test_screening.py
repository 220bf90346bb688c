import random
import threading

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from annotation import clock
from annotation.models import Annotation, Membership
from annotation.reports import recent_work
from annotation.services import reviewing, screening
from annotation.services.screening import screen_visitor
from annotation.services.spare_time import SpareTime
from tests.builders import add_member, add_pairs
from tests.crowds import add_crowd, always_good, at_random, careful
from tests.trials.programs import wait_until


class Browser:
    def __init__(self, address, habit=careful):
        self.client, self.habit = Client(REMOTE_ADDR=address), habit
        self.rng = random.Random(address)
        self.serving = None

    def post(self, path, **body):
        response = self.client.post(path, body, content_type="application/json")
        assert response.status_code == 200, response.content
        self.serving = response.json()

    def answer(self):
        if self.serving is None:
            self.post("/api/next/", language="en")
        for pair in self.serving["pairs"]:
            code = self.habit(int(pair["sentence1"].split()[1]), self.rng)
            self.post("/api/annotations/", ticket=pair["ticket"], label=str(code + 1))


@pytest.fixture
def work(project, monkeypatch):
    """`work(browsers, rounds, ms)`: each answers once a round, and a round takes that long."""
    project.access = "public"
    project.save()
    add_pairs(project, 700)
    now, rng = [clock.now_ms()], random.Random(0)
    monkeypatch.setattr(clock, "now_ms", lambda: now[0])

    def run(browsers, rounds, ms=4000):
        for _ in range(rounds):
            for browser in rng.sample(browsers, len(browsers)):
                now[0] += ms // len(browsers)
                browser.answer()

    return run


def set_aside():
    return list(Membership.objects.filter(standing="set_aside"))


def test_careless_visitors_at_human_speed_are_set_aside_and_the_others_go_on(work):
    honest = [Browser(f"192.0.2.{n}") for n in range(1, 7)]
    careless = [Browser("192.0.2.8", at_random), Browser("192.0.2.9", always_good)]
    work(honest + careless, 40)
    assert [browser.serving.get("notice") for browser in careless] == ["excluded"] * 2
    assert [browser.serving["progress"]["mine"] for browser in honest] == [40] * 6
    assert sorted(member.standing_reason[:14] for member in set_aside()) == [
        "Agreement is c",
        "Gave one label",
    ]
    theirs = Annotation.objects.filter(annotator__in=[member.user for member in set_aside()])
    assert theirs.count() >= 30 and not theirs.filter(counted=True).exists()


def test_a_hasty_visitor_is_set_aside_until_a_lead_undoes_it(work, project):
    browser = Browser("192.0.2.1")
    work([browser], 25, ms=200)
    assert browser.serving == {
        "state": "done",
        "pairs": [],
        "progress": {"mine": 20},
        "notice": "excluded",
    }
    reviewing.undo_exclusion(project, set_aside()[0].user)
    browser.serving = None
    work([browser], 20, ms=200)
    assert set_aside() == []
    assert Annotation.objects.counted().count() == 40


@pytest.mark.django_db(transaction=True)
def test_in_a_crowd_the_answer_does_not_wait_for_the_screening(work, monkeypatch):
    released, screened = threading.Event(), []

    def screen_when_released(*visitor):
        released.wait(60)
        screened.append(screen_visitor(*visitor))

    later = SpareTime(screen_when_released)
    monkeypatch.setattr(screening, "_later", later)
    monkeypatch.setattr(screening, "CROWD", 0)
    browser = Browser("192.0.2.1")
    work([browser], 30, ms=200)
    assert (browser.serving["state"], set_aside()) == ("ready", [])
    thread = later.thread
    released.set()
    thread.join()
    assert screened == [True, False]  # those due at 20, 25 and 30 answers have become one
    work([browser], 1)
    assert browser.serving["notice"] == "excluded"


def test_background_work_goes_on_after_a_failure_and_starts_again(caplog):
    done = []
    later = SpareTime(lambda text: done.append(int(text)))
    for texts in ("1x2", "3"):
        for text in texts:
            later.add(text)
        wait_until(lambda: later.thread is None)
    assert done == [1, 2, 3] and "ValueError" in caplog.text


def test_a_class_behind_one_address_is_not_set_aside_even_with_a_hasty_pupil(work):
    pupils = [Browser("192.0.2.1") for _ in range(15)]
    outsiders = [Browser("192.0.2.2"), Browser("192.0.2.3")]
    for seed, pupil in enumerate(pupils):
        pupil.rng.seed(seed)
    work(pupils + outsiders, 4)
    work([Browser("192.0.2.1", at_random)], 40, ms=200)
    work(pupils + outsiders, 17)
    assert set_aside() == []
    assert {pupil.serving["progress"]["mine"] for pupil in pupils} == {21}


def test_a_new_cookie_for_every_answer_does_not_hide_a_careless_visitor(work):
    honest = [Browser(f"192.0.2.{n}") for n in range(1, 4)]
    for _ in range(40):
        work([*honest, Browser("192.0.2.9", always_good)], 1)
    (member,) = set_aside()
    assert member.user.seats.count() >= 15


def test_someone_who_has_left_is_judged_once_others_have_caught_up(work):
    work([Browser("192.0.2.1", at_random)], 45)
    assert set_aside() == []
    work([Browser(f"192.0.2.{n}") for n in range(2, 5)], 50)
    (member,) = set_aside()
    assert member.user.annotations.count() == 45


def test_accounts_are_never_set_aside(project):
    users = add_crowd(project, {"a": careful, "b": careful, "c": always_good})
    assert not screen_visitor(project.pools.get().pk, users["c"].pk)
    assert set_aside() == []


def test_a_private_project_screens_nobody(project, client, monkeypatch):
    monkeypatch.delattr(recent_work, "judge_recent_work")
    add_pairs(project, 2)
    browser = Browser("192.0.2.1")
    browser.client.force_login(add_member(project, "a"))
    browser.answer()
    assert browser.serving["progress"] == {"mine": 1}


def test_the_cost_does_not_grow_with_the_project(project, monkeypatch):
    sizes, judge = [], recent_work._judge
    monkeypatch.setattr(
        recent_work, "_judge", lambda *given: sizes.append(len(given[-1])) or judge(*given)
    )
    queries = []
    for shared in (220, 450):
        habits = {f"{shared}-{n}": careful for n in range(3)}
        user = add_crowd(project, habits, shared, User.Kind.VISITOR)[f"{shared}-0"]
        with CaptureQueriesContext(connection) as captured:
            assert not screen_visitor(user.annotations.first().pool_id, user.pk)
        queries.append(len(captured))
    assert sizes[0] == sizes[1] and queries[0] == queries[1]
