"""Who took part in a study and how far they came, for deciding whom to pay."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from annotation import clock
from annotation.models import Membership, Participant, Seat, Study


@dataclass(frozen=True)
class ParticipantRow:
    participant_id: str
    annotator: str
    status: str
    answered: int
    quota: int
    consented: datetime
    completed: datetime | None
    user_id: int


def participant_rows(study: Study) -> list[ParticipantRow]:
    people = study.participants.values("user")
    seats = Seat.objects.filter(
        annotator__in=people, pool__project=study.project_id, pool__language=study.language
    )
    answered = dict(seats.values_list("annotator", "answered"))
    memberships = Membership.objects.filter(project=study.project_id, user__in=people)
    setbacks = {member.user_id: setback for member in memberships if (setback := _setback(member))}
    # What someone has answered since they joined a later study is paid for there.
    later = Participant.objects.filter(user__in=people, study__language=study.language)
    joined = defaultdict(list)
    for pk, user_id, before in later.order_by("id").values_list("id", "user", "answered_before"):
        joined[user_id].append((pk, before))
    rows = []
    for person in study.participants.select_related("user").order_by("id"):
        moved_on = (before for pk, before in joined[person.user_id] if pk > person.pk)
        reached = next(moved_on, answered.get(person.user_id, 0))
        done = max(0, min(reached - person.answered_before, person.quota))
        completed = None if person.completed_ms is None else clock.to_datetime(person.completed_ms)
        usual = "completed" if completed or done == person.quota else "started"
        rows.append(
            ParticipantRow(
                participant_id=person.external_id,
                annotator=person.user.username,
                status=setbacks.get(person.user_id, usual),
                answered=done,
                quota=person.quota,
                consented=clock.to_datetime(person.consented_ms),
                completed=completed,
                user_id=person.user_id,
            )
        )
    return rows


def _setback(member: Membership) -> str:
    if member.standing in Membership.NOT_COUNTING:
        return member.standing.replace("_", " ")
    return "screened out" if member.training == Membership.Training.FAILED else ""
