"""The allocator against a naive model of its rules, under random sequences of events."""

import random
from collections import Counter
from functools import partial

import pytest
from django.db import transaction
from django.db.models import Count, Q
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from accounts.identity import Annotator
from annotation import clock
from annotation.models import Annotation, Pair, Pool, Project, Seat
from annotation.models.annotations import Kind, Origin
from annotation.services import annotating, bookmarks, editing, picking, tickets
from annotation.services.counting import Answer
from annotation.services.pools import open_pool
from annotation.services.projects import save_project
from annotation.services.settling import load_pairs, settle, settle_ids
from annotation.services.standing import set_standing
from tests.builders import add_member, add_pairs
from tests.services.naive_pool import SCALE, NaivePair, NaivePool, Rating

PEOPLE = range(4)
HOLD_MS = 600_000
people = st.sampled_from(PEOPLE)
labels = st.sampled_from(["4", "3", "1", "trash"])
choices = st.integers(0, 1000)


class Allocator(RuleBasedStateMachine):
    now = 0

    @initialize(per_pair=st.integers(1, 3), tie_breaker=st.booleans(), extras=st.booleans())
    def start(self, per_pair, tie_breaker, extras):
        self.savepoint = transaction.savepoint()
        Allocator.now = 1
        picking.chance.seed(0)
        self.project = Project.objects.create(
            name="machine",
            per_pair=per_pair,
            tie_breaker=tie_breaker,
            check_rate=0.3 * extras,
            repeat_rate=0.3 * extras,
            repeat_gap=1,
        )
        self.people = [Annotator(add_member(self.project, f"person{n}").pk) for n in PEOPLE]
        self.model = NaivePool(per_pair, tie_breaker)
        self.pair_ids = []
        self.held = {person: [] for person in PEOPLE}  # (index, kind), in serving order
        self.held_until = dict.fromkeys(PEOPLE, 0)
        self.tickets = []
        self.seen = set()
        self.import_pairs(7)
        self.pool_id = self.project.pools.get().pk
        if extras:
            self.mark_check_or_give_verdict(3, verdict=False)

    def teardown(self):
        if hasattr(self, "savepoint"):
            transaction.savepoint_rollback(self.savepoint)

    @rule(count=st.integers(1, 3))
    def import_pairs(self, count):
        self.pair_ids += [pair.pk for pair in add_pairs(self.project, count)]
        self.model.pairs += [NaivePair() for _ in range(count)]

    @rule(person=people, hold=st.integers(0, 3))
    def serve(self, person, hold):
        self.check(person, hold, annotating.next_pairs(self.pool_id, self.people[person], hold))

    @precondition(lambda self: self.tickets)
    @rule(choice=choices, label=labels, hold=st.integers(0, 2))
    def answer_any_ticket(self, choice, label, hold):
        self.answer(*self.tickets[choice % len(self.tickets)], label, hold)

    @rule(person=people, given=st.lists(labels, min_size=1, max_size=4))
    def work(self, person, given):
        serving = annotating.next_pairs(self.pool_id, self.people[person], 1)
        self.check(person, 1, serving)
        for label in given:
            if serving.pairs:
                serving = self.answer(person, serving.pairs[0].ticket, label, 1)

    @rule(seconds=st.sampled_from([299, 301, 600]))
    def wait(self, seconds):
        Allocator.now += 1000 * seconds

    @rule(choice=choices, person=people, label=labels)
    def edit_or_import(self, choice, person, label):
        pair, pair_id = self.pick(choice)
        user_id = self.people[person].user_id
        if rating := pair.rating_by(person):
            stored = Annotation.objects.ratings().get(pair=pair_id, annotator=user_id)
            editing.edit_annotation(stored, label, user_id)
            rating.label = label
        else:
            good = person not in self.model.excluded
            with open_pool(self.pool_id) as pool:
                state = load_pairs(pool, [pair_id])[pair_id]
                state.answers.append(
                    Answer(user_id, SCALE.code(label), None, good, Origin.IMPORTED)
                )
                settle(pool, [state])
            pair.ratings.append(Rating(person, label, imported=True))
        self.model.fill(pair)

    @rule(choice=choices, person=people)
    def discard(self, choice, person):
        pair, pair_id = self.pick(choice)
        if rating := pair.rating_by(person):
            mine = Annotation.objects.ratings().filter(annotator=self.people[person].user_id)
            assert editing.discard_annotations(mine.filter(pair=pair_id)) == 1
            pair.ratings.remove(rating)
            self.model.fill(pair)

    @rule(person=people)
    def exclude_or_undo(self, person):
        undo = person in self.model.excluded
        set_standing(self.project, self.people[person].user_id, "good" if undo else "excluded")
        if undo:
            self.model.readmit(person)
        else:
            self.model.exclude(person)
            self.held[person] = []

    @rule(choice=choices, verdict=st.sampled_from([False, False, False, True]))
    def mark_check_or_give_verdict(self, choice, verdict):
        pair, pair_id = self.pick(choice)
        pair.has_verdict |= verdict
        pair.is_check ^= not verdict
        with open_pool(self.pool_id) as pool:
            Pair.objects.filter(pk=pair_id).update(
                check_code=3 if pair.is_check else None,
                verdict_code=3 if pair.has_verdict else None,
            )
            settle_ids(pool, [pair_id])
        self.model.fill(pair)

    @rule(per_pair=st.integers(1, 3))
    def change_number_per_pair(self, per_pair):
        self.project.per_pair = self.model.per_pair = per_pair
        save_project(self.project)
        for pair in self.model.pairs:
            self.model.fill(pair)

    def pick(self, choice):
        index = choice % len(self.pair_ids)
        return self.model.pairs[index], self.pair_ids[index]

    def open_ticket(self, person, sealed):
        ticket = tickets.unseal(sealed, self.people[person])
        return self.pair_ids.index(ticket.pair_id), ticket.kind

    def answer(self, person, sealed, label, hold):
        serving = annotating.save_answer(sealed, self.people[person], label, hold)
        index, kind = self.open_ticket(person, sealed)
        pair = self.model.pairs[index]
        pair.holds.pop(person, None)
        self.held[person] = [held for held in self.held[person] if held[0] != index]
        if kind != Kind.RATING:
            pair.other_answers.add((person, kind))
        elif rating := pair.rating_by(person):
            rating.label = label
        else:
            pair.ratings.append(Rating(person, label))
        self.model.fill(pair)
        self.check(person, hold, serving)
        return serving

    def check(self, person, hold, serving):
        if person in self.model.excluded:
            assert (serving.pairs, serving.notice) == ([], "excluded")
            return
        self.model.expire(self.now)
        kept = self.held[person] if self.held_until[person] > self.now else []
        candidates = self.model.open_to(person, [index for index, _ in kept])
        served = [self.open_ticket(person, pair.ticket) for pair in serving.pairs]
        new = served[len(kept) :]
        ratings = [index for index, kind in new if kind == Kind.RATING]
        assert served[: len(kept)] == kept
        assert len(new) == min(max(hold - len(kept), 0), len(candidates))
        assert ratings == candidates[: len(ratings)]
        for index, kind in new:
            pair = self.model.pairs[index]
            if kind == Kind.CHECK:
                assert pair.is_check and not pair.seen_by(person)
            if kind == Kind.REPEAT:
                assert pair.rating_by(person) and (person, kind) not in pair.other_answers
        stalled = "waiting" if self.model.could_open_to(person) else "done"
        assert serving.state == ("ready" if served or candidates else stalled)

        self.held[person], self.held_until[person] = served, self.now + HOLD_MS
        for index, kind in served:
            if kind == Kind.RATING:
                self.model.pairs[index].holds[person] = self.now + HOLD_MS
        self.tickets += [(person, pair.ticket) for pair in serving.pairs[len(kept) :]]
        self.seen.update([serving.state, *(Kind(kind).name for _, kind in new)])

    @invariant()
    def the_same_annotations_count(self):
        stored = Annotation.objects.ratings().values_list(
            "pair_id", "annotator_id", "label_code", "counted"
        )
        assert set(stored) == {
            (pair_id, self.people[r.person].user_id, SCALE.code(r.label), r.counted)
            for pair_id, pair in zip(self.pair_ids, self.model.pairs, strict=True)
            for r in pair.ratings
        }

    @invariant()
    def the_counters_match_the_rows(self):
        statuses = Counter(Pair.objects.values_list("status", flat=True))
        pool = Pool.objects.get()
        for status in Pair.Status:
            assert getattr(pool, status.name.lower()) == statuses[status]
        totals = Annotation.objects.values_list("annotator_id").annotate(
            Count("id"), ratings=Count("id", filter=Q(counted=True))
        )
        seats = Seat.objects.exclude(answered=0, counted=0)
        assert set(seats.values_list("annotator_id", "answered", "counted")) == set(totals)

    @invariant()
    def no_bookmark_is_past_an_open_pair(self):
        for user_id, bookmark in Seat.objects.values_list("annotator_id", "bookmark"):
            person = self.people.index(Annotator(user_id))
            passed = [i for i in self.model.open_to(person, []) if i + 1 < bookmark]
            assert not any(self.model.pairs[index].counted for index in passed)
        for pair in self.model.pairs[: max(Pool.objects.get().bookmark - 1, 0)]:
            if self.model.unfinished(pair) and not pair.counted:
                assert len(pair.holds) >= self.model.places(pair)


