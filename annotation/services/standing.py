"""Excluding a person from a project, and undoing that."""

from annotation.models import Annotation, Membership, Project
from annotation.services.holds import drop_holds_of
from annotation.services.pools import open_pools
from annotation.services.settling import settle_ids


def set_standing(project: Project, user_id: int, standing: str, reason: str = "") -> None:
    """Record the standing, and count or uncount the person's work to match it."""
    with open_pools(project) as pools:
        Membership.objects.update_or_create(
            project=project,
            user_id=user_id,
            defaults={"standing": standing, "standing_reason": reason},
        )
        stops_counting = standing in Membership.NOT_COUNTING
        for pool in pools:
            if stops_counting:
                drop_holds_of(pool, user_id)
            affected = Annotation.objects.ratings().filter(
                annotator_id=user_id, pool_id=pool.id, counted=stops_counting
            )
            settle_ids(pool, affected.values_list("pair_id", flat=True))
