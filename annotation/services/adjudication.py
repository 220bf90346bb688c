"""An adjudicator's verdict decides what a pair is exported as. No annotation changes."""

from annotation.errors import Conflict
from annotation.models import Pair
from annotation.services.pools import open_pool
from annotation.services.settling import settle_ids


def give_verdict(pair: Pair, label: str | None) -> None:
    """None withdraws the verdict. `pair.verdict_code` is the verdict that the caller saw."""
    with open_pool(pair.pool_id) as pool:
        code = None if label is None else pool.scale.code(label)
        stored = Pair.objects.filter(pk=pair.pk)
        if set(stored.values_list("verdict_code", flat=True)) - {pair.verdict_code, code}:
            raise Conflict("This pair's verdict has changed meanwhile, so yours was not saved.")
        stored.update(verdict_code=code)
        settle_ids(pool, [pair.pk])
