"""Pairs, each with its annotations. They come from imports, and their text is never edited."""

import json
from typing import Any

from django.contrib import admin
from django.db.models import Count, Max, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from annotation.admin import display
from annotation.admin.base import ScopedAdmin
from annotation.admin.confirming import as_confirmed, ask, carry_out, is_confirmed
from annotation.admin.filters import PairFilters
from annotation.admin.scope import scope_of
from annotation.languages import language_name
from annotation.models import Annotation, Pair
from annotation.reports.wording import counted
from annotation.services.deleting import delete_pairs

LISTED_ANNOTATIONS = 200  # everyone answers a check pair


@admin.register(Pair)
class PairAdmin(ScopedAdmin):
    list_title = "Pairs"
    filters = PairFilters
    ordering = ["id"]
    list_display = ["sentences", "pair_id", "project", "language", "state", "votes", "result"]
    actions = ["delete"]
    fieldsets = [(None, {"fields": []})]
    change_form_template = "admin/forms/pair.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Pair]:
        return Pair.objects.visible().filter(pool__in=scope_of(request).pools)

    def listed(self, request: HttpRequest) -> QuerySet[Pair]:
        return Pair.objects.prefetch_related("pool__project")

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def sentences(self, pair: Pair) -> str:
        return display.sentences_html(pair)

    @admin.display(description="Id")
    def pair_id(self, pair: Pair) -> str:
        return pair.external_id

    def project(self, pair: Pair) -> str:
        return pair.pool.project.name

    def language(self, pair: Pair) -> str:
        return language_name(pair.pool.language)

    @admin.display(description="Status")
    def state(self, pair: Pair) -> str:
        return display.status_html(pair)

    @admin.display(description="Counted")
    def votes(self, pair: Pair) -> int:
        return pair.counted

    @admin.display(description="Label")
    def result(self, pair: Pair) -> str:
        return _label(pair, pair.label_code)

    def form_context(self, request: HttpRequest, pair: Pair) -> dict[str, Any]:
        facts = [
            ("Project", scope_of(request).shows_projects and self.project(pair)),
            ("Language", self.language(pair)),
            ("Status", self.state(pair)),
            ("Discarded for", pair.discard_reason),
            ("Score", pair.score is not None and f"{pair.score:.2f}"),
            ("Label", self.result(pair)),
            ("Verdict", _label(pair, pair.verdict_code)),
            ("Right answer", _label(pair, pair.check_code)),
        ]
        annotations = pair.annotations.select_related("annotator").order_by("kind", "id")
        return {
            "title": f"Pair {pair.external_id}",
            "sentences": display.sentences_html(pair, limit=None),
            "facts": [(name, value) for name, value in facts if value],
            "extras": json.loads(pair.extra or "{}").items(),
            "notes": pair.notes.select_related("author").order_by("id")[:LISTED_ANNOTATIONS],
            "listed_at_most": LISTED_ANNOTATIONS,
            "annotations": [
                (
                    display.person_html(one.annotator),
                    _label(pair, one.label_code),
                    display.time_text(one.made_ms),
                    display.counting_html(one),
                    display.link("Open", "admin:annotation_annotation_change", one.pk),
                )
                for one in annotations[:LISTED_ANNOTATIONS]
            ],
        }

    def delete_page(self, request: HttpRequest, doomed: Pair) -> HttpResponse:
        back = reverse("admin:annotation_pair_changelist")
        return _delete_page(request, Pair.objects.filter(pk=doomed.pk), back)

    @admin.action(description="Delete…")
    def delete(self, request: HttpRequest, doomed: QuerySet[Pair]) -> HttpResponse:
        return _delete_page(request, doomed, request.get_full_path())


def _label(pair: Pair, code: int | None) -> str:
    return "" if code is None else display.label_html(pair.pool.project.scale, code)


def _delete_page(request: HttpRequest, doomed: QuerySet[Pair], back: str) -> HttpResponse:
    if is_confirmed(request):
        doomed = as_confirmed(request, doomed)
        number = doomed.count()
        done = f"Deleted {counted(number, 'pair')}."
        carry_out(request, lambda: delete_pairs(doomed), number, done)
        return redirect(back)
    found = doomed.order_by().aggregate(
        pairs=Count("id"), checks=Count("check_code"), newest=Max("id", default=0)
    )
    annotations = Annotation.objects.filter(pair__in=doomed.values("pk")).count()
    what = counted(found["pairs"], "pair")
    facts = [f"{what} and {counted(annotations, 'annotation')} will be deleted for good."]
    if found["checks"]:
        facts.append(f"That includes {counted(found['checks'], 'check pair')}.")
    return ask(request, f"Delete {what}?", facts, f"Delete {what}", back, newest=found["newest"])
