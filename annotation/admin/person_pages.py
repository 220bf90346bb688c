"""A person's counts, and what can be done about them: a one-time link, erasure, discarding."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Max, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from accounts import links
from accounts.models import User
from annotation.admin import display
from annotation.admin.annotations import discard_page
from annotation.admin.confirming import ask, is_confirmed
from annotation.admin.scope import Scope, scope_of
from annotation.languages import language_name
from annotation.reports.wording import counted
from annotation.services.passwords import note_access
from annotation.services.people import erase


def person_context(scope: Scope, person: User) -> dict[str, Any]:
    pools = {pool.pk: pool for pool in scope.pools}
    members = person.memberships.filter(project__in=scope.projects)
    standings = {member.project_id: display.standing_html(member) for member in members}
    totals = (
        person.seats.filter(pool__in=scope.pools, answered__gt=0)
        .values_list("pool")
        .annotate(Sum("answered"), Sum("counted"), Max("last_ms"))
        .order_by("pool__project__name", "pool__language")
    )
    return {
        "title": person.username,
        "delete_label": "Erase…",
        "may_send_link": _may_send_link(scope, person),
        "is_shared": person != scope.user and not scope.owns(person),
        "work": [
            {
                "project": pools[pool_id].project,
                "language": pools[pool_id].language,
                "language_name": language_name(pools[pool_id].language),
                "answered": answered,
                "counted": counting,
                "last": display.time_text(last_ms or None),
                "standing": standings.get(pools[pool_id].project_id, ""),
            }
            for pool_id, answered, counting, last_ms in totals
        ],
    }


def link_page(request: HttpRequest, pk: int) -> HttpResponse:
    scope = scope_of(request)
    person = get_object_or_404(scope.people(), pk=pk)
    if not _may_send_link(scope, person):
        raise PermissionDenied
    if request.method != "POST":
        return redirect("admin:accounts_user_change", pk)
    return show_link(request, person)


def show_link(request: HttpRequest, person: User) -> HttpResponse:
    """On a page of its own, because a message would leave the link in a cookie."""
    note_access(person, scope_of(request).user)
    context = {
        "title": f"One-time link for {person}",
        "person": person,
        "link": links.password_link(person, request),
        "days": links.LIFETIME.days,
    }
    return render(request, "admin/link.html", admin.site.each_context(request) | context)


def discard_work_page(request: HttpRequest, pk: int) -> HttpResponse:
    scope = scope_of(request)
    person = get_object_or_404(scope.people(), pk=pk)
    name = request.GET.get("project")
    pools = [pool for pool in scope.pools if name in (None, pool.project.name)]
    back = reverse("admin:accounts_user_change", args=[pk])
    return discard_page(request, person.annotations.filter(pool__in=pools), back)


def erase_page(request: HttpRequest, person: User) -> HttpResponse:
    if is_confirmed(request):
        pseudonym = erase(person)
        kept = f" Their annotations are now by {pseudonym}." if pseudonym else ""
        messages.success(request, f"The person is erased.{kept}")
        return redirect("admin:accounts_user_changelist")
    number = person.annotations.count()
    facts = [
        "Their name, password, addresses, sessions, notes and study id will be deleted for good, "
        "and so will the admin's log entries by and about them.",
        f"Their {counted(number, 'annotation')} will stay under a pseudonym, counted as before. "
        "Discarding annotations is a separate step."
        if number
        else "They have no annotations.",
        "Earlier backups and exports still hold the name.",
    ]
    back = reverse("admin:accounts_user_change", args=[person.pk])
    return ask(request, f"Erase {person}?", facts, f"Erase {person}", back)


def _may_send_link(scope: Scope, person: User) -> bool:
    return person.kind == User.Kind.ACCOUNT and person.is_active and scope.owns(person)
