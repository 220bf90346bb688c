import pytest

from tests.browser.conftest import chromium  # noqa: F401
from tests.server import POSTGRES_URL, Site, scratch_database
from tests.trials.crowd import FULL
from tests.trials.programs import postgres


@pytest.fixture(scope="package")
def cluster():
    with postgres() as running:
        yield running


@pytest.fixture
def postgres_site(cluster, tmp_path_factory):
    with scratch_database(cluster.url) as url:
        yield Site(tmp_path_factory.mktemp("postgres"), url)


@pytest.fixture
def sqlite_site(tmp_path_factory):
    return Site(tmp_path_factory.mktemp("sqlite"))


@pytest.fixture(
    params=["sqlite", "postgres"] if FULL else ["postgres" if POSTGRES_URL else "sqlite"]
)
def site(request):
    return request.getfixturevalue(f"{request.param}_site")


@pytest.fixture
def page(chromium):  # noqa: F811
    with chromium.new_context(ignore_https_errors=True) as context:
        yield context.new_page()
