import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.core.management import get_commands
from django.db import connection

from annotation.errors import UserError
from opusparcus_annotate import installing
from opusparcus_annotate.usage import COMMANDS
from tests.server import Site, free_port


def assert_one_line(result, *words):
    assert result.returncode != 0
    [line] = result.stderr.splitlines()
    assert all(word in line for word in words), line


def test_help_lists_every_command_of_the_product():
    ours = {name for name, app in get_commands().items() if not app.startswith("django.")}
    assert {name for group in COMMANDS.values() for name in group} == ours


def test_help_loads_no_django_and_creates_nothing(tmp_path):
    site = Site(tmp_path, PYTHONPROFILEIMPORTTIME="1")
    result = site.run("--help")
    assert result.stdout.index("serve") < result.stdout.index("dbshell")
    assert "django.core" not in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_the_server_loads_no_heavy_package(tmp_path):
    script = (
        "import sys, opusparcus_annotate.wsgi, opusparcus_annotate.urls;"
        "print({'numpy', 'sklearn', 'matplotlib', 'rich', 'torch'} & set(sys.modules))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], env=Site(tmp_path).environment)
    assert loaded == b"set()\n"


def test_commands_started_at_once_set_up_an_empty_installation_once(site):
    with ThreadPoolExecutor() as threads:
        results = list(threads.map(lambda _: site.run("export_pairs"), range(3)))
    assert all("Upgrading" not in result.stderr for result in results)
    script = "print(Project.objects.get(), Installation.objects.count(), User.objects.count())"
    assert site.run("shell", "-v0", "-c", script).stdout == "default 1 0\n"
    assert not (site.folder / "data/backups").exists()


def test_with_nothing_to_do_setting_up_is_a_few_queries(db, django_assert_num_queries):
    with django_assert_num_queries(2 if connection.vendor == "sqlite" else 4):
        installing.set_up()


@pytest.mark.parametrize("command", ["project", "migrate"])
def test_an_sqlite_file_is_backed_up_before_it_is_migrated(tmp_path, command):
    site = Site(tmp_path)
    site.run("migrate", "annotation")  # a schema that lacks the other apps' migrations
    result = site.run(command, *["default"] * (command == "project"))
    [saved] = (tmp_path / "data/backups").iterdir()
    assert str(saved) in result.stderr
    assert saved.stat().st_mode & 0o777 == 0o600
    with closing(sqlite3.connect(saved)) as old:
        assert old.execute("SELECT name FROM annotation_project").fetchall() == [("default",)]
        assert not old.execute("SELECT 1 FROM django_migrations WHERE app = 'sessions'").fetchall()


def test_a_database_from_a_newer_version_is_left_alone(project):
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO django_migrations (app, name, applied)"
            " VALUES ('annotation', '9999_future', '2100-01-01')"
        )
    with pytest.raises(UserError, match="newer version"):
        installing.set_up()


def test_an_unreachable_database_is_one_line_without_the_password(tmp_path):
    port = free_port()
    result = Site(tmp_path, f"postgres://me:hush@127.0.0.1:{port}/corpus").run("serve", check=False)
    assert_one_line(result, f"database corpus at 127.0.0.1:{port}", "refused")
    assert "hush" not in result.stderr


def test_a_damaged_database_is_one_line(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/opusparcus.sqlite3").write_text("not a database " * 100)
    assert_one_line(Site(tmp_path).run("export_pairs", check=False), "opusparcus.sqlite3")


def test_a_bad_setting_is_one_line(tmp_path):
    result = Site(tmp_path, OPUSPARCUS_URL="example.org").run("serve", check=False)
    assert_one_line(result, "OPUSPARCUS_URL", "https://example.org/")
