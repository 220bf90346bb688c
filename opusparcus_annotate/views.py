"""The health check and the error pages. None needs a session, so all work without a database."""

import logging

from django.core.exceptions import DisallowedHost
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from annotation.api import protocol

_SET_THE_URL = "If you run the server, set OPUSPARCUS_URL to the address that users type."

logger = logging.getLogger(__name__)


def health(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
        text, status = "ok\n", 200
    except Error:
        text, status = "The database does not answer.\n", 503
    return HttpResponse(text, "text/plain", status, headers={"Cache-Control": "no-store"})


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        advice = f"The server has not been told that it lives at this address. {_SET_THE_URL}"
        return _error(request, 400, "Unknown address", advice)
    return _error(request, 400, "Bad request", "The request is malformed or too large.")


def upload_refused(request: HttpRequest) -> HttpResponse:
    return _error(request, 400, "Not logged in", "Log in before you send a file.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _error(request, 403, "Not allowed", "Your account may not see or do this.")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    if _is_api(request):
        return protocol.csrf_failure(request, reason)
    advice = "Go back, reload the page and send the form again. The site needs its cookies."
    if reason.startswith(("Origin", "Referer")):
        advice = f"The form did not come from this site's own address. {_SET_THE_URL}"
    return _error(request, 403, "The form was not accepted", advice)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _error(request, 404, "Not found", "There is nothing at this address.")


def server_error(request: HttpRequest) -> HttpResponse:
    return _error(request, 500, "Something went wrong", "The server's log has the details.")


def unavailable(request: HttpRequest, error: Exception) -> HttpResponse:
    logger.error("The database did not answer: %s", error)
    advice = "The server cannot use its database just now. Try again in a moment."
    return _error(request, 503, "Temporarily unavailable", advice)


def _is_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/")


def _error(request: HttpRequest, status: int, title: str, advice: str) -> HttpResponse:
    if _is_api(request):
        return protocol.json_response({"error": advice}, status)
    page = render_to_string("error.html", {"title": title, "advice": advice})
    return HttpResponse(page, status=status)
