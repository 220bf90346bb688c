"""Encodings, line ends, compression, delimiters and quoting."""

import bz2
import gzip
import lzma

import pytest

from annotation.errors import UserError
from annotation.formats.limits import MAX_ROW_CHARS, MAX_SENTENCE_CHARS
from annotation.formats.reader import read_pairs
from annotation.formats.source import CHUNK_BYTES

HEADER = "id\tsentence1\tsentence2\n"
CLEAN = HEADER + "007\tHyvää päivää, rouva.\tPäivää!\n2\tnull\tNA\n3\t1984\tSit down.\n"
PAIRS = [
    ("007", "Hyvää päivää, rouva.", "Päivää!"),
    ("2", "null", "NA"),
    ("3", "1984", "Sit down."),
]

SAME_AS_CLEAN = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16 from Excel": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "CR": CLEAN.replace("\n", "\r"),
    "CR CR LF": CLEAN.replace("\n", "\r\r\n"),
    "no final newline": CLEAN.rstrip(),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "semicolons": CLEAN.replace("\t", ";"),
    "separator line": "sep=;\n" + CLEAN.replace("\t", ";"),
    "pipes": CLEAN.replace("\t", "|"),
    "title": 'My "best" pairs, 2024\t\t\n\nExported: Monday\n' + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\t\t\n  \n\n"),
    "header spelling": CLEAN.replace(HEADER, " ID \tSentence 1\tSENTENCE_2 \n"),
    "trailing separator": CLEAN.replace("\n", "\t\n"),
    "spaces around values": CLEAN.replace("\t", " \t "),
    "two files joined": CLEAN.replace("2\tnull", "\ufeff" + HEADER + "2\tnull"),
}


@pytest.mark.parametrize("content", SAME_AS_CLEAN.values(), ids=SAME_AS_CLEAN)
def test_same_as_the_clean_file(read, content):
    assert read(content) == PAIRS


def test_a_legacy_encoding_is_named_by_line_and_read_on_request(read):
    content = (HEADER + "1\ta b\tc d\r\n" * 20_000 + "2\t“Café”\tCoffee\n").encode("cp1252")
    with pytest.raises(UserError, match=r"line 20002: this is not UTF-8 .*--encoding"):
        read(content)
    for name in ("windows-1252", "cp1252", "latin-1"):
        assert read(content, encoding=name)[-1] == ("2", "“Café”", "Coffee")


def test_utf16_without_its_mark_is_not_garbled(read):
    plain = HEADER + "1\tGood day.\tHello.\n"
    with pytest.raises(UserError, match="--encoding utf-16-le"):
        read(plain.encode("utf-16-le"))
    assert read(plain.encode("utf-16-le"), encoding="utf-16-le") == [("1", "Good day.", "Hello.")]


@pytest.mark.parametrize("encoding", ["klingon", "base64", "unicode_escape", "a\0"])
def test_unknown_encoding(read, encoding):
    with pytest.raises(UserError, match="not a known --encoding"):
        read(CLEAN, encoding=encoding)


def test_only_lf_and_cr_end_a_line(read):
    assert read(HEADER + "1\ta\u2028b\x85c\td\fe\x1cf\n") == [("1", "a\u2028b\x85c", "d\fe\x1cf")]


def test_crlf_across_two_chunks_is_one_line_end(rows_of):
    start = HEADER + "1\ta\tb"
    content = start + " " * (CHUNK_BYTES - len(start) - 1) + "\r\n2\tc\td\r\n"
    assert [row.line for row in rows_of(content)] == [2, 3]


@pytest.mark.parametrize(
    "sentences",
    [
        ['"Yes," she said.', '"Quoted whole"'],
        ['"It opens here', "Nothing", "and never closes."],
        ['"It opens here', "Nothing", 'and closes here."'],
        ['"', '"'],
    ],
)
@pytest.mark.parametrize("header", [HEADER, ""])
def test_quotes_in_a_plain_tsv_are_text(read, sentences, header):
    rows = [(f"a{n}", text, "The other one.") for n, text in enumerate(sentences)]
    assert read(header + "".join("\t".join(row) + "\n" for row in rows)) == rows


def test_a_tsv_quoted_by_excel_or_r(read):
    expected = [("1", '"Yes," she said.', "Two\nlines")]
    assert read(HEADER + '1\t"""Yes,"" she said."\t"Two\nlines"\n') == expected
    from_r = '"id"\t"sentence1"\t"sentence2"\n"1"\t1\t"\\"Yes,\\" she said."\t"Two\nlines"\n'
    assert read(from_r) == expected


