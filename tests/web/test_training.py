import pytest

from accounts.models import User
from annotation.models import Annotation, Membership, Pair
from annotation.models.annotations import Kind
from annotation.reports.training import syllabus
from annotation.services import reviewing
from annotation.services.checks import mark_check
from tests.builders import add_member, add_pairs

URL = "/p/default/training/en/"


def add_checks(project, labels, language="en"):
    pairs = add_pairs(project, len(labels), language)
    for pair, label in zip(pairs, labels, strict=True):
        mark_check(pair, label, f"Because <i>{pair}</i>.")
    return pairs


@pytest.fixture
def member(project, client):
    project.tutorial_pairs, project.entry_test_pairs, project.pass_mark = 2, 3, 0.6
    project.save()
    add_checks(project, "44441111")
    add_pairs(project, 3)
    user = add_member(project, "annotator1", ["en", "fi"])
    client.force_login(user)
    return Membership.objects.filter(user=user)


def answer(client, right, url=URL):
    context = client.get(url).context
    step, code = context["step"], context["pair"].check_code
    label = str(code + 1 if right else 4 - code)
    return client.post(url, {"kind": step.kind, "pair": step.pair_id, "label": label}, follow=True)


def served(client, language="en"):
    return client.post("/api/next/", {"language": language}, content_type="application/json").json()


def test_tutorial_then_test_then_work(client, member):
    assert served(client)["notice"] == "training"
    page = answer(client, False).text
    assert "Not quite." in page and "Because &lt;i&gt;en-1&lt;/i&gt;." in page
    assert "Right." in answer(client, True).text
    for right in (True, False):
        page = answer(client, right).text
        assert "Entry test" in page and "Because" not in page
    assert "You had 2 of 3 right." in answer(client, True).text
    assert client.post(URL).url == "/p/default/?language=en"
    assert served(client)["state"] == "ready"
    assert served(client)["progress"] == {"mine": 0}
    assert not Annotation.objects.counted().exists()


def test_a_second_attempt_has_other_pairs(client, member):
    for right in (True, True, False, False):
        answer(client, right)
    assert "Your first attempt had 1 of 3 right." in answer(client, True).text
    for _ in range(3):
        answer(client, True)
    assert member.get().training == "passed"
    assert len(set(Annotation.objects.values_list("pair_id", flat=True))) == 8


def test_there_is_no_third_attempt_in_any_language_but_a_lead_can_let_one_in(
    client, member, project
):
    add_checks(project, "44441111", "fi")
    for _ in range(5):
        answer(client, False)
    for _ in range(3):
        page = answer(client, False, "/p/default/training/fi/")
    assert "You did not pass" in page.text and "You did not pass" in client.get(URL).text
    client.post(URL)
    assert served(client)["notice"] == "training"
    reviewing.waive_entry_test(project, member.get().user)
    assert served(client)["state"] == "ready"


def test_only_the_current_step_can_be_answered_or_explained(client, member):
    step = client.get(URL).context["step"]
    other = Pair.objects.checks().last()
    client.post(URL, {"kind": step.kind, "pair": other.pk, "label": "4"})
    assert "Because" not in client.get(URL, {"answered": other.pk}).text
    client.post(URL)
    for sent in ({"label": "9"}, {"pair": "x"}, {"pair": "9" * 30}):
        form = {"kind": step.kind, "pair": step.pair_id, "label": "4"} | sent
        assert client.post(URL, form).status_code == 400
    assert not Annotation.objects.exists() and member.get().training == "pending"
    for label in "41":
        client.post(URL, {"kind": step.kind, "pair": step.pair_id, "label": label})
    assert Annotation.objects.get().label_code == 3


def test_a_language_without_checks_is_open_but_is_no_way_round_the_test(client, member, project):
    add_pairs(project, 1, "fi")
    assert client.post("/p/default/training/fi/").url == "/p/default/?language=fi"
    assert (served(client, "fi")["state"], served(client)["notice"]) == ("ready", "training")


def test_strangers_and_other_languages_are_refused(client, member, project):
    add_checks(project, "41", "de")
    assert client.get("/p/default/training/de/").status_code == 404
    client.logout()
    assert client.get(URL).url.startswith("/accounts/login/")


def test_a_visitor_is_stored_only_on_answering(client, member, project):
    project.access, project.tutorial_pairs = "public", 0
    project.save()
    client.logout()
    assert "We record your answers" in client.get(URL).text
    assert not User.objects.filter(kind="visitor").exists()
    for _ in range(3):
        answer(client, True)
    assert served(client)["state"] == "ready"


def test_the_parts_mix_the_labels_and_share_too_few_pairs(project):
    pairs = [pair.pk for pair in add_checks(project, "444111")]
    project.tutorial_pairs, project.entry_test_pairs = 5, 10
    parts = syllabus(project, project.pools.get())
    assert parts[Kind.TUTORIAL] == [pairs[0], pairs[3]]
    assert parts[Kind.ENTRY_TEST] == parts[Kind.SECOND_ENTRY_TEST]
    assert sorted(parts[Kind.TUTORIAL] + parts[Kind.ENTRY_TEST]) == pairs
