"""A publishable folder: the accepted pairs, the pseudonymised annotations and a data card."""

from collections import Counter
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from unicodedata import normalize

import numpy as np

from annotation.errors import UserError
from annotation.formats.writers import Row
from annotation.models import Project
from annotation.reports import exports
from annotation.reports.agreement import AgreementReport, agreement_report
from annotation.reports.consensus import ProjectConsensus
from annotation.reports.selection import select
from annotation.sql.bulk import snapshot

ANNOTATIONS_FILE = "annotations.jsonl"
SPLITS = ("dev", "test")


@dataclass(frozen=True)
class ReleaseOptions:
    language: str = ""
    format: str = "jsonl"
    consensus: str = "rule"
    split: bool = False
    test_share: float = 0.5
    seed: int = 0
    extra_columns: bool = False  # They can hold anything, so publishing them is a choice.

    def __post_init__(self) -> None:
        if not 0 < self.test_share < 1:
            raise UserError("--test-share must be between 0 and 1, such as 0.5.")
        if self.seed < 0:
            raise UserError("--seed cannot be negative.")


@dataclass(frozen=True)
class ReleaseFile:
    name: str
    language: str
    split: str
    pairs: int


@dataclass
class LanguageCounts:
    unfinished: int
    labels: Counter[str] = field(default_factory=Counter)  # of the accepted pairs
    discards: Counter[str] = field(default_factory=Counter)  # by reason
    adjudicated: int = 0


@dataclass(frozen=True)
class Release:
    project: Project
    options: ReleaseOptions
    files: list[ReleaseFile]
    languages: dict[str, LanguageCounts]
    annotations: Counter[bool]  # by whether they count
    annotators: set[str]
    agreement: AgreementReport


def write_data(project: Project, folder: Path, options: ReleaseOptions) -> Release:
    """Every file and figure comes from one state of the database, though people go on working."""
    exports.pseudonym_key()  # On first use it may be stored, which a snapshot would undo.
    with snapshot():
        consensus = exports.fitted_consensus(project, options.consensus)
        languages = {
            pool.language: LanguageCounts(unfinished=pool.unseen + pool.started)
            for pool in exports.selected_pools(project, options.language)
        }
        sentences = [_count(project, code, consensus, n) for code, n in languages.items()]
        if not any(sentences):
            raise UserError(f"Project {project.name} has no accepted pairs to release yet.")
        files = []
        for code, sides in zip(languages, _sides(sentences, options), strict=True):
            for side in sorted(set(sides)):
                export = exports.pair_export(
                    project, code, "accepted", consensus, options.extra_columns
                )
                stem = f"{code}-{side}" if side else code
                name = f"{stem}.{exports.file_ending(options.format)}"
                with (folder / name).open("wb") as stream:
                    rows = _on_side(export.rows, sides, side)
                    exports.Export(export.fields, rows).write(stream, options.format)
                files.append(ReleaseFile(name, code, side, sides.count(side)))
        annotations, annotators = _write_annotations(project, folder, options.language)
        agreement = agreement_report(select(project, options.language), max_couples=0)
    return Release(project, options, files, languages, annotations, annotators, agreement)


def _count(
    project: Project, language: str, consensus: ProjectConsensus | None, counts: LanguageCounts
) -> list[int]:
    """Fill in the counts, and return a key for each sentence of the accepted pairs."""
    sentences: list[int] = []
    for status in ("accepted", "discarded"):
        export = exports.pair_export(project, language, status, consensus, extra_columns=False)
        for _, _, first, second, _, _, label, *_, reason, adjudicated in export.rows:
            counts.adjudicated += adjudicated
            if status == "accepted":
                counts.labels[label] += 1
                sentences += _sentence_key(first), _sentence_key(second)
            else:
                counts.discards[reason] += 1
    return sentences


def _sentence_key(sentence: str) -> int:
    """A sentence in another case or spacing would leak from one set to the other all the same."""
    return hash("".join(normalize("NFC", sentence.casefold()).split()))


def _sides(sentences: list[list[int]], options: ReleaseOptions) -> list[list[str]]:
    """For each language, the set that each accepted pair goes to."""
    sizes = [len(keys) // 2 for keys in sentences]
    if not options.split:
        return [[""] * size for size in sizes]
    from annotation.stats.splitting import split_apart  # Loads SciPy.

    keys = np.concatenate([np.array(keys, np.int64) for keys in sentences]).reshape(-1, 2)
    strata = np.repeat(np.arange(len(sizes)), sizes)
    in_test = split_apart(keys, strata, options.test_share, options.seed)
    if len(set(in_test)) < 2:
        raise UserError(
            "The accepted pairs cannot be split: they are too few, or all are linked through "
            "sentences that they share."
        )
    sides = (SPLITS[side] for side in in_test)
    return [[next(sides) for _ in range(size)] for size in sizes]


def _on_side(
    rows: Generator[Row, None, None], sides: list[str], wanted: str
) -> Generator[Row, None, None]:
    with closing(rows):
        yield from (row for row, side in zip(rows, sides, strict=True) if side == wanted)


def _write_annotations(
    project: Project, folder: Path, language: str
) -> tuple[Counter[bool], set[str]]:
    export = exports.annotation_export(project, language, anonymise=True)
    annotations: Counter[bool] = Counter()
    annotators = set()

    def tallied() -> Generator[Row, None, None]:
        with closing(export.rows):
            for row in export.rows:
                annotators.add(row[4])
                annotations[row[7]] += 1
                yield row

    with (folder / ANNOTATIONS_FILE).open("wb") as stream:
        exports.Export(export.fields, tallied()).write(stream, "jsonl")
    return annotations, annotators
