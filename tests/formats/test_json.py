import json

import pytest

from annotation.errors import UserError
from annotation.formats.limits import MAX_ROW_CHARS

ROWS = [{"id": str(n), "sentence1": f"Ä [{n}], ok", "sentence2": "}" * 90} for n in range(1500)]
GOOD = '{"sentence1": "a", "sentence2": "b"}'


@pytest.mark.parametrize(
    "content",
    [
        "".join(json.dumps(row) + "\r\n\n" for row in ROWS),
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2).encode("utf-16"),
        "\n".join(json.dumps(row, indent=2) for row in ROWS),
        json.dumps({"version": "1", "data": ROWS}),
    ],
    ids=["lines", "array", "indented", "objects in a row", "wrapped"],
)
def test_layouts(read, content):
    assert read(content) == [tuple(row.values()) for row in ROWS]


def test_keys_that_the_first_rows_lack(rows_of):
    rows = rows_of(f"{GOOD}\n" * 50 + '{"sentence1": "c", "sentence2": "d", "id": 7, "Lang": "fi"}')
    assert (rows[-1].id, rows[-1].language, rows[-1].extras) == ("7", "fi", {})


def test_values_are_kept_as_written(rows_of):
    content = (
        '{"id": 12345678901234567890123, "sentence1": 1.50, "sentence2": "null", '
        '"label": NaN, "tags": [1.0, {"a": null}], "ok": true}\n'
    )
    (row,) = rows_of(content)
    assert row[1:5] == ("12345678901234567890123", "1.50", "null", "")
    assert row.extras == {"label": "", "tags": '[1.0,{"a":null}]', "ok": "true"}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ('{"sentence1": "a"', "not valid JSON"),
        ('{"sentence1": "a", "sentence2": null}', "sentence 2 is empty"),
        ('{"sentence1": ["a"], "sentence2": "b"}', "sentence 1 is .* not store as text"),
        ('{"sentence1": "\\ud83d", "sentence2": "b"}', "a text holds half of a surrogate pair"),
        ('{"sentence1": "a\\u0000", "sentence2": "b"}', "it holds a NUL"),
        ('["a", "b"]', "a row must be an object"),
        ('{"x": ' + "[" * 101 + "]" * 101 + "}", "the JSON is nested deeper"),
        ('{"x": ' + "[" * 100_000 + "]" * 100_000 + "}", "the JSON is nested deeper"),
    ],
    ids=range(8),
)
def test_a_bad_row_is_named_in_lines_and_in_an_array(read, row, message):
    with pytest.raises(UserError, match=f"line 3: {message}"):
        read(f"{GOOD}\n{GOOD}\n{row}\n{GOOD}\n")
    with pytest.raises(UserError, match=f"line 3: {message}"):
        read(f"[\n{GOOD},\n{row}]")


def test_an_array_that_is_cut_short_or_endless(read):
    with pytest.raises(UserError, match="not valid JSON"):
        read(f"[{GOOD},{GOOD}")
    with pytest.raises(UserError, match="longer than the limit"):
        read('[{"sentence1": "' + "a" * 3 * MAX_ROW_CHARS)


@pytest.mark.parametrize("first", ["[Music] La la.", "{\\an8}Up here.", "[] is empty."])
def test_a_subtitle_that_starts_with_a_bracket_is_not_json(read, first):
    assert read(f"{first}\tSomething else.\n") == [("", first, "Something else.")]
