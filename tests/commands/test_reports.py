import json
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from tests.presenting.test_formats import compile_latex, needs_latex
from tests.reports.corpus import add_worked_example


def test_json_goes_to_standard_output(project, capsys):
    add_worked_example(project)
    call_command("activity_report", "--format", "json", "--annotator", "annotator2")
    (one,) = json.loads(capsys.readouterr().out)["annotators"]
    assert one == {
        "name": "annotator2",
        "annotations": 100,
        "sessions": 1,
        "median_seconds": 4,
        "hours": pytest.approx(0.11),
    }


def test_the_extension_chooses_the_format_and_charts_are_saved(project, tmp_path):
    add_worked_example(project)
    call_command("agreement_report", output=str(tmp_path / "a.md"), charts=str(tmp_path / "charts"))
    assert "| English | 100 | 58.0% | 24.9% | 0.44 |" in (tmp_path / "a.md").read_text("utf-8")
    assert (tmp_path / "charts" / "confusion-matrix-english.svg").read_text().startswith("<svg")


def test_a_refused_run_leaves_an_older_file_alone(project, tmp_path):
    (tmp_path / "a.txt").write_text("older")
    with pytest.raises(CommandError, match="no pairs in Finnish"):
        call_command("agreement_report", language="fi", output=str(tmp_path / "a.txt"))
    assert (tmp_path / "a.txt").read_text() == "older"


@needs_latex
@pytest.mark.parametrize("command", ["agreement_report", "activity_report"])
def test_latex_compiles_with_awkward_names(project, tmp_path, command):
    add_worked_example(project, "a_b&c%d", "Жанна")
    call_command(command, output=str(tmp_path / "out.tex"))
    source = (tmp_path / "out.tex").read_text("utf-8")
    assert r"a\_b\&c\%d" in source
    compile_latex(source, tmp_path)


def test_only_pdf_charts_load_matplotlib(site):
    script = (
        "import sys, django; django.setup(); from django.core.management import call_command\n"
        "call_command('migrate', verbosity=0)\n"
        "for name in ('agreement_report', 'activity_report'):\n"
        "    for format in ('text', 'json', 'html'): call_command(name, format=format)\n"
        "assert not {'matplotlib', 'sklearn'} & set(sys.modules)"
    )
    subprocess.run(
        [sys.executable, "-c", script], env=site.environment, check=True, capture_output=True
    )
