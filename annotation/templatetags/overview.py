"""The overview of a lead's projects, for the admin's first page."""

from typing import Any

from django import template
from django.db.models import F, Max

from annotation.admin.reporting import fragment
from annotation.models import Project
from annotation.presenting.document import Document
from annotation.reports.overview import overview
from annotation.reports.overview_document import overview_section
from annotation.reports.selection import Selection

PROJECTS_IN_FULL = 5

register = template.Library()


@register.inclusion_tag("admin/reports/projects_overview.html", takes_context=True)
def projects_overview(context: template.Context) -> dict[str, Any]:
    """The projects that were last worked on come first, then any others that have pairs."""
    projects = list(
        Project.objects.led_by(context["request"].user)
        .annotate(worked=Max("pools__seats__last_ms"), filled=Max("pools__visible_through"))
        .order_by(F("worked").desc(nulls_last=True), F("filled").desc(nulls_last=True), "name")
    )
    return {
        "overviews": [
            (project, fragment(Document("", [overview_section(overview(Selection(project)))])))
            for project in projects[:PROJECTS_IN_FULL]
        ],
        "others": projects[PROJECTS_IN_FULL:],
    }
