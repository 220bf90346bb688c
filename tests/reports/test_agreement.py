import csv
import json
from datetime import date

import pytest
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from accounts.models import User
from annotation.errors import UserError
from annotation.models import Membership, Pair
from annotation.models.annotations import Kind
from annotation.presenting.render import render
from annotation.reports.agreement import agreement_report
from annotation.reports.agreement_document import agreement_document
from annotation.reports.confused import confused_pairs
from annotation.reports.selection import select
from annotation.services.pools import open_pool
from annotation.services.settling import settle_ids
from annotation.services.standing import set_standing
from tests.builders import add_member, add_pairs, rate
from tests.reports.corpus import DAY_MS, START_MS, add_labelled, add_worked_example
from tests.stats.worked_example import WORKED


def shown(project, format="text", **filters):
    report = agreement_report(select(project, **filters))
    return render(report, lambda: agreement_document(report), format)


def report(project, **filters):
    return json.loads(shown(project, "json", **filters))


def test_the_worked_example(project):
    add_worked_example(project)
    found = report(project)
    english = found["languages"]["en"]
    assert english["pairs"] == 100
    assert english["exact"] == {
        "observed": pytest.approx(0.58),
        "expected": pytest.approx(0.24865),
        "kappa": pytest.approx(0.441006, abs=5e-7),
        "band": "moderate",
        "interval": pytest.approx([0.31, 0.57], abs=0.015),
        "reason": None,
    }
    assert english["merged"]["kappa"] == pytest.approx(0.683513, abs=5e-7)
    assert english["adjacent"]["kappa"] == pytest.approx(0.827054, abs=5e-7)
    assert english["alpha"] == pytest.approx({"nominal": 0.443801, "ordinal": 0.762694}, abs=5e-7)
    (couple,) = english["couples"]
    assert (couple["annotators"], couple["pairs"]) == (["annotator1", "annotator2"], 100)
    assert couple["kappa"]["adjacent"] == pytest.approx(0.826990, abs=5e-7)
    assert english["labels"] == {"1": 37, "2": 36, "3": 56, "4": 64, "trash": 7}
    assert found["annotators"][0]["labels"] == {"1": 18, "2": 19, "3": 27, "4": 33, "trash": 3}
    assert found["average"]["exact"] == english["exact"] | {"languages": 1}
    assert (found["with_excluded"], found["simulated"]) == (None, False)


def test_the_text_names_the_statistic_and_sets_the_paper_beside_it(project):
    add_worked_example(project)
    text = " ".join(shown(project).split())
    assert "Fleiss' kappa (Scott's pi for two annotators)" in text
    assert "English 100 93.0% 59.5% 0.83" in text
    assert "Opusparcus paper – 92.5% 60.7% 0.81" in text


def test_the_average_is_the_plain_mean_where_kappa_is_defined(project):
    add_worked_example(project)
    add_labelled(project, [{"a": "1", "b": "1"}, {"a": "4", "b": "4"}], "fi")
    add_labelled(project, [{"a": "4", "b": "4"}] * 3, "sv")
    add_labelled(project, [{"a": "4"}], "de")
    found = report(project)
    assert found["average"]["exact"]["kappa"] == pytest.approx((0.441006 + 1) / 2, abs=5e-7)
    assert found["average"]["exact"]["languages"] == 2
    assert [found["languages"][code]["exact"]["kappa"] for code in ("sv", "de")] == [None, None]
    text = " ".join(shown(project).split())
    assert "Undefined for German (n = 0): no pair has two annotations." in text
    assert "Undefined for Swedish (n = 3): all the labels given agree" in text
    assert report(project, language="English")["languages"] == {"en": found["languages"]["en"]}


def test_changing_partners_give_one_pooled_figure(project):
    labels = [("4", "4"), ("3", "4"), ("1", "1"), ("2", "1"), ("3", "3"), ("4", "2"), ("1", "1")]
    add_labelled(
        project, [{f"p{n % 5}": a, f"p{(n + 1) % 5}": b} for n, (a, b) in enumerate(labels)]
    )
    english = report(project)["languages"]["en"]
    assert english["exact"]["kappa"] == pytest.approx(fleiss_kappa(aggregate_raters(labels)[0]))
    assert [couple["pairs"] for couple in english["couples"]] == [2, 2, 1, 1, 1]


def test_checks_repeats_uncounted_annotations_and_verdicts_stay_out(project):
    pairs = add_worked_example(project)
    before = report(project)["languages"]
    late, regular = add_member(project, "late"), add_member(project, "annotator1")
    assert not rate(pairs[0], late, "trash").counted
    rate(pairs[1], late, "trash", kind=Kind.CHECK)
    rate(pairs[2], regular, "trash", kind=Kind.REPEAT)
    with open_pool(pairs[3].pool_id) as pool:
        Pair.objects.filter(pk=pairs[3].pk).update(verdict_code=3)
        settle_ids(pool, [pairs[3].pk])
    assert report(project)["languages"] == before


def test_kappa_is_given_with_and_without_the_excluded(project):
    add_worked_example(project)
    add_labelled(project, [{"annotator1": "4", "careless": "1"}] * 20)
    everyone = report(project)["languages"]["en"]["exact"]
    set_standing(
        project, User.objects.get(username="careless").pk, Membership.Standing.EXCLUDED, ""
    )
    found = report(project)
    assert found["languages"]["en"]["exact"]["kappa"] == pytest.approx(0.441006, abs=5e-7)
    assert found["with_excluded"]["annotators"] == ["careless"]
    assert found["with_excluded"]["languages"]["en"]["exact"] == everyone
    assert "English 100 120 0.44 0.30" in " ".join(shown(project).split())


