"""Paid studies: admit a participant, and tell when they have earned their code."""

import re
import secrets
from enum import StrEnum

from django.contrib.auth.hashers import make_password

from accounts.identity import Annotator
from accounts.models import User
from annotation import clock
from annotation.errors import Conflict, Forbidden, UserError
from annotation.models import Membership, Participant, Pool, Seat, Study
from annotation.services.annotating import Serving, next_pairs
from annotation.services.holds import drop_holds_of
from annotation.services.pools import open_pools
from annotation.sql.locks import writing


class Stage(StrEnum):
    WORKING = "working"
    COMPLETED = "completed"
    SCREENED_OUT = "screened out"
    STOPPED = "stopped"  # excluded by a lead, or gone on to a later study


def is_participant_id(text: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", text))


def admit(study: Study, external_id: str, address_digest: str) -> Participant:
    """The participant with this id, who takes one of the study's places if they are new.

    The id is only ever looked up among this project's participants, never among user names.
    """
    if not is_participant_id(external_id):
        raise UserError("A participant id has up to 64 letters, digits, hyphens and underscores.")
    with open_pools(study.project) as pools:
        earlier = list(
            Participant.objects.filter(
                study__project=study.project, external_id__iexact=external_id
            ).order_by("id")
        )
        for participant in earlier:
            if participant.study_id == study.pk:
                return participant
        require_free_place(study, address_digest)
        if earlier and _is_at_work(earlier[-1]):
            raise Conflict("Finish the other study that you have started here, then come back.")

        user = earlier[-1].user if earlier else _new_user()
        for pool in pools:
            drop_holds_of(pool, user.pk)
        before = _answered(study, user.pk)
        Membership.objects.update_or_create(
            project=study.project,
            user=user,
            defaults={"languages": [study.language], "quota": before + study.quota},
        )
        serving = _look_for_pairs(study, user.pk)
        if serving.state == "done" and serving.notice != "training":
            raise Forbidden("This study has no pairs for you.")
        return study.participants.create(
            user=user,
            external_id=external_id,
            address_digest=address_digest,
            answered_before=before,
            quota=study.quota,
            consented_ms=clock.now_ms(),
        )


def require_free_place(study: Study, address_digest: str) -> None:
    """Places bound what a link can add to the database, whoever gets hold of it."""
    pool = _pool(study)
    if not study.is_open or pool is None or not pool.unseen + pool.started:
        raise Forbidden("This study is closed.")
    if study.participants.count() >= study.places:
        raise Forbidden("This study is full.")
    if study.participants.filter(address_digest=address_digest).count() >= study.places_per_address:
        raise Forbidden("Too many people have joined this study from your network address.")


def latest_participation(user_id: int) -> Participant | None:
    return Participant.objects.select_related("study").filter(user=user_id).order_by("id").last()


def review(participant: Participant) -> Stage:
    """Where a participant stands. They have completed at their quota, or if the pairs run out."""
    if participant.completed_ms is not None:
        return Stage.COMPLETED
    study = participant.study
    membership = Membership.objects.filter(project=study.project_id, user=participant.user_id)
    if participant != latest_participation(participant.user_id):
        return Stage.STOPPED
    if _answered(study, participant.user_id) < participant.answered_before + participant.quota:
        if membership.filter(training=Membership.Training.FAILED).exists():
            return Stage.SCREENED_OUT
        serving = _look_for_pairs(study, participant.user_id)
        if serving.notice == "excluded":
            return Stage.STOPPED
        if serving.state != "done" or serving.notice == "training":
            return Stage.WORKING
    with writing():
        participant.completed_ms = clock.now_ms()
        participant.save(update_fields=["completed_ms"])
        membership.update(quota=0)  # no unpaid work later, even if their answers are discarded
    return Stage.COMPLETED


def _is_at_work(participant: Participant) -> bool:
    return review(participant) == Stage.WORKING and participant.study.is_open


def _look_for_pairs(study: Study, user_id: int) -> Serving:
    pool = _pool(study)
    return next_pairs(pool.pk, Annotator(user_id), hold=0) if pool else Serving("done", [], 0)


def _pool(study: Study) -> Pool | None:
    return Pool.objects.filter(project=study.project_id, language=study.language).first()


def _answered(study: Study, user_id: int) -> int:
    seat = Seat.objects.filter(
        annotator=user_id, pool__project=study.project_id, pool__language=study.language
    )
    return seat.values_list("answered", flat=True).first() or 0


def _new_user() -> User:
    return User.objects.create(
        username=f"participant-{secrets.token_hex(5)}",
        kind=User.Kind.PARTICIPANT,
        password=make_password(None),
    )
