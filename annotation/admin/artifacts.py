"""A project's latest artifact report. The report itself is made in another process."""

from io import BytesIO

import orjson
from django.contrib import messages
from django.db.models import Q
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotation.admin.pages import project_page, render_page
from annotation.admin.reporting import report_page
from annotation.artifacts.examples import encode_rows
from annotation.artifacts.findings import ArtifactReport
from annotation.errors import Conflict, NotFound
from annotation.models import ArtifactRun, Project
from annotation.reports.accepted_pairs import accepted_pairs
from annotation.reports.artifacts_document import artifacts_document
from annotation.reports.selection import Selection
from annotation.services.artifact_runs import start_run

TITLE = "Artifacts"
TEMPLATE = "admin/reports/artifacts.html"
REFRESH_SECONDS = 3
DONE = ArtifactRun.State.DONE


@project_page("artifacts/", "artifacts", tab=TITLE, order=50)
def artifacts_page(request: HttpRequest, project: Project) -> HttpResponse:
    if request.method == "POST":
        try:
            start_run(project)
        except Conflict as error:
            messages.info(request, str(error))
        return redirect("project:artifacts", project.name)

    runs = list(
        project.artifact_runs.defer("split").annotate(has_split=~Q(split="")).order_by("-pk")
    )
    latest = next((run for run in runs if run.state == DONE), None)
    attempt = next((run for run in runs if run.state != DONE), None)
    context = {"latest": latest, "attempt": attempt}
    if latest:
        report = ArtifactReport.from_json(orjson.loads(latest.report))
        response = report_page(
            request,
            project,
            TITLE,
            compute=lambda selection: report,
            document=artifacts_document,
            filters=(),
            template=TEMPLATE,
            context=lambda report: context,
        )
    else:
        response = render_page(request, project, TEMPLATE, TITLE, 200, **context)
    if attempt and attempt.is_alive and not request.GET:
        response["Refresh"] = str(REFRESH_SECONDS)
    return response


@project_page("artifacts/<slug:part>.jsonl", "artifact_split")
def split_file(request: HttpRequest, project: Project, part: str) -> FileResponse:
    """The pairs that the latest run found Hard or Easy, if they are still accepted."""
    stored = project.artifact_runs.filter(state=DONE).values_list("split", flat=True).last()
    split = orjson.loads(stored or "{}")
    if part not in split:
        raise NotFound("The latest report has no such part.")
    wanted = set(map(tuple, split[part]))
    rows = [
        row for row in accepted_pairs(Selection(project)).rows if (row.language, row.id) in wanted
    ]
    content = BytesIO(b"".join(encode_rows(rows)))
    return FileResponse(content, as_attachment=True, filename=f"{project.name}-{part}.jsonl")
