"""An installation filled through the product's own commands, and a way to time them."""

import json
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks import corpus
from benchmarks.load import Person
from tests.server import ROOT, Site

ADMIN = "admin"
_LOG_EVERYONE_IN = f"""
import json
from django.test import Client
from accounts.models import User
from annotation.models import Membership, Project
sessions = {{}}
for name in {[*corpus.ANNOTATORS, corpus.FAR_AHEAD, ADMIN]}:
    rights = dict.fromkeys(["is_staff", "is_superuser"], name == {ADMIN!r})
    user, _ = User.objects.update_or_create(username=name, defaults=rights | {{"is_active": True}})
    Membership.objects.update_or_create(
        project=Project.objects.named("default"), user=user,
        defaults={{"languages": {list(corpus.LANGUAGES)}, "daily_goal": 100}},
    )
    client = Client()
    client.force_login(user)
    sessions[name] = client.session.session_key
print(json.dumps(sessions))
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


class Installation(Site):
    def __init__(self, folder: Path, database_url: str, pairs: int) -> None:
        folder.mkdir(parents=True)
        super().__init__(folder, database_url, PYTHONPATH=str(ROOT))
        self.pairs = pairs
        self.run("project", "default")

    def log_everyone_in(self) -> None:
        self.sessions: dict[str, str] = json.loads(self.python(_LOG_EVERYONE_IN))

    def twin(self, **environment: str) -> "Installation":
        """The same database, for a second server."""
        twin = copy(self)
        twin.environment = self.environment | environment
        twin.log_everyone_in()
        return twin

    def python(self, code: str) -> str:
        return self.run("shell", "--no-imports", "--verbosity", "0", "--command", code).stdout

    def _start(self, *arguments: object) -> "subprocess.Popen[bytes]":
        with (self.folder / "errors.log").open("w") as errors:
            return subprocess.Popen(
                self.arguments(*arguments),
                env=self.environment,
                cwd=self.folder,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                start_new_session=True,  # or Linux would have it share its time with the client
            )

    def time(self, *arguments: object) -> Cost:
        """The whole command as a user waits for it, start-up included."""
        start = time.perf_counter()
        process = self._start(*arguments)
        with ThreadPoolExecutor(1) as watcher:
            together = watcher.submit(_most_memory, psutil.Process(process.pid))
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
        if status:
            raise SystemExit((self.folder / "errors.log").read_text())
        return Cost(seconds, max(usage.ru_maxrss * 1024, together.result()) / 2**20)

    def person(self, name: str, language: str = "en", hold: int = 1) -> Person:
        return Person(self.url, f"sessionid={self.sessions[name]}", language, hold)


def _most_memory(process: psutil.Process) -> int:
    """Of a command and its children at any one look. What they share counts twice."""
    most = 0
    while process.is_running():
        with suppress(psutil.Error):
            family = [process, *process.children()]
            most = max(most, sum(member.memory_info().rss for member in family))
        time.sleep(0.2)
    return most
