"""Changes to annotations, pairs and projects, and what the allocator makes of them."""

import threading

import pytest
from django.contrib import admin
from django.contrib.messages import get_messages
from django.utils.html import strip_tags

from accounts.identity import Annotator
from accounts.models import User
from annotation.admin import confirming
from annotation.models import Annotation, Edit, Hold, Membership, Note, Pair, Pool, Project
from annotation.services import deleting
from annotation.services.annotating import next_pairs
from annotation.services.pools import open_pool
from annotation.services.standing import set_standing
from tests.admin.helpers import assert_totals_are_right, save
from tests.builders import add_member, add_pairs, rate

ANNOTATIONS, PAIRS = "/admin/annotation/annotation/", "/admin/annotation/pair/"
OWN_SCALE = 'name = "three"\nordered = true\nlabels = ["1", "2", "3"]\n'


@pytest.fixture
def people(project):
    return [add_member(project, f"annotator{n}") for n in (1, 2, 3)]


@pytest.fixture
def pairs(project, people):
    """One accepted, one half done, one unseen."""
    made = add_pairs(project, 3)
    rate(made[0], people[0], "4")
    rate(made[0], people[1], "4")
    rate(made[1], people[0], "2")
    return made


def served_to(user):
    serving = next_pairs(Pool.objects.get().pk, Annotator(user.pk))
    return [pair.sentence1 for pair in serving.pairs]


def settings_of(project):
    return f"/admin/annotation/project/{project.pk}/change/"


def test_the_admin_passes_djangos_checks(admin_client):
    admin_client.get("/admin/")
    assert admin.site.check(None) == []


def test_editing_a_label_rescores_the_pair_and_is_logged(admin_client, admin_user, pairs):
    page = f"{ANNOTATIONS}{pairs[0].annotations.earliest('id').pk}/change/"
    assert admin_client.post(page, {"label": "9"}).status_code == 200
    assert admin_client.post(page, {"label": "3"}).status_code == 302
    assert Pair.objects.get(pk=pairs[0].pk).score == 3.5
    assert list(Edit.objects.values_list("editor", "old_code", "new_code")) == [
        (admin_user.pk, 3, 2)
    ]
    assert len(admin_client.get(page).context["edits"]) == 1
    admin_client.post(page, {"label": "1"})
    assert Pool.objects.get().discarded == 1
    assert_totals_are_right()


def test_discarding_asks_first_and_reopens_the_place(admin_client, pairs, people):
    page = f"{ANNOTATIONS}{pairs[0].annotations.earliest('id').pk}/delete/"
    assert "Discard 1 annotation?" in admin_client.get(page).text
    admin_client.post(page)
    assert Annotation.objects.count() == 3
    admin_client.post(page, {"post": "yes"})
    assert Annotation.objects.count() == 2
    assert served_to(people[2]) == ["First 1"]
    assert_totals_are_right()


def test_discarding_all_that_match_spares_what_came_after_the_question(admin_client, pairs, people):
    address = f"{ANNOTATIONS}?annotator=annotator1"
    chosen = {"action": "discard", "index": 0, "select_across": 1, "_selected_action": 1}
    question = admin_client.post(address, chosen)
    assert "Discard 2 annotations?" in question.text
    later = rate(pairs[2], people[0], "1")
    admin_client.post(address, dict(question.context["again"]) | {"post": "yes"})
    assert list(people[0].annotations.all()) == [later]
    assert people[1].annotations.count() == 1
    assert_totals_are_right()


def test_a_bad_filter_selects_nothing_to_delete(admin_client, pairs):
    chosen = {"action": "delete", "index": 0, "select_across": 1, "_selected_action": 1}
    admin_client.post(f"{PAIRS}?language=xx", chosen | {"post": "yes"})
    assert Pair.objects.count() == 3


def test_deleting_pairs_says_how_many_annotations_go(admin_client, pairs, people, monkeypatch):
    monkeypatch.setattr(deleting, "CHUNK", 1)
    assert served_to(people[2]) == ["First 2"]
    rate(pairs[0], people[0], "3")
    pairs[0].notes.create(author=people[0], text="Odd.")
    chosen = {"action": "delete", "index": 0, "_selected_action": [pairs[0].pk, pairs[1].pk]}
    assert "2 pairs and 3 annotations will be deleted" in admin_client.post(PAIRS, chosen).text
    admin_client.post(PAIRS, chosen | {"post": "yes"})
    assert list(Pair.objects.all()) == [pairs[2]]
    assert [model.objects.count() for model in (Annotation, Edit, Note, Hold)] == [0, 0, 0, 0]
    assert served_to(people[2]) == ["First 3"]
    assert_totals_are_right()


def test_deleting_a_language_leaves_the_others(admin_client, project, pairs):
    add_pairs(project, 2, "fi")
    both = project.imports.create(
        source="both.tsv", added=5, positions={"en": [1, 3], "fi": [1, 2]}
    )
    page = f"/admin/annotation/pool/{pairs[0].pool_id}/delete/"
    assert "3 pairs and 3 annotations will be deleted" in admin_client.get(page).text
    admin_client.post(page, {"post": "yes"})
    assert (Pool.objects.get().language, Pair.objects.count()) == ("fi", 2)
    both.refresh_from_db()
    assert both.positions == {"fi": [1, 2]}


