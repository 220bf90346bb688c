"""Slow down the guessing of passwords, without letting a stranger lock anyone out.

Failures count against where they came from, never against an account alone. A browser that has
logged in to an account has an allowance of its own, so even someone at the same address cannot use
it up.
"""

import math
import secrets
import unicodedata
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.sessions.backends.db import SessionStore
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render

from accounts import tallies
from accounts.addresses import client_address
from accounts.cookies import set_lasting_cookie

WINDOW_SECONDS = 600
TRIES = 8  # for one account, from one address or one known browser
TRIES_PER_ADDRESS = 100  # for all accounts together: room for a class's typing mistakes
UNDER_ATTACK = 40  # with this many failures on an account, each address gets a single try

_COOKIE = "known_browser"

View = Callable[..., HttpResponseBase]


def throttled(login_view: View) -> View:
    """Wrap a view that redirects when, and only when, the password was right."""

    @wraps(login_view)
    def view(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if request.method != "POST":
            return login_view(request, *args, **kwargs)
        typed = request.POST.get("username", "").strip()[:200]
        name = unicodedata.normalize("NFKC", typed)
        attempt = _Attempt(request, name)
        if seconds := attempt.begin():
            return too_many_tries(request, seconds)
        response = login_view(request, *args, **kwargs)
        if response.status_code == 302:
            attempt.succeed()
            welcome(response, name)
        return response

    return view


def welcome(response: HttpResponseBase, name: str) -> None:
    """Mark this browser as one that has logged in to the account."""
    set_lasting_cookie(response, _COOKIE, _signer(name).sign(secrets.token_hex(8)))
    SessionStore.clear_expired()  # logging in is what adds sessions, and nobody runs a cron job


def too_many_tries(request: HttpRequest, seconds: int) -> HttpResponse:
    context = {"minutes": math.ceil(seconds / 60)}
    response = render(request, "accounts/too_many_tries.html", context, status=429)
    response["Retry-After"] = str(seconds)
    return response


class _Attempt:
    """It counts as a failure until it succeeds, so that parallel guesses gain nothing."""

    def __init__(self, request: HttpRequest, name: str) -> None:
        address = client_address(request)
        try:
            browser = _signer(name).unsign(request.COOKIES.get(_COOKIE, ""))
        except signing.BadSignature:
            browser = ""
        self.is_known = bool(browser)
        self.own = f"login by {browser or address} as {name}"
        self.address, self.account = f"login by {address}", f"login as {name}"

    def begin(self) -> int:
        """The seconds to wait, or 0 if the password may be checked."""
        allowed = TRIES
        if not self.is_known:
            # First, so that one address cannot add a row for every name that it makes up.
            from_address = tallies.add(self.address, WINDOW_SECONDS)
            if from_address.times > TRIES_PER_ADDRESS:
                return from_address.seconds_left
            if tallies.read(self.account) >= UNDER_ATTACK:
                allowed = 1
        own = tallies.add(self.own, WINDOW_SECONDS)
        if own.times > allowed:
            if not self.is_known:
                tallies.take_back(self.address)  # one stubborn pupil does not shut out the class
            return own.seconds_left
        if not self.is_known:
            tallies.add(self.account, WINDOW_SECONDS)
        return 0

    def succeed(self) -> None:
        tallies.clear(self.own)
        if not self.is_known:
            tallies.take_back(self.address, self.account)


def _signer(name: str) -> signing.Signer:
    return signing.Signer(salt=f"known browser of {name}")
