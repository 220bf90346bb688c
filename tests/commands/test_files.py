"""The import and export commands, as a user runs them."""

import bz2
import gzip
import io
import json
import lzma
import re
import signal
import subprocess

import pandas as pd
import pytest
from django.core.management import CommandError, call_command

from annotation.models import Guidelines, Pair, Project
from annotation.services.pools import open_pool
from annotation.services.settling import settle_ids

AWKWARD = 'A comma, a "quote",\ta tab and\na newline'
PAIRS = [
    {"id": "007", "lang": "en", "sent1": AWKWARD, "sent2": "=1+1", "label": "gold"},
    {"id": "2", "lang": "fi", "sent1": "- Istu alas.", "sent2": "Käy istumaan."},
    {"id": "3", "lang": "en", "sent1": "Far", "sent2": "apart"},
    {"id": "4", "lang": "en", "sent1": "Mispelt", "sent2": "word"},
    {"id": "5", "lang": "en", "sent1": "Half", "sent2": "done"},
]
RATINGS = """pair_id,annotator,label,time,counted
007,annotator1,3,2024-05-17T14:03:09.120+00:00,true
007,annotator2,4,,true
007,annotator3,1,,false
2,annotator1,4,,true
2,annotator2,4,,true
3,annotator1,2,,true
3,annotator2,4,,true
4,annotator1,3,,true
4,annotator2,trash,,true
5,annotator1,1,,true
"""


