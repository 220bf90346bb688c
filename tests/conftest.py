import os
from pathlib import Path

import pytest
from hypothesis import settings

from annotation.models import Project
from tests.server import POSTGRES_URL, Site, scratch_database

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def project(db):
    """The default project. A transactional test that ran earlier has flushed the migration's."""
    return Project.objects.get_or_create(name="default")[0]


@pytest.fixture(scope="session")
def corpora():
    folder = os.environ.get("OPUSPARCUS_CORPORA")
    if not folder:
        pytest.skip("OPUSPARCUS_CORPORA does not name a folder of real corpora")
    return Path(folder)


@pytest.fixture
def site(tmp_path):
    """An empty installation, on the kind of database that this test run uses."""
    if not POSTGRES_URL:
        yield Site(tmp_path)
        return
    with scratch_database(POSTGRES_URL) as url:
        yield Site(tmp_path, url)
