"""A ticket names a served pair to the one browser that it was served to.

It is encrypted, so that a check pair or a repeat cannot be told from other pairs, and it needs no
stored row, so that it can be answered long after its hold has gone.
"""

import struct
from base64 import urlsafe_b64decode, urlsafe_b64encode
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from accounts.identity import Annotator
from accounts.keys import key_for
from annotation.errors import Forbidden, UserError

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.ciphers.aead import AESSIV

_CONTENT = struct.Struct(">qqBq")


class NotYours(Forbidden):
    def __init__(self) -> None:
        super().__init__("This ticket was not given to you.")


class Ticket(NamedTuple):
    pair_id: int
    text_hash: int  # after a restore, the same id may belong to another pair
    kind: int
    served_ms: int


def seal(ticket: Ticket, pool_id: int, who: Annotator) -> str:
    sealed = _cipher().encrypt(_CONTENT.pack(*ticket), _bound_to(pool_id, who))
    return f"{pool_id}.{urlsafe_b64encode(sealed).decode()}"


def pool_of(sealed: str) -> int:
    """The pool is in the clear because its project says how the sender is to be identified."""
    pool, dot, _ = sealed.partition(".")
    if not (dot and sealed.isascii() and pool.isdigit() and len(pool) < 10):
        raise UserError("That is not a ticket.")
    return int(pool)


def unseal(sealed: str, who: Annotator) -> Ticket:
    from cryptography.exceptions import InvalidTag

    try:
        content = urlsafe_b64decode(sealed.partition(".")[2])
        return Ticket(*_CONTENT.unpack(_cipher().decrypt(content, _bound_to(pool_of(sealed), who))))
    except (InvalidTag, ValueError):
        raise NotYours from None


def _bound_to(pool_id: int, who: Annotator) -> list[bytes]:
    return [struct.pack(">qqq", pool_id, *who)]


@cache
def _cipher() -> "AESSIV":
    from cryptography.hazmat.primitives.ciphers.aead import AESSIV

    # AES-SIV is deterministic, so asking again returns the same ticket.
    return AESSIV(key_for("tickets"))
