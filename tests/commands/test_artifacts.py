import json
import re
import runpy
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from sklearn.metrics import roc_auc_score

from accounts.models import User
from annotation.models import ArtifactRun
from annotation.presenting.render import FORMATS
from tests.artifacts.planted import CUE, add_accepted, planted, write
from tests.presenting.test_formats import compile_latex, needs_latex
from tests.server import ROOT

QUICK = ("--folds", "3", "--held-out", "1")
pytestmark = pytest.mark.usefixtures("project")


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        call_command(*arguments)
        return capsys.readouterr().out

    return command


def lines(path):
    return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]


def test_a_files_report_as_json_with_its_split(run, tmp_path):
    rows = planted(300)
    file = write(tmp_path / "a.jsonl", [*rows, rows[0]._replace(id="x", label="-")])
    report = json.loads(run("artifact_report", file, "--format", "json", "--split", "parts"))
    assert (report["rows"], report["unlabelled"]) == (300, 1)
    assert list(report["views"]) == ["sentence1", "sentence2", "surface"]
    assert report["views"]["sentence2"]["auc"] > 0.65
    assert report["languages"]["all"]["giveaways"][0]["word"] == CUE
    hard, easy = lines("parts/hard.jsonl"), lines("parts/easy.jsonl")
    assert report["views"]["sentence2"]["accuracy"] == len(easy) / 300
    assert sorted(row["id"] for row in hard + easy) == sorted(row.id for row in rows)
    assert not ArtifactRun.objects.exists()


def test_a_project_is_judged_on_merged_classes_and_its_report_is_kept(run, project):
    rows = planted(150)
    add_accepted(project, rows)
    add_accepted(project, rows[:5], "fi")
    User.objects.filter(username="annotator2").update(kind=User.Kind.SIMULATED)
    report = json.loads(run("artifact_report", "--format", "json", "--folds", "3"))
    assert report["source"] == "Project default, with simulated annotations"
    yes = sum(row.label == "yes" for row in rows)
    assert report["languages"]["en"]["labels"] == {"not paraphrase": 150 - yes, "paraphrase": yes}
    assert report["languages"]["fi"]["views"]["sentence2"]["auc"] is None
    assert json.loads(project.artifact_runs.get().report) == report

    summary = run("balance_weights", "--output", "w.jsonl", *QUICK)
    assert "These rows keep weight 1" in summary
    assert [row["id"] for row in lines("w.jsonl")][148:152] == ["en-149", "en-150", "fi-1", "fi-2"]


def test_an_empty_project_says_so(run):
    assert "Too few rows: 0 labelled" in run("artifact_report")
    with pytest.raises(CommandError, match="No split to write"):
        run("artifact_report", "--split", "parts")
    with pytest.raises(CommandError, match="Too few rows"):
        run("balance_weights", "--output", "w.jsonl")
    assert not Path("w.jsonl").exists()


def test_weights_come_in_input_order_and_are_the_same_again(run, tmp_path):
    rows = planted(300)
    file = write(tmp_path / "a.jsonl", [rows[0]._replace(id="x", label="-"), *rows])
    summary = run("balance_weights", file, "--output", "w.jsonl", *QUICK)
    weighted = lines("w.jsonl")
    assert list(weighted[0]) == ["id", "sentence1", "sentence2", "label", "weight"]
    assert [tuple(row.values())[:4] for row in weighted] == [row[:4] for row in rows]
    assert sum(row["weight"] for row in weighted) == pytest.approx(300)
    assert "1 row without a label left out" in " ".join(summary.split())
    assert re.search(rf"Largest weight +1.00 +{max(r['weight'] for r in weighted):.2f}", summary)

    strength = re.search(r"searched strength ([\d.]+\d)", summary)[1]
    for options, same in [((), True), (("--strength", strength), True), (("--seed", "1"), False)]:
        run("balance_weights", file, "--output", "again.jsonl", *QUICK, *options)
        assert (lines("again.jsonl") == weighted) is same


@pytest.mark.parametrize(
    ("options", "method", "weighting"),
    [
        (["--epsilon", "0"], "paper", {"epsilon": 0, "sharpen": 1}),
        (["--sharpen", "2"], "sharpened", {"epsilon": 0.01, "sharpen": 2}),
    ],
)
def test_the_summary_names_the_method(run, tmp_path, options, method, weighting):
    file = write(tmp_path / "a.jsonl", planted(150))
    summary = run("balance_weights", file, "--output=w.csv", "--format=json", *QUICK, *options)
    result = json.loads(summary)["languages"]["all"]
    assert (result["method"], result["weighting"]) == (method, weighting)
    assert Path("w.csv").read_text("utf-8-sig").startswith("id,sentence1,sentence2,label,weight")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--epsilon", "nan"], "not a number from 0"),
        (["--folds", "1"], "not a whole number from 2"),
        (["--epsilon", "0.1", "--strength", "2"], "Choose one"),
        (["--output", "a.jsonl"], "would overwrite the input"),
        (["--label-map", "yes=-"], "Too few rows"),
    ],
)
def test_mistakes_get_one_message(run, tmp_path, options, message):
    write(tmp_path / "a.jsonl", planted(150))
    with pytest.raises(CommandError, match=message):
        run("balance_weights", "a.jsonl", "--output", "w.jsonl", *options)


