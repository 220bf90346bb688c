"""Forget visitors who never did anything, so that crawlers cannot fill the database."""

from contextlib import suppress

from django.db import IntegrityError
from django.db.models import Exists, OuterRef

from accounts.models import Address, User

# The newest are kept, because one of them may still answer a pair in a tab left open.
KEPT = 10_000
SWEEP_EVERY = 100  # new visitors


def forget_passers_by() -> None:
    idle = User.objects.filter(kind=User.Kind.VISITOR)
    for relation in User._meta.related_objects:
        if relation.related_model is not Address:
            rows = relation.related_model._base_manager  # type: ignore[union-attr]
            idle = idle.filter(~Exists(rows.filter(**{relation.field.name: OuterRef("pk")})))
    oldest = list(idle.order_by("-id").values_list("id", flat=True)[KEPT : KEPT + 5 * SWEEP_EVERY])
    with suppress(IntegrityError):  # one of them has just answered
        idle.filter(id__in=oldest).delete()
