"""Annotations for report tests, stored as an import stores them."""

from datetime import UTC, datetime

from accounts.models import User
from annotation.clock import to_ms
from annotation.models.annotations import Origin
from annotation.services.counting import Answer
from annotation.services.pools import open_pool
from annotation.services.settling import load_pairs, settle
from tests.builders import add_pairs
from tests.stats.worked_example import WORKED_GRID

START_MS = to_ms(datetime(2025, 3, 3, 12, tzinfo=UTC))
DAY_MS = 86_400_000


def add_labelled(project, labelled, language="en", start_ms=START_MS, step_ms=4000):
    """A new pair for each {annotator: label}, one every `step_ms`; with no start, untimed."""
    pairs = add_pairs(project, len(labelled), language)
    names = {name for labels in labelled for name in labels}
    users = {name: User.objects.get_or_create(username=name)[0].pk for name in sorted(names)}
    with open_pool(pairs[0].pool_id) as pool:
        states = load_pairs(pool, [pair.pk for pair in pairs])
        for number, (pair, labels) in enumerate(zip(pairs, labelled, strict=True)):
            made_ms = None if start_ms is None else start_ms + number * step_ms
            states[pair.pk].answers += [
                Answer(users[name], pool.scale.code(label), made_ms, True, origin=Origin.IMPORTED)
                for name, label in labels.items()
            ]
        settle(pool, states.values())
    return pairs


def add_worked_example(project, first="annotator1", second="annotator2"):
    values = project.scale.values
    return add_labelled(project, [{first: values[a], second: values[b]} for a, b in WORKED_GRID])
