"""Ask before anything is deleted, and do not keep the browser waiting for a large deletion."""

import logging
import threading
from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.db import connection
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.errors import UserError

ROWS_AT_ONCE = 10_000
WAIT_SECONDS = 1.0

logger = logging.getLogger(__name__)


def is_confirmed(request: HttpRequest) -> bool:
    return request.POST.get("post") == "yes"


def ask(
    request: HttpRequest, title: str, facts: list[str], button: str, back: str, **hidden: object
) -> HttpResponse:
    """A page that sends the same request again, confirmed, with the `hidden` values added."""
    again = [
        (name, value)
        for name, values in request.POST.lists()
        if name not in ("csrfmiddlewaretoken", "post", *hidden)
        for value in values
    ]
    context = {"title": title, "facts": facts, "button": button, "back": back}
    context["again"] = [*again, *hidden.items()]  # type: ignore[list-item]
    return render(request, "admin/confirm.html", admin.site.each_context(request) | context)


def as_confirmed(request: HttpRequest, doomed: QuerySet[Any]) -> QuerySet[Any]:
    """Without the rows that have come since the question gave their number and the `newest` id."""
    newest = request.POST.get("newest", "")
    return doomed.filter(pk__lte=int(newest[:18])) if newest.isdecimal() else doomed


def carry_out(request: HttpRequest, deletion: Callable[[], object], rows: int, done: str) -> None:
    """A large deletion goes on in a thread. Cut short, it leaves whole rows and right counters."""
    if rows <= ROWS_AT_ONCE:
        deletion()
        messages.success(request, done)
        return
    failures: list[Exception] = []

    def work() -> None:
        try:
            deletion()
        except Exception as error:
            failures.append(error)
            if not isinstance(error, UserError):
                logger.exception("A deletion stopped before its end.")
        finally:
            connection.close()

    thread = threading.Thread(target=work, name="deletion", daemon=True)
    thread.start()
    thread.join(WAIT_SECONDS)
    if failures:
        raise failures[0]
    if thread.is_alive():
        done = (
            "The deletion goes on in the background, and the counts fall as it does. "
            "If the server stops before it is over, delete again."
        )
    messages.success(request, done)
