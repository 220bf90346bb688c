"""The Studies tab: make a study link, and see who has taken part."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.http import content_disposition_header

from accounts.links import absolute_url
from annotation.admin.pages import project_page, render_page
from annotation.formats.writers import encode_table
from annotation.languages import language_name
from annotation.models import Project, Study
from annotation.reports.studies import participant_rows
from annotation.sql.locks import writing
from annotation.web.study_links import ID_PARAMETER, study_path

COLUMNS = ("participant_id", "annotator", "status", "answered", "quota", "consented", "completed")
ID_PLACEHOLDER = "{{%PROLIFIC_PID%}}"  # Prolific fills it in


class StudyForm(forms.ModelForm):
    class Meta:
        model = Study
        fields = [
            "title",
            "language",
            "consent",
            "quota",
            "places",
            "places_per_address",
            "completion_code",
            "completion_url",
            "screen_out_code",
            "is_open",
        ]

    def __init__(self, data: Any, study: Study) -> None:
        super().__init__(data, instance=study, label_suffix="")
        # Participants have agreed to this language and this text.
        is_settled = bool(study.pk) and study.participants.exists()
        codes = {*study.project.pools.values_list("language", flat=True), study.language} - {""}
        self.fields["language"] = forms.ChoiceField(
            choices=[(code, language_name(code)) for code in sorted(codes, key=language_name)],
            disabled=is_settled,
        )
        if is_settled:
            self.fields["consent"].disabled = True
            self.fields["consent"].help_text = "Fixed, as people have agreed to it."
            self.fields["quota"].help_text = "A change applies to those who join after it."


@project_page("studies/", "studies", tab="Studies", order=70)
def studies_page(request: HttpRequest, project: Project) -> HttpResponse:
    studies = project.studies.annotate(joined=Count("participants")).order_by("-id")
    return render_page(
        request,
        project,
        "admin/studies/list.html",
        "Paid studies",
        studies=[(study, language_name(study.language)) for study in studies],
        has_pairs=project.pools.exists(),
    )


@project_page("studies/new/", "new_study")
@project_page("studies/<int:study_pk>/", "study")
def study_page(request: HttpRequest, project: Project, study_pk: int | None = None) -> HttpResponse:
    is_new = study_pk is None
    study = Study(project=project) if is_new else get_object_or_404(project.studies, pk=study_pk)
    title = study.title or "New study"
    form = StudyForm(request.POST or None, study)
    if form.is_valid():
        with writing():
            form.save()
        messages.success(request, "The study has been saved.")
        return redirect("project:study", project.name, study.pk)
    path = reverse("study", args=[study.token])
    return render_page(
        request,
        project,
        "admin/studies/study.html",
        title,
        current_tab="project:studies",
        form=form,
        study=study,
        link=None if is_new else f"{absolute_url(path, request)}?{ID_PARAMETER}={ID_PLACEHOLDER}",
        trial_link=None if is_new else study_path(study, "preview"),
        participants=[] if is_new else participant_rows(study),
    )


@project_page("studies/<int:study_pk>/participants.csv", "participants")
def participants_file(request: HttpRequest, project: Project, study_pk: int) -> HttpResponse:
    rows = [
        (
            row.participant_id,
            row.annotator,
            row.status,
            row.answered,
            row.quota,
            row.consented.isoformat(timespec="seconds"),
            row.completed and row.completed.isoformat(timespec="seconds"),
        )
        for row in participant_rows(get_object_or_404(project.studies, pk=study_pk))
    ]
    name = content_disposition_header(True, f"{project.name}-study-{study_pk}.csv")
    return HttpResponse(
        encode_table("csv", COLUMNS, rows),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": name},
    )
