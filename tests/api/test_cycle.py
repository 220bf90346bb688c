import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation import clock
from annotation.models import Annotation, Edit, Hold, Note, Pair, Pool, Project, Seat
from annotation.services import picking
from tests.api.conftest import Caller
from tests.builders import add_pairs, rate


def firsts(answer):
    return [pair["sentence1"] for pair in answer["pairs"]]


def test_asking_again_returns_the_same_pairs(project, member):
    add_pairs(project, 9)
    first = member("a")
    answer = first.next(hold=3)
    assert (answer["state"], answer["progress"]) == ("ready", {"mine": 0})
    assert firsts(answer) == ["First 1", "First 2", "First 3"]
    assert first.next(hold=3) == first.next() == answer


def test_waiting_differs_from_done_and_an_import_resumes(project, member, wait):
    add_pairs(project, 1)
    first, second, third = member("a"), member("b"), member("c")
    assert first.save(first.ticket()).json()["state"] == "done"
    second.ticket()
    wait(599)
    assert third.next()["state"] == "waiting"
    wait(1)
    assert third.next()["state"] == "ready"
    add_pairs(project, 1)
    assert firsts(first.next()) == ["First 2"]


def test_an_overnight_answer_counts_only_if_a_place_is_free(project, member, wait):
    add_pairs(project, 1)
    late, later, other = member("a"), member("b"), member("c")
    tickets = late.ticket(), later.ticket()
    wait(40_000)
    other.save(other.ticket())
    assert late.save(tickets[0]).status_code == later.save(tickets[1]).status_code == 200
    counted = Annotation.objects.values_list("annotator__username", "counted")
    assert dict(counted) == {"c": True, "a": True, "b": False}


def test_a_repeated_request_changes_nothing_and_another_label_is_an_edit(project, member):
    add_pairs(project, 3)
    first = member("a")
    ticket = first.ticket()
    assert first.save(ticket).json() == first.save(ticket).json()
    assert (Annotation.objects.count(), Edit.objects.count()) == (1, 0)
    assert first.save(ticket, "2").json()["progress"] == {"mine": 1}
    assert list(Edit.objects.values_list("old_code", "new_code")) == [(3, 1)]


def test_edits_cannot_fill_the_database(project, member):
    add_pairs(project, 1)
    first = member("a")
    ticket = first.ticket()
    assert [first.save(ticket, label).status_code for label in "12" * 26] == [200] * 51 + [409]


def test_a_delayed_retry_cannot_undo_a_correction(project, member):
    add_pairs(project, 1)
    first = member("a")
    ticket = first.ticket()
    for label, revision in [("4", 0), ("4", 2), ("1", 1), ("3", 3), ("4", 0)]:
        assert first.save(ticket, label, revision=revision).status_code == 200
    assert list(Edit.objects.values_list("old_code", "new_code")) == [(3, 2)]


@pytest.mark.parametrize(("age_ms", "stored_age"), [(4000, 4000), (10**15, 10_000), (-9, 0)])
def test_the_time_of_a_choice_lies_between_serving_and_saving(
    project, member, wait, age_ms, stored_age
):
    add_pairs(project, 1)
    first = member("a")
    ticket = first.ticket()
    wait(10)
    first.save(ticket, age_ms=age_ms)
    assert clock.now_ms() - Annotation.objects.get().made_ms == stored_age


def test_refusals_store_nothing(project, member):
    add_pairs(project, 1)
    add_pairs(project, 1, "fi")
    first, second = member("a"), member("b")
    ticket = first.ticket()
    refusals = [
        (first.save(ticket, "9"), 400),
        (first.save(ticket, 4), 400),
        (first.save("nonsense"), 400),
        (first.save(ticket[:-6] + "AAAAA="), 403),
        (second.save(ticket), 403),
        (Caller().save(ticket), 401),
        (Caller(first.user, enforce_csrf_checks=True).save(ticket), 403),
        (first.post("/api/next/", language="fi"), 403),
        (first.post("/api/next/", language="de"), 403),
        (first.post("/api/next/", language="en", hold=6), 400),
        (first.post("/api/next/", language="en", project="none"), 404),
    ]
    assert [answer.status_code for answer, _ in refusals] == [status for _, status in refusals]
    assert all(answer.json()["error"] for answer, _ in refusals)
    assert not Annotation.objects.exists()


def test_an_assigned_language_without_pairs_is_done(member):
    assert member("a").next()["state"] == "done"


