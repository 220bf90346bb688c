"""Outside a test's own transaction, where PostgreSQL's BEGIN and COMMIT are sent in passing."""

from contextlib import suppress

import pytest
from django.db import IntegrityError, connection, transaction

from annotation.models import Pool
from annotation.sql.locks import pool_turn
from annotation.sql.statements import run
from tests.builders import add_pairs

pytestmark = pytest.mark.django_db(transaction=True)

ADD = "UPDATE annotation_pool SET started = started + :amount"
REFUSED = "UPDATE annotation_pool SET started = NULL"


@pytest.fixture
def pool_id(project):
    return add_pairs(project, 1)[0].pool_id


def stored():
    connection.close()  # anything uncommitted goes with it
    return Pool.objects.get().started


def test_own_and_orm_writes_are_committed_together_without_a_failed_inner_block(pool_id):
    with pool_turn(pool_id):
        run(ADD, amount=1)
        with suppress(KeyError), transaction.atomic():
            Pool.objects.update(started=100)
            raise KeyError
        run(ADD, amount=2)
    assert stored() == 3


@pytest.mark.parametrize("failure", [KeyboardInterrupt, IntegrityError])
def test_a_failure_undoes_everything_and_leaves_the_connection_usable(pool_id, failure):
    with pytest.raises(failure), pool_turn(pool_id):
        Pool.objects.update(started=100)
        with transaction.atomic():
            run(ADD, amount=1)
            Pool.objects.count()
        if failure is KeyboardInterrupt:
            raise failure
        run(REFUSED)
    run(ADD, amount=5)
    assert stored() == 5
