"""The adjudicator's queue: one pair a page, and one key a verdict."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotation.admin.pages import project_page, render_page
from annotation.errors import Conflict, UserError
from annotation.languages import language_name
from annotation.models import Pair, Pool, Project
from annotation.reports import disputes
from annotation.services.adjudication import give_verdict

MAX_KEY = 2**31 - 1


class Place(forms.Form):
    """Where in which queue the adjudicator is. It lives in the address, so Back works."""

    language = forms.CharField(required=False)
    queue = forms.ChoiceField(choices=disputes.QUEUES, required=False)
    pair = forms.IntegerField(required=False, min_value=1)
    after = forms.IntegerField(required=False, min_value=0, max_value=MAX_KEY)  # a position
    last = forms.IntegerField(required=False, min_value=1)  # the pair just left


class Verdict(forms.Form):
    pair = forms.IntegerField(min_value=1)
    seen = forms.IntegerField(required=False)  # the verdict that the page showed
    label = forms.CharField(required=False)  # empty withdraws it


@project_page("adjudicate/", "adjudicate", tab="Adjudicate", order=35)
def adjudicate(request: HttpRequest, project: Project) -> HttpResponse:
    place = _cleaned(Place(request.GET))
    queue = place["queue"] or "discarded"
    pairs = Pair.objects.visible().filter(pool__project=project).select_related("pool")
    if request.method == "POST":
        return redirect(request.path + _decide(request, pairs, queue))

    scale = project.scale
    waiting = {pool: disputes.waiting(pool, scale.trash_code) for pool in project.pools.all()}
    pair = get_object_or_404(pairs, pk=place["pair"]) if place["pair"] else None
    pool = pair.pool if pair else _pool(waiting, place["language"])
    if pool and not pair:
        pair = disputes.queue(pool, queue).filter(position__gt=place["after"] or 0).first()

    context: dict[str, Any] = {
        "scale": scale,
        "queue": queue,
        "queues": disputes.QUEUES,
        "language": pool and pool.language,
        "languages": [(p.language, language_name(p.language), n) for p, n in waiting.items()],
        "skipped": pair is None and pool and disputes.queue(pool, queue).exists(),
    }
    if last := place["last"] and pairs.filter(pk=place["last"]).first():
        context |= {"last": last, "back": _at(last, queue), "last_verdict": _verdict(project, last)}
    if pair:
        dispute = disputes.dispute(pair)
        context |= {
            "pair": pair,
            "given": [(code, scale.labels[code]) for code in dispute.codes],
            "notes": dispute.notes,
            "verdict": _verdict(project, pair),
            "skip": _after(pair, queue),
        }
    return render_page(request, project, "admin/quality/adjudicate.html", "Adjudicate", **context)


def _decide(request: HttpRequest, pairs: QuerySet[Pair], queue: str) -> str:
    """Store the verdict, and return the place to show next."""
    verdict = _cleaned(Verdict(request.POST))
    pair = get_object_or_404(pairs, pk=verdict["pair"])
    pair.verdict_code = verdict["seen"]
    try:
        give_verdict(pair, verdict["label"] or None)
    except Conflict as error:
        messages.error(request, str(error))
        return _at(pair, queue)
    return _after(pair, queue) if verdict["label"] else _at(pair, queue)


def _pool(waiting: dict[Pool, int], language: str) -> Pool | None:
    """The one asked for, or else the first with work to do."""
    return max(waiting, key=lambda p: (p.language == language, waiting[p] > 0), default=None)


def _cleaned(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise UserError(f"This request has a wrong {', '.join(form.errors)}.")
    return form.cleaned_data


def _verdict(project: Project, pair: Pair) -> str:
    return "" if pair.verdict_code is None else project.scale.labels[pair.verdict_code].name


def _at(pair: Pair, queue: str) -> str:
    return "?" + urlencode({"queue": queue, "pair": pair.pk})


def _after(pair: Pair, queue: str) -> str:
    place = {"language": pair.pool.language, "after": pair.position, "last": pair.pk}
    return "?" + urlencode({"queue": queue, **place})
