import random

import pytest

from annotation.models import Pair
from annotation.sql.searching import mentions
from tests.builders import add_pairs


def found(text):
    return list(
        Pair.objects.filter(mentions(text, "sentence1")).values_list("sentence1", flat=True)
    )


@pytest.mark.parametrize(
    ("stored", "typed"),
    [
        ("Äiti tulee", "äITI"),
        ("ПРИВЕТ, мир", "привет, МИР"),
        ("ΟΔΟΣ", "οδος"),
        ("İstanbul", "istanbul"),
        ("ışık", "IŞIK"),
        ("Straße", "STRASSE"),
        ("STRASSE", "straße"),
        ("E\u0301cole", "école"),
        ("École", "e\u0301cole"),
        ("Ǆep", "ǅEP"),
        ("Բարեւ", "բարեւ"),
        ("你好吗", "好吗"),
        ("𐐀 letter", "𐐨"),
    ],
)
def test_case_is_ignored_in_any_script(project, stored, typed):
    add_pairs(project, [(stored, "."), ("Something else", ".")])
    assert found(typed) == [stored]


def test_accents_are_not_ignored(project):
    add_pairs(project, [("saari", "."), ("sääri", ".")])
    assert (found("SÄÄRI"), found("Saari")) == (["sääri"], ["saari"])


def test_pattern_characters_stand_for_themselves(project):
    chance = random.Random(1)

    def text(length):
        return "".join(chance.choices("aAäÄяЯ好%_!*?[]^-\\.()|'\"$ {+", k=length))

    stored = [text(12) for _ in range(200)]
    add_pairs(project, [(one, ".") for one in stored])
    for typed in (text(1 + n % 3) for n in range(300)):
        expected = [one for one in stored if typed.lower() in one.lower()]
        assert sorted(found(typed)) == sorted(expected), typed
