"""One person's rights and totals in an open pool."""

import json
from dataclasses import dataclass

from accounts.identity import Annotator
from annotation.errors import Forbidden
from annotation.models import Membership, Pair
from annotation.services.pools import OpenPool
from annotation.sql.statements import Frequent, rows


@dataclass(slots=True)
class Sitter:
    who: Annotator
    answered: int
    bookmark: int
    last_half_done: int  # the position of the pool's last half-done pair
    first_expiry_ms: int | None  # of anyone's hold in the pool
    in_good_standing: bool
    lacks_training: bool
    quota: int | None


_SITTER = Frequent(f"""
SELECT u.is_superuser, m.role, CAST(m.languages AS text), m.standing, m.training, m.quota,
       s.answered, s.bookmark,
       (SELECT position FROM annotation_pair
        WHERE pool_id = :pool AND status = {Pair.Status.STARTED} ORDER BY position DESC LIMIT 1),
       (SELECT MIN(expires_ms) FROM annotation_hold WHERE pool_id = :pool)
FROM accounts_user u
LEFT JOIN annotation_membership m ON m.user_id = u.id AND m.project_id = :project
LEFT JOIN annotation_seat s ON s.annotator_id = u.id AND s.browser = :browser AND s.pool_id = :pool
WHERE u.id = :annotator AND u.is_active
""")


def may_annotate(who: Annotator, leads: bool, assigned: list[str], language: str) -> bool:
    """Visitors take any language; so do leads and admins who have been assigned none."""
    return who.is_visitor or language in assigned or (leads and not assigned)


def seat(pool: OpenPool, who: Annotator) -> Sitter:
    return _sitter(pool.project_id, who, pool.language, pool.id, pool.has_training)


def require_language(project_id: int, who: Annotator, language: str) -> None:
    """The check that `seat` makes, for a language that has no pairs yet."""
    _sitter(project_id, who, language, pool_id=0, has_training=False)


def _sitter(
    project_id: int, who: Annotator, language: str, pool_id: int, has_training: bool
) -> Sitter:
    found = rows(
        _SITTER, pool=pool_id, project=project_id, annotator=who.user_id, browser=who.browser
    )
    if not found:
        raise Forbidden("Your account is closed.")
    is_superuser, role, assigned, standing, training, quota = found[0][:6]
    answered, bookmark, last_half_done, first_expiry_ms = found[0][6:]
    leads = is_superuser or role == Membership.Role.LEAD
    if not may_annotate(who, leads, json.loads(assigned or "[]"), language):
        raise Forbidden(f"You have not been assigned the language {language} in this project.")
    return Sitter(
        who=who,
        answered=answered or 0,
        bookmark=bookmark or 0,
        last_half_done=last_half_done or 0,
        first_expiry_ms=first_expiry_ms,
        in_good_standing=standing not in Membership.NOT_COUNTING,
        lacks_training=has_training and not leads and training != Membership.Training.PASSED,
        quota=quota,
    )
