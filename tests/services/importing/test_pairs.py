import threading

import pytest
from django.db import OperationalError, connection, transaction
from django.test.utils import CaptureQueriesContext
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.errors import Conflict, UserError
from annotation.formats import spool
from annotation.formats.reader import open_pairs, read_pairs
from annotation.models import ImportBatch, Pair, Pool, Project, pairs
from annotation.services.importing import choosing, duplicates, staging, storing
from annotation.services.importing.pairs import ImportOptions, find_pairs, import_pairs
from annotation.services.importing.summary import no_progress
from annotation.services.importing.taking_back import describe_taking_back, take_back
from annotation.sql import bulk_insert
from tests.admin.helpers import assert_totals_are_right
from tests.builders import add_member, add_pairs, rate


def stored(field="external_id"):
    return list(Pair.objects.visible().order_by("id").values_list(field, flat=True))


def numbered(last, first=1):
    return [f"{n}|Question {n}?|Something else, {n}." for n in range(first, last + 1)]


@pytest.fixture
def tiny_steps(monkeypatch):
    """A few rows then cross every boundary that millions do."""
    for module in (staging, storing):
        monkeypatch.setattr(module, "ROWS_PER_TRANSACTION", 3)
    for module in (pairs, storing):
        monkeypatch.setattr(module, "BLOCK_SIZE", 4)
    monkeypatch.setattr(bulk_insert, "SIDE_BY_SIDE_FROM", 10)
    monkeypatch.setattr(choosing, "ROWS_AT_ONCE", 3)
    monkeypatch.setattr(spool, "KEYS_AT_ONCE", 4)
    monkeypatch.setattr(duplicates, "LOOK_UP_LIMIT", 4)


def test_duplicates(load):
    load("1|Café au lait.|Coffee.")
    summary = load(
        "1|Café au lait.|Coffee.",
        "2| Cafe\u0301 au lait. |Coffee.",
        "3|Coffee.|Café au lait.",
        "4|café au lait.|Coffee.",
        "5|café au lait.|Coffee.",
    )
    assert (summary.imported, summary.duplicates, stored()) == (1, 4, ["1", "4"])
    assert load("1|Café au lait.|Coffee.", language="fr").imported == 1


def test_order_matters_on_a_scale_that_is_not_swappable(project, load):
    project.scale_source = "nli"
    project.save()
    load("|A dog runs.|An animal moves.")
    assert load("|An animal moves.|A dog runs.", "|A dog runs.|An animal moves.").imported == 1
    texts = [("An animal moves.", "A dog runs."), ("Not there.", "At all.")]
    assert find_pairs(Pool.objects.get(), texts) == [stored("id")[1], None]


def test_two_files_without_ids_both_import(load):
    load("One.|Uno.", header="sentence1|sentence2")
    load("Two.|Dos.", header="sentence1|sentence2")
    assert len(set(stored())) == 2


def test_a_known_id_with_other_text_is_a_bad_row(load):
    load(*numbered(2))
    with pytest.raises(UserError, match=r"(?s)line 3: the id '2' is already taken.*--id-prefix"):
        load("9|New.|Fresh.", "2|Other.|Different.")
    assert stored() == ["1", "2"]
    load("2|Other.|Different.", id_prefix="b-")
    assert stored() == ["1", "2", "b-2"]


def test_one_bad_row_at_the_end_stops_everything_unless_skipped(load, tiny_steps):
    rows = [*numbered(20), "21||Empty."]
    with pytest.raises(UserError, match="line 22: sentence 1 is empty"):
        load(*rows)
    assert not (Pair.objects.exists() or Pool.objects.exists() or ImportBatch.objects.exists())
    summary = load(*rows, skip_bad_rows=True)
    assert (summary.imported, summary.bad_rows) == (20, 1)
    assert stored("position") == list(range(1, 21))


