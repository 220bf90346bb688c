import pytest

from annotation.formats.options import ReadOptions
from annotation.formats.reader import read_pairs


@pytest.fixture
def rows_of(tmp_path):
    """Reads text or bytes as a file whose name says nothing of its format."""

    def read(content, **options):
        path = tmp_path / "file"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_pairs(path, ReadOptions(**options))

    return read


@pytest.fixture
def read(rows_of):
    """The id and the sentences of each row."""
    return lambda content, **options: [row[1:4] for row in rows_of(content, **options)]
