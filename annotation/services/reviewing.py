"""A lead's decisions about one annotator."""

from accounts.models import User
from annotation.models import Membership, Project
from annotation.services.standing import set_standing
from annotation.sql.locks import writing


def exclude(project: Project, user: User) -> None:
    """The grounds on which a visitor was set aside stay on record."""
    member = project.memberships.filter(user=user).first()
    reason = member.standing_reason if member else ""
    set_standing(project, user.pk, Membership.Standing.EXCLUDED, reason)


def keep(project: Project, user: User) -> None:
    """Dismiss the person's flags. Their work counts, and they are never set aside again."""
    set_standing(project, user.pk, Membership.Standing.CLEARED)


def undo_exclusion(project: Project, user: User) -> None:
    """A visitor is also cleared, or the same evidence would set them aside once more."""
    if user.kind == User.Kind.VISITOR:
        keep(project, user)
    else:
        set_standing(project, user.pk, Membership.Standing.GOOD)


def waive_entry_test(project: Project, user: User) -> None:
    with writing():
        project.memberships.filter(user=user).update(training=Membership.Training.PASSED)
