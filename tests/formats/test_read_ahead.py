import multiprocessing
from itertools import islice

import pytest

from annotation.errors import UserError
from annotation.formats import reader
from annotation.formats.rows import BadRow, NotText

GOOD = [
    f'{{"sentence1": "Is {n} é?", "sentence2": "It is.", "tags": [{n}]}}\n' for n in range(3000)
]


@pytest.fixture
def opened(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "READ_AHEAD_BYTES", 0)

    def open_with(content, ahead=True):
        (tmp_path / "file").write_bytes(content)
        return reader.open_pairs(tmp_path / "file", ahead=ahead)

    return open_with


def test_rows_bad_rows_and_a_late_error_come_as_they_would_without_it(opened):
    content = "".join([*GOOD[:250], "{broken\n", *GOOD]).encode() + b"\xff"
    outcomes = []
    for ahead in (False, True):
        rows = []
        with opened(content, ahead) as file, pytest.raises(UserError, match="line 3252") as refusal:
            rows.extend(file)
        outcomes.append((rows, list(map(type, rows)), str(refusal.value), file.share_read))
    assert outcomes[0] == outcomes[1]
    assert isinstance(rows[250], BadRow) and isinstance(rows[0].extras["tags"], NotText)


def test_stopping_early_leaves_no_process(opened):
    with opened("".join(GOOD * 5).encode()) as file:
        assert len(list(islice(file, 5))) == 5
    assert not multiprocessing.active_children()


def test_a_killed_reader_is_an_error_and_not_the_end_of_the_file(opened):
    with opened("".join(GOOD * 5).encode()) as file:
        rows = iter(file)
        next(rows)
        [process] = multiprocessing.active_children()
        process.kill()
        with pytest.raises(UserError, match="was killed"):
            list(rows)
