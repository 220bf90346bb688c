"""Visitors to public projects: known by address, and by a cookie once they have one."""

import secrets
from collections.abc import Callable
from dataclasses import astuple, dataclass

from django.contrib.auth.hashers import make_password
from django.core import signing
from django.db import IntegrityError, connection, transaction
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from accounts import passers_by
from accounts.addresses import address_digest
from accounts.cookies import set_lasting_cookie
from accounts.identity import Annotator
from accounts.keys import key_for
from accounts.models import Address, User

COOKIE = "visitor"
MOST_ADDRESSES = 1000  # for one visitor: years of commuting, but not a whole IPv6 network


@dataclass
class _Cookie:
    browser: int
    name: str = ""
    last_address: str = ""


def browser_of(request: HttpRequest) -> int:
    """This browser's number. Asking gives it a cookie and stores nothing."""
    return _cookie(request).browser


def known_visitor(request: HttpRequest) -> Annotator | None:
    """The visitor behind this request, if they have been seen. It stores nothing."""
    cookie = _cookie(request)
    user_id = _named(cookie.name) or _at(address_digest(request))
    return Annotator(user_id, cookie.browser) if user_id else None


def admit_visitor(request: HttpRequest) -> Annotator:
    """The visitor behind this request, who is created if both cookie and address are new."""
    cookie = _cookie(request)
    digest = address_digest(request)
    user_id = _named(cookie.name)
    if user_id is None:
        user = User.objects.filter(addresses__digest=digest).first() or _create(digest)
        user_id, cookie.name = user.pk, user.username
    elif cookie.last_address != digest[:16]:
        _claim(digest, user_id)
    cookie.last_address = digest[:16]
    return Annotator(user_id, cookie.browser)


def visitor_cookie_middleware(
    get_response: Callable[[HttpRequest], HttpResponseBase],
) -> Callable[[HttpRequest], HttpResponseBase]:
    def set_cookie(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if cookie := request.META.get("opusparcus.visitor"):
            value = _signer().sign_object(astuple(cookie))
            if value != request.COOKIES.get(COOKIE):
                set_lasting_cookie(response, COOKIE, value)
        return response

    return set_cookie


def _cookie(request: HttpRequest) -> _Cookie:
    if "opusparcus.visitor" not in request.META:
        try:
            cookie = _Cookie(*_signer().unsign_object(request.COOKIES.get(COOKIE, "")))
        except signing.BadSignature:
            cookie = _Cookie(browser=1 + secrets.randbits(52))  # exact in JavaScript
        request.META["opusparcus.visitor"] = cookie
    return request.META["opusparcus.visitor"]


def _signer() -> signing.Signer:
    return signing.Signer(key=key_for("visitor cookies").hex(), fallback_keys=[])


def _named(name: str) -> int | None:
    if not name:
        return None
    # This runs for every answer, and building an ORM query costs more than running it.
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT id FROM accounts_user WHERE username = %s AND kind = %s",
            [name, User.Kind.VISITOR.value],
        )
        found = cursor.fetchall()
    return found[0][0] if found else None


def _claim(digest: str, user_id: int) -> None:
    if Address.objects.filter(visitor_id=user_id).count() < MOST_ADDRESSES:
        Address.objects.get_or_create(digest=digest, defaults={"visitor_id": user_id})


def _at(digest: str) -> int | None:
    return Address.objects.filter(digest=digest).values_list("visitor_id", flat=True).first()


def _create(digest: str) -> User:
    try:
        with transaction.atomic():
            user = User.objects.create(
                username=f"visitor-{secrets.token_hex(5)}",
                kind=User.Kind.VISITOR,
                password=make_password(None),
            )
            Address.objects.create(digest=digest, visitor=user)
    except IntegrityError:  # another browser at this address came at the same moment
        return User.objects.get(addresses__digest=digest)
    if user.pk % passers_by.SWEEP_EVERY == 0:
        passers_by.forget_passers_by()
    return user
