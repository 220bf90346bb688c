"""The tutorial and the entry test: one pair a page, as plain forms."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from annotation.errors import NotFound, UserError
from annotation.models import Annotation, Membership, Pair, Pool, Project
from annotation.models.annotations import Kind
from annotation.reports.training import needed, progress
from annotation.services.training import answer_step, conclude
from annotation.stats.checks import is_right
from annotation.web.access import identify
from annotation.web.desk import Desk, open_desk
from annotation.web.pages import annotator_page


@annotator_page
@require_http_methods(["GET", "HEAD", "POST"])
def training(request: HttpRequest, project: str, language: str) -> HttpResponse:
    desk = open_desk(request, Project.objects.named(project))
    pool = next((open.pool for open in desk.languages if open.code == language), None)
    if pool is None:
        raise NotFound("There are no pairs for you in this language.")
    outcome = desk.membership.training if desk.membership else Membership.Training.PENDING
    work_url = reverse("annotate", args=[project], query={"language": language})
    if request.method == "POST":
        return redirect(_submit(request, desk.project, pool, outcome) or work_url)
    if outcome == Membership.Training.FAILED and desk.participant:
        return redirect(work_url)  # which leads on to the study's own last page

    context = {"project": desk.project, "scale": desk.project.scale, "language": language}
    if feedback := _feedback(request, desk, pool):
        return render(request, "training/feedback.html", context | feedback)
    reached = progress(desk.project, pool, desk.who and desk.who.user_id)
    context["score"] = reached.score
    if outcome != Membership.Training.PENDING or reached.step is None:
        passed = outcome == Membership.Training.PASSED or (
            outcome == Membership.Training.PENDING and reached.passed
        )
        return render(request, "training/outcome.html", context | {"passed": passed})
    step = reached.step
    context |= {
        "step": step,
        "pair": Pair.objects.get(pk=step.pair_id),
        "is_visitor": desk.is_visitor,
        "is_tutorial": step.kind == Kind.TUTORIAL,
        "needed": needed(desk.project, step.total),
    }
    return render(request, "training/question.html", context)


def _submit(request: HttpRequest, project: Project, pool: Pool, outcome: str) -> str | None:
    """Where to go next; None for the annotation page."""
    if outcome != Membership.Training.PENDING:
        return request.path if "label" in request.POST else None
    who = identify(request, project.pk, project.is_public)
    if "label" not in request.POST:
        conclude(project, pool, who)
        return None
    label = request.POST["label"]
    kind, pair_id = (_number(request.POST.get(name, "")) for name in ("kind", "pair"))
    step = answer_step(project, pool, who, kind, pair_id, label)
    if step and step.kind == Kind.TUTORIAL:
        return f"{request.path}?answered={pair_id}"
    return request.path


def _feedback(request: HttpRequest, desk: Desk, pool: Pool) -> dict[str, Any] | None:
    """Only for a pair that this browser has answered in the tutorial."""
    if "answered" not in request.GET or desk.who is None:
        return None
    answer = (
        Annotation.objects.select_related("pair")
        .filter(pair=_number(request.GET["answered"]), pool=pool, kind=Kind.TUTORIAL)
        .filter(annotator=desk.who.user_id, browser=desk.who.browser)
        .first()
    )
    if answer is None or answer.pair.check_code is None:
        return None
    scale, given, right = desk.project.scale, answer.label_code, answer.pair.check_code
    return {
        "pair": answer.pair,
        "given": scale.labels[given],
        "given_code": given,
        "right": scale.labels[right],
        "accepted": is_right(scale, right, given),
    }


def _number(text: str) -> int:
    if not (text.isdecimal() and len(text) <= 18):
        raise UserError("This is not a step of the tutorial or the entry test.")
    return int(text)
