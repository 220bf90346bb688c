"""Who is annotating in a project. Private and public projects differ here and nowhere else."""

from django.http import HttpRequest

from accounts.identity import Annotator
from accounts.rate_limit import seconds_to_wait
from accounts.visitors import admit_visitor, known_visitor
from annotation.errors import NotLoggedIn, TooManyRequests


def participant_session_key(project_id: int) -> str:
    """A study participant is not logged in: the session names them for one project only."""
    return f"participant:{project_id}"


def studied_projects(request: HttpRequest) -> list[int]:
    """The ids of the projects in which this session is a participant."""
    keys = (key.partition(":") for key in request.session.keys())  # noqa: SIM118
    return [int(project_id) for kind, _, project_id in keys if kind == "participant"]


def known_annotator(request: HttpRequest, project_id: int, is_public: bool) -> Annotator | None:
    """Stores nothing, so that pages can ask. None for a new visitor or a missing login."""
    if participant_id := request.session.get(participant_session_key(project_id)):
        return Annotator(participant_id)
    if is_public:
        return known_visitor(request)
    return Annotator(request.user.pk) if request.user.is_authenticated else None


def identify(request: HttpRequest, project_id: int, is_public: bool) -> Annotator:
    """The annotator behind a request that writes. A new visitor is created."""
    if is_public and participant_session_key(project_id) not in request.session:
        if seconds := seconds_to_wait(request):
            raise TooManyRequests("Too many requests are coming from your network.", seconds)
        return admit_visitor(request)
    who = known_annotator(request, project_id, is_public)
    if who is None:
        raise NotLoggedIn("Log in to annotate.")
    return who