def test_simulated_annotations_are_declared(project):
    add_worked_example(project)
    User.objects.filter(username="annotator2").update(kind=User.Kind.SIMULATED)
    for format in ("text", "csv", "markdown", "latex", "html"):
        assert "simulated annotations" in shown(project, format)


def test_an_unordered_scale_has_no_adjacent_scheme(project):
    project.scale_source = "nli"
    project.save()
    add_labelled(project, [{"a": "neutral", "b": "neutral", "c": "entailment"}] * 2)
    found = report(project)
    assert "adjacent" not in found["languages"]["en"]
    assert found["languages"]["en"]["exact"]["kappa"] == pytest.approx(-0.5)
    assert found["languages"]["en"]["alpha"]["ordinal"] is None
    assert "Opusparcus paper" not in shown(project)


def test_the_largest_scale_keeps_every_label_apart(project):
    project.scale_source = f"ordered = true\nlabels = {[str(n) for n in range(20)]}"
    project.save()
    add_labelled(project, [{"a": value, "b": value} for value in project.scale.values])
    english = report(project)["languages"]["en"]
    assert english["labels"] == dict.fromkeys(project.scale.values, 2)
    assert english["exact"]["kappa"] == pytest.approx(1)
    assert shown(project, "html").count("<svg") == 5


def test_filters_and_kappa_over_time(project):
    agreeing = [{"a": "1", "b": "1"}, {"a": "4", "b": "4"}]
    add_labelled(project, agreeing)
    add_labelled(project, [{"c": "1", "b": "4"}] * 3, start_ms=START_MS + DAY_MS)
    add_labelled(project, agreeing * 2, start_ms=None)

    def pairs(**filters):
        return report(project, **filters)["languages"]["en"]["pairs"]

    assert (pairs(), pairs(annotator="c"), pairs(annotator="a")) == (9, 3, 6)
    assert (pairs(until="2025-03-03"), pairs(since="2025-03-04")) == (2, 3)
    assert report(project)["languages"]["en"]["over_time"] == [
        {"start": "2025-03-03", "pairs": 2, "kappa": 1},
        {"start": "2025-03-04", "pairs": 3, "kappa": -1},
    ]


def test_a_long_project_is_followed_week_by_week(project):
    add_labelled(project, [{"a": "1", "b": "2"}] * 70, start_ms=START_MS + DAY_MS, step_ms=DAY_MS)
    found = agreement_report(select(project))
    first, second, *_ = found.languages["en"].over_time
    assert (found.period_days, first.start, first.pairs, second.pairs) == (
        7,
        date(2025, 3, 3),
        6,
        7,
    )


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"language": "fi"}, "no pairs in Finnish. It has en"),
        ({"annotator": "outsider"}, "no annotator 'outsider'"),
        ({"annotator": "a\0"}, "no annotator"),
        ({"since": "yesterday"}, "not a date"),
        ({"since": "2025-02-02", "until": "2025-02-01"}, "is after the last"),
    ],
)
def test_a_mistaken_filter_gets_a_message(project, filters, message):
    add_pairs(project, 1)
    User.objects.create_user("outsider")
    with pytest.raises(UserError, match=message):
        select(project, **filters)


def test_two_annotators_each_get_an_axis_of_the_matrix(project):
    add_worked_example(project)
    english = report(project)["languages"]["en"]
    assert (english["confusion"], english["confusion_rows"]) == (WORKED.tolist(), "annotator1")
    (pair,) = confused_pairs(select(project, "en", "annotator1"), "4", "trash", 1).pairs
    assert (pair.id, pair.labels) == ("en-97", {"annotator1": "4", "annotator2": "trash"})


@pytest.mark.parametrize(("annotator", "ones_and_twos"), [("", 10), ("annotator2", 5)])
def test_each_cell_opens_as_many_pairs_as_it_shows(project, annotator, ones_and_twos):
    add_worked_example(project)
    add_labelled(project, [{"annotator1": "1", "annotator3": "2"}])
    matrix = report(project, annotator=annotator)["languages"]["en"]["confusion"]
    selection, values = select(project, "en", annotator), project.scale.values
    assert matrix == [[confused_pairs(selection, a, b, 1).total for b in values] for a in values]
    assert matrix[0][1] == ones_and_twos


@pytest.mark.parametrize("size", [2, 200])
def test_queries_do_not_grow_with_the_data(project, size, django_assert_num_queries):
    add_labelled(project, [{f"a{n}": "1", "b": "2"} for n in range(size)])
    with django_assert_num_queries(5):
        shown(project)


def test_the_rte_crowd(project, corpora):
    project.scale_source = "binary"
    project.save()
    labelled = {}
    with (corpora / "crowd" / "rte_annotations.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            labelled.setdefault(row["pair_id"], {})[row["annotator"]] = row["label"]
    add_labelled(project, list(labelled.values()), start_ms=None)
    votes, _ = aggregate_raters([list(labels.values()) for labels in labelled.values()])
    english = report(project)["languages"]["en"]
    assert english["pairs"] == 800
    assert english["exact"]["kappa"] == pytest.approx(fleiss_kappa(votes), abs=1e-9)
    assert sum(couple["pairs"] for couple in english["couples"]) == 800 * 45
