from itertools import count

import pytest

from annotation.formats.options import ReadOptions
from annotation.formats.reader import open_annotations, open_pairs
from annotation.services.importing.annotations import import_annotations
from annotation.services.importing.pairs import ImportOptions, import_pairs


@pytest.fixture
def file_of(tmp_path):
    """Writes rows, with | for tab, to a new file."""
    numbers = count(1)

    def write(*rows):
        path = tmp_path / f"file{next(numbers)}.tsv"
        path.write_text("".join(f"{row}\n" for row in rows).replace("|", "\t"), encoding="utf-8")
        return path

    return write


@pytest.fixture
def load(project, file_of):
    def run(*rows, header="id|sentence1|sentence2", language="en", **options):
        files = [open_pairs(file_of(header, *rows))]
        return import_pairs(project, files, ImportOptions(language, **options))

    return run


@pytest.fixture
def load_ratings(project, file_of):
    def run(*rows, header="pair_id|annotator|label", language="", columns="", **options):
        files = [open_annotations(file_of(header, *rows), ReadOptions(columns))]
        return import_annotations(project, files, ImportOptions(language, **options))

    return run
