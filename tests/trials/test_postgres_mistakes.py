from contextlib import closing

import psycopg2
import pytest

from tests.server import Site


@pytest.mark.parametrize(
    ("name", "options", "advice"),
    [
        ("latin", "OWNER latin ENCODING 'LATIN1' TEMPLATE template0", "--encoding UTF8"),
        ("guest", "", "must belong to the user"),
    ],
)
def test_a_database_made_the_wrong_way_is_one_line(cluster, tmp_path, name, options, advice):
    with closing(psycopg2.connect(cluster.url)) as connection:
        connection.autocommit = True
        if connection.server_version < 150000 and name == "guest":
            pytest.skip("Before version 15, anyone may create tables")
        connection.cursor().execute(f"CREATE USER {name}")
        connection.cursor().execute(f"CREATE DATABASE {name} {options}")
    site = Site(tmp_path, f"postgres://{name}@127.0.0.1:{cluster.port}/{name}")
    [line] = site.run("export_pairs", check=False).stderr.splitlines()
    assert advice in line
