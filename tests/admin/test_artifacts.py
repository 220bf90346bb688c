import json
import os
import signal
import subprocess
import sys
import time
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from annotation.errors import UserError
from annotation.models import ArtifactRun, Project
from annotation.services import artifact_runs
from tests.artifacts.planted import CUE, add_accepted, planted, write
from tests.builders import add_member
from tests.server import POSTGRES_URL, ROOT

URL = "/admin/p/default/artifacts/"
MARKUP = "<img src=x onerror=alert(1)>"


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.fixture
def processes(transactional_db, monkeypatch):
    """The real processes that the page starts, pointed at the test database."""
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.browser.settings")
    monkeypatch.setenv("TEST_DATABASE_NAME", str(connection.settings_dict["NAME"]))
    monkeypatch.setenv("DATABASE_URL", POSTGRES_URL)
    started, popen = [], subprocess.Popen

    def recording(*arguments, **options):
        started.append(popen(*arguments, **options))
        return started[-1]

    monkeypatch.setattr(artifact_runs.subprocess, "Popen", recording)
    yield started
    for process in started:
        process.kill()


def test_a_run_started_on_the_page_ends_with_its_result_there(processes, admin_client, project):
    rows = [row._replace(sentence2=f"{row.sentence2} {MARKUP}") for row in planted(200)]
    add_accepted(project, rows)
    assert "Check the accepted pairs" in admin_client.get(URL).text

    running = admin_client.post(URL, follow=True)
    assert "Running since" in running.text
    assert running["Refresh"] == "3"
    assert "already under way" in admin_client.post(URL, follow=True).text
    (process,) = processes
    assert process.wait(120) == 0

    page = admin_client.get(URL)
    assert "Refresh" not in page
    assert all(text in page.text for text in ("Strong artifact", CUE, "<svg", "&lt;img"))
    assert MARKUP not in page.text
    report = admin_client.get(URL + "?format=json").json()
    assert report == json.loads(project.artifact_runs.get().report)
    hard = b"".join(admin_client.get(URL + "hard.jsonl").streaming_content).splitlines()
    assert len(hard) == report["languages"]["en"]["hard"] > 0
    assert admin_client.get(URL + "other.jsonl").status_code == 404


def test_a_killed_run_is_shown_as_failed(processes, admin_client, project):
    admin_client.post(URL)
    os.kill(processes[0].pid, signal.SIGKILL)
    wait_until(lambda: project.artifact_runs.get().state == "failed")
    page = admin_client.get(URL)
    assert "It was killed" in page.text
    assert "Refresh" not in page


def test_a_silent_run_is_dead_and_makes_way(processes, admin_client, project):
    dead = project.artifact_runs.create(heard=timezone.now() - timedelta(seconds=61))
    page = admin_client.get(URL)
    assert "stopped answering" in page.text
    assert "Refresh" not in page
    admin_client.post(URL)
    assert project.artifact_runs.get().pk != dead.pk
    assert processes[0].wait(120) == 0
    assert "Too few rows: 0 labelled" in admin_client.get(URL).text


def test_a_long_step_keeps_the_run_alive_and_a_refusal_is_kept(
    transactional_db, project, monkeypatch
):
    monkeypatch.setattr(artifact_runs, "HEARTBEAT_SECONDS", 0.05)
    run = project.artifact_runs.create(heard=timezone.now() - timedelta(hours=1))
    with pytest.raises(UserError), artifact_runs.attending(run.pk) as progress:
        progress("Fold 3")
        wait_until(lambda: project.artifact_runs.get().message == "Fold 3")
        assert project.artifact_runs.get().is_alive
        raise UserError("No such model.")
    assert list(project.artifact_runs.values_list("state", "message")) == [
        ("failed", "No such model.")
    ]


def test_a_saved_file_report_replaces_the_older_one(
    admin_client, project, tmp_path, django_assert_max_num_queries
):
    call_command("artifact_report")
    call_command(
        "artifact_report", write(tmp_path / "a.jsonl", planted(120)), "--save", "--folds=2"
    )
    with django_assert_max_num_queries(8):
        page = admin_client.get(URL)
    assert "a.jsonl: 120 labelled rows" in page.text
    assert "hard.jsonl" not in page.text
    assert project.artifact_runs.count() == 1


def test_only_the_projects_leads_get_in(client, project):
    other = Project.objects.create(name="other")
    for user in add_member(project, "annotator1"), add_member(other, "lead1", role="lead"):
        client.force_login(user)
        for response in client.get(URL), client.post(URL), client.get(URL + "hard.jsonl"):
            assert response.status_code in (302, 404)
            assert response.get("Location", reverse("admin:login")).startswith(
                reverse("admin:login")
            )
    assert not ArtifactRun.objects.exists()


def test_the_page_loads_no_modelling_library():
    code = (
        "import sys, django; django.setup(); import annotation.admin.artifacts; "
        "sys.exit(str({'numpy', 'sklearn', 'torch'} & set(sys.modules) or '') or 0)"
    )
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "tests.settings"}
    subprocess.run([sys.executable, "-c", code], env=environment, cwd=ROOT, check=True)
