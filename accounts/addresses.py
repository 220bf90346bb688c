"""The client's network address. It is never stored: only its keyed hash is."""

import hmac
from ipaddress import IPv6Address, ip_address, ip_network

from django.conf import settings
from django.http import HttpRequest

from accounts.keys import key_for


def client_address(request: HttpRequest) -> str:
    """An IPv4 address or an IPv6 /64, as the outermost trusted proxy saw it."""
    text = request.META.get("REMOTE_ADDR", "")
    hops = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
    if 0 < settings.PROXY_COUNT <= len(hops):
        text = hops[-settings.PROXY_COUNT].strip() or text
    try:
        address = ip_address(_without_port(text))
    except ValueError:
        return text
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return str(address)


def address_digest(request: HttpRequest) -> str:
    return hmac.new(key_for("addresses"), client_address(request).encode(), "sha256").hexdigest()


def _without_port(text: str) -> str:
    """Some proxies write `192.0.2.1:50123` or `[2001:db8::1]:50123`, with a new port each time."""
    if text.startswith("["):
        return text[1:].partition("]")[0]
    return text.partition(":")[0] if text.count(":") == 1 else text
