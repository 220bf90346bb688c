import json

import numpy as np
import pytest

from accounts.identity import Annotator
from accounts.models import User
from annotation import clock
from annotation.models import Membership
from annotation.presenting.render import render
from annotation.reports.activity import activity_report
from annotation.reports.activity_document import activity_document
from annotation.reports.annotator import annotator_report
from annotation.reports.selection import select
from annotation.services.annotating import next_pairs, save_answer
from annotation.services.standing import set_standing
from tests.builders import add_member, add_pairs, rate
from tests.reports.corpus import DAY_MS, START_MS, add_labelled, add_worked_example


def pace(project, **filters):
    found = json.loads(render(activity_report(select(project, **filters)), None, "json"))
    fields = ("annotations", "sessions", "median_seconds")
    return {one["name"]: tuple(one[field] for field in fields) for one in found["annotators"]}


def test_sessions_and_times(project):
    user = add_member(project, "annotator1")
    seconds = [0, 2, 6, 306, 316, 615]
    pairs = add_pairs(project, len(seconds))
    for pair, at in zip(pairs, seconds, strict=True):
        rate(pair, user, "4", START_MS + at * 1000)
    rate(pairs[0], user, "1")  # an edit is no event
    add_labelled(project, [{"annotator1": "4", "untimed": "4"}], start_ms=None)
    assert pace(project) == {"annotator1": (7, 2, 7), "untimed": (1, 0, None)}
    report = activity_report(select(project))
    assert report.without_time == 2
    assert report.times[0].numbers == [2, 3, 5, 6]
    assert report.times[0].seconds == [2, 4, 10, 299]


def test_printed_reports_give_the_cumulative_share(project):
    add_labelled(project, [{"a": "4"}] * 9, step_ms=1000)
    add_labelled(project, [{"b": "4"}])
    report = activity_report(select(project))
    text = render(report, lambda: activity_document(report), "markdown")
    assert "| 1 | 1 | 10.0% |\n| 2–5 | 0 | 10.0% |\n| 6–10 | 1 | 100.0% |" in text


def test_a_burst_of_saves_after_an_outage_keeps_the_true_pace(project, monkeypatch):
    (pair, *_), who = add_pairs(project, 5), Annotator(add_member(project, "annotator1").pk, 0)
    monkeypatch.setattr(clock, "now_ms", lambda: START_MS)
    held = next_pairs(pair.pool_id, who, hold=5).pairs
    monkeypatch.setattr(clock, "now_ms", lambda: START_MS + 100_000)
    for number, served in enumerate(held, 1):
        save_answer(served.ticket, who, "4", hold=0, age_ms=100_000 - 6000 * number)
    assert pace(project) == {"annotator1": (5, 1, 6)}


def test_two_browsers_at_one_address_each_have_their_own_pace(project):
    project.access = "public"
    project.save()
    visitor = User.objects.create(username="visitor", kind=User.Kind.VISITOR)
    for number, pair in enumerate(add_pairs(project, 8)):
        rate(pair, visitor, "4", START_MS + number * 5000, browser=2**62 + number % 2)
    assert pace(project) == {"visitor": (8, 2, 10)}


def test_a_language_filter_changes_no_time_and_changes_are_marked(project):
    add_labelled(project, [{"a": "4"}] * 3, "en", START_MS, step_ms=20_000)
    add_labelled(project, [{"a": "4"}] * 3, "fi", START_MS + 3000, step_ms=20_000)
    assert pace(project, language="fi") == {"a": (3, 1, 3)}
    chart = activity_document(activity_report(select(project))).charts()["times-of-a"]
    assert chart.events[:3] == [(1, "en"), (2, "fi"), (3, "en")]
    assert chart.table().rows[0] == [2, "Finnish", 3, 3]


def add_sessions(project, tired_after):
    random = np.random.default_rng(0)
    for day, length in enumerate([10] * 36 + [60] * 6):
        agrees = random.random(length) < np.where(np.arange(length) < tired_after, 0.8, 0.4)
        labelled = [{"a": "4", "b": "4" if same else "1"} for same in agrees]
        add_labelled(project, labelled, start_ms=START_MS + day * DAY_MS)


def test_fatigue_shows_where_there_is_some(project):
    add_sessions(project, tired_after=25)
    report = activity_report(select(project))
    lengths = [(one.length, one.sessions, one.cumulative_share) for one in report.session_lengths]
    assert lengths == [(10, 72, 0.5), (60, 12, 1)]
    early, _, late, _ = report.fatigue.by_position
    assert (late.first, late.last, late.annotations, late.median_seconds) == (26, 50, 300, 4)
    assert (early.agreement, late.agreement) == pytest.approx((0.8, 0.4), abs=0.07)
    assert (
        "agree with their partners less than"
        in activity_document(report).sections[3].blocks[0].text
    )


def test_no_fatigue_is_claimed_where_there_is_none(project):
    add_sessions(project, tired_after=60)
    document = activity_document(activity_report(select(project)))
    assert "neither clearly more nor less" in document.sections[3].blocks[0].text


def test_one_annotator_beside_the_others(project):
    add_worked_example(project)
    add_labelled(project, [{"other": "1"}] * 9, "fi")
    user = User.objects.get(username="annotator2")
    for excluded in (False, True):
        report = annotator_report(select(project), user)
        assert report.excluded == excluded
        assert list(report.labels.values()) == [19, 17, 29, 31, 4]
        assert list(report.others_labels.values()) == [18, 19, 27, 33, 3]
        (english,), (partner,) = report.languages, report.partners
        assert (english.compared, english.agreement) == (100, pytest.approx(0.58))
        assert partner.annotators == ("annotator2", "annotator1")
        assert partner.kappa["exact"] == pytest.approx(0.441266, abs=5e-7)
        assert [one.pair_id for one in report.latest[:2]] == ["en-100", "en-99"]
        set_standing(project, user.pk, Membership.Standing.EXCLUDED, "")
