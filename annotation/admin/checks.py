"""Check pairs: the list, the upload, and the form that marks one pair."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotation.admin.import_forms import LanguageField
from annotation.admin.pages import project_page, render_page
from annotation.errors import UserError
from annotation.formats.options import read_options
from annotation.models import Pair, Project
from annotation.reports.checks import check_rows, shortages
from annotation.services.checks import MAX_EXPLANATION, mark_check

PAGE_SIZE = 50
MAX_UPLOAD_BYTES = 20_000_000


class FindForm(forms.Form):
    id = forms.CharField(label="The pair's id")


class UploadForm(forms.Form):
    file = forms.FileField(
        help_text="A table with the columns sentence1, sentence2, label and explanation."
    )
    language = LanguageField()
    encoding = forms.CharField(required=False, help_text="Only if the file is not UTF-8.")

    def clean_file(self) -> Any:
        if self.cleaned_data["file"].size > MAX_UPLOAD_BYTES:
            raise forms.ValidationError(f"The limit is {MAX_UPLOAD_BYTES // 10**6} MB.")
        return self.cleaned_data["file"]


class MarkForm(forms.Form):
    label = forms.ChoiceField(label="Right label", widget=forms.RadioSelect)
    explanation = forms.CharField(
        required=False,
        max_length=MAX_EXPLANATION,
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
        help_text="Shown in the tutorial, after the answer.",
    )

    def __init__(self, request: HttpRequest, project: Project, pair: Pair) -> None:
        scale = project.scale
        code = pair.label_code if pair.check_code is None else pair.check_code
        label = None if code is None else scale.values[code]
        initial = {"label": label, "explanation": pair.check_explanation}
        super().__init__(request.POST or None, initial=initial)
        choices = [(label.value, label.name) for label in scale.labels]
        self.fields["label"].choices = choices  # type: ignore[attr-defined]


@project_page("checks/", "checks", tab="Check pairs", order=40)
def checks_page(request: HttpRequest, project: Project) -> HttpResponse:
    pools = list(project.pools.all())
    pairs = Pair.objects.visible().filter(pool__in=pools).select_related("pool")
    indexed = pairs.filter(block__in={block for pool in pools for block in pool.blocks})
    find = FindForm(request.GET if "id" in request.GET else None)
    found = list(indexed.filter(external_id=find.cleaned_data["id"])) if find.is_valid() else []
    if len(found) == 1:
        return redirect("project:check_pair", project.name, found[0].pk)
    if find.is_valid() and not found:
        find.add_error("id", "The project has no pair with this id.")

    upload = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if upload.is_valid():
        try:
            messages.success(request, _import(project, upload.cleaned_data))
            return redirect("project:checks", project.name)
        except UserError as error:
            upload.add_error(None, str(error).splitlines())

    listed = pairs.checks().order_by("pool_id", "id")
    page = Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page"))
    return render_page(
        request,
        project,
        "admin/quality/checks.html",
        "Check pairs",
        400 if upload.errors else 200,
        page=page,
        rows=check_rows(project, list(page)),
        shortages=shortages(project),
        find=find,
        found=found,
        upload=upload,
    )


@project_page("checks/<int:pair_pk>/", "check_pair")
def check_pair_page(request: HttpRequest, project: Project, pair_pk: int) -> HttpResponse:
    pair = get_object_or_404(Pair.objects.visible(), pk=pair_pk, pool__project=project)
    if "unmark" in request.POST:
        mark_check(pair, None)
        messages.success(request, f"{pair} is an ordinary pair again.")
        return redirect("project:checks", project.name)
    form = MarkForm(request, project, pair)
    if form.is_valid():
        mark_check(pair, **form.cleaned_data)
        messages.success(request, f"{pair} is a check pair.")
        return redirect("project:checks", project.name)
    return render_page(
        request,
        project,
        "admin/quality/check_pair.html",
        f"Check pair {pair}",
        current_tab="project:checks",
        pair=pair,
        scale=project.scale,
        language=pair.pool.language,
        form=form,
    )


def _import(project: Project, sent: dict[str, Any]) -> str:
    from annotation.formats.reader import open_pairs
    from annotation.services.check_import import import_checks

    with TemporaryDirectory() as folder:
        path = Path(folder, "upload")
        path.write_bytes(sent["file"].read())
        with open_pairs(path, read_options(sent), ("label",), sent["file"].name) as file:
            return import_checks(project, file, sent["language"], wait=False).describe()
