"""Inter-annotator agreement, over counted ratings only."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from annotation.models.annotations import Kind
from annotation.presenting.json import INLINE
from annotation.reports.couples import MAX_COUPLES, Couple, list_couples
from annotation.reports.periods import Period, kappa_over_time, periods
from annotation.reports.rows import Rows, fetch_rows
from annotation.reports.selection import Selection
from annotation.scales import Scale
from annotation.stats import agreement as stats
from annotation.stats.agreement import Estimate, Kappa
from annotation.stats.couples import confusion_with_partners
from annotation.stats.patterns import (
    Ints,
    Patterns,
    cross_count,
    defined,
    find_patterns,
    run_numbers,
    run_starts,
)


@dataclass(frozen=True)
class Summary:
    pairs: int  # with two or more annotations
    schemes: dict[str, Kappa] = field(metadata=INLINE)
    alpha: dict[str, float | None]
    weighted: dict[str, Kappa]


@dataclass(frozen=True)
class LanguageAgreement(Summary):
    labels: dict[str, int]
    confusion: list[list[int]]
    confusion_rows: str | None  # whose labels the rows are; with nobody, the matrix is symmetric
    over_time: list[Period]
    couples_total: int
    couples: list[Couple]


@dataclass(frozen=True)
class MeanKappa(Kappa):
    languages: int  # where it is defined


@dataclass(frozen=True)
class Average:
    schemes: dict[str, MeanKappa] = field(metadata=INLINE)
    alpha: dict[str, float | None]
    weighted: dict[str, MeanKappa]


@dataclass(frozen=True)
class WithExcluded:
    annotators: list[str]
    languages: dict[str, Summary]
    average: Average


@dataclass(frozen=True)
class AnnotatorLabels:
    _pk: int
    name: str
    annotations: int
    labels: dict[str, int]


@dataclass(frozen=True)
class AgreementReport:
    _selection: Selection
    project: str
    filters: dict[str, str]
    scale: str
    simulated: bool
    languages: dict[str, LanguageAgreement]
    average: Average
    with_excluded: WithExcluded | None
    period_days: int
    annotators: list[AnnotatorLabels]


def agreement_report(selection: Selection, max_couples: int = MAX_COUPLES) -> AgreementReport:
    scale = selection.project.scale
    ratings = fetch_rows(selection.project, selection.language, [Kind.RATING])
    rows = compared_rows(ratings.where(ratings.counted), selection)
    period_days, period_starts = periods(rows)
    only = rows.index_of(selection.annotator) if selection.annotator else None
    languages, estimates = {}, []
    for index, code in enumerate(rows.languages):
        part = rows.where(rows.language == index)
        patterns, pattern = find_patterns(part.pair, part.label, len(scale.labels))
        summary, estimated = _summarise(patterns, scale, code)
        couples, couples_total = list_couples(part, scale, max_couples, only)
        confusion, confusion_rows = _confusion(part, patterns, only)
        estimates.append(estimated)
        languages[code] = LanguageAgreement(
            **vars(summary),
            labels=dict(zip(scale.values, (patterns.pairs @ patterns.votes).tolist(), strict=True)),
            confusion=confusion.tolist(),
            confusion_rows=confusion_rows,
            over_time=kappa_over_time(part, patterns, pattern, period_starts),
            couples_total=couples_total,
            couples=couples,
        )
    return AgreementReport(
        selection,
        project=selection.project.name,
        filters=selection.query(),
        scale=scale.name,
        simulated=rows.has_simulated(),
        languages=languages,
        average=_average(list(languages.values()), estimates, scale),
        with_excluded=_with_excluded(ratings, selection),
        period_days=period_days,
        annotators=_annotator_labels(rows, scale),
    )


def compared_rows(rows: Rows, selection: Selection) -> Rows:
    """Agreement takes two, so choosing an annotator keeps everyone's labels of their pairs."""
    rows = rows.where(rows.selected(replace(selection, annotator=None)))
    if selection.annotator is None:
        return rows
    starts = run_starts(rows.pair)
    theirs = np.logical_or.reduceat(rows.annotator == rows.index_of(selection.annotator), starts)
    return rows.where(theirs[run_numbers(starts, len(rows))])


