"""Admin pages about one project, at /admin/p/NAME/…, open to its leads and to superusers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.contrib import admin, messages
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import URLPattern, path

from annotation.errors import NotFound, UserError
from annotation.models import Project

ProjectView = Callable[..., HttpResponseBase]


@dataclass(frozen=True, order=True)
class Tab:
    order: int
    title: str
    url_name: str


tabs: list[Tab] = []
patterns: list[URLPattern] = []


def project_page(
    route: str, name: str, tab: str = "", order: int = 50
) -> Callable[[ProjectView], ProjectView]:
    """Register `view(request, project, **route_arguments)` under the URL name `project:NAME`."""

    def register(view: ProjectView) -> ProjectView:
        def scoped(request: HttpRequest, project_name: str, **arguments: Any) -> Any:
            project = get_object_or_404(Project.objects.led_by(request.user), name=project_name)
            try:
                return view(request, project, **arguments)
            except NotFound as error:
                raise Http404(str(error)) from error
            except UserError as error:
                messages.error(request, str(error))
                return render_page(
                    request, project, "admin/project_page.html", tab, status=error.status
                )

        patterns.append(
            path(f"p/<slug:project_name>/{route}", admin.site.admin_view(scoped), name=name)
        )
        if tab:
            tabs.append(Tab(order, tab, f"project:{name}"))
            tabs.sort()
        return view

    return register


def render_page(
    request: HttpRequest,
    project: Project,
    template: str,
    title: str,
    status: int = 200,
    **context: Any,
) -> HttpResponse:
    """Render a template that extends admin/project_page.html."""
    current = request.resolver_match and request.resolver_match.view_name
    shared = {"project": project, "title": title, "tabs": tabs, "current_tab": current}
    return render(
        request, template, admin.site.each_context(request) | shared | context, status=status
    )
