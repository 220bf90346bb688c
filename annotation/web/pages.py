"""What the annotator's pages have in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from annotation.errors import NotLoggedIn, UserError
from annotation.web.desk import Desk
from annotation.web.study_links import study_path

View = Callable[..., HttpResponse]


def annotator_page(view: View) -> View:
    """A personal page: never cached, and with a UserError shown as a message."""

    @wraps(view)
    def page(request: HttpRequest, **arguments: Any) -> HttpResponse:
        get_token(request)  # sets the CSRF cookie
        try:
            return view(request, **arguments)
        except NotLoggedIn:
            return redirect_to_login(request.get_full_path())
        except UserError as error:
            return render(request, "annotator/refused.html", {"error": error}, status=error.status)

    return never_cache(page)


def connection_settings(request: HttpRequest, desk: Desk) -> dict[str, str]:
    """What server.js needs in order to save under this person's name."""
    if desk.participant:
        login = study_path(desk.participant.study, desk.participant.external_id)
    else:
        login = f"{reverse('login')}?{urlencode({'next': request.get_full_path()})}"
    return {
        "owner": desk.owner,
        "csrf": get_token(request),
        "next": reverse("api:next"),
        "annotations": reverse("api:annotations"),
        "notes": reverse("api:notes"),
        "whoami": reverse("whoami", args=[desk.project.name]),
        "progress": reverse("progress", args=[desk.project.name]),
        "login": login,
    }
