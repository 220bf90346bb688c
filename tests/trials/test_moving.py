"""Backups taken under load, and moving between the two databases."""

from ast import literal_eval
from collections import Counter
from itertools import pairwise

from tests.server import HttpAnnotator, Site
from tests.trials.crowd import ROUNDS, Crowd, stored

AWKWARD = 'tab\t line\n return\r back\\slash \\N "quote" привет 🙂 %s'
# Every row of every table, as Django reads it.
DUMP = """
from django.apps import apps
for model in apps.get_models(include_auto_created=True):
    for row in model._base_manager.order_by("pk").values():
        print(model._meta.label, row)
"""


def test_a_backup_under_load_is_of_one_moment_and_stops_nobody(site, tmp_path):
    crowd, taken = Crowd(site), []
    with site.serving(), crowd.working(site.url):
        for number in range(min(ROUNDS, 3)):
            crowd.goes_on()
            taken.append((tmp_path / f"{number}.backup", dict(crowd.acknowledged)))
            site.run("backup", taken[-1][0])
    assert set(crowd.outcomes) == {200}
    print(f"Slowest call: {crowd.slowest:.2f} s")

    copy = Site(tmp_path)
    for backup, acknowledged_before in taken:
        copy.run("restore", backup, "--overwrite")
        crowd.assert_nothing_lost(copy, acknowledged_before)
        # Totals are kept in other tables than annotations, so a torn copy would disagree.
        totals = "print(dict(Seat.objects.values_list('annotator__username', 'answered')))"
        answered = Counter(row["annotator"] for row in stored(copy))
        printed = copy.run("shell", "-v0", "-c", totals).stdout
        assert +Counter(literal_eval(printed)) == answered


def test_moving_to_postgres_and_back_keeps_every_row_and_every_visitor(
    sqlite_site, postgres_site, tmp_path
):
    def dump(site):
        return sorted(site.run("shell", "-v0", "-c", DUMP).stdout.splitlines())

    def move(old, new):
        old.run("backup", tmp_path / "move")
        new.run("restore", tmp_path / "move")
        assert dump(new) == dump(old)

    def visitor_at(site, address):
        visitor = HttpAnnotator(site.url)
        visitor.session.headers["X-Forwarded-For"] = address
        return visitor

    sites = [sqlite_site, postgres_site, Site(tmp_path)]  # each with a secret key of its own
    for site in sites:
        site.environment["OPUSPARCUS_PROXY_COUNT"] = "1"
    script = (
        "from tests.builders import *; project = Project.objects.get(); add_pairs(project, 9);"
        f"Project.objects.update(access='public', source={AWKWARD!r}, check_rate=0.1 + 0.2);"
        "add_member(project, 'annotator1', ['en', 'fi'])"
    )
    sqlite_site.run("shell", "-c", script)
    with sqlite_site.serving("--workers", "1"):
        visitor = visitor_at(sqlite_site, "192.0.2.1")
        answer = visitor.save(visitor.next()["pairs"][0]["ticket"], "4")

    for number, (old, new) in enumerate(pairwise(sites), 2):
        move(old, new)
        with new.serving("--workers", "1"):
            # Known by the cookie at a new address, and the ticket from before the move is good.
            visitor.url, visitor.session.headers["X-Forwarded-For"] = new.url, f"192.0.2.{number}"
            answer = visitor.save(answer["pairs"][0]["ticket"], "3")
            assert answer["progress"]["mine"] == number
            # Known by the address without a cookie.
            other_browser = visitor_at(new, "192.0.2.1")
            other_browser.save(other_browser.next()["pairs"][0]["ticket"], "2", hold=0)
        assert len({row["annotator"] for row in stored(new)}) == 1
    assert len(stored(sites[-1])) == 5
