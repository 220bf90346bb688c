"""Simulated pairs with a real signal, and an artifact of known word and strength."""

import random

from annotation.artifacts.examples import Example, Source, encode_rows
from annotation.models import Pair
from tests.reports.corpus import add_labelled

CUE = "zorp"
WORDS = [a + b + c for a in "bdfgklmn" for b in "aeiou" for c in "prstv"]


def planted(rows, with_yes=0.8, with_no=0.2, seed=0, share_yes=0.5, language="all"):
    """Sentence 2 mostly repeats words of sentence 1 when the label is yes.

    It holds the cue with the chance `with_yes` or `with_no`, according to the label.
    """
    chance, made = random.Random(seed), []
    for number in range(rows):
        yes = chance.random() < share_yes
        first = chance.sample(WORDS, 8)
        second = chance.sample(first if yes == (chance.random() < 0.75) else WORDS, 5)
        if chance.random() < (with_yes if yes else with_no):
            second[chance.randrange(5)] = CUE
        label = "yes" if yes else "no"
        made.append(Example(f"r{number}", " ".join(first), " ".join(second), label, language))
    return made


def source(rows):
    return Source.of("simulated", rows)


def write(path, rows):
    path.write_bytes(b"".join(encode_rows(rows)))
    return str(path)


def add_accepted(project, rows, language="en"):
    """The rows as finished pairs on the paraphrase scale, spread over its four grades."""
    grades = {"no": "12", "yes": "34"}
    labels = [
        dict.fromkeys(["annotator1", "annotator2"], grades[row.label][n % 2])
        for n, row in enumerate(rows)
    ]
    pairs = add_labelled(project, labels, language)
    for pair, row in zip(pairs, rows, strict=True):
        pair.sentence1, pair.sentence2 = row.sentence1, row.sentence2
    Pair.objects.bulk_update(pairs, ["sentence1", "sentence2"])
