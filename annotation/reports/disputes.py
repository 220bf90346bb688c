"""The adjudicator's queues, and what is shown of a pair in them: no names."""

from dataclasses import dataclass

from django.db.models import F, QuerySet

from annotation.models import Note, Pair, Pool

QUEUES = {"discarded": "Would be discarded", "noted": "With a note", "decided": "Decided"}


@dataclass(frozen=True)
class Dispute:
    pair: Pair
    codes: list[int]  # in the order of the scale, which gives away nobody
    notes: list[str]


def queue(pool: Pool, name: str) -> QuerySet[Pair]:
    pairs = pool.pairs.order_by("position")
    if name == "decided":
        return pairs.filter(verdict_code__isnull=False)
    if name == "noted":
        # Adding 0 hides the pool's index, so that the few notes are read and not the many pairs.
        noted = Pair.objects.filter(pk__in=Note.objects.values("pair_id"), verdict_code=None)
        return noted.alias(home=F("pool_id") + 0).filter(home=pool.pk).order_by("position")
    return pairs.filter(status=Pair.Status.DISCARDED, verdict_code=None)


def waiting(pool: Pool, trash_code: int) -> int:
    """Discarded pairs with no verdict, from the pool's counter."""
    return pool.discarded - pool.pairs.filter(verdict_code=trash_code).count()


def dispute(pair: Pair) -> Dispute:
    codes = pair.annotations.filter(counted=True).values_list("label_code", flat=True)
    return Dispute(pair, sorted(codes), sorted(pair.notes.values_list("text", flat=True)))
