"""Approve or decline the people who have asked for an account."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.models import AccountRequest
from annotation.admin.fields import LanguagesField
from annotation.admin.people_forms import project_field
from annotation.admin.scope import Scope, scope_of
from annotation.errors import UserError
from annotation.models.projects import DEFAULT_PROJECT
from annotation.services.members import admit
from annotation.services.passwords import note_access

LISTED_REQUESTS = 30


class ApprovalForm(forms.Form):
    languages = LanguagesField()

    def __init__(self, data: Any, wish: AccountRequest, scope: Scope) -> None:
        super().__init__(data, auto_id=f"request-{wish.pk}-%s", label_suffix="")
        self.wish = wish
        self.initial = {"languages": wish.languages}
        field = self.fields["project"] = project_field(scope)
        if not field.disabled:
            field.initial = wish.project or DEFAULT_PROJECT


def approval_forms(scope: Scope, most: int) -> dict[str, Any]:
    """The oldest requests, and the number of all."""
    pending = scope.account_requests()
    return {
        "approvals": [ApprovalForm(None, wish, scope) for wish in pending[:most]],
        "waiting": pending.count(),
    }


def account_requests(request: HttpRequest) -> HttpResponse:
    scope = scope_of(request)
    if request.method == "POST":
        try:
            messages.success(request, _decide(request.POST, scope))
        except UserError as error:
            messages.error(request, str(error))
        left = scope.account_requests().exists()
        return redirect("admin:account_requests" if left else "admin:index")
    context = {"title": "Account requests"} | approval_forms(scope, LISTED_REQUESTS)
    return render(request, "admin/requests.html", admin.site.each_context(request) | context)


def _decide(posted: Any, scope: Scope) -> str:
    wishes = {str(wish.pk): wish for wish in scope.account_requests()}
    if posted.get("decision") == "decline listed":
        listed = [wishes[pk].pk for pk in posted.getlist("request") if pk in wishes]
        AccountRequest.objects.filter(pk__in=listed).delete()
        return f"Declined {len(listed)}."
    wish = wishes.get(posted.get("request", ""))
    if wish is None:
        raise UserError("That request has been dealt with already.")
    if posted.get("decision") == "decline":
        wish.delete()
        return f"Declined {wish.username}."
    form = ApprovalForm(posted, wish, scope)
    if not form.is_valid():
        name, problems = next(iter(form.errors.items()))
        raise UserError(f"{wish.username} is still waiting. {name.capitalize()}: {problems[0]}")
    person = admit(wish, form.cleaned_data["project"], form.cleaned_data["languages"])
    note_access(person, scope.user)  # a lead can send a request in any name
    return f"Approved {wish.username}. Tell them that they can log in with the password they chose."
