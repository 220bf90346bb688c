"""Small steps for setting up a test, through the services wherever a rule is involved."""

from django.db.models import F

from accounts.identity import Annotator
from accounts.models import User
from annotation.models import Annotation, Membership, Pair, Pool
from annotation.models.annotations import Kind
from annotation.services import annotating, tickets
from tests.server import PASSWORD


def add_pairs(project, pairs, language="en"):
    """Append pairs to a pool: a number of made-up ones, or a list of (sentence1, sentence2)."""
    pool, _ = Pool.objects.get_or_create(project=project, language=language)
    start = pool.visible_through + 1
    if isinstance(pairs, int):
        pairs = [(f"First {n}", f"Second {n}") for n in range(start, start + pairs)]
    made = Pair.objects.bulk_create(
        Pair(
            pool=pool,
            position=position,
            external_id=f"{language}-{position}",
            sentence1=first,
            sentence2=second,
            text_hash=position,
        )
        for position, (first, second) in enumerate(pairs, start)
    )
    Pool.objects.filter(pk=pool.pk).update(
        visible_through=F("visible_through") + len(made), unseen=F("unseen") + len(made)
    )
    return made


def add_member(project, name, languages=("en",), role="annotator"):
    user = User.objects.filter(username=name).first() or User.objects.create_user(
        name, password=PASSWORD
    )
    Membership.objects.create(project=project, user=user, languages=list(languages), role=role)
    return user


def rate(pair, user, label, made_ms=None, browser=0, kind=Kind.RATING):
    """Answer this very pair as if it had been served, at the given time or now."""
    who = Annotator(user.pk, browser)
    ticket = tickets.seal(tickets.Ticket(pair.pk, pair.text_hash, kind, 0), pair.pool_id, who)
    annotating.save_answer(ticket, who, label, hold=0)
    stored = Annotation.objects.filter(pair=pair, annotator=user, kind=kind)
    if made_ms is not None:
        stored.update(made_ms=made_ms)
    return stored.get()
