"""Creating and changing projects."""

from django.core.exceptions import ValidationError
from django.db.models import Q

from annotation.errors import Conflict, UserError
from annotation.models import Annotation, Pair, Project
from annotation.scales import load_scale
from annotation.services.pools import open_pools
from annotation.services.settling import settle_ids
from annotation.sql.locks import writing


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
    """Store a new or changed project, and reopen or finish pairs to match its rules."""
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
            _resettle(project, before)


def _resettle(project: Project, before: Project) -> None:
    with open_pools(project) as pools:
        for pool in pools:
            pairs = Pair.objects.filter(pool_id=pool.id)
            if before.tie_breaker and not project.tie_breaker:
                # Nobody would be asked for the extra annotation that these still wait for.
                pairs.filter(tie_break=True, status__lte=Pair.Status.STARTED).update(
                    tie_break=False
                )
            if before.per_pair == project.per_pair:
                pairs = pairs.filter(status__in=[Pair.Status.STARTED, Pair.Status.DISCARDED])
            annotated = pairs.exclude(status=Pair.Status.UNSEEN)
            settle_ids(pool, annotated.values_list("id", flat=True))