def test_one_malformed_field_anywhere_makes_all_quotes_text(read):
    content = HEADER + '1\t"Hello"\tHi\n' + "2\ta\tb\n" * 20_000
    assert read(content)[0][1] == "Hello"
    assert read(content + '3\tA 12" record\tAn LP\n')[0][1] == '"Hello"'
    assert read(content, quoting="no")[0][1] == '"Hello"'


@pytest.mark.parametrize("pair_id", ["en-D76", "17", "p0123456789abcdef"])
def test_a_release_file_is_never_quoted(read, pair_id):
    content = f'{pair_id}\t"Hello there"\t"Hi"\t4.0\n'
    assert read(content) == [(pair_id, '"Hello there"', '"Hi"')]
    assert read(content, quoting="yes") == [(pair_id, "Hello there", "Hi")]


def test_a_stray_quote_in_csv_costs_one_row(read):
    content = 'sentence1,sentence2\n"Open,b\nc,d\n"e",f\ng,h,i\n'
    with pytest.raises(UserError) as refusal:
        read(content)
    first, second = str(refusal.value).splitlines()
    assert "line 2: a quote is not closed" in first
    assert "line 5: the table has 2 columns, but this row has 3" in second


def test_a_stray_comma_is_not_hidden_by_an_empty_last_column(read):
    with pytest.raises(UserError, match="line 2: the table has 4 columns"):
        read("id,sentence1,sentence2,label\n1,Hello, world,Hi,\n2,A,B,1\n")


def test_only_csv_loses_the_formula_guard(read):
    assert read("sentence1,sentence2\n'=1+1,'Tis so.\n") == [("", "=1+1", "'Tis so.")]
    assert read("sentence1\tsentence2\n'=1+1\t'Tis so.\n") == [("", "'=1+1", "'Tis so.")]


def test_decimal_commas_do_not_pass_for_the_delimiter(read):
    content = "Guten Tag.;Hallo du.;4,5\nBis bald.;Auf bald.;3,0\n"
    assert read(content) == [("", "Guten Tag.", "Hallo du."), ("", "Bis bald.", "Auf bald.")]


def test_two_possible_delimiters_are_refused(read):
    content = "Yes, I do.;I do.\nNo, not me.;Not me.\n"
    assert read(content, delimiter="semicolon")[0] == ("", "Yes, I do.", "I do.")
    with pytest.raises(UserError, match="--delimiter"):
        read("I do.,Me too.;So do I.\nNot me.,Nor I.;Me neither.\n")


@pytest.mark.parametrize(
    "content", ["One sentence.\nAnother, here.\nA third.\n", "Well, I never.\nOh my, dear me!\n"]
)
def test_one_sentence_a_line_is_not_a_table(read, content):
    with pytest.raises(UserError, match="is not a table"):
        read(content)


def test_every_bad_row_is_named(read):
    with pytest.raises(UserError) as refusal:
        read(HEADER + "1\t\tb\n" * 25 + "1\ta\tb\n" + "1\ta\0\tb\n")
    lines = str(refusal.value).splitlines()
    assert lines[0].endswith("line 2: sentence 1 is empty.")
    assert lines[20].endswith("further bad lines: 22-26, 28")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"\n \n", "is empty"),
        (gzip.compress(CLEAN.encode())[:-12], "damaged or cut short"),
        ("sentence1,sentence2,no\0te\na,b,c\n", "the header on line 1 holds a NUL"),
        (b"PAR1\x00\x01", "Parquet"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Save it as plain xlsx"),
        (HEADER + "1\ta\t" + "b" * (MAX_SENTENCE_CHARS + 1), "line 2: sentence 2 has 20,001"),
        (HEADER + "1" * 201 + "\ta\tb", "line 2: the id has 201"),
        (gzip.compress(b"a" * (MAX_ROW_CHARS + 99_999)), "line 1: the line is longer"),
        ("a b\t" * 1001 + "c", "1,000 columns"),
    ],
    ids=lambda value: value if len(value) < 40 and isinstance(value, str) else "",
)
def test_refusals(read, content, message):
    with pytest.raises(UserError, match=message):
        read(content)


def test_a_missing_file_and_a_folder(tmp_path):
    for path in (tmp_path / "missing", tmp_path):
        with pytest.raises(UserError, match="cannot be read"):
            read_pairs(path)
