"""Whatever the bytes, the reader gives storable rows or one UserError."""

from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.errors import UserError
from annotation.formats.options import HEADER, QUOTING, ReadOptions
from annotation.formats.reader import PairRow, open_annotations, open_pairs

PIECES = [
    *'\t\t\t\n\n\n\r,,;|""\'\\{}[]: \0\ufeff²',
    *("id", "sentence1", "sentence2", "label", "annotator", "column1", "x1", "lause1", "lause2"),
    *("en-D1", "4.0", "1", "2", "A b.", "c", "null", '"sentence1":', '"sentence2":', '"\\ud800"'),
    *("sentence1\tsentence2\n", "id,annotator,label\n", '{"sentence1":"a","sentence2":"b"}'),
]
contents = st.lists(st.sampled_from(PIECES), max_size=30).map("".join).map(str.encode)
options = st.just(ReadOptions()) | st.builds(
    ReadOptions,
    columns=st.sampled_from(["", "1,2", "id=", "sentence1=c", "sentence1=0", "id,annotator,label"]),
    encoding=st.sampled_from(["utf-8", "utf-16", "utf-32", "cp1252", "shift_jis"]),
    delimiter=st.sampled_from(["", "tab", ",", "\\", "a"]),
    quoting=st.sampled_from(QUOTING),
    header=st.sampled_from(HEADER),
)


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(contents | st.binary(max_size=30), options, st.sampled_from([open_pairs, open_annotations]))
def test_any_content(tmp_path, content, options, opener):
    (tmp_path / "file").write_bytes(content)
    with suppress(UserError), opener(tmp_path / "file", options) as file:
        for row in file:
            if isinstance(row, PairRow):
                assert opener is open_annotations or (row.sentence1 and row.sentence2)
                stored = "".join([*row[1:6], *row.extras, *row.extras.values()])
                assert b"\0" not in stored.encode()