@pytest.fixture(autouse=True)
def small_world(db, monkeypatch):
    monkeypatch.setattr(clock, "now_ms", lambda: Allocator.now)
    monkeypatch.setattr(bookmarks, "SLACK", 0)  # so that bookmarks move in so small a pool


def test_the_allocator_agrees_with_the_naive_model():
    run_state_machine_as_test(
        Allocator,
        settings=settings(
            max_examples=50, stateful_step_count=40, suppress_health_check=list(HealthCheck)
        ),
    )


@pytest.mark.parametrize("per_pair", [2, 3])
def test_a_long_working_day_agrees_with_the_naive_model(per_pair):
    """Hypothesis favours short, odd histories; this one is long and mostly ordinary work."""
    draw = random.Random(per_pair)
    machine = Allocator()
    machine.start(per_pair=per_pair, tie_breaker=True, extras=True)
    for _ in range(300):
        person, choice, label = draw.choice(PEOPLE), draw.randrange(1000), draw.choice("1344")
        events = {
            partial(machine.work, person, [label] * draw.randint(1, 4)): 8,
            partial(machine.serve, person, 3): 4,
            partial(machine.wait, 301): 4,
            partial(machine.import_pairs, 3): 2,
            partial(machine.edit_or_import, choice, person, label): 1,
            partial(machine.discard, choice, person): 1,
            partial(machine.exclude_or_undo, min(machine.model.excluded, default=person)): 1,
        }
        draw.choices(list(events), list(events.values()))[0]()
        machine.no_bookmark_is_past_an_open_pair()
    machine.wait(600)
    for person in PEOPLE:
        machine.serve(person, 3)
    for person in [*PEOPLE, *PEOPLE]:
        machine.work(person, ["4"] * len(machine.pair_ids))
    machine.the_same_annotations_count()
    machine.the_counters_match_the_rows()
    assert machine.seen >= {"ready", "done", "RATING", "CHECK", "REPEAT"}
