import pytest

from accounts.identity import Annotator
from accounts.models import User
from annotation.models.annotations import Kind
from annotation.reports import motivation
from annotation.services.standing import set_standing
from tests.builders import add_member, add_pairs, rate


def board(project, me=None):
    return [(r.place, r.name, r.counted) for r in motivation.leaderboard(project, me and me.pk)]


@pytest.mark.parametrize(
    ("answered", "milestone"),
    [(0, 10), (10, 50), (9999, 10_000), (10_000, 20_000), (25_000, 30_000)],
)
def test_next_milestone(answered, milestone):
    assert motivation.next_milestone(answered) == milestone


def test_the_leaderboard_counts_only_what_counts(project):
    pairs = add_pairs(project, 3)
    first, second, late, excluded = (add_member(project, f"annotator{n}") for n in range(1, 5))
    for user, done in ((first, pairs[:2]), (second, pairs[:2]), (late, pairs), (excluded, pairs)):
        for pair in done:
            rate(pair, user, "4")
    set_standing(project, excluded.pk, "excluded", "")
    assert board(project) == [(1, "annotator1", 2), (1, "annotator2", 2), (3, "annotator3", 1)]


def test_my_place_shows_below_the_top_ten(project):
    users = [add_member(project, f"annotator{n:02}") for n in range(12)]
    for pair, user in zip(add_pairs(project, 12), users, strict=True):
        rate(pair, user, "4")
    assert [name[-2:] for _, name, _ in board(project, users[-1])][-2:] == ["09", "11"]


def test_the_public_sees_no_account_names(project):
    visitor = User.objects.create(username="visitor-1", kind="visitor")
    first, second = add_pairs(project, 2)
    rate(first, add_member(project, "annotator1"), "4")
    rate(first, visitor, "4", browser=1)
    rate(second, visitor, "4", browser=2)
    project.access = "public"
    assert board(project) == [(1, "visitor-1", 2)]


def test_no_figure_tells_a_check_from_the_rating_before_it(project):
    project.check_rate, project.per_pair = 0.1, 1
    project.save()
    user, pairs = add_member(project, "annotator1"), add_pairs(project, 20)

    def figures():
        return board(project), motivation.team_progress(project, project.pools.get()).finished

    for pair in pairs[:10]:
        rate(pair, user, "4")
    seen = [figures()]
    for pair, kind in zip(pairs[10:], [Kind.RATING, Kind.CHECK, Kind.RATING], strict=False):
        rate(pair, user, "4", kind=kind)
        seen.append(figures())
    assert seen == [([(1, "annotator1", 10)], 10)] * 4


def test_today_begins_at_the_given_moment(project):
    user = add_member(project, "annotator1", ["en", "fi"])
    pairs = add_pairs(project, 2) + add_pairs(project, 2, "fi")
    for pair, made_ms in zip(pairs, [999, 1000, 2000, 10], strict=True):
        rate(pair, user, "4", made_ms)
    assert motivation.answered_since(Annotator(user.pk), project.pools.all(), 1000) == 2