@pytest.fixture
def run(project, capsysbinary, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        call_command(*map(str, arguments))
        return capsysbinary.readouterr().out

    return command


@pytest.fixture
def annotated(run, tmp_path):
    (tmp_path / "pairs.json").write_text(json.dumps(PAIRS))
    (tmp_path / "ratings.csv").write_text(RATINGS)
    run("import_pairs", "pairs.json")
    run("import_annotations", "ratings.csv")


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def test_the_summary(run, tmp_path):
    (tmp_path / "a.csv").write_text("premise,hypothesis\nabcde,abcdx\nabcde,abcdx\nabc,xyz\n,a\n")
    arguments = ["import_pairs", "a.csv", "--language", "en", "--skip-bad-rows"]
    assert run(*arguments, "--dry-run").decode().splitlines()[1:] == [
        "  Columns: sentence1 = 'premise', sentence2 = 'hypothesis'",
        "  First pair: 'abcde' | 'abcdx'",
        "Would import 2 pairs into default (English 2).",
        "Skipped 1 duplicate and 1 bad row.",
        "The edit-distance filter is off; --min-edit-ratio 0.4 would remove 2 pairs.",
    ]
    counts = json.loads(run(*arguments, "--min-edit-ratio", 0.4, "--json"))
    assert [counts[n] for n in ("imported", "duplicates", "too_similar", "bad_rows")] == [
        1,
        0,
        2,
        1,
    ]


def test_a_refused_file_keeps_the_others_out(run, tmp_path):
    (tmp_path / "good.tsv").write_text("Sit down.\tTake a seat.\n")
    with pytest.raises(CommandError, match=r"missing\.tsv cannot be read"):
        run("import_pairs", "good.tsv", "missing.tsv", "--language", "en")
    assert not Pair.objects.exists()


def test_pairs_by_status_in_import_order(run, annotated):
    first, second = records(run("export_pairs"))
    assert list(first.items()) == [
        *[("id", "007"), ("language", "en"), ("sentence1", AWKWARD), ("sentence2", "=1+1")],
        *[("status", "accepted"), ("score", 3.5), ("label", "3"), ("reason", "")],
        *[("adjudicated", False), ("source_label", "gold")],
    ]
    assert (second["language"], second["source_label"]) == ("fi", "")
    discarded = records(run("export_pairs", "--status", "discarded"))
    assert [(p["id"], p["label"], p["reason"]) for p in discarded] == [
        ("3", None, "disagreement"),
        ("4", None, "trash"),
    ]
    assert [p["id"] for p in records(run("export_pairs", "--status", "unfinished"))] == ["5"]
    assert len(records(run("export_pairs", "--status", "all", "--language", "English"))) == 4
    release = run("export_pairs", "--format", "opusparcus", "--language", "fi").decode()
    assert release == "2\t- Istu alas.\tKäy istumaan.\t4.0\n"
    with pytest.raises(CommandError, match="no pairs in German"):
        run("export_pairs", "--language", "de")


@pytest.mark.parametrize("consensus", ["rule", "model"])
def test_a_verdict_decides_and_is_marked(run, annotated, consensus):
    pair = Pair.objects.get(external_id="3")
    with open_pool(pair.pool_id) as pool:
        Pair.objects.filter(pk=pair.pk).update(verdict_code=0)
        settle_ids(pool, [pair.pk])
    exported = records(run("export_pairs", "--consensus", consensus))
    assert [(p["id"], p["label"]) for p in exported if p["adjudicated"]] == [("3", "1")]


def test_the_model_labels_what_the_rule_discards_for_disagreement(run, annotated):
    exported = {p["id"]: p for p in records(run("export_pairs", "--consensus", "model"))}
    assert "5" not in exported
    assert exported["3"]["label"] in ("2", "3", "4")
    assert all(0 < pair["confidence"] <= 1 for pair in exported.values())


@pytest.mark.parametrize("format", ["jsonl", "csv", "tsv", "xlsx"])
def test_exports_are_read_back(run, annotated, format):
    for name in ("pairs", "annotations"):
        Project.objects.create(name=name)
    run("export_annotations", "--output", f"a.{format}")
    run("import_annotations", f"a.{format}", "--project", "annotations")
    assert run("export_annotations", "--project", "annotations") == run("export_annotations")
    run("export_pairs", "--status", "all", "--format", format, "--output", "p")
    run("import_pairs", "p", "--project", "pairs")
    copies = records(run("export_pairs", "--status", "all", "--project", "pairs"))
    assert [list(p.values())[:4] for p in copies] == [list(p.values())[:4] for p in PAIRS]


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_an_output_is_compressed_as_its_name_says(run, annotated, tmp_path, ending, module):
    run("export_pairs", "--output", f"out.csv.{ending}")
    written = module.decompress((tmp_path / f"out.csv.{ending}").read_bytes())
    assert written == run("export_pairs", "--format", "csv")


def test_an_empty_export_says_why(project, capsys):
    call_command("export_pairs")
    assert capsys.readouterr() == ("", "No pair is accepted. `--status all` exports every pair.\n")


def test_the_summary_never_replaces_an_input(run, annotated, tmp_path):
    with pytest.raises(CommandError, match="--output"):
        run("import_annotations", "ratings.csv", "--output", "./ratings.csv")
    assert (tmp_path / "ratings.csv").read_text() == RATINGS


def test_annotations_and_their_pseudonyms(run, annotated):
    named = records(run("export_annotations"))
    assert named[0] == {
        **{"pair_id": "007", "language": "en", "sentence1": AWKWARD, "sentence2": "=1+1"},
        **{"annotator": "annotator1", "label": "3", "time": "2024-05-17T14:03:09.120+00:00"},
        "counted": True,
    }
    assert (named[2]["time"], named[2]["counted"]) == (None, False)
    hidden = records(run("export_annotations", "--anonymise"))
    couples = {(a["annotator"], b["annotator"]) for a, b in zip(named, hidden, strict=True)}
    assert len(couples) == len({pseudonym for _, pseudonym in couples}) == 3
    assert all(re.fullmatch("annotator-[0-9a-f]{12}", pseudonym) for _, pseudonym in couples)
    assert records(run("export_annotations", "--anonymise", "--language", "fi")) == hidden[3:5]


def test_a_release(run, annotated, project, tmp_path):
    Project.objects.update(source="Sentences of our own.", licence="CC BY 4.0")
    Guidelines.objects.create(project=project, language="fi", text="Spoken forms are *fine*.")
    run("export_release", "out/v1")
    files = {file.name: file.read_text() for file in (tmp_path / "out/v1").iterdir()}
    assert sorted(files) == ["README.md", "annotations.jsonl", "en.jsonl", "fi.jsonl"]
    assert not re.search(r"annotator\d|gold", "".join(files.values()))
    frame = pd.read_json(io.StringIO(files["en.jsonl"]), lines=True)
    assert (frame.sentence1.tolist(), frame.score.tolist()) == ([AWKWARD], [3.5])
    for expected in (
        "license: cc-by-4.0",
        "Sentences of our own.",
        "Spoken forms are *fine*.",
        "| English | 1 | 1 | 1 | 66.7% | 0 | 1 |",
        "| English | 3 | 0.0% | 27.8% | -0.38 |",
    ):
        assert expected in files["README.md"]
    with pytest.raises(CommandError, match="not an empty folder"):
        run("export_release", "out/v1")


def test_a_split_shares_no_sentence(run, tmp_path):
    rows = ["pair_id,annotator,label,sentence1,sentence2"]
    for n in range(120):
        shared = f"Shared {n % 30}." if n % 2 else f"SHARED  {n // 2 % 30}."
        rows += [f"{n},{who},4,{shared if n < 80 else n},Own {n}." for who in "ab"]
    (tmp_path / "a.csv").write_text("\n".join(rows))
    run("import_annotations", "a.csv", "--language", "en")
    for folder, seed in (("one", 0), ("again", 0), ("other", 1)):
        run("export_release", folder, "--test-share", 0.25, "--seed", seed)
    dev, test, again, other = (
        records((tmp_path / f"{name}.jsonl").read_text())
        for name in ("one/en-dev", "one/en-test", "again/en-test", "other/en-test")
    )
    assert (len(dev), len(test)) == (90, 30)
    assert again == test != other
    in_dev, in_test = ({p["sentence1"].split()[-1] for p in side} for side in (dev, test))
    assert not in_dev & in_test


def test_a_release_of_nothing_leaves_no_folder(run, tmp_path):
    with pytest.raises(CommandError, match="no accepted pairs"):
        run("export_release", "out")
    assert not list(tmp_path.iterdir())


def test_taking_back(run, tmp_path):
    (tmp_path / "a.tsv").write_text("Sit down.\tTake a seat.\n")
    run("import_pairs", "a.tsv", "--language", "en")
    number = run("take_back_import").splitlines()[1].split()[0].decode()
    assert run("take_back_import", number) == b"Removed 1 pair, and kept 0 annotated pairs.\n"


def test_the_released_development_set_comes_back_byte_for_byte(run, corpora, tmp_path):
    original = corpora / "opusparcus/en-dev.txt"
    rows = ["pair_id,annotator,label"]
    for line in original.read_text("utf-8").splitlines():
        pair_id, *_, score = line.split("\t")
        rows += [f"{pair_id},a,{int(float(score))}", f"{pair_id},b,{int(float(score) + 0.5)}"]
    (tmp_path / "a.csv").write_text("\n".join(rows))
    run("import_pairs", original, "--min-edit-ratio", 0.4)
    run("import_annotations", "a.csv")
    assert run("export_pairs", "--format", "opusparcus") == original.read_bytes()


def test_a_killed_import_is_finished_by_running_it_again(site):
    rows = "".join(f"en-N{n}\tQuestion {n}?\tAnswer {n}.\t1\t2\t3\t4\n" for n in range(9000))
    dies_after_one_transaction = (
        "import os, signal\n"
        "from annotation.formats.reader import open_pairs\n"
        "from annotation.models import Project\n"
        "from annotation.services.importing.pairs import ImportOptions, import_pairs\n"
        "def die(step, share):\n"
        "    if step == 'Storing pairs': os.kill(os.getpid(), signal.SIGKILL)\n"
        "import_pairs(Project.objects.get(), [open_pairs('-')], ImportOptions(), die)"
    )
    site.run("migrate")
    killed = site.run("shell", "-c", dies_after_one_transaction, stdin=rows, check=False)
    assert killed.returncode == -signal.SIGKILL
    assert (
        json.loads(site.run("import_pairs", "-", "--json", stdin=rows).stdout)["imported"] == 9000
    )

    # A reader that stops early, such as `head`, gets no traceback.
    arguments = site.arguments("export_pairs", "--status", "all")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(arguments, env=site.environment, **pipes) as export:
        assert json.loads(export.stdout.readline())["id"] == "en-N0"
        export.stdout.close()
        assert export.stderr.read() == b""
