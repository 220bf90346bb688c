import json
import re

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from sklearn.metrics import cohen_kappa_score

from annotation.models.annotations import Kind
from annotation.presenting.render import FORMATS
from annotation.reports.consensus import project_consensus
from annotation.reports.quality import quality_report
from annotation.reports.selection import Selection
from annotation.services import reviewing
from annotation.services.checks import mark_check
from tests.builders import add_member, add_pairs, rate
from tests.crowds import add_crowd, always_good, at_random, careful, strict, true_code

HABITS = {
    **dict.fromkeys(["a", "b", "c"], careful),
    "strict": strict,
    "random": at_random,
    "constant": always_good,
}


def people(project):
    return {person.name: person for person in quality_report(Selection(project)).annotators}


def test_verdicts_and_their_evidence(project):
    add_crowd(project, HABITS)
    rate(add_pairs(project, 1)[0], add_member(project, "new"), "4")
    found = people(project)
    assert {name: person.verdict for name, person in found.items()} == {
        **dict.fromkeys("abc", "reliable"),
        "strict": "strict",
        "random": "flagged",
        "constant": "flagged",
        "new": "not enough data",
    }
    assert set(list(found)[:2]) == {"random", "constant"}
    assert found["constant"].reasons[0].startswith("Gave one label, 4 Good, to 150 of 150 pairs")
    assert re.fullmatch(
        r"Agreement is close to chance\. Chose the same label as a trusted partner on [123]\d% "
        r"of 120 pairs; chance gives 2\d% and careful annotators reach [4-7]\d%\.",
        *found["random"].reasons,
    )
    assert re.search(r"rates 0\.[678] steps lower", found["strict"].note)
    assert (found["new"].reliability, found["new"].reasons) == (None, [])


def test_the_evidence_on_an_excluded_person_stays(project):
    reviewing.exclude(project, add_crowd(project, HABITS)["random"])
    person = people(project)["random"]
    assert (person.flagged, person.standing, person.annotations) == (True, "excluded", 150)


def test_two_who_disagree_are_told_apart_by_nobody(project):
    add_crowd(project, {"a": careful, "b": at_random}, shared=200)
    for person in people(project).values():
        assert person.verdict == "not enough data"
        assert "no third person" in person.note


def test_haste_and_failed_checks(project):
    user = add_member(project, "a")
    for n, pair in enumerate(add_pairs(project, 12)):
        mark_check(pair, "4")
        rate(pair, user, "1" if n else "3", made_ms=250 * n, kind=Kind.CHECK)
    assert people(project)["a"].reasons == [
        "Answered faster than anyone reads: 11 of 12 answers came in runs of 10 or more, "
        "at 0.25 s each.",
        "Failed 11 of 12 check pairs.",
    ]


def test_intra_annotator_kappa(project):
    user, other = add_member(project, "a"), add_member(project, "b")
    first, again = list("112233441234"), list("122234441134")
    for pair, before, after in zip(add_pairs(project, 12), first, again, strict=True):
        rate(pair, other, "4")
        rate(pair, user, before)
        rate(pair, user, after, kind=Kind.REPEAT)
    found = people(project)
    assert (found["a"].repeats.pairs, found["a"].repeats.observed) == (12, 0.75)
    assert found["a"].repeats.kappa["exact"] == pytest.approx(cohen_kappa_score(first, again))
    assert found["a"].repeats.kappa["merged"] == 1
    assert (found["a"].annotations, found["b"].repeats.pairs) == (12, 0)
    assert quality_report(Selection(project)).repeats == found["a"].repeats


def test_the_queries_do_not_grow_with_the_crowd(project):
    counts = []
    for size in (2, 8):
        add_crowd(project, {f"{size}-{n}": careful for n in range(size)}, shared=3)
        with CaptureQueriesContext(connection) as queries:
            people(project)
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("crowd", [{}, HABITS])
def test_the_command_in_every_format(project, tmp_path, crowd):
    if crowd:
        add_crowd(project, crowd)
    for format in FORMATS:
        call_command("quality_report", format=format, output=tmp_path / format)
        assert ("Gave one label" in (tmp_path / format).read_text()) == bool(crowd)
    annotators = json.loads((tmp_path / "json").read_text())["annotators"]
    flags = {person["name"]: (person["flagged"], bool(person["reasons"])) for person in annotators}
    assert flags == {name: (name in ("random", "constant"),) * 2 for name in crowd}


def test_the_consensus_of_a_project_follows_its_careful_annotators(project):
    assert project_consensus(project).of(1) is None
    users = add_crowd(project, {"a": careful, "b": careful, "c": careful, "random": at_random})
    (unseen,) = add_pairs(project, 1)
    model = project_consensus(project)
    pairs = [annotation.pair for annotation in users["random"].annotations.select_related("pair")]
    verdicts = [model.of(pair.pk) for pair in pairs]
    right = [v.code == true_code(p.position) for v, p in zip(verdicts, pairs, strict=True)]
    assert sum(right) > 0.75 * len(right)
    assert all(0.25 < v.confidence <= 1 and abs(v.score - v.code - 1) < 1 for v in verdicts)
    assert model.of(unseen.pk) is None
