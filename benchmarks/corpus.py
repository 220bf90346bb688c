"""Made-up corpora in six alphabets and simulated annotations, written as files to import."""

import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path

# Each language's share of the pairs, and the consonants and vowels of its made-up words.
LANGUAGES = {
    "en": (0.5, "bcdfghlmnprstwy", "aeiou"),
    "de": (0.1, "bdfghklmnrstzß", "aeiouäü"),
    "fi": (0.1, "hjklmnprstv", "aeiouyäö"),
    "fr": (0.1, "bcdfjlmnprstvç", "aeiouéè"),
    "ru": (0.1, "бвгджзклмнпрстч", "аеиоуыя"),
    "sv": (0.1, "bdfghjklmnrstv", "aeiouåäö"),
}
ANNOTATORS = [f"annotator{number}" for number in range(500)]
FAR_AHEAD = "far-ahead"
_REGULARS = ANNOTATORS[:60]


def write_pairs(path: Path, count: int, seed: int = 0) -> Path:
    draw = random.Random(seed)
    with path.open("w", encoding="utf-8") as file:
        file.write("id\tlanguage\tsentence1\tsentence2\n")
        for language, (share, consonants, vowels) in LANGUAGES.items():
            texts = _sentences(draw, consonants, vowels)
            file.writelines(
                f"{language}-{seed}-{number}\t{language}\t{next(texts)}\t{next(texts)}\n"
                for number in range(round(share * count))
            )
    return path


def write_annotations(path: Path, pairs: int) -> Path:
    """As many annotations as pairs: half of each pool is finished or half done.

    In English, one person has gone on alone through a tenth of all the pairs.
    """
    draw = random.Random(1)
    start = datetime.now(UTC) - timedelta(days=60)
    clocks = dict.fromkeys([*_REGULARS, FAR_AHEAD], start)

    def line(language: str, number: int, name: str, grade: int) -> str:
        clocks[name] += timedelta(seconds=draw.lognormvariate(1.5, 0.6))
        if draw.random() < 0.004:
            clocks[name] += timedelta(hours=draw.uniform(0.2, 4))
        label = min(4, max(1, grade + draw.choice((-1, 0, 0, 0, 0, 0, 1))))
        shown = "trash" if draw.random() < 0.02 else label
        return f"{language}-0-{number}\t{language}\t{name}\t{shown}\t{clocks[name].isoformat()}\n"

    with path.open("w", encoding="utf-8") as file:
        file.write("pair_id\tlanguage\tannotator\tlabel\ttime\n")
        for index, (language, (share, _, _)) in enumerate(LANGUAGES.items()):
            team = _REGULARS[index * 8 : index * 8 + 16]
            alone = pairs // 10 if language == "en" else 0
            finished = (round(share * pairs) - alone) // 2
            for number in range(finished + alone):
                grade = draw.choice((1, 2, 3, 3, 4, 4))
                names = draw.sample(team, 2) if number < finished else [FAR_AHEAD]
                file.writelines(line(language, number, name, grade) for name in names)
    return path


def _sentences(draw: random.Random, consonants: str, vowels: str) -> Iterator[str]:
    words = [
        "".join(draw.choice(consonants) + draw.choice(vowels) for _ in range(draw.randint(1, 4)))
        for _ in range(20_000)
    ]
    zipf = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    while True:
        sentence = " ".join(draw.choices(words, cum_weights=zipf, k=draw.randint(3, 11)))
        yield sentence.capitalize() + draw.choice("..?!")
