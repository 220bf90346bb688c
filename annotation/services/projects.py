"""Creating and changing projects."""

from django.core.exceptions import ValidationError
from django.db.models import Q

from annotation.errors import Conflict, UserError
from annotation.models import Annotation, Pair, Pool, Project
from annotation.scales import load_scale
from annotation.services.pools import open_pool, open_pools
from annotation.services.settling import settle_ids
from annotation.sql.locks import giving_way, writing

STEP = 1000
_ANNOTATED = [status for status in Pair.Status if status != Pair.Status.UNSEEN]


def check_scale_change(project: Project, scale_source: str) -> None:
    """Labels are stored as positions on the scale, so they would change their meaning."""
    load_scale(scale_source)
    if not Project.objects.filter(pk=project.pk).exclude(scale_source=scale_source).exists():
        return
    pools = list(project.pools.all())
    if Annotation.objects.filter(pool__in=pools).exists():
        raise Conflict(f"The scale of {project.name} cannot change: it has annotations.")
    labelled = Q(check_code__isnull=False) | Q(verdict_code__isnull=False)
    if Pair.objects.filter(labelled, pool__in=pools).exists():
        raise Conflict(
            f"The scale of {project.name} cannot change: it has check pairs or verdicts."
        )


def save_project(project: Project) -> None:
    store_project(project)
    apply_changed_rules()


def store_project(project: Project) -> None:
    """Check and store a new or changed project. `apply_changed_rules` must follow."""
    try:
        project.full_clean()
    except ValidationError as error:
        problems = [f"{field}: {' '.join(texts)}" for field, texts in error.message_dict.items()]
        raise UserError(" ".join(problems)) from None
    with writing():
        before = Project.objects.filter(pk=project.pk).first()
        if before is None:
            load_scale(project.scale_source)
            project.save()
            return
        with open_pools(before):
            check_scale_change(project, project.scale_source)
            project.save()
            if (before.per_pair, before.tie_breaker) != (project.per_pair, project.tie_breaker):
                project.pools.update(unsettled_from=0, bookmark=0)


def apply_changed_rules() -> None:
    """Reopen or finish pairs to match their project's rules.

    It goes in short steps so that people can annotate meanwhile, and picks up after a crash.
    """
    unsettled = Pool.objects.filter(unsettled_from__isnull=False)
    while pool_id := unsettled.values_list("id", flat=True).first():
        with giving_way(), open_pool(pool_id) as pool:
            this = unsettled.filter(pk=pool_id)
            for start in this.values_list("unsettled_from", flat=True):
                end = (start or 0) + STEP
                annotated = Pair.objects.filter(
                    pool=pool_id, status__in=_ANNOTATED, position__gte=start, position__lt=end
                )
                settle_ids(pool, annotated.values_list("id", flat=True))
                this.update(unsettled_from=end if end <= pool.visible_through else None)
