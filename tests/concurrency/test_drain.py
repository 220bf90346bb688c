import json
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

from tests.builders import PASSWORD
from tests.server import HttpAnnotator

PAIRS = 240
NAMES = [f"annotator{number}" for number in range(16)]
ADD_ANNOTATORS = f"""
from accounts.models import User
from annotation.models import Membership, Project
from django.contrib.auth.hashers import PBKDF2PasswordHasher
password = PBKDF2PasswordHasher().encode({PASSWORD!r}, "salt" * 6)
for name in {NAMES}:
    user = User.objects.create(username=name, password=password)
    Membership.objects.create(project=Project.objects.get(), user=user, languages=["en"])
"""


def drain(annotator, hold):
    answer = annotator.next(hold=hold)
    while answer["state"] != "done":
        if answer["pairs"]:
            answer = annotator.save(answer["pairs"][0]["ticket"], "4", hold=hold)
        else:
            answer = annotator.next(hold=hold)


def test_sixteen_annotators_give_every_pair_exactly_two_annotations(site):
    pairs = site.folder / "pairs.tsv"
    pairs.write_text("".join(f"First {n}.\tSecond {n}.\n" for n in range(PAIRS)))
    site.run("import_pairs", pairs, "--language", "en")
    site.run("shell", "-c", ADD_ANNOTATORS)
    with site.serving("--workers", "3"), ThreadPoolExecutor(16) as threads:
        annotators = [HttpAnnotator(site.url, name) for name in NAMES]
        ticket = annotators[0].next()["pairs"][0]["ticket"]
        answers = list(threads.map(lambda _: annotators[0].save(ticket, "4"), range(8)))
        assert all(answer == answers[0] for answer in answers)
        list(threads.map(drain, annotators, [1, 3, 5, 2] * 4))

    people = defaultdict(list)
    for line in site.run("export_annotations").stdout.splitlines():
        annotation = json.loads(line)
        assert annotation["counted"]
        people[annotation["pair_id"]].append(annotation["annotator"])
    assert len(people) == PAIRS
    assert all(len(names) == len(set(names)) == 2 for names in people.values())