def test_languages(load):
    load("1|a|b|EN", "1|a|b|fin", "2|c|d|English", header="id|text1|text2|lang", language="")
    load("3|e|f", language="en-GB")
    load("de-D1|g|h", language="")
    assert dict(Pool.objects.values_list("language", "unseen")) == {"de": 1, "en": 3, "fi": 1}
    with pytest.raises(
        UserError, match="line 2: the row says Finnish, but --language says English"
    ):
        load("4|i|j|fi", header="id|text1|text2|lang")
    with pytest.raises(UserError, match="Use --language"):
        load("4|i|j", language="")


def test_the_edit_distance_filter_keeps_a_pair_on_its_threshold(load):
    rows = ["1|abcde|abcxy", "2|abcde|abcdx", "3|abcde|vwxyz"]
    off = load(*rows, dry_run=True)
    assert (off.imported, off.too_similar, stored()) == (3, 0, [])
    assert "0.4 would remove 1 pair." in off.describe()[-1]
    assert (load(*rows, min_edit_ratio=0.4).too_similar, stored()) == (1, ["1", "3"])


def test_a_limit_means_the_same_rows_each_time(load):
    assert load(*numbered(9), "bad row", limit=3).imported == 3
    again = load(*numbered(9), limit=5)
    assert (again.imported, again.duplicates, stored()) == (2, 3, ["1", "2", "3", "4", "5"])


def test_a_sample_is_seeded_even_and_in_file_order(load):
    load(*numbered(2000), sample=200)
    first = list(map(int, stored()))
    assert len(first) == 200
    assert first == sorted(first)
    assert 80 < sum(number <= 1000 for number in first) < 120
    assert load(*numbered(2000), sample=200).imported == 0
    assert load(*numbered(2000), sample=200, seed=1).imported > 150


def test_awkward_text_is_stored_as_it_is(project, tmp_path):
    (tmp_path / "a").write_text('sentence1,sentence2,n\n"\\N\t\\.\r\n%s :x",\\,"a\\""b"\n')
    import_pairs(project, [open_pairs(tmp_path / "a")], ImportOptions("en"))
    pair = Pair.objects.get()
    assert (pair.sentence1, pair.sentence2) == ("\\N\t\\.\r\n%s :x", "\\")
    assert pair.extra == '{"n":"a\\\\\\"b"}'


rows = st.tuples(st.integers(1, 9), st.sampled_from("abcd"), st.sampled_from("abcd"))


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(rows, min_size=1, max_size=12), min_size=1, max_size=3))
def test_against_a_naive_model(load, tiny_steps, files):
    pool = {}
    with transaction.atomic():
        for file in files:
            refused, duplicate, bad = [], 0, 0
            for number, *text in file:
                if sorted(text) in pool.values():
                    duplicate += 1
                elif str(number) in pool or sorted(text) in refused:
                    refused.append(sorted(text))
                    bad += 1
                else:
                    pool[str(number)] = sorted(text)
            summary = load(*("{}|{}|{}".format(*row) for row in file), skip_bad_rows=True)
            assert (summary.duplicates, summary.bad_rows) == (duplicate, bad)
            assert stored() == list(pool)
        transaction.set_rollback(True)


def test_an_interrupted_import_shows_nothing_and_is_finished_by_the_next(
    project, load, file_of, tiny_steps
):
    def interrupt(step, share):
        if step == "Storing pairs" and share > 0.5:
            raise KeyboardInterrupt

    load(*numbered(2))
    path = file_of("id|text1|text2|lang", *(f"{row}|en\n{row}|fi" for row in numbered(12, 3)))
    with pytest.raises(KeyboardInterrupt):
        import_pairs(project, [open_pairs(path)], ImportOptions(), interrupt)
    assert Pair.objects.count() == 14
    assert stored() == ["1", "2"]
    assert import_pairs(project, [open_pairs(path)], ImportOptions()).imported == 20
    assert (Pair.objects.count(), len(stored()), ImportBatch.objects.count()) == (22, 22, 2)
    assert_totals_are_right()