def test_deleting_a_project_keeps_accounts_and_other_projects(admin_client, project, pairs, people):
    other = Project.objects.create(name="other")
    rate(add_pairs(other, 2)[0], add_member(other, "annotator1"), "4")
    set_standing(project, people[0].pk, Membership.Standing.EXCLUDED)
    page = f"/admin/annotation/project/{other.pk}/delete/"
    assert "2 pairs and 1 annotation will be deleted" in admin_client.get(page).text
    admin_client.post(page, {"post": "yes"})
    assert list(Project.objects.all()) == [project]
    assert User.objects.get(username="annotator1").memberships.get().standing == "excluded"
    assert (Pair.objects.count(), Annotation.objects.count()) == (3, 3)
    default = f"/admin/annotation/project/{project.pk}/delete/"
    assert admin_client.post(default, {"post": "yes"}).status_code == 403


def test_a_large_deletion_goes_on_after_the_answer(transactional_db, admin_client, monkeypatch):
    monkeypatch.setattr(confirming, "ROWS_AT_ONCE", 1)
    monkeypatch.setattr(confirming, "WAIT_SECONDS", 0)
    large = Project.objects.create(name="large")
    pairs = add_pairs(large, 3)
    rate(pairs[0], add_member(large, "annotator1"), "4")
    with open_pool(pairs[0].pool_id):  # the deletion has to wait for this
        answer = admin_client.post(f"/admin/annotation/project/{large.pk}/delete/", {"post": "yes"})
        assert Pair.objects.count() == 3
    assert "in the background" in str(*get_messages(answer.wsgi_request))
    for thread in threading.enumerate():
        if thread.name == "deletion":
            thread.join()
    assert not Project.objects.filter(name="large").exists()
    assert (Pair.objects.count(), Annotation.objects.count()) == (0, 0)


def test_raising_the_number_per_pair_reopens_pairs(admin_client, project, pairs, people):
    assert save(admin_client, settings_of(project), {"per_pair": 3}).status_code == 302
    assert served_to(people[2]) == ["First 1"]
    assert_totals_are_right()


def test_no_change_undoes_an_exclusion(admin_client, project, pairs, people):
    excluded = people[0]
    set_standing(project, excluded.pk, Membership.Standing.EXCLUDED)
    person, own = f"/admin/accounts/user/{excluded.pk}/", excluded.annotations.earliest("id")
    others = people[1].annotations.get()
    for change in (
        lambda: admin_client.post(f"{ANNOTATIONS}{own.pk}/change/", {"label": "3"}),
        lambda: save(admin_client, f"{person}change/", {"memberships-0-languages": "en, fi"}),
        lambda: save(admin_client, f"{person}change/", {"memberships-0-DELETE": "on"}),
        lambda: save(admin_client, settings_of(project), {"per_pair": 3}),
        lambda: admin_client.post(
            "/admin/p/default/members/", {"name": "annotator1", "languages": "en"}
        ),
        lambda: admin_client.post(f"{PAIRS}{pairs[1].pk}/delete/", {"post": "yes"}),
        lambda: admin_client.post(f"{person}delete/", {"post": "yes"}),
        lambda: admin_client.post(f"{ANNOTATIONS}{others.pk}/delete/", {"post": "yes"}),
    ):
        assert change().status_code == 302
        assert excluded.memberships.get().standing == "excluded"
        assert not excluded.annotations.counted().exists()
        assert_totals_are_right()


def test_a_project_is_created_with_its_own_scale_and_guidelines(admin_client, project):
    page = "/admin/annotation/project/add/"
    typed = {"name": "three", "scale": "own", "guidelines-TOTAL_FORMS": 1}
    typed |= {"guidelines-0-language": "Finnish", "guidelines-0-text": "Lue *tarkasti*."}
    refused = save(admin_client, page, typed | {"own_scale": "labels = ["})
    assert "not valid TOML" in refused.text
    assert save(admin_client, page, typed | {"own_scale": OWN_SCALE}).url == "/admin/p/three/"
    made = Project.objects.get(name="three")
    assert made.scale.values == ("1", "2", "3", "trash")
    assert made.guidelines.get().language == "fi"
    twice = {"guidelines-TOTAL_FORMS": 2, "guidelines-1-language": "fin", "guidelines-1-text": "x"}
    assert "duplicate" in save(admin_client, settings_of(made), twice).text


def test_the_scale_is_fixed_once_it_is_used(admin_client, project, people):
    Project.objects.update(scale_source=OWN_SCALE)
    rate(add_pairs(project, 1)[0], people[0], "3")
    changes = {"scale": "binary", "hold_seconds": 60}
    assert save(admin_client, settings_of(project), changes).status_code == 302
    project.refresh_from_db()
    assert (project.scale_source, project.hold_seconds) == (OWN_SCALE, 60)


def test_the_default_set_up_never_speaks_of_projects(admin_client, pairs, people):
    for path in (
        "annotation/annotation/",
        "annotation/pair/",
        "annotation/pool/",
        "accounts/user/",
    ):
        assert "project" not in strip_tags(admin_client.get(f"/admin/{path}").text).lower(), path


def test_the_first_page_leads_from_nothing_to_the_overview(admin_client, project):
    def start():
        return admin_client.get("/admin/").context["start"]

    assert (start()["has_pairs"], start()["has_people"]) == (False, False)
    (pair,), user = add_pairs(project, 1), add_member(project, "annotator1")
    assert (start()["has_pairs"], start()["has_people"]) == (True, True)
    rate(pair, user, "4")
    set_standing(project, user.pk, Membership.Standing.SET_ASIDE)
    home = admin_client.get("/admin/")
    assert home.context["start"] is None
    assert "Pairs by language" in home.text
    assert "1 annotator has been set aside" in home.text
