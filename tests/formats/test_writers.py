import io

import openpyxl
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from annotation.errors import UserError
from annotation.formats import writers
from annotation.formats.writers import encode_table

FIELDS = ["id", "sentence1", "sentence2", "note"]
AWKWARD = [*"\"',;|\t\r\n\\=+-@ \x01\x85\u2028\ufeff\ufffe&", "_x000D_", "<r>", "</r>", "a", "1"]

# Whatever the import accepts: trimmed, not empty, and without NUL.
texts = (
    (
        st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=8).map("".join)
        | st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=20)
    )
    .map(str.strip)
    .filter(bool)
)


def encoded(format, *rows):
    return b"".join(encode_table(format, FIELDS, rows))


@pytest.mark.parametrize("format", ["jsonl", "csv", "tsv", "xlsx"])
@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    rows=st.lists(
        st.tuples(texts.filter(str.isprintable), texts, texts, texts), min_size=1, max_size=4
    )
)
@example(rows=[("007", 'Comma, "quote",\ttab and\r\nnewline', "'=1+1", "- Sit down.")])
@example(rows=[("1", "a\t\t\nb\tc", "<r><t>\rx</t></r>", "_x000D__x000D_\x01")])
@example(rows=[("1", "a\tb", "c", "0\r0\n0"), ("2", "a", "b", "'")])
def test_what_is_written_is_read_back(rows_of, format, rows):
    found = rows_of(encoded(format, *rows))
    assert [(*row[1:4], row.extras["note"]) for row in found] == rows


def test_formulas_are_guarded_in_csv_alone():
    row = ("1", "=1+1", "- Sit down.", -1.5)
    assert encoded("csv", row).decode() == (
        "\ufeffid,sentence1,sentence2,note\r\n1,'=1+1,'- Sit down.,-1.5\r\n"
    )
    assert encoded("tsv", row).endswith(b"\n1\t=1+1\t- Sit down.\t-1.5\n")
    assert b'"sentence1":"=1+1"' in encoded("jsonl", row)
    cells = openpyxl.load_workbook(io.BytesIO(encoded("xlsx", row))).active[2]
    assert [(cell.value, cell.data_type) for cell in cells] == list(zip(row, "sssn", strict=True))


def test_the_release_format_never_shifts_a_column():
    assert encoded("opusparcus", ("1", 'a\t"b"\r\nc', "=d", "4.0")) == b'1\ta "b" c\t=d\t4.0\n'


def test_jsonl_has_one_record_a_line_for_any_line_splitter():
    assert len(encoded("jsonl", ("1", "a\u2028b\x85c", "d\fe", "")).decode().splitlines()) == 1


def test_what_a_sheet_cannot_hold_is_refused_not_cut(monkeypatch):
    with pytest.raises(UserError, match="32,767 characters"):
        encoded("xlsx", ("1", "a", "b", "c" * 40_000))
    with pytest.raises(UserError, match="overlapping escapes"):
        encoded("xlsx", ("1", "a", "b", "_x0041_x000D_"))
    monkeypatch.setattr(writers, "XLSX_ROWS", 1)
    with pytest.raises(UserError, match="Export as jsonl or csv"):
        encoded("xlsx", FIELDS, FIELDS)
