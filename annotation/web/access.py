"""Who is annotating in a project. Private and public projects differ here and nowhere else."""

from django.http import HttpRequest

from accounts.identity import Annotator
from accounts.visitors import admit_visitor, known_visitor
from annotation.errors import NotLoggedIn


def participant_session_key(project_id: int) -> str:
    """A study participant is not logged in: the session names them for one project only."""
    return f"participant:{project_id}"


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
        return admit_visitor(request)
    who = known_annotator(request, project_id, is_public)
    if who is None:
        raise NotLoggedIn("Log in to annotate.")
    return who
