"""A project's statistics pages. Late imports keep NumPy out of start-up."""

from functools import partial

from django.http import HttpRequest, HttpResponse

from annotation.admin.pages import project_page
from annotation.admin.reporting import report_page
from annotation.errors import NotFound, UserError
from annotation.models import Project
from annotation.reports.overview import overview
from annotation.reports.overview_document import overview_document
from annotation.reports.selection import find_annotator


@project_page("", "overview", tab="Overview", order=10)
def overview_page(request: HttpRequest, project: Project) -> HttpResponse:
    return report_page(request, project, "Overview", overview, overview_document, ("language",))


@project_page("agreement/", "agreement", tab="Agreement", order=20)
def agreement_page(request: HttpRequest, project: Project) -> HttpResponse:
    from annotation.reports.agreement import agreement_report
    from annotation.reports.agreement_document import agreement_document

    compute = partial(agreement_report, max_couples=_couples_listed(request))
    return report_page(request, project, "Agreement", compute, agreement_document)


@project_page("agreement/pairs/", "confused")
def confused_page(request: HttpRequest, project: Project) -> HttpResponse:
    from annotation.reports.confused import confused_document, confused_pairs

    first, second = request.GET.get("first", ""), request.GET.get("second", "")
    number = request.GET.get("page", "1")
    if not (number.isdecimal() and len(number) < 10 and int(number) > 0):
        raise UserError("Pages are numbered from 1.")
    page = None if "format" in request.GET else int(number)
    return report_page(
        request,
        project,
        "Pairs behind a cell",
        lambda selection: confused_pairs(selection, first, second, page),
        confused_document,
        context=lambda report: {"typed_filters": None, "current_tab": "project:agreement"},
    )


@project_page("activity/", "activity", tab="Activity", order=25)
def activity_page(request: HttpRequest, project: Project) -> HttpResponse:
    from annotation.reports.activity import activity_report
    from annotation.reports.activity_document import activity_document

    return report_page(request, project, "Activity", activity_report, activity_document)


@project_page("annotators/<int:user_pk>/", "annotator")
def annotator_page(request: HttpRequest, project: Project, user_pk: int) -> HttpResponse:
    from annotation.reports.annotator import annotator_report
    from annotation.reports.annotator_document import annotator_document

    try:
        user = find_annotator(project, pk=user_pk)
    except UserError as error:
        raise NotFound(str(error)) from None
    return report_page(
        request,
        project,
        f"Annotator {user.username}",
        lambda selection: annotator_report(selection, user, _couples_listed(request)),
        annotator_document,
        ("language", "dates"),
        template="admin/reports/annotator.html",
        context=lambda report: {"annotator": user, "current_tab": "project:activity"},
    )


def _couples_listed(request: HttpRequest) -> int:
    from annotation.reports.couples import couples_listed

    return couples_listed("text" if "chart" in request.GET else request.GET.get("format", "text"))
