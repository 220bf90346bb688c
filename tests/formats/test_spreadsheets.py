"""Workbooks, and one table as the usual programs save it."""

import datetime
import io
import shutil
import subprocess
import zipfile

import openpyxl
import pandas as pd
import pytest

from annotation.errors import UserError
from annotation.formats import workbook

HEADER = ["id", "sentence1", "sentence2"]
PAIRS = [
    ("007", '"Yes," she said.', "Hän sanoi: kyllä; tietenkin."),
    ("a2", "null", "NA"),
    ("a3", "1984", "Two\nlines"),
]
FRAME = pd.DataFrame(PAIRS, columns=HEADER)


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


SAVED = {
    "pandas csv": lambda path: FRAME.to_csv(path),
    "pandas tsv": lambda path: FRAME.to_csv(path, sep="\t"),
    "pandas jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "pandas json": lambda path: FRAME.to_json(path),
    "pandas xlsx": lambda path: FRAME.to_excel(path),
    "Excel's CSV UTF-8": lambda path: FRAME.to_csv(
        path, sep=";", index=False, encoding="utf-8-sig", lineterminator="\r\n"
    ),
    "Excel's Unicode text": lambda path: FRAME.to_csv(
        path, sep="\t", index=False, encoding="utf-16", lineterminator="\r\n"
    ),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_the_same_table_gives_the_same_pairs(rows_of, tmp_path, save):
    save(tmp_path / "saved.xlsx")
    rows = rows_of((tmp_path / "saved.xlsx").read_bytes())
    assert [row[1:4] for row in rows] == PAIRS
    assert not any(row.extras for row in rows)


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
@pytest.mark.parametrize("target", ["xlsx", "csv:Text - txt - csv (StarCalc):9,34,76"])
def test_the_table_as_libreoffice_saves_it(read, tmp_path, target):
    (tmp_path / "table.xlsx").write_bytes(xlsx(pairs=[HEADER, *PAIRS]))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    options = ["--headless", "--convert-to", target, "--outdir", "out", "table.xlsx"]
    subprocess.run(["soffice", profile, *options], cwd=tmp_path, check=True, capture_output=True)
    (saved,) = (tmp_path / "out").iterdir()
    assert read(saved.read_bytes()) == PAIRS


def test_numbers_titles_and_empty_rows(rows_of):
    rows = [
        [],
        [None, "My pairs"],
        [],
        [None, *HEADER],
        [None, 7, 1984, 2.5],
        [],
        [None, 8, "a", True],
    ]
    found = rows_of(xlsx(pairs=rows))
    assert [row[:4] for row in found] == [(5, "7", "1984", "2.5"), (7, "8", "a", "TRUE")]


@pytest.mark.parametrize("cell", [datetime.date(2024, 1, 2), "#NAME?", 12345678901234567890])
def test_a_sentence_that_the_spreadsheet_has_mangled_is_a_bad_row(read, cell):
    with pytest.raises(UserError, match=r"line 2: sentence 1 is .* not store as text"):
        read(xlsx(pairs=[HEADER, [1, cell, "Half."]]))


def test_the_one_sheet_of_pairs_is_found_and_two_are_refused(read):
    assert read(xlsx(about=[["Read me"]], empty=[], pairs=[HEADER, *PAIRS])) == PAIRS
    two = xlsx(dev=[HEADER, PAIRS[0]], test=[HEADER, PAIRS[1]])
    with pytest.raises(UserError, match=r"'dev', 'test'\. Choose one with --sheet"):
        read(two)
    assert read(two, sheet="test") == [PAIRS[1]]
    with pytest.raises(UserError, match="has no --sheet 'train'"):
        read(two, sheet="train")


def test_limits(read, monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "far apart"
    content = io.BytesIO()
    book.save(content)
    with pytest.raises(UserError, match="20,000,000 cells"):
        read(content.getvalue())
    monkeypatch.setattr(workbook, "MAX_WORKBOOK_BYTES", 100_000)
    with pytest.raises(UserError, match="unpacks to more than"):
        read(xlsx(pairs=[HEADER, *[PAIRS[0]] * 1000]))


def test_other_and_broken_archives(read):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("pairs.tsv", "a b\tc d\n")
    with pytest.raises(UserError, match="Unpack it"):
        read(content.getvalue())
    with pytest.raises(UserError, match="not a readable xlsx"):
        read(xlsx(pairs=[HEADER, *PAIRS])[:-100])
