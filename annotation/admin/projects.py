"""Projects: the list, and each one's settings and guidelines."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from accounts.links import absolute_url
from annotation.admin import display
from annotation.admin.base import ScopedAdmin, ScopedInline
from annotation.admin.confirming import ask, carry_out, is_confirmed
from annotation.admin.pages import project_page, tabs
from annotation.admin.pools import loss
from annotation.admin.project_forms import GuidelinesForm, ProjectForm
from annotation.admin.scope import scope_of
from annotation.languages import language_name
from annotation.models import Guidelines, Project
from annotation.models.projects import DEFAULT_PROJECT
from annotation.services.deleting import delete_project
from annotation.services.projects import apply_changed_rules, store_project

_FOLDED = {
    "Quality control": [
        "tie_breaker",
        "check_rate",
        "repeat_rate",
        "repeat_gap",
        "tutorial_pairs",
        "entry_test_pairs",
        "pass_mark",
    ],
    "Annotation page": ["hold_seconds", "leaderboard"],
    "Data card": ["source", "licence"],
}


@project_page("settings/", "settings", tab="Settings", order=90)
def settings_tab(request: HttpRequest, project: Project) -> HttpResponse:
    return redirect("admin:annotation_project_change", project.pk)


class GuidelinesInline(ScopedInline, admin.StackedInline):
    model = Guidelines
    form = GuidelinesForm
    verbose_name, verbose_name_plural = "text", "guidelines"
    extra = 0


@admin.register(Project)
class ProjectAdmin(ScopedAdmin):
    list_title = "Projects"
    add_label = "New project"
    list_display = ["title", "open_to", "scale_name", "per_pair", "languages", "size", "finished"]
    list_display_links = None
    form = ProjectForm
    inlines = [GuidelinesInline]
    change_form_template = "admin/forms/project.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Project]:
        return Project.objects.led_by(request.user)

    def listed(self, request: HttpRequest) -> QuerySet[Project]:
        return Project.objects.prefetch_related("pools")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return obj is not None and obj.name != DEFAULT_PROJECT

    @admin.display(description="Project")
    def title(self, project: Project) -> str:
        return display.link(project.name, "project:overview", project.name)

    @admin.display(description="Access")
    def open_to(self, project: Project) -> str:
        return display.badge(project.access.capitalize(), "warning" if project.is_public else "")

    @admin.display(description="Scale")
    def scale_name(self, project: Project) -> str:
        return project.scale.name

    def languages(self, project: Project) -> str:
        return ", ".join(sorted(language_name(pool.language) for pool in project.pools.all()))

    @admin.display(description="Pairs")
    def size(self, project: Project) -> str:
        return f"{sum(pool.size for pool in project.pools.all()):,}"

    def finished(self, project: Project) -> str:
        return f"{sum(pool.finished for pool in project.pools.all()):,}"

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        # The name is in every link that people have been sent, so it is given once.
        first = [*([] if obj else ["name"]), "access", "per_pair", "scale", "own_scale"]
        folded = [(name, {"fields": f, "classes": ["collapse"]}) for name, f in _FOLDED.items()]
        return [(None, {"fields": first}), *folded]

    def form_context(self, request: HttpRequest, project: Project) -> dict[str, Any]:
        return {
            "title": "Settings",
            "project": project,
            "tabs": tabs,
            "current_tab": "project:settings",
            "address": absolute_url(reverse("annotate", args=[project.name]), request),
        }

    def save_model(self, request: HttpRequest, obj: Project, form: Any, change: bool) -> None:
        store_project(obj)

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        response = super().changeform_view(request, *args, **kwargs)
        apply_changed_rules()  # outside the form's transaction, which would keep annotators waiting
        return response

    def response_add(self, request: HttpRequest, obj: Project, *args: Any, **kwargs: Any) -> Any:
        messages.success(request, f"Created {obj}. Import pairs and add members next.")
        return redirect("project:overview", obj.name)

    def response_change(self, request: HttpRequest, obj: Project) -> HttpResponse:
        messages.success(request, "Saved the settings.")
        return redirect(request.path)

    def delete_page(self, request: HttpRequest, doomed: Project) -> HttpResponse:
        if is_confirmed(request):
            leads_others = len(scope_of(request).projects) > 1
            pairs = sum(pool.size for pool in doomed.pools.all())
            done = f"Deleted the project {doomed}."
            carry_out(request, lambda: delete_project(doomed), pairs, done)
            return redirect("admin:index" if leads_others else "home")
        facts = loss(list(doomed.pools.all()))
        facts.insert(1, "So will its guidelines and its list of members. Their accounts stay.")
        back = reverse("admin:annotation_project_change", args=[doomed.pk])
        return ask(request, f"Delete the project {doomed}?", facts, f"Delete {doomed}", back)
