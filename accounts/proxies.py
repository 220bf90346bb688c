"""Notice a wrong OPUSPARCUS_PROXY_COUNT, which would make all visitors one annotator."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.contrib import messages
from django.db import Error
from django.http import HttpRequest, HttpResponse

from accounts import tallies

_SEEN = "proxy seen"
_REMEMBER_SECONDS = 24 * 3600
_UNCOUNTED_PROXY = (
    "A reverse proxy seems to be in front of this server: requests carry X-Forwarded-For, but"
    " OPUSPARCUS_PROXY_COUNT is 0, so the header is ignored. Everyone behind the proxy counts as"
    " one visitor and shares one set of limits. If the proxy is yours, set"
    " OPUSPARCUS_PROXY_COUNT=1 and restart."
)

logger = logging.getLogger(__name__)
_quiet_until = 0.0


def notice_proxy() -> None:
    """Called for each request that came through a proxy while none is configured."""
    global _quiet_until
    if time.time() > _quiet_until:
        _quiet_until = time.time() + _REMEMBER_SECONDS
        logger.warning(_UNCOUNTED_PROXY)
        with suppress(Error):
            tallies.add(_SEEN, _REMEMBER_SECONDS)


def warning_of_proxies(
    page: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def view(request: HttpRequest) -> HttpResponse:
        if request.user.is_superuser and (warning := _warning(request)):
            messages.warning(request, warning)
        return page(request)

    return view


def _warning(request: HttpRequest) -> str:
    """What to tell an admin, going by their own request and by those of the last day."""
    header = request.META.get("HTTP_X_FORWARDED_FOR", "")
    hops = len(header.split(",")) if header else 0
    if settings.PROXY_COUNT == 0:
        return _UNCOUNTED_PROXY if hops or tallies.read(_SEEN) else ""
    if hops < settings.PROXY_COUNT:
        return (
            f"OPUSPARCUS_PROXY_COUNT is {settings.PROXY_COUNT}, but X-Forwarded-For lists {hops}"
            " in your request. Have each proxy add to that header, or lower the count: until then"
            " visitors cannot be told apart."
        )
    return ""
