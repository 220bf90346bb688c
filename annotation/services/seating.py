"""One person's rights and totals in an open pool."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from accounts.identity import Annotator
from accounts.models import User
from annotation import clock
from annotation.errors import Forbidden
from annotation.models import Membership, Pair, Project
from annotation.services.counting import PairState
from annotation.services.pools import RULE_COLUMNS, RULES, OpenPool
from annotation.services.settling import PAIR_COLUMNS, pair_states
from annotation.sql.locks import pool_turn
from annotation.sql.statements import Frequent, rows


@dataclass(slots=True)
class Sitter:
    who: Annotator
    answered: int
    bookmark: int
    last_half_done: int  # the position of the pool's last half-done pair
    any_hold_expired: bool  # anyone's, in the pool
    in_good_standing: bool
    lacks_training: bool
    quota: int | None
    pair: PairState | None  # the one that they have come to answer


# One query with the pool's rules and the pair, since the whole pool waits for each round trip.
_SITTER = Frequent(f"""
SELECT rules.*, u.is_active, u.is_superuser, m.role, CAST(m.languages AS text),
       m.standing, m.training, m.quota, s.answered, s.bookmark,
       (SELECT position FROM annotation_pair
        WHERE pool_id = :pool AND status = {Pair.Status.STARTED} ORDER BY position DESC LIMIT 1),
       (SELECT 1 FROM annotation_hold WHERE pool_id = :pool AND expires_ms <= :now
        ORDER BY expires_ms LIMIT 1),
       {PAIR_COLUMNS}
FROM ({RULES}) AS rules
LEFT JOIN accounts_user u ON u.id = :me
LEFT JOIN annotation_membership m ON m.user_id = :me AND m.project_id = rules.project_id
LEFT JOIN annotation_seat s ON s.annotator_id = :me AND s.browser = :browser AND s.pool_id = :pool
LEFT JOIN annotation_pair p ON p.id = :pair
LEFT JOIN annotation_annotation a ON a.pair_id = p.id
""")


def may_annotate(who: Annotator, leads: bool, assigned: list[str], language: str) -> bool:
    """Visitors take any language; so do leads and admins who have been assigned none."""
    return who.is_visitor or language in assigned or (leads and not assigned)


@contextmanager
def sit_down(pool_id: int, who: Annotator, pair_id: int = 0) -> Iterator[tuple[OpenPool, Sitter]]:
    """`open_pool` for someone who must have the right to annotate in it."""
    with pool_turn(pool_id):
        person = {"me": who.user_id, "browser": who.browser}
        found = rows(_SITTER, pool=pool_id, pair=pair_id, now=clock.now_ms(), **person)
        pool = OpenPool.from_rules(found)
        is_active, is_superuser, role, assigned, *state = found[0][RULE_COLUMNS:]
        standing, training, quota, answered, bookmark, last_half_done, expired, *of_pair = state
        if not is_active:
            raise Forbidden("Your account is closed.")
        leads = is_superuser or role == Membership.Role.LEAD
        _require(who, leads, json.loads(assigned or "[]"), pool.language)
        is_trained = leads or training == Membership.Training.PASSED
        sitter = Sitter(
            who=who,
            answered=answered or 0,
            bookmark=bookmark or 0,
            last_half_done=last_half_done or 0,
            any_hold_expired=bool(expired),
            in_good_standing=standing not in Membership.NOT_COUNTING,
            lacks_training=pool.has_training and not is_trained,
            quota=quota,
            pair=pair_states(row[-len(of_pair) :] for row in found).get(pair_id),
        )
        yield pool, sitter


def require_language(project_id: int, who: Annotator, language: str) -> None:
    """The check that `sit_down` makes, for a language that has no pairs yet."""
    leads = Project.objects.led_by(User.objects.get(pk=who.user_id)).filter(pk=project_id).exists()
    member = Membership.objects.filter(project=project_id, user=who.user_id).first()
    _require(who, leads, member.languages if member else [], language)


def _require(who: Annotator, leads: bool, assigned: list[str], language: str) -> None:
    if not may_annotate(who, leads, assigned, language):
        raise Forbidden(f"You have not been assigned the language {language} in this project.")
