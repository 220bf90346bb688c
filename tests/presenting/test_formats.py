import csv
import io
import json
import shutil
import subprocess
from dataclasses import dataclass, field
from html import escape

import numpy as np
import pytest
from markdown_it import MarkdownIt

from annotation.presenting import latex
from annotation.presenting.document import Cell, Column, Document, Paragraph, Section, one_line
from annotation.presenting.html import Site, to_fragment
from annotation.presenting.json import INLINE
from annotation.presenting.render import render
from tests.presenting.conftest import NAMES

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def rendered(document, format):
    return render(None, lambda: document, format)


def compile_latex(source, folder):
    (folder / "report.tex").write_text(source, "utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "report.tex"]
    result = subprocess.run(command, cwd=folder, capture_output=True, timeout=120)
    assert result.returncode == 0, result.stdout.decode(errors="replace")[-1500:]


def test_json_is_the_unrounded_value():
    @dataclass
    class Report:
        kappa: float
        counts: np.ndarray
        schemes: dict = field(metadata=INLINE)
        _private: str = "hidden"

    report = Report(float("nan"), np.array([1, 2]), {"exact": np.float64(1 / 3)})
    assert json.loads(render(report, None, "json")) == {
        "kappa": None,
        "counts": [1, 2],
        "exact": 1 / 3,
    }


def test_text_aligns_numbers_and_carries_no_terminal_escapes(document):
    text = rendered(document, "text")
    assert "\x1b" not in text
    assert "  =1+1                          -0.12  1,200*" in text
    assert "The first 3 of 80 rows." in text


def test_a_number_that_rounds_to_zero_has_no_sign():
    shown = [Column("Kappa", ".2f").show(Cell(value)) for value in (-0.004, -0.006, -10)]
    assert shown == ["0.00", "-0.01", "-10.00"]


def test_csv_is_rectangular_unrounded_and_safe_in_a_spreadsheet(document):
    rows = list(csv.reader(io.StringIO(rendered(document, "csv").replace("\x00", ""))))
    assert len({len(row) for row in rows}) == 1
    starts = [row[:3] for row in rows]
    assert starts.count(["'=1+1", "-0.123456", "1200"]) == 12
    assert ["nobody", "", ""] in starts


def test_markdown_shows_names_as_written(document):
    html = MarkdownIt("commonmark").enable("table").render(rendered(document, "markdown"))
    for name in NAMES:
        shown = escape(one_line(name).strip(), quote=False).replace('"', "&quot;")
        assert f"<td>{shown}</td>" in html
    assert "<strong>1,200</strong>" in html


def test_the_html_file_needs_nothing_else(document):
    html = rendered(document, "html")
    assert html.count("<svg") == 5
    for outside in ("<img", "<script", "<link", "href="):
        assert outside not in html


def test_the_fragment_has_links_and_suits_a_strict_csp(document):
    site = Site(lambda link: f"/{link.route}?a&b", lambda name, kind: f"?{name}.{kind}")
    html = to_fragment(document, site)
    assert '<a href="/somewhere?a&amp;b">=1+1</a>' in html
    assert 'href="?bars-2.pdf"' in html
    assert "style" not in html
    assert "<img" not in html


def test_latex_keeps_accents_and_romanises_other_scripts():
    assert latex.escape("a_b & 5%") == r"a\_b \& 5\%"
    assert latex.escape("Müller ε") == r"M\"{u}ller $\varepsilon$"
    assert latex.escape("Жанна") == r"\nonlatin{Жанна}{Zhanna}"


@needs_latex
def test_latex_compiles_with_any_name(document, tmp_path):
    compile_latex(rendered(document, "latex"), tmp_path)


@needs_latex
def test_latex_compiles_with_characters_from_all_over_unicode(tmp_path):
    points = [*range(0x600), *range(0x1E00, 0x2300), *range(0xE000, 0x20000, 97)]
    blocks = [Paragraph(" ".join(map(chr, points[at : at + 50]))) for at in range(0, 3600, 50)]
    compile_latex(rendered(Document("All", [Section("", blocks)]), "latex"), tmp_path)
