"""Cells and fields that several admin pages share. All text is escaped here."""

from typing import Any

from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.text import Truncator

from accounts.models import User
from annotation.languages import language_name
from annotation.models import Annotation, Membership, Pair
from annotation.models.annotations import Kind
from annotation.reports.selection import local_time
from annotation.scales import Scale

LISTED_CHARACTERS = 200


def link(text: object, route: str, *args: object, **query: Any) -> SafeString:
    return format_html('<a href="{}">{}</a>', reverse(route, args=args, query=query), text)


def badge(text: str, tone: str = "") -> SafeString:
    return format_html('<span class="badge {}">{}</span>', tone, text)


def label_html(scale: Scale, code: int) -> SafeString:
    """The colour is an attribute of a picture: one list mixes scales, and styles are forbidden."""
    label = scale.labels[code]
    same = label.name.casefold() == label.value.casefold()
    return format_html(
        '<span class="label"><svg class="swatch" viewBox="0 0 2 2" aria-hidden="true">'
        '<circle cx="1" cy="1" r="1" fill="{}"/></svg>{}</span>',
        label.colour,
        label.name if same else f"{label.value} {label.name}",
    )


def sentences_html(pair: Pair, limit: int | None = LISTED_CHARACTERS) -> SafeString:
    return format_html_join(
        "",
        '<span class="sentence" dir="auto" lang="{}">{}</span> ',
        (
            (pair.pool.language, Truncator(text).chars(limit) if limit and text[limit:] else text)
            for text in (pair.sentence1, pair.sentence2)
        ),
    )


def person_html(user: User) -> SafeString:
    return link(user.username, "admin:accounts_user_change", user.pk)


def time_text(ms: int | None) -> str:
    return "unknown" if ms is None else f"{local_time(ms):%Y-%m-%d %H:%M:%S}"


def counting_html(annotation: Annotation) -> SafeString:
    if annotation.kind != Kind.RATING:
        return badge(annotation.get_kind_display())
    return badge("Counted", "good") if annotation.counted else badge("Not counted", "warning")


def status_html(pair: Pair) -> SafeString:
    tones: dict[int, str] = {Pair.Status.ACCEPTED: "good", Pair.Status.DISCARDED: "warning"}
    return badge(pair.get_status_display(), tones.get(pair.status, ""))


def languages_text(member: Membership) -> str:
    unassigned = "any language" if member.role == Membership.Role.LEAD else ""
    return ", ".join(map(language_name, member.languages)) or unassigned


def standing_html(member: Membership) -> str:
    counts = member.standing not in Membership.NOT_COUNTING
    return "" if counts else badge(member.get_standing_display(), "error")
