from contextlib import suppress
from typing import Any

from django.http import HttpRequest

from accounts.identity import Annotator
from annotation.api.protocol import Body, json_call
from annotation.errors import NotFound
from annotation.languages import language_code
from annotation.models import Note, Project
from annotation.models.projects import DEFAULT_PROJECT
from annotation.services import annotating, screening, tickets
from annotation.services.annotating import MAX_HOLD, Serving
from annotation.services.seating import require_language
from annotation.sql.statements import Frequent, rows
from annotation.web.access import identify

_PROJECT_OF_POOL = Frequent("""
SELECT j.id, j.access FROM annotation_pool o JOIN annotation_project j ON j.id = o.project_id
WHERE o.id = :pool
""")
_PROJECT_AND_POOL = """
SELECT j.id, j.access, o.id FROM annotation_project j
LEFT JOIN annotation_pool o ON o.project_id = j.id AND o.language = :language WHERE j.name = :name
"""


@json_call
def next_pairs(request: HttpRequest, body: Body) -> dict[str, Any]:
    name, hold = body.text("project", DEFAULT_PROJECT), _hold(body)
    language = language_code(body.text("language"))
    found = rows(_PROJECT_AND_POOL, name=name, language=language)
    if not found:
        raise NotFound(f"There is no project named {name!r}.")
    project_id, access, pool_id = found[0]
    who = identify(request, project_id, access == Project.Access.PUBLIC)
    if pool_id is None:
        require_language(project_id, who, language)
        return _present(Serving("done", [], 0))
    return _present(annotating.next_pairs(pool_id, who, hold))


@json_call
def save_annotation(request: HttpRequest, body: Body) -> dict[str, Any]:
    ticket, label, hold = body.text("ticket"), body.text("label"), _hold(body)
    revision, age_ms = body.whole_number("revision"), int(body.number("age_ms"))
    account = _account_with(request, ticket)
    who = account or _sender(request, ticket)
    serving = annotating.save_answer(
        ticket, who, label, hold, revision, age_ms, private_only=account is not None
    )
    if who.is_visitor:
        serving = screening.after_answer(tickets.pool_of(ticket), who.user_id, serving)
    return _present(serving)


@json_call
def save_note(request: HttpRequest, body: Body) -> dict[str, Any]:
    ticket, text = body.text("ticket"), body.text("text", longest=Note.MAX_LENGTH)
    annotating.leave_note(ticket, _sender(request, ticket), text)
    return {}


def _hold(body: Body) -> int:
    hold = body.whole_number("hold", MAX_HOLD)
    return 1 if hold is None else hold


def _account_with(request: HttpRequest, ticket: str) -> Annotator | None:
    """The logged-in person, if the ticket is theirs. That spares a query for its project."""
    if request.user.is_authenticated:
        with suppress(tickets.NotYours):
            tickets.unseal(ticket, account := Annotator(request.user.pk))
            return account
    return None


def _sender(request: HttpRequest, ticket: str) -> Annotator:
    found = rows(_PROJECT_OF_POOL, pool=tickets.pool_of(ticket))
    if not found:
        raise NotFound("This ticket belongs to no project.")
    project_id, access = found[0]
    return identify(request, project_id, access == Project.Access.PUBLIC)


def _present(serving: Serving) -> dict[str, Any]:
    answer = {
        "state": serving.state,
        "pairs": [pair._asdict() for pair in serving.pairs],
        "progress": {"mine": serving.answered},
    }
    return answer | {"notice": serving.notice} if serving.notice else answer
