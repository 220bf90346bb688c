"""Which languages cannot finish with the people that they have."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Count, F, Q

from annotation.models import Annotation, Membership, Pair, Pool, Project, Seat, Study

PAIRS_EXAMINED = 1000


def find_obstacles(project: Project, pools: Sequence[Pool]) -> dict[str, str]:
    """The reason for each such language. Where strangers may still join, there is none."""
    if project.is_public or not any(pool.unseen or pool.started for pool in pools):
        return {}
    studies = Study.objects.filter(project=project, is_open=True).annotate(
        taken=Count("participants")
    )
    recruiting = set(studies.filter(taken__lt=F("places")).values_list("language", flat=True))
    teams = _teams(project)
    return {
        pool.language: obstacle
        for pool in pools
        if pool.language not in recruiting
        and (obstacle := _obstacle(project, pool, teams[pool.language]))
    }


def _teams(project: Project) -> defaultdict[str, set[int]]:
    """Who can add counted annotations to each language."""
    members = project.memberships.filter(user__is_active=True)
    seats = Seat.objects.filter(pool__project=project, annotator__is_active=True)
    assigned = dict(members.values_list("user_id", "languages"))
    places = {(user, language) for user, languages in assigned.items() for language in languages}

    # Leads with no languages may annotate any, but are relied on only where they have begun to.
    leads = members.filter(role=Membership.Role.LEAD).values("user")
    helping = seats.filter(Q(annotator__is_superuser=True) | Q(annotator__in=leads))
    places |= {
        (user, language)
        for user, language in helping.values_list("annotator_id", "pool__language")
        if not assigned.get(user)
    }
    at_quota = seats.filter(
        annotator__memberships__project=project, annotator__memberships__quota__lte=F("answered")
    )
    places -= set(at_quota.values_list("annotator_id", "pool__language"))
    stopped = Q(standing__in=Membership.NOT_COUNTING) | Q(training=Membership.Training.FAILED)
    barred = set(members.filter(stopped).values_list("user_id", flat=True))

    teams = defaultdict(set)
    for user, language in places:
        if user not in barred:
            teams[language].add(user)
    return teams


def _obstacle(project: Project, pool: Pool, team: set[int]) -> str | None:
    needed = project.per_pair
    has = {0: "no annotator", 1: "one annotator"}.get(len(team), f"{len(team)} annotators")
    if pool.unseen and len(team) < needed:
        return f"it has {has}, and each pair needs {needed}"
    if not pool.started or len(team) >= needed + project.tie_breaker:
        return None
    # The queue serves half-done pairs in order, so those that nobody can take gather at its front.
    front = pool.pairs.filter(status=Pair.Status.STARTED).order_by("position")[:PAIRS_EXAMINED]
    pairs = list(front.values_list("pk", "counted", "tie_break"))
    rated = Annotation.objects.ratings().filter(pair__in=[pk for pk, _, _ in pairs])
    used = dict(rated.values_list("pair").annotate(n=Count("pk", filter=Q(annotator__in=team))))
    if any(len(team) - used.get(pk, 0) < needed + tie - counted for pk, counted, tie in pairs):
        return f"it has {has}, and some half-done pairs need someone who has not yet seen them"
    return None
