"""The annotator's cycle: get pairs, answer one, get more. Each call is one transaction."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from accounts.identity import Annotator
from annotation import clock
from annotation.errors import Conflict, NotFound
from annotation.models import Note, Project
from annotation.services import holds, picking, tickets
from annotation.services.counting import Answer, PairState
from annotation.services.editing import revise
from annotation.services.pools import OpenPool
from annotation.services.seating import Sitter, sit_down
from annotation.services.settling import settle
from annotation.services.tickets import Ticket

MAX_HOLD = 5

Notice = Literal["excluded", "training", "quota"]


class ServedPair(NamedTuple):
    ticket: str
    sentence1: str
    sentence2: str


@dataclass(frozen=True)
class Serving:
    state: Literal["ready", "waiting", "done"]
    pairs: list[ServedPair]
    answered: int
    notice: Notice | None = None  # why nothing is served, when pairs may be left


def next_pairs(pool_id: int, who: Annotator, hold: int = 1) -> Serving:
    with sit_down(pool_id, who) as (pool, sitter):
        return _serve(pool, sitter, hold, clock.now_ms())


def save_answer(
    sealed_ticket: str,
    who: Annotator,
    label: str,
    hold: int = 1,
    revision: int | None = None,
    age_ms: int = 0,
    private_only: bool = False,
) -> Serving:
    """Store an answer, or correct the one that this pair already has, and serve the next pairs."""
    ticket = tickets.unseal(sealed_ticket, who)
    with sit_down(tickets.pool_of(sealed_ticket), who, ticket.pair_id) as (pool, sitter):
        if private_only and pool.access != Project.Access.PRIVATE:
            raise tickets.NotYours
        label_code = pool.scale.code(label)
        pair = _pair_of(sitter, ticket)
        now = clock.now_ms()
        earlier = pair.answer_by(who.user_id, ticket.kind)
        holds.release_answered(who, pair.id)
        if earlier is None:
            sitter.answered += 1
            pair.answers.append(
                Answer(
                    annotator_id=who.user_id,
                    browser=who.browser,
                    kind=ticket.kind,
                    label_code=label_code,
                    made_ms=min(now, max(ticket.served_ms, now - age_ms)),
                    revision=revision or 0,
                    in_good_standing=sitter.in_good_standing,
                )
            )
        elif earlier.browser == who.browser:
            revise(earlier, who.user_id, label_code, revision)
        else:
            raise Conflict("Someone else at your network address has annotated this pair.")
        settle(pool, [pair])
        return _serve(pool, sitter, hold, now)


def leave_note(sealed_ticket: str, who: Annotator, text: str) -> None:
    """Set the person's note on a pair; an empty text removes it."""
    ticket = tickets.unseal(sealed_ticket, who)
    with sit_down(tickets.pool_of(sealed_ticket), who, ticket.pair_id) as (_, sitter):
        note: dict[str, Any] = {"pair_id": _pair_of(sitter, ticket).id, "author_id": who.user_id}
        if text.strip():
            Note.objects.update_or_create(**note, defaults={"text": text.strip()})
        else:
            Note.objects.filter(**note).delete()


def _pair_of(sitter: Sitter, ticket: Ticket) -> PairState:
    pair = sitter.pair
    if pair is None or pair.text_hash != ticket.text_hash:
        raise NotFound("This pair has been removed from the project.")
    return pair


def _serve(pool: OpenPool, sitter: Sitter, hold: int, now: int) -> Serving:
    if notice := _reason_not_to_serve(sitter):
        return Serving("done", [], sitter.answered, notice)
    if sitter.quota is not None:
        hold = min(hold, sitter.quota - sitter.answered)

    holds.free_expired(pool, sitter, now)
    held, found = picking.held_and_open(pool, sitter, hold, now)
    holds.renew_holds(pool, sitter, held, now)
    if found and len(held) < hold:
        taken = picking.mix_in_checks(pool, sitter, found)
        holds.take_holds(pool, sitter, taken, now)
        held += taken

    if not held and not found:
        waiting = picking.others_hold_pairs(pool, sitter)
        return Serving("waiting" if waiting else "done", [], sitter.answered)
    return Serving("ready", [_ticketed(pool, sitter.who, pair) for pair in held], sitter.answered)


def _reason_not_to_serve(sitter: Sitter) -> Notice | None:
    if not sitter.in_good_standing:
        return "excluded"
    if sitter.lacks_training:
        return "training"
    if sitter.quota is not None and sitter.answered >= sitter.quota:
        return "quota"
    return None


def _ticketed(pool: OpenPool, who: Annotator, pair: holds.HeldPair) -> ServedPair:
    ticket = Ticket(pair.pair_id, pair.text_hash, pair.kind, pair.served_ms)
    return ServedPair(tickets.seal(ticket, pool.id, who), pair.sentence1, pair.sentence2)
