"""Which column is which. The layouts are those of public corpora, with sentences of our own."""

import json

import pytest

from annotation.errors import UserError

A, B = "The kettle is on.", "Water is being boiled."


def table(header, *rows):
    return "".join(f"{line}\n" for line in (header, *rows) if line).replace("|", "\t")


def jsonl(**row):
    return json.dumps(row) + "\n"


LAYOUTS = {
    "Opusparcus dev": (table(f"en-D7|{A}|{B}|3.5"), "en-D7", "3.5"),
    "Opusparcus train": (table(f"en-N1|{A}|{B}|77.5|2.5|5|9"), "en-N1", ""),
    "Opusparcus on the Hub": (
        jsonl(lang="en", sent1=A, sent2=B, annot_score=4.0, gem_id="gem-1"),
        "gem-1",
        "4.0",
    ),
    "MSRPC": (table("Quality|#1 ID|#2 ID|#1 String|#2 String", f"1|70|71|{A}|{B}"), "", "1"),
    "Quora": (table("id|qid1|qid2|question1|question2|is_duplicate", f"0|1|2|{A}|{B}|1"), "0", "1"),
    "STS-B in GLUE": (
        table("index|source1|source2|sentence1|sentence2|score", f"0|none|none|{A}|{B}|4.2"),
        "",
        "4.2",
    ),
    "STS-B": (table(f"main-news|headlines|2014|0193|4.200|{A}|{B}"), "", "4.200"),
    "STS-B as CSV": (f"{A},{B},4.2\n", "", "4.2"),
    "SNLI": (
        jsonl(annotator_labels=["a"], gold_label="-", pairID="1e", sentence1=A, sentence2=B),
        "1e",
        "-",
    ),
    "SICK": (
        table(
            "pair_ID|sentence_A|sentence_B|relatedness_score|entailment_label", f"1|{A}|{B}|4|NO"
        ),
        "1",
        "NO",
    ),
    "JOCI": (f"CONTEXT,HYPOTHESIS,LABEL,CONTEXT_ID\n{A},{B},5,x\n", "", "5"),
    "Turku": (
        json.dumps([{"txt1": A, "txt2": B, "label": "4>", "context": {"doc1": "x"}}], indent=1),
        "",
        "4>",
    ),
    "numbered names in any language": (table("lause1|lause2", f"{A}|{B}"), "", ""),
    "two bare columns": (table(f"{A}|{B}"), "", ""),
    "word labels": (table(f"{A}|{B}|neutral"), "", "neutral"),
}


@pytest.mark.parametrize(("content", "pair_id", "label"), LAYOUTS.values(), ids=LAYOUTS)
def test_layouts(rows_of, content, pair_id, label):
    (row,) = rows_of(content)
    assert (row.id, row.sentence1, row.sentence2, row.label) == (pair_id, A, B, label)


@pytest.mark.parametrize(
    ("values", "role"),
    [
        ("1", "id"),
        ("1 2 5", "id"),
        ("a1 a1", "id"),
        ("1 0", "label"),
        ("4 3 4", "label"),
        ("en fi", "language"),
    ],
)
def test_the_column_before_the_sentences(rows_of, values, role):
    rows = rows_of(table(*(f"{value}|{A}|{B}" for value in values.split())))
    assert [getattr(row, role) for row in rows] == values.split()


def test_other_columns_are_kept_but_not_row_numbers(rows_of):
    (row,) = rows_of(f",sentence1,sentence2,Label,lang,note,note\n0,{A},{B},4,fin,x,y\n")
    assert row.language == "fin"
    assert row.extras == {"Label": "4", "note": "x", "note_7": "y"}


def test_credits_after_the_sentences_of_some_rows(rows_of):
    start = f"main-news|headlines|2014|0193|4.2|{A}|{B}"
    rows = rows_of(table(start, start, f"{start}|A paper|An agency"))
    assert (rows[2].sentence2, rows[2].extras["credit2"]) == (B, "An agency")


@pytest.mark.parametrize(
    "rows",
    [
        [("1", "cat", "dog"), ("2", "big", "large")],
        [("1", "今天天气很好", "天气不错"), ("2", "我饿了", "我想吃饭")],
        [("1", "Row 1 a", "Row 1 b"), ("2", "Row 2 a", "Row 2 b")],
        [("1", "Answer", "Reply to me."), ("2", "Go away.", "Leave me.")],
        [("1", "Time?", "What time is it?"), ("2", "Go away.", "Leave me.")],
    ],
)
def test_a_first_row_of_data_is_not_taken_for_a_header(read, rows):
    assert read(table(*map("|".join, rows))) == rows


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (table("old|new|score", f"{A}|{B}|1"), "--columns sentence1=COLUMN"),
        (table("old|new", f"{A}|{B}"), "could be a header or a pair"),
        (table("Old version|New version", f"{A}|{B}"), "could be a header or a pair"),
        (table(f"{A}|{B}|{A}"), "--columns"),
        (table(f"1|{A}", f"2|{B}"), "--columns"),
        (table("id|sentence1|comment", f"1|{A}|{B}"), "--columns"),
        (table("sentence1|sentence2|premise|hypothesis", f"{A}|{B}|{A}|{B}"), "several columns"),
        (table("sentence1|sentence2|Sentence 1", f"{A}|{B}|{A}"), "several columns are named"),
        (table("old|new", f"{A}|{B}", "sentence1|sentence2", f"{A}|{B}"), "line 2: .* above"),
    ],
)
def test_what_is_ambiguous_is_refused(read, content, message):
    with pytest.raises(UserError, match=message):
        read(content)


@pytest.mark.parametrize(
    "columns",
    [
        "id=key,sentence1=old,sentence2=NEW",
        "id=1, sentence1=3, sentence2=2",
        "key,old,new",
        "1,3,2",
        "id,sentence2,sentence1",
    ],
)
def test_the_columns_option(read, columns):
    assert read(table("key|new|old", f"7|{B}|{A}"), columns=columns) == [("7", A, B)]


def test_the_columns_option_overrides_known_names(read):
    content = table("id|sentence1|sentence2", f"7|{A}|{B}")
    assert read(content, columns="id=") == [("", A, B)]
    assert read(content, columns="sentence1,sentence2") == [("7", A, B)]
    assert read(content, columns="sentence1=sentence2,sentence2=sentence1") == [("7", B, A)]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ("first=1", "does not understand"),
        ("sentence1=nope", "names 'nope'"),
        ("sentence1=9", "names '9'"),
        ("sentence1=3", "two roles"),
    ],
)
def test_mistakes_in_the_columns_option(read, columns, message):
    with pytest.raises(UserError, match=message):
        read(table("id|sentence1|sentence2", f"7|{A}|{B}"), columns=columns)


def test_the_header_option(read):
    content = table("null|NA", f"{A}|{B}")
    assert read(content, header="no") == [("", "null", "NA"), ("", A, B)]
    assert read(content, header="yes", columns="1,2") == [("", A, B)]
