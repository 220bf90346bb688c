"""Import from the browser: upload, preview and correct, import, and take back."""

import shlex
from collections.abc import Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.http import urlencode

from annotation.admin.import_forms import KINDS, ROLE_NAMES, PreviewForm, UploadForm
from annotation.admin.pages import project_page, render_page
from annotation.errors import NotFound, UserError
from annotation.languages import language_name
from annotation.models import Project
from annotation.services.importing.taking_back import describe_taking_back, take_back

if TYPE_CHECKING:
    from annotation.services.importing.summary import Summary
    from annotation.services.importing.uploads import Upload

LISTED_IMPORTS = 100
PREVIEW_ROWS = 5
MAX_PAIRS_TAKEN_BACK = 500_000

_TRIAL = {"dry_run": True, "skip_bad_rows": True}


def command_line(name: str, project: Project, *arguments: str) -> str:
    return shlex.join(["opusparcus", name, "--project", project.name, *arguments])


@project_page("import/", "import", tab="Import", order=60)
def import_page(request: HttpRequest, project: Project) -> HttpResponse:
    from annotation.services.importing import uploads

    form = UploadForm(request.POST or None, request.FILES or None, label_suffix="")
    command = command_line("import_pairs", project, "--language", "LANGUAGE", "FILE")
    too_large = False
    if form.is_valid():
        file, kind, language = (form.cleaned_data[name] for name in ("file", "kind", "language"))
        try:
            if file.size > uploads.MAX_UPLOAD_BYTES:
                raise uploads.TooLarge
            upload = uploads.keep_upload(project.pk, request.user.pk or 0, file.name, file.chunks())
            address = reverse("project:import_preview", args=[project.name, kind, upload.token])
            return redirect(f"{address}?{urlencode({'language': language})}")
        except uploads.TooLarge:
            too_large = True
            given = ["--language", language] if language else []
            command = command_line(f"import_{kind}", project, *given, f"./{file.name}")
        except UserError as error:
            form.add_error("file", str(error))
    batches = project.imports.filter(added__gt=0).order_by("-id")[:LISTED_IMPORTS]
    return render_page(
        request,
        project,
        "admin/files/import.html",
        "Import",
        413 if too_large else 400 if form.errors else 200,
        form=form,
        command=command,
        too_large=too_large,
        max_bytes=uploads.MAX_UPLOAD_BYTES,
        max_megabytes=uploads.MAX_UPLOAD_BYTES // 1_000_000,
        max_lines=uploads.MAX_UPLOAD_LINES,
        batches=[(batch, ", ".join(map(language_name, batch.positions))) for batch in batches],
    )


@project_page("import/<slug:kind>/<slug:token>/preview/", "import_preview")
def preview_page(request: HttpRequest, project: Project, kind: str, token: str) -> HttpResponse:
    from annotation.services.importing.uploads import find_upload

    if kind not in KINDS:
        raise NotFound("There is no such kind of import.")
    upload = find_upload(project.pk, request.user.pk or 0, token)
    if upload is None:
        messages.warning(request, "That file has been imported already, or has waited too long.")
        return redirect("project:import", project.name)
    form = PreviewForm(request.POST if request.method == "POST" else request.GET, kind)
    for_real = "import" in request.POST
    shown: dict[str, Any] = {}
    summary = None
    if form.is_valid():
        try:
            # A preview lists the bad rows beside the counts, where an import would stop at them.
            chosen = form.import_values() | ({} if for_real else _TRIAL)
            chosen["own_people_only"] = not request.user.is_superuser
            summary = _run(project, upload, kind, form, chosen, shown)
        except UserError as error:
            shown["refusal"] = form.in_own_words(str(error)).splitlines()
    if summary and for_real:
        upload.discard()
        messages.success(request, form.in_own_words(" ".join(summary.outcome()[:2])))
        return redirect("project:import", project.name)
    if summary:
        shown["outcome"] = form.in_own_words(" ".join(summary.outcome()))
        shown["problems"] = [form.in_own_words(line) for line in summary.problems()]
        shown["blocked"] = summary.bad_rows and not form.cleaned_data["skip_bad_rows"]
    return render_page(
        request,
        project,
        "admin/files/preview.html",
        f"Preview of {upload.name}",
        400 if for_real else 200,
        current_tab="project:import",
        form=form,
        **shown,
    )


def _run(
    project: Project,
    upload: "Upload",
    kind: str,
    form: PreviewForm,
    chosen: dict[str, Any],
    shown: dict[str, Any],
) -> "Summary":
    """Import, or only count. What the page can show of the file goes into `shown` either way."""
    from annotation.formats.columns import UnclearColumns
    from annotation.formats.reader import open_annotations, open_pairs
    from annotation.services.importing.annotations import import_annotations
    from annotation.services.importing.pairs import ImportOptions, import_pairs

    options = ImportOptions(**chosen)
    opener = open_pairs if kind == "pairs" else open_annotations
    importer = import_pairs if kind == "pairs" else import_annotations
    try:
        with opener(upload.path, form.read_options(), name=upload.name) as file:
            shown["format"] = file.format
            shown.update(_table(form, file.columns.names, file.columns.sample, file.roles))
            return importer(project, [nullcontext(file)], options, wait=False)
    except UnclearColumns as unclear:
        rows = unclear.rows
        names = rows[0] if unclear.has_header else [f"column{n + 1}" for n in range(len(rows[0]))]
        shown.update(_table(form, names, rows[unclear.has_header :], {}))
        raise UserError(
            "It is not clear which column is which. Choose them below, and if the first row could "
            "be either names or data, choose the “Header” too."
        ) from None


def _table(
    form: PreviewForm, names: Sequence[str], rows: Sequence[Sequence[str]], roles: dict[str, str]
) -> dict[str, Any]:
    form.offer_columns(names, roles)
    role_of = {name: ROLE_NAMES[role] for role, name in roles.items() if role in form.roles}
    return {"headings": [(name, role_of.get(name)) for name in names], "rows": rows[:PREVIEW_ROWS]}


@project_page("import/<int:batch_pk>/take-back/", "take_back")
def take_back_page(request: HttpRequest, project: Project, batch_pk: int) -> HttpResponse:
    batch = get_object_or_404(project.imports, pk=batch_pk, added__gt=0)
    too_large = batch.added - batch.removed > MAX_PAIRS_TAKEN_BACK
    if request.method == "POST" and not too_large:
        messages.success(request, describe_taking_back(batch, take_back(batch, wait=False)))
        return redirect("project:import", project.name)
    return render_page(
        request,
        project,
        "admin/files/take_back.html",
        "Take an import back",
        current_tab="project:import",
        batch=batch,
        command=too_large and command_line("take_back_import", project, str(batch.pk)),
    )