def _summarise(
    patterns: Patterns, scale: Scale, language: str
) -> tuple[Summary, dict[str, Estimate]]:
    # Seeded by the language, so that its interval is the same whatever else the report holds.
    seed = zlib.crc32(language.encode())
    graded = patterns.without_last_label()
    schemes = stats.estimate(patterns, stats.schemes(scale), seed)
    weighted = stats.estimate(graded, stats.weightings(scale), seed)
    summary = Summary(
        pairs=int(patterns.comparable().pairs.sum()),
        schemes={name: estimate.summary() for name, estimate in schemes.items()},
        alpha={
            "nominal": defined(stats.alpha(patterns, ordinal=False)),
            "ordinal": defined(stats.alpha(graded, ordinal=True)) if scale.ordered else None,
        },
        weighted={name: estimate.summary() for name, estimate in weighted.items()},
    )
    return summary, schemes | weighted


def _average(
    languages: Sequence[Summary], estimates: Sequence[dict[str, Estimate]], scale: Scale
) -> Average:
    def mean_kappa(name: str) -> MeanKappa:
        each = [estimated[name] for estimated in estimates]
        mean = stats.average(each).summary()
        if mean.kappa is None:
            mean = replace(mean, reason="it is defined in no language")
        return MeanKappa(**vars(mean), languages=sum(not np.isnan(one.kappa) for one in each))

    def mean_alpha(level: str) -> float | None:
        values = [value for one in languages if (value := one.alpha[level]) is not None]
        return sum(values) / len(values) if values else None

    return Average(
        schemes={name: mean_kappa(name) for name in stats.schemes(scale)},
        alpha={level: mean_alpha(level) for level in ("nominal", "ordinal")},
        weighted={name: mean_kappa(name) for name in stats.weightings(scale)},
    )


def _with_excluded(ratings: Rows, selection: Selection) -> WithExcluded | None:
    """The same figures with the excluded annotators' ratings added to the counted ones."""
    excluded = np.array([person.excluded for person in ratings.people], dtype=bool)
    if not excluded.any():
        return None
    rows = compared_rows(ratings.where(ratings.counted | excluded[ratings.annotator]), selection)
    names = sorted(person.name for person in rows.present() if person.excluded)
    if not names:
        return None
    scale = selection.project.scale
    languages, estimates = {}, []
    for index, code in enumerate(rows.languages):
        here = rows.language == index
        patterns, _ = find_patterns(rows.pair[here], rows.label[here], len(scale.labels))
        languages[code], estimated = _summarise(patterns, scale, code)
        estimates.append(estimated)
    return WithExcluded(names, languages, _average(list(languages.values()), estimates, scale))


def _confusion(rows: Rows, patterns: Patterns, only: int | None) -> tuple[Ints, str | None]:
    """The rows are one person's if the report is about them, or if there are just two people."""
    present = np.flatnonzero(np.bincount(rows.annotator)).tolist()
    if only is None and len(present) == 2:
        only = min(present, key=lambda index: rows.people[index].name)
    if only is None or only not in present:
        return stats.confusion(patterns), None
    own, labels = rows.annotator == only, patterns.votes.shape[1]
    return confusion_with_partners(rows.pair, rows.label, own, labels), rows.people[only].name


def _annotator_labels(rows: Rows, scale: Scale) -> list[AnnotatorLabels]:
    counts = cross_count(rows.annotator, rows.label, len(rows.people), len(scale.labels)).tolist()
    listed = [
        AnnotatorLabels(person.pk, person.name, sum(own), dict(zip(scale.values, own, strict=True)))
        for person, own in zip(rows.people, counts, strict=True)
        if any(own)
    ]
    return sorted(listed, key=lambda one: (-one.annotations, one.name))