@pytest.mark.django_db(transaction=True)
def test_one_import_at_a_time_in_a_project(project, file_of):
    refusals = []

    def second_import():
        try:
            import_pairs(
                project, [open_pairs(file_of(*numbered(2)))], ImportOptions("en"), wait=False
            )
        except Conflict as error:
            refusals.append(str(error))
        connection.close()

    with storing.importing_into(project, no_progress, wait=False):
        thread = threading.Thread(target=second_import)
        thread.start()
        thread.join()
    assert "Another import into default is running" in refusals[0]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("spare_connections", [0, 1, 2])
def test_chunks_stored_side_by_side_keep_the_order_of_the_file(
    project, load, tiny_steps, monkeypatch, spare_connections
):
    spare, join = iter(range(spare_connections)), bulk_insert.join_import

    def join_if_there_is_room(project_id):
        if next(spare, None) is None:
            raise OperationalError("too many connections")
        join(project_id)

    monkeypatch.setattr(bulk_insert, "join_import", join_if_there_is_room)
    load(*numbered(55))
    load(*numbered(60, 56))
    assert stored("position") == list(range(1, 61))
    assert stored() == [str(number) for number in range(1, 61)]
    assert add_pairs(project, 1)[0].pk > Pair.objects.get(external_id="60").pk
    assert_totals_are_right()


@pytest.mark.django_db(transaction=True)
def test_a_chunk_that_cannot_be_stored_fails_the_whole_import(load, tiny_steps, monkeypatch):
    insert = bulk_insert.insert_columns

    def fail_on_the_last(table, columns):
        insert(table, columns)
        if "20" in columns["external_id"]:
            raise OperationalError("disk full")

    with monkeypatch.context() as patch, pytest.raises(OperationalError):
        patch.setattr(bulk_insert, "insert_columns", fail_on_the_last)
        load(*numbered(20))
    assert stored() == []
    assert load(*numbered(20)).imported == Pair.objects.count() == 20


def test_queries_do_not_grow_with_rows(load):
    load(*numbered(1))
    counts = []
    for first, last in ((2, 3), (10, 99)):
        with CaptureQueriesContext(connection) as queries:
            load(*numbered(last, first))
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_taking_back_keeps_annotated_pairs_and_other_imports(project, load):
    load(*numbered(2))
    batch = ImportBatch.objects.get(pk=load(*numbered(6, 3)).batch_id)
    load(*numbered(7, 7))
    rate(Pair.objects.get(external_id="4"), add_member(project, "annotator1"), "4")
    removed = take_back(batch)
    assert describe_taking_back(batch, removed) == "Removed 3 pairs, and kept 1 annotated pair."
    assert stored() == ["1", "2", "4", "7"]
    assert take_back(batch) == 0
    assert load(*numbered(7)).imported == 3
    assert_totals_are_right()


@pytest.mark.parametrize(
    ("name", "rows", "distinct"),
    [
        ("opusparcus/en-dev.txt", 1455, 1455),
        ("paraphrase/msr_paraphrase_test.txt", 1725, 1725),
        ("paraphrase/paws_dev.tsv", 8000, 7989),
        ("paraphrase/stsb-de-dev.csv", 1500, 1495),
        ("nli/snli_train_sample.tsv", 23316, None),
        ("nli/snli_1.0_dev.jsonl.gz", 10000, None),
        ("nli/snli_1.0_test.jsonl.gz", 10000, None),
        ("nli/snli_1.0_test_hard.jsonl.gz", 3261, None),
        ("nli/multinli_train_sample.tsv", 10000, None),
        ("nli/multinli_matched.tsv", 9815, None),
        ("nli/multinli_mismatched.tsv", 9832, None),
        ("nli/SICK.txt", 9840, None),
        ("nli/joci_B_train.csv", 5091, None),
        ("crowd/rte_annotations.tsv", 8000, None),
    ],
)
def test_real_corpora(db, corpora, name, rows, distinct):
    project = Project.objects.create(name="real")
    summary = import_pairs(project, [open_pairs(corpora / name)], ImportOptions("en"))
    assert summary.imported + summary.duplicates == rows
    texts = {frozenset(row[2:4]) for row in read_pairs(corpora / name)}
    assert summary.imported == (distinct or len(texts))
