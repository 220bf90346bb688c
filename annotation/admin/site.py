"""The admin site: who gets in, the sections on top, and the first page."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.forms import AdminAuthenticationForm
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import path, reverse

from accounts.models import User
from annotation.admin import load_modules
from annotation.admin.scope import Scope, scope_of
from annotation.models import Project

_LISTS = {
    "Annotations": "annotation_annotation",
    "Pairs": "annotation_pair",
    "Languages": "annotation_pool",
    "People": "accounts_user",
}


def runs_a_project(user: object) -> bool:
    if not isinstance(user, User) or not user.is_active:
        return False
    return user.is_superuser or Project.objects.led_by(user).exists()


class LoginForm(AdminAuthenticationForm):
    error_messages = {
        **AdminAuthenticationForm.error_messages,
        "invalid_login": "Enter the user name and password of an admin or a project lead.",
    }

    def confirm_login_allowed(self, user: Any) -> None:
        if not runs_a_project(user):
            raise self.get_invalid_login_error()


class Site(admin.AdminSite):
    site_header = "Opusparcus"
    site_title = "Opusparcus admin"
    index_title = "Home"
    index_template = "admin/home.html"
    enable_nav_sidebar = False
    login_form = LoginForm

    def has_permission(self, request: HttpRequest) -> bool:
        """Leading a project is enough. Django's staff flag, groups and permissions play no part."""
        return request.user.is_superuser or bool(scope_of(request).projects)

    def get_urls(self) -> list[Any]:
        from annotation.admin.account_requests import account_requests

        load_modules()
        requests = path("requests/", self.admin_view(account_requests), name="account_requests")
        return [requests, *super().get_urls()]

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        scope = scope_of(request)
        own = {"shows_projects": scope.shows_projects, "sections": _sections(request, scope)}
        return super().each_context(request) | own

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        return []  # the sections replace it

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        from annotation.admin.home import home_context

        return super().index(request, home_context(scope_of(request)))

    def app_index(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        return redirect("admin:index")


def _sections(request: HttpRequest, scope: Scope) -> list[dict[str, Any]]:
    here = request.resolver_match.view_name if request.resolver_match else ""
    home = reverse("admin:index")
    projects = ("Projects", reverse("admin:annotation_project_changelist"))
    if len(scope.projects) == 1:
        projects = ("Corpus", reverse("project:overview", args=[scope.projects[0].name]))
    entries = [
        ("Home", home, request.path == home),
        (*projects, here.startswith(("project:", "admin:annotation_project_"))),
        *(
            (title, reverse(f"admin:{name}_changelist"), here.startswith(f"admin:{name}_"))
            for title, name in _LISTS.items()
        ),
    ]
    return [{"title": title, "url": url, "current": current} for title, url, current in entries]
