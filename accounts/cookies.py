from django.conf import settings
from django.http.response import HttpResponseBase

_LONGEST_SECONDS = 400 * 24 * 3600  # that browsers allow


def set_lasting_cookie(response: HttpResponseBase, name: str, value: str) -> None:
    response.set_cookie(
        name,
        value,
        max_age=_LONGEST_SECONDS,
        path=settings.SESSION_COOKIE_PATH,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
