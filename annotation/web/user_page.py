"""The page behind the user name: languages, goal, leaderboard, password and latest annotations."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.models import User
from annotation.errors import NotLoggedIn
from annotation.models import Note, Project
from annotation.reports import motivation
from annotation.services.goals import set_daily_goal
from annotation.web.access import identify
from annotation.web.desk import Desk, desks_of, likeliest, open_desk
from annotation.web.history import latest_entries
from annotation.web.pages import annotator_page, connection_settings


class GoalForm(forms.Form):
    goal = forms.IntegerField(required=False, min_value=0, max_value=motivation.MAX_DAILY_GOAL)


class PasswordForm(PasswordChangeForm):
    def __init__(self, user: User, data: Any) -> None:
        super().__init__(user, data, label_suffix="")
        del self.fields["old_password"].widget.attrs["autofocus"]


@annotator_page
def account_page(request: HttpRequest) -> HttpResponse:
    """The user page of the person's likeliest project; without one, just the password."""
    likely = likeliest(desks_of(request))
    if not likely and not request.user.is_authenticated:
        raise NotLoggedIn("Log in to see your page.")
    return _user_page(request, likely[0] if likely else None)


@annotator_page
def user_page(request: HttpRequest, project: str) -> HttpResponse:
    return _user_page(request, open_desk(request, Project.objects.named(project)))


def _user_page(request: HttpRequest, desk: Desk | None) -> HttpResponse:
    goal_form = GoalForm(request.POST if "goal" in request.POST else None)
    if desk and goal_form.is_valid():
        who = identify(request, desk.project.pk, desk.project.is_public)
        set_daily_goal(desk.project, who.user_id, goal_form.cleaned_data["goal"] or None)
        return redirect(request.path)

    password_form = None
    if isinstance(request.user, User):
        changing = "old_password" in request.POST
        password_form = PasswordForm(request.user, request.POST if changing else None)
        if password_form.is_valid():
            update_session_auth_hash(request, password_form.save())
            messages.success(request, "Your password has been changed.")
            return redirect(request.path)

    context = {"goal_form": goal_form, "password_form": password_form}
    return render(request, "annotator/user.html", context | (_work(request, desk) if desk else {}))


def _work(request: HttpRequest, desk: Desk) -> dict[str, Any]:
    project = desk.project
    competes = project.leaderboard and not desk.participant
    others = [other for other in desks_of(request) if other.project != project and other.languages]
    return {
        "desk": desk,
        "scale": project.scale,
        "entries": latest_entries(desk),
        "milestone": motivation.next_milestone(desk.total),
        "step": motivation.step_of(project),
        "max_goal": motivation.MAX_DAILY_GOAL,
        "note_length": Note.MAX_LENGTH,
        "competes": competes,
        "ranks": motivation.leaderboard(project, desk.who and desk.who.user_id) if competes else [],
        "has_other_projects": bool(others),
        "page_settings": connection_settings(request, desk),
    }
