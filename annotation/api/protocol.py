"""JSON in and out. Every error is JSON too, and never a redirect."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import Any

import orjson
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse

from annotation.errors import TooManyRequests, UserError

MAX_BODY_BYTES = 16_384

logger = logging.getLogger(__name__)


class Body:
    """The fields of a JSON request, checked as they are read."""

    def __init__(self, request: HttpRequest) -> None:
        content = request.read(MAX_BODY_BYTES + 1)
        if len(content) > MAX_BODY_BYTES:
            raise UserError(f"The request is larger than {MAX_BODY_BYTES:,} bytes.")
        try:
            self.fields = orjson.loads(content)
        except orjson.JSONDecodeError:
            raise UserError("The request is not valid JSON.") from None
        if not isinstance(self.fields, dict):
            raise UserError("The request must be a JSON object.")

    def text(self, name: str, default: str | None = None, longest: int = 200) -> str:
        value = self.fields.get(name)
        value = default if value is None else value
        if not isinstance(value, str) or len(value) > longest or "\0" in value:
            raise UserError(f'"{name}" must be a string of at most {longest} characters, no NUL.')
        return value

    def whole_number(self, name: str, highest: int = 2**53) -> int | None:
        value = self.fields.get(name)
        if value is not None and (type(value) is not int or not 0 <= value <= highest):
            raise UserError(f'"{name}" must be a whole number from 0 to {highest}.')
        return value

    def number(self, name: str) -> float:
        value = self.fields.get(name)
        if value is not None and type(value) not in (int, float):
            raise UserError(f'"{name}" must be a number.')
        return value or 0


def json_response(content: dict[str, Any], status: int = 200) -> HttpResponse:
    return HttpResponse(orjson.dumps(content), content_type="application/json", status=status)


def json_call(
    view: Callable[[HttpRequest, Body], dict[str, Any]],
) -> Callable[[HttpRequest], HttpResponse]:
    @wraps(view)
    def call(request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            response = json_response({"error": "Use POST."}, 405)
            response["Allow"] = "POST"
            return response
        try:
            return json_response(view(request, Body(request)))
        except UserError as error:
            response = json_response({"error": str(error)}, error.status)
            if isinstance(error, TooManyRequests):
                response["Retry-After"] = error.seconds_to_wait
            return response
        except (OperationalError, InterfaceError) as error:
            logger.error("The database did not answer: %s", error)
            return json_response({"error": "The server cannot save just now. Try again."}, 503)

    return call


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    # "csrf" tells the page that the answer is worth sending again with a fresh token.
    return json_response({"error": f"The CSRF check failed: {reason}", "csrf": True}, 403)
