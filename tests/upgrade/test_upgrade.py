"""Databases of earlier schemas must migrate, export what they did then, and take more work."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.server import HttpAnnotator
from tests.upgrade.make_fixture import EXPORTS, HERE

FIXTURES = sorted({"first_schema", *(dump.parent.name for dump in HERE.glob("*/database.sql"))})


@pytest.mark.parametrize("name", FIXTURES)
def test_an_earlier_database(site, name):
    (site.folder / "data").mkdir()
    on_postgres = bool(site.environment["DATABASE_URL"])
    old = site.folder / ("old.backup" if on_postgres else "data/opusparcus.sqlite3")
    with closing(sqlite3.connect(old)) as database:
        database.executescript((HERE / name / "database.sql").read_text(encoding="utf-8"))
    if on_postgres:
        site.run("restore", old)

    for file, arguments in EXPORTS.items():
        assert site.run(*arguments).stdout == (HERE / name / file).read_text(encoding="utf-8")

    with site.serving("--workers", "1"):
        annotator = HttpAnnotator(site.url, "annotator2")
        [pair] = annotator.next()["pairs"]
        assert pair["sentence1"] == "=1+1"
        assert annotator.save(pair["ticket"], "4")["progress"] == {"mine": 4}
        visitor = HttpAnnotator(site.url, project="open")
        visitor.save(visitor.next()["pairs"][0]["ticket"], "contradiction")
    lines = site.run("export_annotations", "--project", "open").stdout.splitlines()
    before, after = (json.loads(line)["annotator"] for line in lines)
    assert before == after
