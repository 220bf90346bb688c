"""The pages for quality, adjudication and check pairs."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from accounts.models import User
from annotation.models import Annotation, Membership, Note, Pair, Project
from annotation.services.standing import set_standing
from tests.builders import add_member, add_pairs, rate
from tests.crowds import add_crowd, at_random, careful

QUALITY, DECIDE = "/admin/p/default/quality/", "/admin/p/default/quality/decide/"
ADJUDICATE, CHECKS = "/admin/p/default/adjudicate/", "/admin/p/default/checks/"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def lead(project, client):
    user = add_member(project, "lead1", role="lead")
    User.objects.filter(pk=user.pk).update(is_staff=True)
    client.force_login(user)
    return client


@pytest.fixture
def disputed(project):
    """Three discarded pairs with an accepted one after the first."""
    first, second = add_member(project, "annotator1"), add_member(project, "annotator2")
    pairs = add_pairs(project, 4)
    for pair, labels in zip(pairs, ["41", "44", ("trash", "3"), "24"], strict=True):
        rate(pair, first, labels[0])
        rate(pair, second, labels[1])
    return pairs


def names(response, group):
    return [case.name for case in response.context[group]["cases"]]


def test_exclude_undo_and_keep(lead, project):
    user = add_crowd(project, {"a": careful, "b": careful, MARKUP: at_random})[MARKUP]
    page = lead.get(QUALITY)
    assert names(page, "pending") == [MARKUP] and MARKUP not in page.text

    page = lead.post(DECIDE, {"name": MARKUP, "decision": "exclude"}, follow=True)
    assert (names(page, "pending"), names(page, "excluded")) == ([], [MARKUP])
    assert "close to chance" in page.text and MARKUP not in page.text
    assert (user.annotations.count(), user.annotations.filter(counted=True).count()) == (60, 0)

    page = lead.post(DECIDE, {"name": MARKUP, "decision": "undo"}, follow=True)
    assert names(page, "pending") == [MARKUP]
    assert user.annotations.filter(counted=True).count() == 60
    assert (
        names(lead.post(DECIDE, {"name": MARKUP, "decision": "keep"}, follow=True), "pending") == []
    )


def test_those_set_aside_or_failed_are_listed(lead, project):
    set_standing(project, add_member(project, "hasty").pk, "set_aside", "Too fast.")
    failed = Membership.objects.filter(user=add_member(project, "failed"))
    failed.update(training="failed")
    page = lead.get(QUALITY)
    assert (names(page, "pending"), names(page, "failed")) == (["hasty"], ["failed"])
    assert "Too fast." in page.text
    lead.post(DECIDE, {"name": "failed", "decision": "admit"})
    assert failed.get().training == "passed"


def test_the_review_says_when_later_evidence_is_in_a_visitors_favour(lead, project):
    user = add_crowd(project, dict.fromkeys("abc", careful))["a"]
    set_standing(project, user.pk, "set_aside", "Bad luck.")
    (case,) = lead.get(QUALITY).context["pending"]["cases"]
    assert case.reasons == ["At the time: Bad luck.", "On all the evidence so far: reliable."]


def test_the_command_excludes_and_undoes(disputed, capsys):
    call_command("exclude_annotator", "annotator1")
    call_command("exclude_annotator", "annotator1", "--undo")
    assert capsys.readouterr().out.splitlines() == [
        "annotator1 is excluded. 0 of their 4 annotations count.",
        "annotator1 is back in good standing. 4 of their 4 annotations count.",
    ]


def test_a_lead_reaches_nothing_of_another_project(lead):
    other = Project.objects.create(name="other")
    (pair,), stranger = add_pairs(other, 1), add_member(other, "stranger")
    page = lead.post(DECIDE, {"name": "stranger", "decision": "exclude"}, follow=True)
    assert "has no annotator" in page.text and stranger.memberships.count() == 1
    for response in (
        lead.get("/admin/p/other/quality/"),
        lead.get(ADJUDICATE, {"pair": pair.pk}),
        lead.post(ADJUDICATE, {"pair": pair.pk, "label": "4"}),
        lead.post(f"{CHECKS}{pair.pk}/", {"label": "4"}),
    ):
        assert response.status_code == 404


@pytest.mark.parametrize("url", [QUALITY, ADJUDICATE, CHECKS])
def test_the_pages_open_empty_and_only_to_leads(lead, project, url):
    assert lead.get(url).status_code == 200
    lead.force_login(add_member(project, "annotator1"))
    assert lead.get(url).status_code == 302


def test_a_verdict_decides_the_export_and_changes_no_annotation(lead, disputed, tmp_path):
    before = list(Annotation.objects.order_by("id").values())
    Note.objects.create(pair=disputed[0], author=User.objects.last(), text=MARKUP)
    page = lead.get(ADJUDICATE)
    assert [label.value for _, label in page.context["given"]] == ["1", "4"]
    assert "annotator1" not in page.text and "annotator2" not in page.text
    assert "&lt;img" in page.text and page.context["languages"] == [("en", "English", 3)]

    page = lead.post(ADJUDICATE, {"pair": disputed[0].pk, "label": "3"}, follow=True)
    assert page.context["pair"] == disputed[2]
    page = lead.post(ADJUDICATE, {"pair": disputed[2].pk, "label": "trash"}, follow=True)
    assert page.context["languages"] == [("en", "English", 1)]
    assert lead.get(ADJUDICATE).context["pair"] == disputed[3]

    call_command("export_pairs", output=str(tmp_path / "out"))
    rows = map(json.loads, (tmp_path / "out").read_text().splitlines())
    exported = [(row["id"], row["score"], row["adjudicated"]) for row in rows]
    assert exported == [("en-1", 3.0, True), ("en-2", 4.0, False)]
    assert list(Annotation.objects.order_by("id").values()) == before


def test_a_verdict_is_withdrawn_but_never_overwritten_unseen(lead, disputed):
    pair = Pair.objects.filter(pk=disputed[0].pk)
    for label in "33":
        page = lead.post(ADJUDICATE, {"pair": pair[0].pk, "label": label}, follow=True)
        assert "meanwhile" not in page.text
    page = lead.post(ADJUDICATE, {"pair": pair[0].pk, "label": "1"}, follow=True)
    assert "changed meanwhile" in page.text and pair[0].verdict_code == 2
    assert lead.get(ADJUDICATE, {"queue": "decided"}).context["pair"] == pair[0]
    lead.post(ADJUDICATE, {"pair": pair[0].pk, "seen": 2, "label": ""})
    assert (pair[0].verdict_code, pair[0].status) == (None, Pair.Status.DISCARDED)


def test_a_note_on_an_accepted_pair_has_its_own_queue(lead, disputed):
    Note.objects.create(pair=disputed[1], author=User.objects.last(), text="Odd comma.")
    assert lead.get(ADJUDICATE, {"queue": "noted"}).context["notes"] == ["Odd comma."]


@pytest.mark.parametrize("query", ["after=x", "after=99999999999", "queue=all", "language=%00"])
def test_a_wrong_address_is_a_message(lead, disputed, query):
    assert lead.get(f"{ADJUDICATE}?{query}").status_code == 400
    assert lead.get(ADJUDICATE, {"pair": "9" * 30}).status_code == 404


def test_marking_and_unmarking_a_check_pair(lead, project, disputed):
    project.entry_test_pairs = 5
    project.save()
    url = lead.get(CHECKS, {"id": "en-1"}).url
    assert "no pair with this id" in lead.get(CHECKS, {"id": "en-9"}).text
    assert lead.post(url, {"label": "9"}).context["form"].errors
    page = lead.post(url, {"label": "3", "explanation": MARKUP}, follow=True)
    (row,) = page.context["rows"]
    assert (row.label_name, row.use, row.right, row.answers) == ("Mostly good", "Entry test", 1, 2)
    assert "English has 1 check pair." in page.text and MARKUP not in page.text
    assert lead.post(url, {"unmark": ""}, follow=True).context["rows"] == []


def test_uploading_check_pairs(lead):
    def upload(label):
        text = f"sentence1;sentence2;label;explanation\nHi there.;Hello.;{label};Both greet.\n"
        file = SimpleUploadedFile("checks.csv", text.encode("utf-16"))
        return lead.post(CHECKS, {"file": file, "language": "en"}, follow=True)

    page = upload("7")
    assert page.status_code == 400 and "checks.csv, line 2" in page.text
    assert "1 added" in upload("4").text
    assert Pair.objects.checks().get().check_explanation == "Both greet."
