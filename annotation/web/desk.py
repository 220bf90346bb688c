"""What the person behind a request may annotate, and what they have done. It stores nothing."""

import hmac
from dataclasses import dataclass

from django.db.models import Q
from django.http import HttpRequest
from django.urls import reverse

from accounts.identity import Annotator
from accounts.keys import key_for
from accounts.models import User
from accounts.visitors import browser_of
from annotation.errors import Forbidden, NotLoggedIn
from annotation.languages import language_name
from annotation.models import Membership, Participant, Pool, Project, Seat
from annotation.reports.motivation import TeamProgress, team_progress
from annotation.services.seating import may_annotate
from annotation.services.studies import latest_participation
from annotation.web.access import known_annotator, participant_session_key, studied_projects


@dataclass(frozen=True)
class Language:
    pool: Pool
    mine: int
    last_ms: int
    team: TeamProgress

    @property
    def code(self) -> str:
        return self.pool.language

    @property
    def name(self) -> str:
        return language_name(self.code)


@dataclass(frozen=True)
class Desk:
    project: Project
    who: Annotator | None  # None for a visitor who has not been seen yet
    name: str
    owner: str
    leads: bool
    membership: Membership | None
    participant: Participant | None
    languages: list[Language]  # those open to the person that have pairs

    @property
    def is_visitor(self) -> bool:
        return self.who is None or self.who.is_visitor

    @property
    def is_assigned(self) -> bool:
        return not self.is_visitor and bool(self.membership and self.membership.languages)

    @property
    def total(self) -> int:
        return sum(language.mine for language in self.languages)

    @property
    def daily_goal(self) -> int | None:
        return self.membership.daily_goal if self.membership else None

    @property
    def url(self) -> str:
        return reverse("annotate", args=[self.project.name])


def open_desk(request: HttpRequest, project: Project) -> Desk:
    who = known_annotator(request, project.pk, project.is_public)
    if who is None and not project.is_public:
        raise NotLoggedIn("Log in to annotate.")
    sitter = who or Annotator(0, browser_of(request))
    in_study = participant_session_key(project.pk) in request.session
    is_account = not sitter.is_visitor and not in_study
    membership = Membership.objects.filter(project=project, user=sitter.user_id).first()
    is_admin = is_account and request.user.is_superuser
    if not (membership or is_admin or sitter.is_visitor):
        raise Forbidden("You are not a member of this project. Ask its lead to add you.")

    leads = is_admin or (membership is not None and membership.role == Membership.Role.LEAD)
    assigned = membership.languages if membership else []
    seats = Seat.objects.filter(annotator=sitter.user_id, browser=sitter.browser)
    seat_in = {seat.pool_id: seat for seat in seats}
    languages = [
        Language(pool, seat.answered, seat.last_ms, team_progress(project, pool))
        for pool in project.pools.all()
        if pool.size + pool.check_only and may_annotate(sitter, leads, assigned, pool.language)
        for seat in [seat_in.get(pool.pk, Seat())]
    ]
    return Desk(
        project=project,
        who=who,
        name=request.user.get_username()
        if is_account
        else "Participant"
        if in_study
        else "Visitor",
        owner=owner_mark(sitter),
        leads=leads,
        membership=membership,
        participant=latest_participation(sitter.user_id) if in_study else None,
        languages=sorted(languages, key=lambda language: language.name),
    )


def owner_mark(who: Annotator) -> str:
    """What a browser files this person's unsent answers under. It names nobody."""
    name = f"browser {who.browser}" if who.is_visitor else f"user {who.user_id}"
    return hmac.new(key_for("unsent answers"), name.encode(), "sha256").hexdigest()[:16]


def desks_of(request: HttpRequest) -> list[Desk]:
    """One for each project that the person can open."""
    reachable = Q(access=Project.Access.PUBLIC) | Q(pk__in=studied_projects(request))
    if isinstance(request.user, User):
        reachable |= Q(pk__in=request.user.memberships.values("project"))
    projects = (
        Project.objects.all() if request.user.is_superuser else Project.objects.filter(reachable)
    )
    desks = []
    for project in projects:
        try:
            desks.append(open_desk(request, project))
        except Forbidden:  # a participant whose record has been removed
            continue
    return desks


def likeliest(desks: list[Desk]) -> list[Desk]:
    """The projects with pairs that someone has come for: their own, before any open to all."""
    assigned = [desk for desk in desks if desk.is_assigned]
    private = [desk for desk in desks if not desk.is_visitor]
    for candidates in (assigned, private if assigned else desks):
        if stocked := [desk for desk in candidates if desk.languages]:
            return stocked
    return []
