import pytest

from accounts.identity import Annotator
from accounts.models import User
from annotation.errors import UserError
from annotation.formats.reader import open_annotations
from annotation.models import Annotation, Hold, Membership, Pair
from annotation.services.annotating import next_pairs
from annotation.services.importing import annotation_rows
from annotation.services.importing.annotations import import_annotations
from annotation.services.importing.pairs import ImportOptions
from annotation.services.standing import set_standing
from tests.admin.helpers import assert_totals_are_right
from tests.builders import add_member

WITH_TEXT = "pair_id|annotator|label|sentence1|sentence2"


def outcomes():
    return list(Pair.objects.order_by("id").values_list("external_id", "counted", "score"))


def test_missing_pairs_are_created_and_matched_by_id_alone(project, load_ratings):
    known = add_member(project, "annotator1")
    summary = load_ratings(
        "z|annotator1|4|Same.|Text.",
        "a|annotator1|-1|Same.|Text.",
        "z|annotator2|3.0||",
        "z|annotator3|Good|Same.|Text.",
        header=WITH_TEXT,
        language="en",
    )
    assert (summary.imported, summary.new_pairs, summary.new_annotators) == (4, 2, 2)
    assert outcomes() == [("z", 3, pytest.approx(11 / 3)), ("a", 1, None)]
    assert known.annotations.get(pair__external_id="a").label_code == project.scale.trash_code
    assert not User.objects.get(username="annotator2").has_usable_password()
    assert Membership.objects.count() == 1
    assert_totals_are_right()


def test_times_and_counted(load, load_ratings):
    load("1|a|b")
    load_ratings(
        "1|one|4|2024-01-01T02:00:00.250+02:00|true",
        "1|two|1|2024-01-01 00:00:01|FALSE",
        "1|three|3||",
        header="pair_id|annotator|label|time|counted",
    )
    assert list(Annotation.objects.order_by("id").values_list("made_ms", "counted")) == [
        (1_704_067_200_250, True),
        (1_704_067_201_000, False),
        (None, True),
    ]
    assert outcomes() == [("1", 2, 3.5)]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1|b|9||||", "'9' is not a label"),
        ("1||4||||", "the annotator needs a name"),
        ("|b|4||||", "the pair's id is empty"),
        ("2|b|4||||", "there is no English pair '2'"),
        ("1|b|4|Other.|Text.||", "the id '1' belongs to a pair with other text"),
        ("1|a|3||||", "'a' has already given '1' another label, 4"),
        ("1|b|4|||01/02/2024 10:00|", "the time .* is not an ISO 8601"),
        ("1|b|4|||2024-02-01|", "the time .* is not an ISO 8601"),
        ("1|b|4|||1701011200123|", "the time .* is not an ISO 8601"),
        ("1|b|4||||maybe", "counted is 'maybe'"),
    ],
)
def test_a_bad_row_stops_everything(load, load_ratings, row, message):
    load("1|a|b")
    rows = ["1|a|4||||", row]
    options = {"header": f"{WITH_TEXT}|time|counted", "language": "en"}
    with pytest.raises(UserError, match=f"line 3: {message}"):
        load_ratings(*rows, **options)
    assert not (Annotation.objects.exists() or User.objects.exists())
    assert load_ratings(*rows, **options, skip_bad_rows=True).imported == 1


def test_without_a_language_the_id_must_be_in_one_pool(load, load_ratings):
    load("1|a|b", "2|c|d")
    load("2|e|f", language="fi")
    assert load_ratings("1|a|4").languages == {"en": 1}
    with pytest.raises(UserError, match="several languages"):
        load_ratings("2|a|4")


def test_a_dry_run_stores_nothing(load_ratings):
    summary = load_ratings("1|a|4|b|c", header=WITH_TEXT, language="en", dry_run=True)
    assert (summary.imported, summary.new_pairs, summary.new_annotators) == (1, 1, 1)
    assert not (Pair.objects.exists() or User.objects.exists())


def test_an_interrupted_import_is_finished_by_the_next(project, file_of, monkeypatch):
    def interrupt(step, share):
        if step == "Storing annotations":
            raise KeyboardInterrupt

    monkeypatch.setattr(annotation_rows, "ROWS_AT_ONCE", 4)
    path = file_of(WITH_TEXT, *(f"{n}|{who}|4|a{n}|b" for who in "xy" for n in range(5)))
    with pytest.raises(KeyboardInterrupt):
        import_annotations(project, [open_annotations(path)], ImportOptions("en"), interrupt)
    summary = import_annotations(project, [open_annotations(path)], ImportOptions("en"))
    assert (summary.imported, summary.duplicates, summary.new_pairs) == (6, 4, 0)
    assert outcomes() == [(str(n), 2, 4.0) for n in range(5)]
    assert_totals_are_right()


def test_an_excluded_person_stays_uncounted_and_a_hold_is_released(project, load, load_ratings):
    load("1|a|b")
    excluded, holder = add_member(project, "annotator1"), add_member(project, "annotator2")
    set_standing(project, excluded.pk, Membership.Standing.EXCLUDED, "")
    next_pairs(Pair.objects.get().pool_id, Annotator(holder.pk, 0), 1)
    assert Hold.objects.count() == 1
    load_ratings("1|annotator1|1", "1|annotator2|4")
    assert outcomes() == [("1", 1, None)]
    assert not Hold.objects.exists()


def test_real_crowd_annotations(project, corpora):
    project.scale_source = "binary"
    project.save()
    files = [open_annotations(corpora / "crowd/rte_annotations.tsv")]
    summary = import_annotations(project, files, ImportOptions("en"))
    assert (summary.imported, summary.new_pairs, summary.new_annotators) == (8000, 800, 164)
