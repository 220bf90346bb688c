"""The quality report as a page, with a button for each decision that it calls for."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from annotation.admin.pages import project_page
from annotation.admin.reporting import report_page
from annotation.errors import UserError
from annotation.models import Membership, Project
from annotation.reports.selection import find_annotator
from annotation.services import reviewing

if TYPE_CHECKING:
    from annotation.reports.quality import AnnotatorQuality, QualityReport

CASES_SHOWN = 50
DECISIONS = {
    "exclude": (reviewing.exclude, "{} is excluded. Their annotations are kept, and do not count."),
    "undo": (reviewing.undo_exclusion, "{}'s annotations count again wherever a place is free."),
    "keep": (reviewing.keep, "{} is kept. Their annotations count wherever a place is free."),
    "admit": (reviewing.waive_entry_test, "{} may annotate."),
}


@dataclass(frozen=True)
class Case:
    pk: int
    name: str
    state: str
    reasons: list[str]


@project_page("quality/", "quality", tab="Quality", order=30)
def quality_page(request: HttpRequest, project: Project) -> HttpResponse:
    from annotation.reports.quality import quality_report
    from annotation.reports.quality_document import quality_document

    return report_page(
        request,
        project,
        "Quality",
        quality_report,
        lambda report: quality_document(report, with_flags="format" in request.GET),
        filters=("language",),
        template="admin/quality/report.html",
        context=lambda report: _cases(project, report, everyone="all" in request.GET),
    )


@project_page("quality/decide/", "decide")
@require_POST
def decide(request: HttpRequest, project: Project) -> HttpResponse:
    if request.POST.get("decision") not in DECISIONS:
        raise UserError(f"The decisions are {', '.join(DECISIONS)}.")
    act, done = DECISIONS[request.POST["decision"]]
    try:
        user = find_annotator(project, username=request.POST.get("name", "").strip())
    except UserError as error:
        messages.error(request, str(error))
    else:
        act(project, user)
        messages.success(request, done.format(user.username))
    return redirect("project:quality", project.name)


def _cases(project: Project, report: "QualityReport", everyone: bool) -> dict[str, Any]:
    """Those who await a decision, and those about whom one can be undone."""
    people = {person._pk: person for person in report.annotators}
    groups: dict[str, list[Case]] = {"pending": [], "excluded": [], "failed": []}
    barred = project.memberships.filter(
        Q(standing__in=Membership.NOT_COUNTING) | Q(training=Membership.Training.FAILED)
    )
    for pk, name, standing, grounds in barred.order_by("-id").values_list(
        "user_id", "user__username", "standing", "standing_reason"
    ):
        group = {"set_aside": "pending", "excluded": "excluded"}.get(standing, "failed")
        groups[group].append(Case(pk, name, standing, _evidence(people.get(pk), grounds)))
    groups["pending"] += [
        Case(pk, person.name, "flagged", person.reasons)
        for pk, person in people.items()
        if person.flagged and person.standing == Membership.Standing.GOOD
    ]
    limit = None if everyone else CASES_SHOWN
    return {
        name: {
            "cases": cases[:limit],
            "total": len(cases),
            "more": len(cases[limit or len(cases) :]),
        }
        for name, cases in groups.items()
    }


def _evidence(person: "AnnotatorQuality | None", grounds: str) -> list[str]:
    """The present flags; or else why they were set aside, which later evidence may outweigh."""
    if person and person.flagged:
        return person.reasons
    if person and grounds:
        return [f"At the time: {grounds}", f"On all the evidence so far: {person.verdict}."]
    return [grounds] if grounds else []
