"""Annotations: search, correct, discard."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, Exists, Max, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html

from annotation.admin import display
from annotation.admin.base import ScopedAdmin
from annotation.admin.confirming import as_confirmed, ask, carry_out, is_confirmed
from annotation.admin.filters import AnnotationFilters
from annotation.admin.scope import scope_of
from annotation.languages import language_name
from annotation.models import Annotation, Edit
from annotation.reports.wording import counted
from annotation.services.deleting import delete_annotations
from annotation.services.editing import edit_annotation


class LabelForm(forms.ModelForm):
    label = forms.ChoiceField(widget=forms.RadioSelect({"class": "radiolist"}))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        scale = self.instance.pool.project.scale
        field: Any = self.fields["label"]
        field.choices = [
            (value, display.label_html(scale, code)) for code, value in enumerate(scale.values)
        ]
        self.initial["label"] = scale.values[self.instance.label_code]


@admin.register(Annotation)
class AnnotationAdmin(ScopedAdmin):
    list_title = "Annotations"
    filters = AnnotationFilters
    ordering = ["-id"]
    list_display = ["sentences", "given", "person", "project", "language", "made", "counts"]
    actions = ["discard"]
    form = LabelForm
    fields = ["label"]
    change_form_template = "admin/forms/annotation.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Annotation]:
        return self.listed(request).filter(pool__in=scope_of(request).pools)

    def listed(self, request: HttpRequest) -> QuerySet[Annotation]:
        edited = Exists(Edit.objects.filter(annotation=OuterRef("pk")))
        rows = Annotation.objects.select_related("annotator").annotate(edited=edited)
        return rows.prefetch_related("pair__pool", "pool__project")

    def sentences(self, annotation: Annotation) -> str:
        return display.sentences_html(annotation.pair)

    @admin.display(description="Label")
    def given(self, annotation: Any) -> str:
        label = display.label_html(annotation.pool.project.scale, annotation.label_code)
        return format_html("{} {}", label, display.badge("edited") if annotation.edited else "")

    @admin.display(description="Annotator")
    def person(self, annotation: Annotation) -> str:
        return display.person_html(annotation.annotator)

    def project(self, annotation: Annotation) -> str:
        return annotation.pool.project.name

    def language(self, annotation: Annotation) -> str:
        return language_name(annotation.pool.language)

    @admin.display(description="Time")
    def made(self, annotation: Annotation) -> str:
        return display.time_text(annotation.made_ms)

    @admin.display(description="Kind")
    def counts(self, annotation: Annotation) -> str:
        return display.counting_html(annotation)

    def form_context(self, request: HttpRequest, annotation: Any) -> dict[str, Any]:
        scale, pair = annotation.pool.project.scale, annotation.pair
        return {
            "title": f"Annotation by {annotation.annotator}",
            "delete_label": "Discard…",
            "sentences": display.sentences_html(pair, limit=None),
            "facts": [
                ("Pair", display.link(pair.external_id, "admin:annotation_pair_change", pair.pk)),
                ("Language", self.language(annotation)),
                ("Annotator", self.person(annotation)),
                ("Time", self.made(annotation)),
                ("Origin", annotation.get_origin_display()),
                ("Kind", self.counts(annotation)),
            ],
            "edits": [
                (
                    display.time_text(edit.made_ms),
                    display.label_html(scale, edit.old_code),
                    display.label_html(scale, edit.new_code),
                    edit.editor or "a deleted account",
                )
                for edit in annotation.edits.select_related("editor")
            ],
        }

    def save_model(self, request: HttpRequest, obj: Annotation, form: Any, change: bool) -> None:
        edit_annotation(obj, form.cleaned_data["label"], scope_of(request).user.pk)

    def delete_page(self, request: HttpRequest, doomed: Annotation) -> HttpResponse:
        back = reverse("admin:annotation_annotation_changelist")
        return discard_page(request, Annotation.objects.filter(pk=doomed.pk), back)

    @admin.action(description="Discard…")
    def discard(self, request: HttpRequest, doomed: QuerySet[Annotation]) -> HttpResponse:
        return discard_page(request, doomed, request.get_full_path())


def discard_page(request: HttpRequest, doomed: QuerySet[Annotation], back: str) -> HttpResponse:
    if is_confirmed(request):
        doomed = as_confirmed(request, doomed)
        number = doomed.count()
        done = f"Discarded {counted(number, 'annotation')}."
        carry_out(request, lambda: delete_annotations(doomed), number, done)
        return redirect(back)
    found = doomed.order_by().aggregate(number=Count("id"), newest=Max("id", default=0))
    what = counted(found["number"], "annotation")
    facts = [
        f"{what} will be deleted for good, with the history of edits.",
        "The places reopen, so the pairs are served again. To stop someone's work from counting "
        "in a way that can be undone, exclude them on the Quality page instead.",
    ]
    return ask(request, f"Discard {what}?", facts, f"Discard {what}", back, newest=found["newest"])
