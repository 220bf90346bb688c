import sqlite3
import subprocess
from contextlib import closing

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from accounts.models import User
from annotation.models import Annotation, Pair
from annotation.services.demo import add_demo
from opusparcus_annotate import backups
from tests.builders import add_member, add_pairs, rate
from tests.server import Site


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("origin"))
    script = "rate(add_pairs(p := Project.objects.get(), 3)[0], add_member(p, 'annotator1'), '4')"
    site.run("shell", "-c", f"from tests.builders import *; {script}")
    site.said = site.run("backup", "copy").stderr
    site.backup = site.folder / "copy"
    return site


def test_backup_says_what_it_saved_in_one_private_file(origin):
    assert origin.said == "Saved 1 project, 1 account, 3 pairs, 1 annotation to copy.\n"
    assert sorted(path.name for path in origin.folder.iterdir()) == ["copy", "data"]
    assert origin.backup.stat().st_mode & 0o777 == 0o600


def test_restore_overwrites_real_data_only_when_told_to_and_keeps_a_copy(origin, site):
    site.run("add_annotator", "second", "--languages", "fi")
    refusal = site.run("restore", origin.backup, check=False)
    assert refusal.returncode == 1
    assert "holds 1 project, 1 account, 0 pairs" in refusal.stderr

    site.run("restore", origin.backup, "--overwrite")
    assert site.run("export_annotations").stdout == origin.run("export_annotations").stdout
    [saved] = (site.folder / "data/backups").iterdir()
    with closing(sqlite3.connect(saved)) as before:
        assert before.execute("SELECT username FROM accounts_user").fetchall() == [("second",)]


def test_a_backup_can_be_piped_into_restore(origin, site):
    content = subprocess.check_output(origin.arguments("backup", "-"), env=origin.environment)
    subprocess.run(site.arguments("restore", "-"), env=site.environment, input=content, check=True)
    assert '"annotator1"' in site.run("export_annotations").stdout


def test_what_counts_as_real_data(project):
    add_demo()
    assert not backups.holds_real_data()
    add_pairs(project, 1)
    assert backups.holds_real_data()


def another_programs_database(content, path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE recipes (name)")


def test_a_backup_from_a_newer_version_is_refused(origin, tmp_path):
    (path := tmp_path / "future").write_bytes(origin.backup.read_bytes())
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE django_migrations SET name = '9999_future' WHERE id = 1")
    assert "newer version" in origin.run("restore", path, "--overwrite", check=False).stderr


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda content, path: None, "There is no file"),
        (lambda content, path: path.touch(), "not a file that `backup` wrote"),
        (lambda content, path: path.write_text("id\tsentence\n" * 99), "is not a backup"),
        (lambda content, path: path.write_bytes(content[: len(content) // 2]), "is damaged"),
        (lambda content, path: path.write_bytes(content[:-9000] + bytes(9000)), "is damaged"),
        (another_programs_database, "not a file that `backup` wrote"),
    ],
)
def test_a_bad_file_changes_nothing(origin, project, tmp_path, make, words):
    rate(add_pairs(project, 2)[0], add_member(project, "second"), "4")
    make(origin.backup.read_bytes(), tmp_path / "bad")
    with pytest.raises(CommandError, match=words):
        call_command("restore", tmp_path / "bad", "--overwrite")
    assert [model.objects.count() for model in (Pair, Annotation, User)] == [2, 1, 1]


def test_backup_does_not_put_an_empty_installation_over_a_good_file(project, tmp_path):
    (tmp_path / "nightly").write_text("months of work")
    with pytest.raises(CommandError, match="no work to back up"):
        call_command("backup", tmp_path / "nightly")
    assert (tmp_path / "nightly").read_text() == "months of work"


def test_backup_refuses_what_it_cannot_or_must_not_write(project, tmp_path):
    targets = {tmp_path: "is not a file", tmp_path / "no/such": "does not exist"}
    if connection.vendor == "sqlite":
        targets[connection.settings_dict["NAME"]] = "the database itself"
    for target, words in targets.items():
        with pytest.raises(CommandError, match=words):
            call_command("backup", target)
