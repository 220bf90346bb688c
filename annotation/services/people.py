"""Deactivating and erasing people. Their annotations stay either way."""

import secrets

from django.contrib.admin.models import LogEntry
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.hashers import make_password
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.models import Session
from django.db.models import CASCADE, Q
from django.utils import timezone

from accounts.models import AccountRequest, User
from annotation.errors import Conflict
from annotation.models import Hold, Membership, Seat
from annotation.services.holds import drop_holds_of
from annotation.services.pools import open_pool
from annotation.sql.locks import writing

# What the counting of annotations rests on. Every other row that belongs to a person is erased.
_KEPT = (Membership, Seat)


def deactivate(user: User) -> None:
    """The person can neither log in nor annotate, and the pairs they hold go to others."""
    with writing():
        User.objects.filter(pk=user.pk).update(is_active=False)
        user.links.all().delete()
    user.is_active = False
    for pool_id in set(Hold.objects.filter(annotator=user).values_list("pool_id", flat=True)):
        with open_pool(pool_id) as pool:
            drop_holds_of(pool, user.pk)


def erase(user: User) -> str | None:
    """Remove all that tells who the person is. Returns the pseudonym, if any work needs one."""
    if user.kind == User.Kind.SIMULATED:
        raise Conflict(f"{user} is no person, and must stay marked as simulated.")
    deactivate(user)
    _renumber_browsers(user)
    sessions = _sessions_of(user)
    with writing():
        Session.objects.filter(pk__in=sessions).delete()
        about = Q(content_type=ContentType.objects.get_for_model(User), object_id=str(user.pk))
        LogEntry.objects.filter(about).delete()
        AccountRequest.objects.filter(username=user.username).delete()
        if not user.annotations.exists():
            user.delete()
            return None
        for relation in User._meta.related_objects:
            if relation.on_delete is CASCADE and relation.field.model not in _KEPT:
                relation.field.model._base_manager.filter(**{relation.field.name: user}).delete()
        # The standing stays, or an excluded person's work would count again.
        user.memberships.update(
            role=Membership.Role.ANNOTATOR, languages=[], standing_reason="", daily_goal=None
        )
        blank = User(
            pk=user.pk,
            username=f"erased-{secrets.token_hex(4)}",
            kind=User.Kind.ERASED,
            password=make_password(None),
            is_active=False,
            date_joined=timezone.now(),
        )
        blank.save()
    return blank.username


def _renumber_browsers(user: User) -> None:
    """A visitor's cookie keeps its number, which would tie the old work to their next visit."""
    seats = list(user.seats.exclude(browser=0).values_list("pool_id", "browser"))
    fresh = {browser: 1 + secrets.randbits(52) for _, browser in seats}
    for pool_id, browser in seats:
        with open_pool(pool_id):
            for rows in (user.seats, user.annotations):
                rows.filter(pool=pool_id, browser=browser).update(browser=fresh[browser])


def _sessions_of(user: User) -> list[str]:
    """Those logged in as the person, and those that name them as a study's participant."""
    return [
        session.pk
        for session in Session.objects.iterator()
        if any(
            str(value) == str(user.pk) and (key == SESSION_KEY or key.startswith("participant:"))
            for key, value in session.get_decoded().items()
        )
    ]
