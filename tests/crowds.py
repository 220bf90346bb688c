"""Store a small simulated crowd in a project."""

import random
from itertools import combinations

from accounts.models import User
from annotation.models import Membership
from annotation.services.counting import Answer
from annotation.services.pools import open_pool
from annotation.services.settling import load_pairs, settle
from tests.builders import add_pairs


def true_code(pair_number):
    return random.Random(pair_number).randrange(4)


def careful(pair_number, rng):
    truth = true_code(pair_number)
    return truth if rng.random() < 0.85 else truth ^ 1


def strict(pair_number, rng):
    return max(careful(pair_number, rng) - 1, 0)


def at_random(pair_number, rng):
    return rng.randrange(4)


def always_good(pair_number, rng):
    return 3


def add_crowd(project, habits, shared=30, kind=User.Kind.ACCOUNT):
    """Every two people share this many pairs, at five seconds a pair. Returns users by name."""
    users = {name: User.objects.create(username=name, kind=kind) for name in habits}
    if kind == User.Kind.ACCOUNT:
        Membership.objects.bulk_create(
            Membership(project=project, user=user, languages=["en"]) for user in users.values()
        )
    couples = list(combinations(habits, 2)) * shared
    made, rng = add_pairs(project, len(couples)), random.Random(0)
    with open_pool(made[0].pool_id) as pool:
        pairs = load_pairs(pool, [pair.pk for pair in made])
        for pair, couple in zip(made, couples, strict=True):
            pairs[pair.pk].answers += [
                Answer(users[name].pk, habits[name](pair.position, rng), 5000 * pair.position)
                for name in couple
            ]
        settle(pool, pairs.values())
    return users
