"""What an open page asks the server besides pairs. Neither call stores anything."""

from dataclasses import asdict

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.views.decorators.cache import never_cache

from accounts.identity import Annotator
from accounts.visitors import browser_of
from annotation.api.protocol import json_response
from annotation.errors import UserError
from annotation.models import Project
from annotation.reports.motivation import answered_since
from annotation.web.access import known_annotator
from annotation.web.desk import open_desk, owner_mark


@never_cache
def whoami(request: HttpRequest, project: str) -> HttpResponse:
    """Whose answers this browser may send now, and a CSRF token to send them with."""
    try:
        found = Project.objects.named(project)
    except UserError as error:
        return json_response({"error": str(error)}, error.status)
    who = known_annotator(request, found.pk, found.is_public)
    if who is None and found.is_public:
        who = Annotator(0, browser_of(request))
    return json_response({"owner": who and owner_mark(who), "csrf": get_token(request)})


@never_cache
def progress(request: HttpRequest, project: str) -> HttpResponse:
    """The browser says when its day began, as only it knows the person's time zone."""
    try:
        desk = open_desk(request, Project.objects.named(project))
        midnight = request.GET.get("midnight", "")
        if not (midnight.isascii() and midnight.isdigit() and len(midnight) < 16):
            raise UserError('"midnight" must be a time in milliseconds since 1970.')
    except UserError as error:
        return json_response({"error": str(error)}, error.status)
    pools = [language.pool for language in desk.languages]
    return json_response(
        {
            "total": desk.total,
            "today": answered_since(desk.who, pools, int(midnight))
            if desk.who and desk.daily_goal
            else None,
            "team": {language.code: asdict(language.team) for language in desk.languages},
        }
    )
