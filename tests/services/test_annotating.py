import pytest
from django.db import IntegrityError, transaction

from accounts.identity import Annotator
from annotation.models import Annotation, Pool
from annotation.services.annotating import next_pairs, save_answer
from tests.builders import add_member, add_pairs, rate


def test_second_annotations_come_first(project):
    pairs = add_pairs(project, 3)
    first, second = add_member(project, "a"), add_member(project, "b")
    rate(pairs[2], first, "4")
    who = Annotator(second.pk)
    serving = next_pairs(pairs[0].pool_id, who, hold=2)
    assert [pair.sentence1 for pair in serving.pairs] == ["First 3", "First 1"]
    after = save_answer(serving.pairs[0].ticket, who, "3", hold=2)
    assert [pair.sentence1 for pair in after.pairs] == ["First 1", "First 2"]
    assert after.pairs[0] == serving.pairs[1]
    pairs[2].refresh_from_db()
    assert (pairs[2].score, Pool.objects.get().accepted) == (3.5, 1)


@pytest.mark.parametrize("place", [1, 3, None])
def test_the_database_refuses_a_third_counted_answer(project, place):
    (pair,) = add_pairs(project, 1)
    for name in "ab":
        rate(pair, add_member(project, name), "4")
    late = rate(pair, add_member(project, "c"), "1")
    assert not late.counted
    with pytest.raises(IntegrityError), transaction.atomic():
        Annotation.objects.filter(pk=late.pk).update(counted=True, place=place, places=2)
