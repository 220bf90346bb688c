import pytest

from annotation import clock
from annotation.models import Membership
from annotation.reports.overview import overview
from annotation.reports.overview_document import overview_document
from annotation.reports.selection import select
from annotation.services.standing import set_standing
from tests.builders import add_member, add_pairs, rate
from tests.reports.corpus import DAY_MS, START_MS, add_labelled


@pytest.fixture(autouse=True)
def noon(monkeypatch):
    monkeypatch.setattr(clock, "now_ms", lambda: START_MS)


def english(project):
    return overview(select(project)).languages["en"]


def test_counts_pace_and_time_left(project):
    add_member(project, "a")
    add_member(project, "b")
    add_labelled(project, [{"a": "4", "b": "3"}] * 3, start_ms=START_MS - DAY_MS)
    add_labelled(
        project, [{"a": "4", "b": "1"}, {"a": "2"}, {"a": "2"}], start_ms=START_MS - 60_000
    )
    add_pairs(project, 9)
    found = english(project)
    assert (found.unseen, found.half_done, found.accepted, found.discarded) == (9, 2, 3, 1)
    assert found.per_day == [0] * 28 + [6, 4]
    assert (found.pace, found.annotations_left, found.days_left) == (5, 20, 4)
    assert found.obstacle is None
    working = overview(select(project)).working_now
    assert [(one.name, one.seconds_ago) for one in working] == [("a", 52), ("b", 60)]


def test_there_is_no_forecast_without_recent_work(project):
    add_member(project, "a")
    add_member(project, "b")
    add_labelled(project, [{"a": "4"}], start_ms=START_MS - 8 * DAY_MS)
    assert english(project).days_left is None
    assert overview(select(project)).working_now == []


def test_one_annotator_cannot_finish(project):
    (pair,) = add_pairs(project, 1)
    alone = add_member(project, "alone")
    add_member(project, "elsewhere", ["fi"])
    add_member(project, "lead", [], role="lead")
    warning = overview_document(overview(select(project))).sections[0].blocks[0]
    assert warning.text == "Cannot finish English: it has one annotator, and each pair needs 2."
    rate(pair, alone, "4")
    assert "need someone who has not yet seen them" in english(project).obstacle
    second = add_member(project, "second")
    assert english(project).obstacle is None
    set_standing(project, second.pk, Membership.Standing.EXCLUDED, "")
    assert english(project).obstacle


def test_one_annotator_can_finish_what_others_began(project):
    add_labelled(project, [{"gone": "4"}] * 2)
    add_member(project, "last")
    assert english(project).obstacle is None


def test_a_tie_breaker_needs_a_third_person(project):
    project.tie_breaker = True
    project.save()
    (pair,) = add_pairs(project, 1)
    first, second = add_member(project, "a"), add_member(project, "b")
    rate(pair, first, "4")
    assert english(project).obstacle is None
    rate(pair, second, "1")
    assert english(project).obstacle.startswith("it has 2 annotators")


def test_someone_at_their_quota_cannot_go_on_but_an_open_study_brings_more(project):
    first, _ = add_pairs(project, 2)
    add_member(project, "a")
    paid = add_member(project, "paid")
    Membership.objects.filter(user=paid).update(quota=1)
    assert english(project).obstacle is None
    rate(first, paid, "4")
    assert english(project).obstacle == "it has one annotator, and each pair needs 2"
    project.studies.create(language="en")
    assert english(project).obstacle is None


def test_anyone_may_finish_a_public_project(project):
    project.access = "public"
    add_pairs(project, 1)
    assert english(project).obstacle is None


@pytest.mark.parametrize("languages", [["en"], ["de", "en", "fi"]])
def test_queries_do_not_grow_with_the_data(project, languages, django_assert_num_queries):
    for language in languages:
        add_labelled(project, [{"a": "4", "b": "4"}] * 30, language)
        add_pairs(project, 1, language)
    with django_assert_num_queries(10):
        overview(select(project))
