"""Every export as a download."""

import tempfile
import zipfile
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from django import forms
from django.conf import settings
from django.db.models import Sum
from django.http import FileResponse, HttpRequest
from django.http.response import HttpResponseBase

from annotation.admin.imports import command_line
from annotation.admin.pages import project_page, render_page
from annotation.errors import UserError
from annotation.formats.writers import CONTENT_TYPES
from annotation.languages import language_name
from annotation.models import Project, Seat
from annotation.reports import exports

# What one request gets through well before a proxy gives up on it.
MAX_ROWS = 2_000_000
MAX_WORKBOOK_ROWS = 200_000

_NAMES = {
    "jsonl": "JSON Lines",
    "opusparcus": "Opusparcus release format",
    "csv": "CSV",
    "tsv": "TSV",
    "xlsx": "Excel workbook",
    "rule": "The release rule",
    "model": "The consensus model",
}


def _choice(values: Iterable[str], label: str | None = None) -> forms.ChoiceField:
    choices = {value: _NAMES.get(value, value.capitalize()) for value in values}
    return forms.ChoiceField(choices=choices, label=label)


def _write_unless_empty(export: exports.Export, stream: IO[bytes], format: str) -> None:
    if not export.write(stream, format):
        raise UserError("There is nothing of that kind to export yet.")


class ExportForm(forms.Form):
    """Each field is named after the command's option."""

    title = explanation = ""
    language = forms.ChoiceField(required=False)

    def __init__(self, name: str, project: Project, languages: list[str], data: Any) -> None:
        super().__init__(data, auto_id=f"{name}_%s", label_suffix="")
        self.name, self.project = name, project
        choices = [("", "All"), *((code, language_name(code)) for code in languages)]
        self.fields["language"].choices = choices  # type: ignore[attr-defined]

    def command(self) -> str:
        arguments = []
        for name, value in self.cleaned_data.items():
            if value:
                arguments += [f"--{name.replace('_', '-')}", *([] if value is True else [value])]
        target = ["DIR"] if self.name == "release" else ["--output", "FILE"]
        return command_line(f"export_{self.name}", self.project, *arguments, *target)

    def is_too_large(self) -> bool:
        workbook = self.cleaned_data["format"] == "xlsx"
        return self.count_rows() > (MAX_WORKBOOK_ROWS if workbook else MAX_ROWS)

    def count_rows(self) -> int:
        pools = exports.selected_pools(self.project, self.cleaned_data["language"])
        return Seat.objects.filter(pool__in=pools).aggregate(rows=Sum("answered"))["rows"] or 0

    def write(self, stream: IO[bytes], **chosen: Any) -> None:
        raise NotImplementedError


class PairsForm(ExportForm):
    title = "Pairs"
    explanation = "Each pair with its score and label, in import order."
    format = _choice(exports.PAIR_FORMATS)
    status = _choice(exports.STATUSES)
    consensus = _choice(exports.CONSENSUS, "Labels by")

    def count_rows(self) -> int:
        pools = exports.selected_pools(self.project, self.cleaned_data["language"])
        finished = self.cleaned_data["status"] in ("accepted", "discarded")
        return sum(pool.finished if finished else pool.size for pool in pools)

    def write(self, stream: IO[bytes], **chosen: Any) -> None:
        consensus = exports.fitted_consensus(self.project, chosen["consensus"])
        export = exports.pair_export(self.project, chosen["language"], chosen["status"], consensus)
        _write_unless_empty(export, stream, chosen["format"])


class AnnotationsForm(ExportForm):
    title = "Annotations"
    explanation = "Who gave which label to which pair, and when."
    format = _choice(exports.ANNOTATION_FORMATS)
    anonymise = forms.BooleanField(label="Pseudonyms for names", required=False)

    def write(self, stream: IO[bytes], **chosen: Any) -> None:
        export = exports.annotation_export(self.project, chosen["language"], chosen["anonymise"])
        _write_unless_empty(export, stream, chosen["format"])


class ReleaseForm(ExportForm):
    title = "Release"
    explanation = "A zip file to publish: accepted pairs, pseudonymised annotations, a data card."
    format = _choice(exports.PAIR_FORMATS)
    consensus = _choice(exports.CONSENSUS, "Labels by")
    split = forms.BooleanField(label="Split into development and test sets", required=False)
    extra_columns = forms.BooleanField(label="With the imported extra columns", required=False)

    def write(self, stream: IO[bytes], **chosen: Any) -> None:
        from annotation.reports.data_card import write_release
        from annotation.reports.release import ReleaseOptions

        with (
            tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as folder,
            zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            write_release(self.project, Path(folder), ReleaseOptions(**chosen))
            for file in sorted(Path(folder).iterdir()):
                archive.write(file, f"{self.project.name}/{file.name}")


FORMS = {"pairs": PairsForm, "annotations": AnnotationsForm, "release": ReleaseForm}


@project_page("export/", "export", tab="Export", order=65)
def export_page(request: HttpRequest, project: Project) -> HttpResponseBase:
    languages = [pool.language for pool in exports.selected_pools(project, "")]
    asked = request.GET.get("download")
    all_forms = [
        form(name, project, languages, request.GET if name == asked else None)
        for name, form in FORMS.items()
    ]
    command = ""
    for form in all_forms:
        if form.is_valid() and form.is_too_large():
            command = form.command()
        elif form.is_valid():
            try:
                return _download(form)
            except UserError as error:
                form.add_error(None, str(error))
    refused = command or any(form.errors for form in all_forms)
    return render_page(
        request,
        project,
        "admin/files/export.html",
        "Export",
        400 if refused else 200,
        forms=all_forms if languages else [],
        command=command,
    )


def _download(form: ExportForm) -> FileResponse:
    """Written to disk first, so that a slow client holds no cursor and gets no half file."""
    chosen = form.cleaned_data
    format = "zip" if form.name == "release" else chosen["format"]
    stem = "-".join(filter(None, [form.project.name, chosen["language"], form.name]))
    with ExitStack() as on_failure:
        file = on_failure.enter_context(tempfile.TemporaryFile(dir=settings.DATA_DIR))
        form.write(file, **chosen)
        on_failure.pop_all()
    file.seek(0)
    return FileResponse(
        file,
        as_attachment=True,
        filename=f"{stem}.{exports.file_ending(format)}",
        content_type=CONTENT_TYPES.get(format, "application/zip"),
    )
