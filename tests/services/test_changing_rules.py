from annotation.models import Pair, Pool
from annotation.services import projects
from annotation.services.standing import set_standing
from tests.builders import add_member, add_pairs, rate


def test_a_change_that_was_cut_short_is_finished_later(project, monkeypatch):
    monkeypatch.setattr(projects, "STEP", 2)
    first = add_member(project, "a")
    for pair in add_pairs(project, 5):
        rate(pair, first, "4")
    project.per_pair = 1
    projects.store_project(project)
    assert Pool.objects.get().accepted == 0
    projects.apply_changed_rules()
    assert list(Pool.objects.values_list("accepted", "started", "unsettled_from")) == [(5, 0, None)]


def test_switching_tie_breakers_off_finishes_the_pairs_that_wait_for_one(project):
    project.tie_breaker = True
    projects.save_project(project)
    waiting, decided = add_pairs(project, 2)
    for name, label in [("a", "1"), ("b", "4")]:
        person = add_member(project, name)
        rate(waiting, person, label)
        rate(decided, person, label)
    rate(decided, add_member(project, "c"), "4")
    statuses = Pair.objects.order_by("id").values_list("status", flat=True)
    assert list(statuses.all()) == [Pair.Status.STARTED, Pair.Status.ACCEPTED]
    project.tie_breaker = False
    projects.save_project(project)
    assert list(statuses.all()) == [Pair.Status.DISCARDED, Pair.Status.ACCEPTED]


def test_a_finished_check_pair_returns_to_the_corpus_when_an_exclusion_is_undone(project):
    (pair,) = add_pairs(project, 1)
    people = [add_member(project, name) for name in "ab"]
    for person in people:
        rate(pair, person, "4")
    Pair.objects.update(check_code=3)
    for standing, status in [("excluded", Pair.Status.CHECK_ONLY), ("good", Pair.Status.ACCEPTED)]:
        set_standing(project, people[0].pk, standing)
        assert Pair.objects.get().status == status