@pytest.mark.parametrize(
    "arguments",
    [["artifact_report", "a.jsonl"], ["cross_evaluate", "b.jsonl", "--test", "A=a.jsonl"]],
)
def test_a_report_never_replaces_its_input(run, tmp_path, arguments):
    write(tmp_path / "a.jsonl", planted(150))
    before = (tmp_path / "a.jsonl").read_bytes()
    with pytest.raises(CommandError, match="would overwrite the input"):
        run(*arguments, "--output", "a.jsonl")
    assert (tmp_path / "a.jsonl").read_bytes() == before


@pytest.fixture
def table_arguments(tmp_path):
    write(tmp_path / "train.jsonl", planted(200))
    write(tmp_path / "own.jsonl", [r._replace(label=r.label.upper()) for r in planted(90, seed=1)])
    rows = [f"{r.sentence1},{r.sentence2},{n % 6}" for n, r in enumerate(planted(60, seed=2))]
    (tmp_path / "scored.csv").write_text("\n".join(["sentence1,sentence2,mark", *rows]))
    return [
        *("cross_evaluate", "train.jsonl", "--test", "own.jsonl", "A&B_1=scored.csv", *QUICK),
        *("--columns-of", "A&B_1:label=mark"),
    ]


MAP = ("--label-map", "A&B_1:1..3=no,4..5=yes,0=-")


def test_the_table_has_every_weighting_and_test_set(run, table_arguments):
    table = json.loads(run(*table_arguments, *MAP, "--format", "json"))
    names = [row["name"] for row in table["results"]]
    assert names[:-1] == ["Unweighted", "ε = 0", "ε = 0.001", "ε = 0.01", "ε = 0.02", "ε = 0.1"]
    assert names[-1].startswith("Searched")
    assert list(table["results"][0]["norm_accuracy"]) == ["own", "A&B_1", "Hard", "Easy"]
    assert table["tests"]["A&B_1"] == {"rows": 50, "unlabelled": 10, "majority": 0.6}
    assert table["tests"]["Hard"]["rows"] + table["tests"]["Easy"]["rows"] == 90


@pytest.mark.parametrize("format", FORMATS)
def test_the_table_comes_in_every_format(run, table_arguments, format):
    assert "Unweighted" in run(*table_arguments, *MAP, "--epsilon", "--format", format)


@needs_latex
def test_the_table_compiles(run, table_arguments, tmp_path):
    compile_latex(run(*table_arguments, *MAP, "--epsilon", "0.1", "--format", "latex"), tmp_path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "labels that the training file lacks: '0', '1'.*--label-map 'A&B_1:0="),
        (["--label-map", "other:1=no"], "No file is named 'other'"),
        (["--test", "hard=own.jsonl"], "'hard' is taken"),
    ],
)
def test_a_test_set_that_does_not_fit_is_refused(run, table_arguments, options, message):
    with pytest.raises(CommandError, match=message):
        run(*table_arguments, *options)


@pytest.mark.parametrize("library", ["sklearn", "torch"])
def test_the_examples_in_the_docs(run, tmp_path, library):
    pytest.importorskip(library, reason="the transformers extra is not installed")
    file = write(tmp_path / "a.jsonl", planted(600))
    run("balance_weights", file, "--output", "weights.jsonl")
    blocks = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/artifacts.md").read_text("utf-8"), re.S
    )
    (example,) = (block for block in blocks if f"from {library}" in block)
    Path("example.py").write_text(example)
    made = runpy.run_path("example.py")
    if library == "sklearn":
        unseen = planted(1000, seed=1)
        yes = made["model"].predict_proba([row.sentence2 for row in unseen])[:, 1]
        auc = roc_auc_score([row.label for row in unseen], yes)
        assert auc == pytest.approx(0.5, abs=0.07)  # 0.8 without the weights
    else:
        drawn = [
            pair
            for batch in made["loader"]
            for pair in zip(batch["sentence2"], batch["label"], strict=True)
        ]
        cued = [label == "yes" for sentence, label in drawn if CUE in sentence]
        assert len(drawn) == 600
        assert sum(cued) / len(cued) < 0.65  # 0.8 in the file
