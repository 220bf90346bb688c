"""One-time links, which stand in for a mail server."""

import hashlib
import secrets
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from accounts.models import Link, User

LIFETIME = timedelta(days=7)
FIRST_ADMIN_LIFETIME = timedelta(days=1)


def password_link(user: User, request: HttpRequest | None = None) -> str:
    """Whoever opens this chooses the user's password and is logged in. Earlier links end."""
    user.links.all().delete()
    return _issue(user, LIFETIME, request)


def first_admin_link() -> str:
    # Earlier ones stay good, because several servers may each have printed one.
    return _issue(None, FIRST_ADMIN_LIFETIME, None)


def has_admin() -> bool:
    return User.objects.filter(is_superuser=True, is_active=True).exists()


def find_link(token: str) -> Link | None:
    """The link with this token, if it can still be used."""
    live = Link.objects.filter(digest=_digest(token), expires__gt=timezone.now())
    link = live.select_related("user").first()
    if link is None:
        return None
    if (user := link.user) is None:
        return None if has_admin() else link
    can_log_in = user.is_active and user.kind == User.Kind.ACCOUNT
    return link if can_log_in and user.password == link.password else None


def use_up(link: Link) -> bool:
    """Call it in the transaction that acts on the link. Of two at once, only one gets True."""
    deleted, _ = Link.objects.filter(user=link.user).delete()
    return deleted > 0


def absolute_url(path: str, request: HttpRequest | None = None) -> str:
    """The full address of a path from `reverse`, to be sent to someone."""
    if settings.PUBLIC_URL.origin:
        return settings.PUBLIC_URL.origin + path
    if request is not None:
        return request.build_absolute_uri(path)
    remembered = settings.DATA_DIR / "local_origin"
    return (remembered.read_text() if remembered.exists() else "http://127.0.0.1:8000") + path


def remember_local_origin(origin: str) -> None:
    """So that links printed by other commands name the port that the server really uses."""
    draft = settings.DATA_DIR / f".{secrets.token_hex(8)}"
    try:
        draft.write_text(origin)
        draft.replace(settings.DATA_DIR / "local_origin")
    finally:
        draft.unlink(missing_ok=True)


def _issue(user: User | None, lifetime: timedelta, request: HttpRequest | None) -> str:
    token, now = secrets.token_hex(20), timezone.now()
    Link.objects.filter(expires__lte=now).delete()
    password = user.password if user else ""
    Link.objects.create(digest=_digest(token), user=user, password=password, expires=now + lifetime)
    return absolute_url(reverse("link", args=[token]), request)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
