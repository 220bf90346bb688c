"""A report as an admin page, with its filters and its downloads."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.http import content_disposition_header, urlencode
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify

from annotation.admin.pages import render_page
from annotation.errors import NotFound, UserError
from annotation.languages import language_name
from annotation.models import Project, Seat
from annotation.presenting.document import Document, Link
from annotation.presenting.html import Site, to_fragment
from annotation.presenting.render import CHART_FORMATS, FORMATS, render, render_chart
from annotation.reports.selection import FILTER_FIELDS, Selection, select

Report = TypeVar("Report")
SUGGESTED_NAMES = 500


def report_page(
    request: HttpRequest,
    project: Project,
    title: str,
    compute: Callable[[Selection], Report],
    document: Callable[[Report], Document],
    filters: tuple[str, ...] = ("language", "annotator", "dates"),
    template: str = "admin/reports/page.html",
    context: Callable[[Report], dict[str, Any]] = lambda report: {},
) -> HttpResponse:
    """The page; with `?format=` the report as a file; with `?chart=` as well, one of its charts."""
    fields = (*filters, "since", "until") if "dates" in filters else filters
    typed = {name: request.GET.get(name, "").strip() for name in FILTER_FIELDS if name in fields}
    try:
        selection = select(project, **typed)
    except UserError as error:
        messages.error(request, str(error))
        form = _filter_form(project, typed)
        return render_page(request, project, "admin/reports/page.html", title, 400, **form)
    format, chart_name = request.GET.get("format"), request.GET.get("chart")
    offered = CHART_FORMATS if chart_name else FORMATS
    if (format or chart_name) and format not in offered:
        raise UserError(f"The formats are {', '.join(offered)}.")

    report = compute(selection)
    if format and chart_name:
        chart = document(report).charts().get(chart_name)
        if chart is None:
            raise NotFound("The report has no such chart.")
        name = f"{project.name}-{chart_name}.{format}"
        return _download(render_chart(chart, format), CHART_FORMATS[format], name)
    if format:
        _, extension, media_type = FORMATS[format]
        name = f"{project.name}-{slugify(title)}.{extension}"
        return _download(render(report, lambda: document(report), format), media_type, name)

    def here(**changes: str) -> str:
        return "?" + urlencode(request.GET.dict() | changes)

    site = Site(link_url, lambda name, format: here(chart=name, format=format))
    shown = document(report)
    if shown.subtitle == Selection(project).describe():
        shown = replace(shown, subtitle="")  # the page already names the project
    page = {
        "report_html": mark_safe(to_fragment(shown, site)),
        "downloads": [(name, here(format=format)) for format, (name, _, _) in FORMATS.items()],
    }
    page |= _filter_form(project, typed) | context(report)
    return render_page(request, project, template, title, 200, **page)


def fragment(document: Document) -> SafeString:
    """A document for part of some other page: with links, and without downloads."""
    return mark_safe(to_fragment(document, Site(link_url)))


def link_url(link: Link) -> str:
    return reverse(link.route, args=link.args, query=dict(link.query))


def _filter_form(project: Project, typed: dict[str, str]) -> dict[str, Any]:
    codes = project.pools.values_list("language", flat=True)
    seats = Seat.objects.filter(pool__project=project).order_by("annotator__username")
    return {
        "typed_filters": typed,
        "filtered": any(typed.values()),
        "filter_languages": ((code, language_name(code)) for code in codes),
        "filter_names": seats.values_list("annotator__username", flat=True).distinct()[
            :SUGGESTED_NAMES
        ],
    }


def _download(content: str | bytes, media_type: str, name: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return HttpResponse(content, media_type, headers={"Content-Disposition": disposition})
