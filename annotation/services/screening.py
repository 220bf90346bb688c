"""Set flagged visitors aside as they work, until a lead has reviewed them."""

from django.db.models import QuerySet

from accounts.models import User
from annotation import clock
from annotation.models import Membership, Project
from annotation.services.annotating import Serving
from annotation.services.spare_time import SpareTime
from annotation.services.standing import set_standing
from annotation.sql.statements import rows

# A browser's first answer is among them, or clearing the cookie often would avoid them all.
EARLY_SCREENINGS = frozenset({1, 20, 25, 30, 35, 40, 50, 60, 80, 150})
SCREENING_INTERVAL = 100
MAX_SUSPECTS = 3
# A screening costs as much as ten saves. With more people at work, a wave of newcomers would bring
# them faster than the server can do them.
CROWD = 60

_ONE_TOO_MANY = """
SELECT DISTINCT annotator_id FROM annotation_hold WHERE expires_ms > :now LIMIT 1 OFFSET :crowd
"""


def after_answer(pool_id: int, user_id: int, serving: Serving) -> Serving:
    """What to serve a visitor whose answer has been saved. Most answers cost no query here."""
    due = serving.answered in EARLY_SCREENINGS or serving.answered % SCREENING_INTERVAL == 0
    if not due or serving.notice == "excluded":
        return serving
    if rows(_ONE_TOO_MANY, now=clock.now_ms(), crowd=CROWD):
        _later.add(pool_id, user_id)
    elif screen_visitor(pool_id, user_id):
        return Serving("done", [], serving.answered, "excluded")
    return serving


def screen_visitor(pool_id: int, user_id: int) -> bool:
    """Judge the visitor's latest work, and say whether they have now been set aside.

    Their answers are also evidence on earlier visitors, who may have left before anyone
    annotated the same pairs. Those who now look careless are judged in turn.
    """
    from annotation.reports.recent_work import judge_recent_work  # loads NumPy

    project = Project.objects.get(pools=pool_id)
    reasons, suspects = judge_recent_work(project, user_id)
    if suspects:
        for suspect in _unreviewed(project, suspects).order_by("?")[:MAX_SUSPECTS]:
            _set_aside(project, suspect.pk, judge_recent_work(project, suspect.pk).reasons)
    return _set_aside(project, user_id, reasons)


_later = SpareTime(screen_visitor)


def _set_aside(project: Project, user_id: int, reasons: list[str]) -> bool:
    if not reasons or not _unreviewed(project, [user_id]).exists():
        return False
    set_standing(project, user_id, Membership.Standing.SET_ASIDE, " ".join(reasons))
    return True


def _unreviewed(project: Project, user_ids: list[int]) -> QuerySet[User]:
    decided = project.memberships.filter(user__in=user_ids).exclude(
        standing=Membership.Standing.GOOD
    )
    visitors = User.objects.filter(pk__in=user_ids, kind=User.Kind.VISITOR)
    return visitors.exclude(pk__in=decided.values("user_id"))
