"""Who gets into the admin: superusers, and the leads of any project."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest

from accounts.models import User
from annotation.admin import load_modules
from annotation.models import Project


def runs_a_project(user: User | AnonymousUser) -> bool:
    return user.is_active and (user.is_superuser or Project.objects.led_by(user).exists())


class LoginForm(AdminAuthenticationForm):
    error_messages = {
        **AdminAuthenticationForm.error_messages,
        "invalid_login": "Enter the user name and password of an admin or a project lead.",
    }

    def confirm_login_allowed(self, user: Any) -> None:
        if not runs_a_project(user):
            raise self.get_invalid_login_error()


class Site(admin.AdminSite):
    site_header = "Opusparcus Annotate"
    site_title = "Opusparcus Annotate"
    index_title = "Home"
    enable_nav_sidebar = False
    login_form = LoginForm

    def has_permission(self, request: HttpRequest) -> bool:
        return runs_a_project(request.user)

    def get_urls(self) -> list[Any]:
        load_modules()
        return super().get_urls()
