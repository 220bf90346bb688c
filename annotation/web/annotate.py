"""The way to the annotation page, and the page."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from annotation.errors import Forbidden, NotLoggedIn
from annotation.languages import language_code, language_name
from annotation.models import Membership, Note, Project
from annotation.reports.motivation import MILESTONES
from annotation.services.annotating import MAX_HOLD
from annotation.services.holds import NEWCOMER_HOLD_SECONDS
from annotation.web.desk import Desk, Language, desks_of, likeliest, open_desk
from annotation.web.pages import annotator_page, connection_settings
from annotation.web.study_links import study_path

LANGUAGE_COOKIE = "annotating"
# What annotate.js imports. Named in the page, they arrive with it instead of a round trip later.
MODULES = [
    "site/keys.js",
    "site/sentences.js",
    "annotator/deck.js",
    "annotator/dom.js",
    "annotator/motivation.js",
    "annotator/outbox.js",
    "annotator/save-status.js",
    "annotator/server.js",
    "annotator/shelf.js",
    "annotator/supply.js",
]


@annotator_page
def home(request: HttpRequest) -> HttpResponse:
    desks = desks_of(request)
    likely = likeliest(desks)
    if len(likely) == 1:
        return _annotation_page(request, likely[0])
    return _choice(request, desks)


@annotator_page
def all_projects(request: HttpRequest) -> HttpResponse:
    return _choice(request, desks_of(request))


@annotator_page
def project_page(request: HttpRequest, project: str) -> HttpResponse:
    return _annotation_page(request, open_desk(request, Project.objects.named(project)))


def _choice(request: HttpRequest, desks: list[Desk]) -> HttpResponse:
    if not desks and not request.user.is_authenticated:
        raise NotLoggedIn("Log in to annotate.")
    if stocked := [desk for desk in desks if desk.languages]:
        return render(request, "annotator/choose.html", {"desks": stocked})
    led = Project.objects.led_by(request.user).filter(pk__in=[desk.project.pk for desk in desks])
    assigned = {code for desk in desks if desk.membership for code in desk.membership.languages}
    context = {
        "led": led.order_by("pk").first(),
        "assigned": sorted(map(language_name, assigned)),
        "is_open": any(desk.is_visitor for desk in desks),
    }
    return render(request, "annotator/empty.html", context)


def _annotation_page(request: HttpRequest, desk: Desk) -> HttpResponse:
    participant = desk.participant
    study_url = participant and study_path(participant.study, participant.external_id)
    if study_url and desk.membership and desk.membership.training == Membership.Training.FAILED:
        return redirect(study_url)
    language = _language(request, desk)
    if language is None:
        return _choice(request, [desk])

    project = desk.project
    page_settings = connection_settings(request, desk) | {
        "project": project.name,
        "language": language.code,
        "pool": language.pool.pk,
        "hold": MAX_HOLD,
        "renewMs": min(project.hold_seconds, NEWCOMER_HOLD_SECONDS) * 1000 // 3,
        "mine": language.mine,
        "elsewhere": desk.total - language.mine,
        "before": participant.answered_before if participant else 0,
        "milestones": [] if participant else MILESTONES,
        "training": reverse("training", args=[project.name, language.code]),
        "study": study_url,
    }
    context = {
        "desk": desk,
        "project": project,
        "scale": project.scale,
        "current": language,
        "language": language.code,
        "modules": MODULES,
        "note_length": Note.MAX_LENGTH,
        "page_settings": page_settings,
    }
    response = render(request, "annotator/annotate.html", context)
    if "language" in request.GET:
        response.set_cookie(
            LANGUAGE_COOKIE,
            f"{desk.owner}.{language.code}",
            path=settings.SESSION_COOKIE_PATH,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
    return response


def _language(request: HttpRequest, desk: Desk) -> Language | None:
    """The one asked for, else the one last chosen or worked on, else the only one."""
    by_code = {language.code: language for language in desk.languages}
    if asked := request.GET.get("language"):
        code = asked if asked in by_code else language_code(asked)
        if code not in by_code:
            raise Forbidden(f"There are no {language_name(code)} pairs for you in this project.")
        return by_code[code]
    owner, _, chosen = request.COOKIES.get(LANGUAGE_COOKIE, "").partition(".")
    if owner == desk.owner and chosen in by_code:
        return by_code[chosen]
    latest = max(desk.languages, key=lambda language: language.last_ms, default=None)
    return latest if latest and (latest.last_ms or len(by_code) == 1) else None
