"""The counts of each language. They are running totals, so nothing is counted here."""

from typing import Any

from django.contrib import admin
from django.db.models import Count, Q, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from annotation.admin import display
from annotation.admin.base import ScopedAdmin
from annotation.admin.confirming import ask, carry_out, is_confirmed
from annotation.admin.filters import PoolFilters
from annotation.admin.scope import scope_of
from annotation.languages import language_name
from annotation.models import Annotation, Pool
from annotation.reports.wording import counted
from annotation.services.deleting import delete_pool


def _count_link(pool: Pool, number: int, model: str, **query: str) -> str:
    route = f"admin:{model}_changelist"
    return display.link(
        f"{number:,}", route, project=pool.project.name, language=pool.language, **query
    )


def _status_column(status: str, title: str) -> Any:
    def column(pool: Pool) -> str:
        return _count_link(pool, getattr(pool, status), "annotation_pair", status=status)

    column.__name__ = status
    return admin.display(column, description=title)


@admin.register(Pool)
class PoolAdmin(ScopedAdmin):
    list_title = "Languages"
    filters = PoolFilters
    ordering = ["project__name", "language"]
    list_display_links = None
    list_display = [
        "name",
        "project",
        "total",
        _status_column("unseen", "Unseen"),
        _status_column("started", "Half done"),
        _status_column("accepted", "Accepted"),
        _status_column("discarded", "Discarded"),
        "answered",
        "people",
        "removal",
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Pool]:
        return Pool.objects.filter(project__in=scope_of(request).projects)

    def listed(self, request: HttpRequest) -> QuerySet[Pool]:
        return Pool.objects.prefetch_related("project").annotate(
            answers=Sum("seats__answered", default=0),
            annotators=Count("seats__annotator", distinct=True, filter=Q(seats__answered__gt=0)),
        )

    @admin.display(description="Language")
    def name(self, pool: Pool) -> str:
        return f"{language_name(pool.language)} ({pool.language})"

    @admin.display(description="Pairs")
    def total(self, pool: Pool) -> str:
        return _count_link(pool, pool.size, "annotation_pair")

    @admin.display(description="Annotations")
    def answered(self, pool: Any) -> str:
        return _count_link(pool, pool.answers, "annotation_annotation")

    @admin.display(description="Annotators")
    def people(self, pool: Any) -> str:
        return _count_link(pool, pool.annotators, "accounts_user")

    @admin.display(description="Actions")
    def removal(self, pool: Pool) -> str:
        return display.link("Delete…", "admin:annotation_pool_delete", pool.pk)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> Any:
        self.get_object(request, object_id)
        return redirect("admin:annotation_pool_changelist")

    def delete_page(self, request: HttpRequest, doomed: Pool) -> HttpResponse:
        back = reverse("admin:annotation_pool_changelist")
        what = language_name(doomed.language)
        if scope_of(request).shows_projects:
            what += f" from {doomed.project}"
        if not is_confirmed(request):
            return ask(request, f"Delete {what}?", loss([doomed]), f"Delete {what}", back)
        carry_out(request, lambda: delete_pool(doomed), doomed.size, f"Deleted {what}.")
        return redirect(back)


def loss(pools: list[Pool]) -> list[str]:
    """What deleting these pools would cost, in sentences."""
    pairs = counted(sum(pool.size + pool.check_only for pool in pools), "pair")
    annotations = counted(Annotation.objects.filter(pool__in=pools).count(), "annotation")
    return [
        f"{pairs} and {annotations} will be deleted for good.",
        "Export them or take a backup first if you may want them again.",
    ]
