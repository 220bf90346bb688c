"""Memberships: a project's tab of members, and the rows on a person's page."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.models import User
from annotation.admin import display
from annotation.admin.base import ScopedInline
from annotation.admin.pages import project_page, render_page
from annotation.admin.people_forms import EnrolForm, MemberForm
from annotation.admin.scope import scope_of
from annotation.models import Membership, Pool, Project, Seat
from annotation.services.members import current_members, remove_member, save_member
from annotation.services.passwords import PASSWORD_ENDED

LISTED_MEMBERS = 200


def answers_in(pools: list[Pool], person: str = "pk") -> dict[str, Any]:
    """Annotations for a queryset: each person's running totals in these pools."""
    seats = Seat.objects.filter(annotator=OuterRef(person), pool__in=pools).values("annotator")
    return {
        name: Coalesce(Subquery(seats.annotate(total=Sum(field)).values("total")), 0)
        for name, field in (("answers", "answered"), ("counted_answers", "counted"))
    }


@project_page("members/", "members", tab="Members", order=80)
def members_tab(request: HttpRequest, project: Project) -> HttpResponse:
    form = EnrolForm(request.POST or None, scope_of(request))
    if form.is_valid():
        person = form.cleaned_data["name"]
        member = project.memberships.filter(user=person).first()
        member = member or Membership(project=project, user=person)
        member.languages = list(dict.fromkeys(member.languages + form.cleaned_data["languages"]))
        if save_member(member):
            warn_of_ended_password(request, person)
        messages.success(request, f"{person} annotates {display.languages_text(member)}.")
        return redirect(request.path)
    members = current_members(project).annotate(**answers_in(list(project.pools.all()), "user"))
    rows = [
        (member, display.languages_text(member), display.standing_html(member))
        for member in members[:LISTED_MEMBERS]
    ]
    context = {"rows": rows, "form": form, "listed_at_most": LISTED_MEMBERS}
    return render_page(request, project, "admin/members.html", "Members", 200, **context)


class MemberFormSet(forms.BaseInlineFormSet):
    deletion_widget: Any = forms.CheckboxInput({"aria-label": "Remove; the annotations stay"})


class MemberInline(ScopedInline, admin.TabularInline):
    model = Membership
    formset = MemberFormSet
    form = MemberForm
    fields = ["project", "role", "languages", "quota"]
    extra = 0
    verbose_name = "membership"
    verbose_name_plural = "Role and languages"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Membership]:
        members = Membership.objects.filter(project__in=scope_of(request).projects)
        return members.select_related("project", "user").order_by("project__name")

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return scope_of(request).may_enrol(obj)

    def get_max_num(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> int:
        return len(scope_of(request).projects)

    def formfield_for_dbfield(self, db_field: Any, request: Any, **kwargs: Any) -> Any:
        if db_field.name != "project":
            return super().formfield_for_dbfield(db_field, request, **kwargs)
        projects = scope_of(request).projects
        field = forms.ModelChoiceField(Project.objects.led_by(request.user))
        field.choices = [(project.pk, project.name) for project in projects]  # type: ignore[misc]
        if len(projects) == 1:
            field.widget, field.initial = forms.HiddenInput(), projects[0].pk
        return field


def warn_of_ended_password(request: HttpRequest, person: User) -> None:
    advice = "An admin can send them a new one-time link from their page under People."
    messages.warning(request, f"{PASSWORD_ENDED.format(person)} {advice}")


def save_members(request: HttpRequest, formset: Any) -> None:
    for member in formset.save(commit=False):
        if save_member(member):
            warn_of_ended_password(request, member.user)
    for member in formset.deleted_objects:
        # As stored, because a row that is ticked for deletion is not validated.
        for stored in formset.get_queryset().filter(pk=member.pk):
            remove_member(stored)
