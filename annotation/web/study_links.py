"""The address of a study, and the session that it opens."""

from django.contrib.auth import SESSION_KEY
from django.http import HttpRequest
from django.middleware.csrf import rotate_token
from django.urls import reverse

from annotation.models import Participant, Study
from annotation.sql.locks import writing
from annotation.web.access import participant_session_key

ID_PARAMETER = "PROLIFIC_PID"


def study_path(study: Study, external_id: str) -> str:
    return f"{reverse('study', args=[study.token])}?{ID_PARAMETER}={external_id}"


def start_session(request: HttpRequest, participant: Participant) -> None:
    """A participant has one session at a time, so that coming back adds no rows."""
    key = participant_session_key(participant.study.project_id)
    with writing():
        stored = Participant.objects.select_for_update().get(pk=participant.pk).session_key
        if stored and stored != request.session.session_key:
            earlier = type(request.session)(stored)
            if SESSION_KEY not in earlier:
                earlier.delete()
            elif earlier.pop(key, None):  # a lead who tried the link stays logged in
                earlier.save()
        request.session[key] = participant.user_id
        request.session.cycle_key()
        Participant.objects.filter(pk=participant.pk).update(
            session_key=request.session.session_key
        )
    rotate_token(request)  # as at a login: an open tab then notices that the person has changed


def end_session(request: HttpRequest, project_id: int) -> None:
    if request.session.pop(participant_session_key(project_id), None):
        if not request.session.keys():
            request.session.flush()
        rotate_token(request)
