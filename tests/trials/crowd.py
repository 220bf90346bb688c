"""Annotators who, like the page, send each answer again until it is acknowledged."""

import json
import os
import random
import threading
import time
from collections import Counter
from contextlib import contextmanager

import requests

from tests.builders import PASSWORD
from tests.server import HttpAnnotator
from tests.trials.programs import wait_until

FULL = os.environ.get("OPUSPARCUS_TRIALS") == "full"
PEOPLE, ROUNDS, ANSWERS = (16, 10, 200) if FULL else (4, 1, 30)  # answers between two faults

# Sessions are made directly, because hashing sixteen passwords would take longer than the trial.
_SET_UP = f"""
import json
from django.test import Client
from annotation.models import Project
from tests.builders import add_member, add_pairs
from accounts.models import User
project = Project.objects.get()
add_pairs(project, %d)
User.objects.create_user("browser", password={PASSWORD!r})
add_member(project, "browser")
sessions = {{}}
for number in range({PEOPLE}):
    user, client = User.objects.create_user(f"annotator{{number}}"), Client()
    client.force_login(add_member(project, user.username))
    sessions[user.username] = client.session.session_key
print(json.dumps(sessions))
"""


def stored(site):
    return [json.loads(line) for line in site.run("export_annotations").stdout.splitlines()]


class Crowd:
    def __init__(self, site, pairs=ROUNDS * ANSWERS * 20):
        self.sessions = json.loads(site.run("shell", "-v0", "-c", _SET_UP % pairs).stdout)
        self.acknowledged, self.outcomes, self.slowest = {}, Counter(), 0
        self.finished = set()

    @contextmanager
    def working(self, *urls):
        """Each call goes to any one of the servers."""
        self._stopping = False
        threads = [
            threading.Thread(target=self._work, args=(name, self._log_in(name, urls[0]), urls))
            for name in self.sessions
        ]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            self._stopping = True
            for thread in threads:
                thread.join()

    def goes_on(self):
        goal = len(self.acknowledged) + ANSWERS
        wait_until(lambda: len(self.acknowledged) >= goal)

    def meets(self, outcome):
        before = self.outcomes[outcome]
        wait_until(lambda: self.outcomes[outcome] > before)

    def assert_nothing_lost(self, site, acknowledged=None):
        annotations = stored(site)
        labels = {(row["annotator"], row["sentence1"]): row["label"] for row in annotations}
        assert len(labels) == len(annotations)
        assert (acknowledged or self.acknowledged).items() <= labels.items()
        assert max(Counter(row["pair_id"] for row in annotations if row["counted"]).values()) <= 2
        print(f"{len(self.acknowledged)} acknowledged, none lost; calls: {dict(self.outcomes)}")

    def _log_in(self, name, url):
        annotator = HttpAnnotator(url)
        annotator.session.cookies["sessionid"] = self.sessions[name]
        return annotator

    def _work(self, name, annotator, urls):
        choose = random.Random(name).choice

        def call(path, **body):
            while not self._stopping:
                annotator.url, start = choose(urls), time.monotonic()
                try:
                    answer = annotator.post(path, **body)
                    self.outcomes[answer.status_code] += 1
                    self.slowest = max(self.slowest, time.monotonic() - start)
                    if answer.ok:
                        return answer.json()
                except requests.RequestException:
                    self.outcomes["no answer"] += 1
                time.sleep(0.05)
            return None

        answer = call("/api/next/", language="en")
        while answer and answer["state"] != "done":
            if not answer["pairs"]:
                answer = call("/api/next/", language="en")
                continue
            pair, label = answer["pairs"][0], choose("1234")
            if answer := call("/api/annotations/", ticket=pair["ticket"], label=label):
                self.acknowledged[name, pair["sentence1"]] = label
        self.finished.add(name)
