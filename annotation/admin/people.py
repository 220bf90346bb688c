"""People: accounts with their languages, visitors, and everyone else who has annotated."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.models import Group
from django.db.models import Case, Prefetch, QuerySet, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.html import format_html_join

from accounts.models import User
from annotation.admin import display, person_pages
from annotation.admin.base import ScopedAdmin
from annotation.admin.filters import PeopleFilters
from annotation.admin.members import MemberInline, answers_in, save_members, warn_of_ended_password
from annotation.admin.people_forms import AccountForm, NewPersonForm
from annotation.admin.scope import scope_of
from annotation.models import Membership
from annotation.services.members import save_member
from annotation.services.passwords import end_known_password, note_new_password
from annotation.services.people import deactivate
from annotation.sql.locks import writing

admin.site.unregister(Group)


@admin.register(User)
class PersonAdmin(ScopedAdmin):
    list_title = "People"
    add_label = "Add a person"
    filters = PeopleFilters
    list_display = ["name", "marks", "languages", "answered", "counted"]
    sortable_by = ["name", "answered", "counted"]
    change_form_template = "admin/forms/person.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        scope = scope_of(request)
        return scope.people().alias(**answers_in(scope.pools))

    def get_ordering(self, request: HttpRequest) -> Any:
        return [Case(When(kind=User.Kind.ACCOUNT, then=0), default=1), "username"]

    def listed(self, request: HttpRequest) -> QuerySet[User]:
        scope = scope_of(request)
        members = Membership.objects.filter(project__in=scope.projects).select_related("project")
        return User.objects.annotate(**answers_in(scope.pools)).prefetch_related(
            Prefetch("memberships", members.order_by("project__name"))
        )

    def get_list_display(self, request: HttpRequest) -> Any:
        several = len(scope_of(request).projects) > 1
        return ["name", "marks", "projects" if several else "languages", "answered", "counted"]

    @admin.display(description="User name", ordering="username")
    def name(self, person: User) -> str:
        return person.username

    @admin.display(description="Kind")
    def marks(self, person: User) -> str:
        members = person.memberships.all()
        leads = any(member.role == Membership.Role.LEAD for member in members)
        kind = "Admin" if person.is_superuser else "Lead" if leads else person.get_kind_display()
        marks = [kind, *dict.fromkeys(map(display.standing_html, members))]
        if not person.is_active and person.kind != User.Kind.ERASED:
            marks.append(display.badge("Deactivated", "warning"))
        return format_html_join(" ", "{}", ([mark] for mark in marks))

    def languages(self, person: User) -> str:
        return "".join(display.languages_text(member) for member in person.memberships.all())

    @admin.display(description="Projects and languages")
    def projects(self, person: User) -> str:
        parts = ((one.project, display.languages_text(one)) for one in person.memberships.all())
        return format_html_join("", "<div>{}: {}</div>", (part for part in parts if part[1]))

    @admin.display(description="Annotations", ordering="answers")
    def answered(self, person: Any) -> str:
        route = "admin:annotation_annotation_changelist"
        return display.link(f"{person.answers:,}", route, annotator=person.username)

    @admin.display(ordering="counted_answers")
    def counted(self, person: Any) -> str:
        return f"{person.counted_answers:,}"

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        nobody = (User.Kind.SIMULATED, User.Kind.ERASED)
        return obj is not None and obj.kind not in nobody and scope_of(request).owns(obj)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        rights = ["is_superuser"] if request.user.is_superuser else []
        if obj is None:
            return ["username", "project", "languages", "role", "new_password", *rights]
        if not self.has_delete_permission(request, obj):
            return []
        if obj.kind != User.Kind.ACCOUNT:
            return ["is_active"]
        return ["username", "new_password", "is_active", *rights]

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any
    ) -> Any:
        fields = self.get_fields(request, obj)
        base = AccountForm if obj else NewPersonForm
        form: Any = super().get_form(request, obj, change, form=base, fields=fields)
        form.scope = scope_of(request)
        # A form keeps the fields that it declares, whatever `fields` says.
        form.base_fields = {name: form.base_fields[name] for name in fields}
        return form

    def get_inlines(self, request: HttpRequest, obj: Any) -> Any:
        return [MemberInline] if obj and obj.kind == User.Kind.ACCOUNT else []

    def form_context(self, request: HttpRequest, person: User) -> dict[str, Any]:
        return person_pages.person_context(scope_of(request), person)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        chosen = form.cleaned_data
        changed = [name for name in form.changed_data if name != "new_password"]
        if chosen.get("new_password"):
            obj.set_password(chosen["new_password"])
            changed.append("password")
        elif not change:
            obj.set_unusable_password()
        if "is_superuser" in changed:
            obj.is_staff = obj.is_superuser
            changed.append("is_staff")
        with writing():
            if change:
                obj.save(update_fields=changed)
            else:
                obj.save()
                part = {name: chosen[name] for name in ("project", "role", "languages")}
                save_member(Membership(user=obj, **part))
            if "password" in changed:
                note_new_password(obj, scope_of(request).user)
            if "is_superuser" in changed and obj.is_superuser and end_known_password(obj, None):
                warn_of_ended_password(request, obj)
        if "is_active" in changed and not obj.is_active:
            deactivate(obj)

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        save_members(request, formset)

    def response_add(self, request: HttpRequest, obj: User, *args: Any, **kwargs: Any) -> Any:
        if not obj.has_usable_password():
            return person_pages.show_link(request, obj)
        messages.success(request, f"Added {obj}.")
        return redirect("admin:accounts_user_changelist")

    def delete_page(self, request: HttpRequest, doomed: User) -> HttpResponse:
        return person_pages.erase_page(request, doomed)

    def get_urls(self) -> Any:
        pages = {"link": person_pages.link_page, "discard": person_pages.discard_work_page}
        return [
            path(
                f"<int:pk>/{name}/", self.admin_site.admin_view(page), name=f"accounts_user_{name}"
            )
            for name, page in pages.items()
        ] + super().get_urls()
