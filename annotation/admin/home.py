"""What the admin's first page says besides the overview: what waits, and what to do next."""

from typing import Any

from django.db.models import Count

from annotation.admin.account_requests import approval_forms
from annotation.admin.scope import Scope
from annotation.models import Membership, Project, Seat
from annotation.services.demo import DEMO_PROJECT
from annotation.services.members import current_members

REQUESTS_ON_HOME = 3


def home_context(scope: Scope) -> dict[str, Any]:
    set_aside = (
        Membership.objects.filter(
            project__in=scope.projects, standing=Membership.Standing.SET_ASIDE
        )
        .values_list("project__name")
        .annotate(Count("id"))
        .order_by("project__name")
    )
    return approval_forms(scope, REQUESTS_ON_HOME) | {
        "set_aside": set_aside,
        "has_pairs": any(pool.size for pool in scope.pools),
        "has_demo": any(project.name == DEMO_PROJECT for project in scope.projects),
        "start": _first_steps(scope),
    }


def _first_steps(scope: Scope) -> dict[str, Any] | None:
    """Until someone has annotated in a project of the person's own."""
    own = [project for project in scope.projects if project.name != DEMO_PROJECT]
    pools = [pool for pool in scope.pools if pool.project in own and pool.size]
    if not own or Seat.objects.filter(pool__in=pools, answered__gt=0).exists():
        return None
    project: Project = pools[0].project if pools else max(own, key=lambda one: one.pk)
    annotators = current_members(project).filter(role=Membership.Role.ANNOTATOR)
    return {
        "project": project,
        "has_pairs": bool(pools),
        "has_people": project.is_public or annotators.exclude(user=scope.user).exists(),
    }
