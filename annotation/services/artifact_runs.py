"""Running `artifact_report` in a process of its own, and keeping a project's latest result."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import orjson
from django.db import DatabaseError, IntegrityError, connection
from django.utils import timezone

import annotation
from annotation.artifacts.findings import ArtifactReport
from annotation.errors import Conflict, UserError
from annotation.models import ArtifactRun, Project
from annotation.models.jobs import DEAD_AFTER
from annotation.presenting.json import to_json
from annotation.sql.locks import writing

HEARTBEAT_SECONDS = 2.0
State = ArtifactRun.State


def start_run(project: Project) -> ArtifactRun:
    """Returns at once. The process outlives the web worker that started it, if need be."""
    try:
        with writing():
            runs = project.artifact_runs
            runs.filter(state=State.FAILED).delete()
            runs.filter(state=State.RUNNING, heard__lte=timezone.now() - DEAD_AFTER).delete()
            run = runs.create(message="Starting")
    except IntegrityError:
        raise Conflict("A run is already under way.") from None
    command = ["artifact_report", f"--project={project.name}", f"--run={run.pk}"]
    # In a checkout the packages are on no path that a new interpreter knows.
    paths = [str(Path(annotation.__file__).parent.parent), os.environ.get("PYTHONPATH")]
    try:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "django", *command],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )
    except OSError as error:
        _update(run.pk, state=State.FAILED, message=f"It could not start: {error.strerror}.")
    else:
        threading.Thread(target=_watch, args=(process, run.pk), daemon=True).start()
    return run


@contextmanager
def attending(run_id: int) -> Iterator[Callable[[str], None]]:
    """Show that the run is alive while the block lasts. Gives a function for naming each step."""
    steps, over = ["Reading the pairs"], threading.Event()

    def beat() -> None:
        while not over.is_set():
            with suppress(DatabaseError):  # a busy database must not end the heartbeat
                _update(run_id, heard=timezone.now(), message=steps[-1])
            over.wait(HEARTBEAT_SECONDS)
        connection.close()

    heart = threading.Thread(target=beat, daemon=True)
    heart.start()
    try:
        yield steps.append
    except UserError as error:
        _update(run_id, state=State.FAILED, message=str(error))
        raise
    finally:
        over.set()
        heart.join()


def save_report(project: Project, report: ArtifactReport, run_id: int | None = None) -> None:
    """Make this the project's latest report. A report on a file keeps no split."""
    split = {part: [(row.language, row.id) for row in rows] for part, rows in report._split.items()}
    report_json, split_json = to_json(report), orjson.dumps(split).decode() if split else ""
    with writing():
        runs = project.artifact_runs
        (runs.exclude(state=State.RUNNING) | runs.filter(pk=run_id or 0)).delete()
        runs.create(state=State.DONE, report=report_json, split=split_json)


def _watch(process: subprocess.Popen[bytes], run_id: int) -> None:
    """Reap the process, and say at once if it ended without a result."""
    if code := process.wait():
        reason = "It was killed, perhaps for lack of memory." if code < 0 else "See the server log."
        _update(run_id, state=State.FAILED, message=reason)
        connection.close()


def _update(run_id: int, **values: object) -> None:
    with writing():
        ArtifactRun.objects.filter(pk=run_id, state=State.RUNNING).update(**values)