def test_a_note_is_set_and_removed(project, member):
    add_pairs(project, 1)
    first = member("a")
    ticket = first.ticket()
    first.post("/api/notes/", ticket=ticket, text=" An idiom? ")
    assert Note.objects.get().text == "An idiom?"
    first.post("/api/notes/", ticket=ticket, text="")
    assert not Note.objects.exists()


def test_a_hidden_check_looks_like_any_pair_and_never_counts(project, member, monkeypatch):
    pairs = add_pairs(project, 3)
    first = member("a")
    ordinary = first.next()["pairs"][0]
    Pair.objects.filter(pk=pairs[2].pk).update(check_code=3)
    Project.objects.update(check_rate=0.5)
    monkeypatch.setattr(picking.chance, "random", lambda: 0)
    (check,) = first.save(ordinary["ticket"]).json()["pairs"]
    assert check["sentence1"] == "First 3"
    assert (check.keys(), len(check["ticket"])) == (ordinary.keys(), len(ordinary["ticket"]))
    assert first.save(check["ticket"]).json()["progress"] == {"mine": 2}
    assert Annotation.objects.counted().get().pair == pairs[0]


def test_browsers_at_one_address_are_one_annotator_with_separate_work(project):
    Project.objects.update(access="public")
    add_pairs(project, 4)
    one, two = Caller(), Caller()
    elsewhere = Caller(REMOTE_ADDR="192.0.2.1")
    assert [firsts(caller.next()) for caller in (one, two, elsewhere)] == [
        ["First 1"],
        ["First 2"],
        ["First 1"],
    ]
    assert two.save(one.ticket()).status_code == 403
    one.save(one.ticket())
    assert (one.next()["progress"], two.next()["progress"]) == ({"mine": 1}, {"mine": 0})
    assert Hold.objects.values("annotator").distinct().count() == 2


def test_someone_far_ahead_costs_no_more_queries_and_no_rescan(project, member):
    pairs = add_pairs(project, 200)
    ahead = member("a")

    def queries_for_a_cycle():
        ticket = ahead.ticket()
        with CaptureQueriesContext(connection) as queries:
            ahead.save(ticket)
        return len(queries)

    for _ in range(2):  # PostgreSQL prepares each statement on first use
        at_the_start = queries_for_a_cycle()
    for pair in pairs[2:150]:
        rate(pair, ahead.user, "4")
    assert queries_for_a_cycle() == at_the_start
    assert Seat.objects.get().bookmark > 100


def test_a_crowd_is_not_scanned_but_a_place_that_opens_behind_it_is_found(project, member, wait):
    add_pairs(project, 100)
    crowd = [member(f"person{n}") for n in range(24)]
    for person in crowd:
        person.next(hold=5)
    assert Pool.objects.get().bookmark > 24
    wait(400)
    for person in crowd[1:]:
        person.next(hold=5)
    wait(400)
    assert member("late").next()["pairs"][0]["sentence1"] == "First 1"


def test_any_call_renews_every_hold_for_as_long_as_the_project_now_says(project, member, wait):
    Project.objects.update(per_pair=1)
    add_pairs(project, 2)
    slow, other = member("slow"), member("other")
    slow.next(hold=1)
    wait(590)
    newer = slow.next(hold=2)["pairs"][1]
    wait(599)
    assert other.next()["state"] == "waiting"
    Project.objects.update(hold_seconds=60)
    assert len(slow.save(newer["ticket"]).json()["pairs"]) == 1
    wait(60)
    assert other.next()["pairs"][0]["sentence1"] == "First 1"


def test_an_accounts_ticket_is_refused_once_the_project_is_public(project, member):
    add_pairs(project, 2)
    person = member("a")
    ticket = person.ticket()
    Project.objects.update(access="public")
    assert person.save(ticket).status_code == 403
    assert person.save(person.ticket()).status_code == 200
    assert Annotation.objects.get().annotator != person.user


@pytest.mark.django_db(transaction=True)
def test_the_number_of_queries_in_a_save(project, member):
    add_pairs(project, 20)
    person = member("a")
    for _ in range(2):  # PostgreSQL prepares each statement on first use
        ticket, sent = person.next(hold=5)["pairs"][0]["ticket"], []
        with connection.execute_wrapper(lambda go, *query, sent=sent: sent.append(1) or go(*query)):
            assert person.save(ticket, hold=5).status_code == 200
    # Two say who is asking. SQLite is in the same process, so there each write goes alone.
    assert len(sent) == 2 + {"postgresql": 3, "sqlite": 10}[connection.vendor]
