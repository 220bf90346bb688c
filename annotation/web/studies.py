"""A study link: consent first, then the annotation page, then the completion code."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from accounts.addresses import address_digest
from annotation.errors import NotFound
from annotation.languages import language_name
from annotation.models import Participant, Project, Study
from annotation.services.studies import Stage, admit, is_participant_id, require_free_place, review
from annotation.web.access import participant_session_key
from annotation.web.pages import annotator_page
from annotation.web.study_links import ID_PARAMETER, end_session, start_session, study_path


@annotator_page
def study_page(request: HttpRequest, token: str) -> HttpResponse:
    study = Study.objects.select_related("project").filter(token=token).first()
    if study is None:
        raise NotFound("There is no study at this address. Check that the link is whole.")
    if request.method == "POST":
        typed = request.POST.get(ID_PARAMETER, "").strip()
        admitted = admit(study, typed, address_digest(request))
        start_session(request, admitted)
        return redirect(study_path(study, admitted.external_id))

    given = request.GET.get(ID_PARAMETER, "").strip()
    external_id = given if is_participant_id(given) else ""
    participant = _at_this_browser(request, study, external_id)
    if participant is None:
        if external_id and not study.participants.filter(external_id__iexact=external_id).exists():
            require_free_place(study, address_digest(request))  # before they read the consent
        context = {"external_id": external_id, "language": language_name(study.language)}
        return render(request, "annotator/consent.html", {"study": study, **context})
    stage = review(participant)
    if stage == Stage.WORKING:
        return redirect("annotate", study.project.name)
    return render(request, "annotator/study_end.html", {"study": study, "stage": stage})


@require_POST
@annotator_page
def leave_study(request: HttpRequest, project: str) -> HttpResponse:
    end_session(request, Project.objects.named(project).pk)
    return redirect("home")


def _at_this_browser(request: HttpRequest, study: Study, external_id: str) -> Participant | None:
    user_id = request.session.get(participant_session_key(study.project_id))
    participant = study.participants.filter(user=user_id).first() if user_id else None
    if participant and external_id.lower() in ("", participant.external_id.lower()):
        return participant
    return None
