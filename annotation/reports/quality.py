"""Who can be relied on, with the evidence; and whether people agree with themselves."""

from dataclasses import dataclass

import numpy as np

from annotation.models import Membership, Pair
from annotation.models.annotations import Kind
from annotation.reports import evidence
from annotation.reports.rows import Rows, fetch_rows
from annotation.reports.selection import Selection
from annotation.scales import Scale
from annotation.stats.agreement import schemes
from annotation.stats.assessment import NO_CHECK, Answers, assess
from annotation.stats.couples import cohen
from annotation.stats.patterns import Ints, defined
from annotation.stats.repeats import repeat_tables


@dataclass(frozen=True)
class SelfAgreement:
    """Cohen's kappa between first and repeated answers, by scheme of agreement."""

    pairs: int
    observed: float | None  # the share of equal labels
    kappa: dict[str, float | None]


@dataclass(frozen=True)
class AnnotatorQuality:
    name: str
    flagged: bool
    reasons: list[str]
    verdict: str
    note: str
    standing: str
    annotations: int
    reliability: float | None
    agreement: float | None
    shift: float | None
    checks: int
    checks_failed: int
    hasty_answers: int
    repeats: SelfAgreement
    _pk: int


@dataclass(frozen=True)
class QualityReport:
    annotators: list[AnnotatorQuality]  # the flagged first, then from the least reliable up
    repeats: SelfAgreement  # of everyone whose work counts
    simulated: bool
    _selection: Selection


def quality_report(selection: Selection) -> QualityReport:
    """Uncounted ratings are evidence too, so an excluded person's grounds stay on view."""
    project, scale = selection.project, selection.project.scale
    rows = fetch_rows(project, selection.language)
    answers = Answers(
        pair=rows.pair,
        person=rows.annotator,
        language=rows.language,
        label=rows.label,
        rating=rows.kind == Kind.RATING,
        right=np.where(rows.kind == Kind.REPEAT, NO_CHECK, _right_labels(selection, rows)),
        pace=rows.paces(),
        made_ms=rows.made_ms,
        timed=rows.timed,
    )
    excluded = np.array([person.excluded for person in rows.people], dtype=bool)
    found = assess(scale, answers, excluded)
    estimate = found.reliability
    judged = estimate.careful | estimate.careless | estimate.noisy
    score = np.where(judged, estimate.score, np.nan)
    agreement = np.where(judged, estimate.agreement, np.nan)
    shift = np.where(estimate.careful, estimate.shift, np.nan)

    shape = (len(rows.people), len(scale.labels))
    tables = repeat_tables(
        rows.pair, rows.annotator, rows.label, answers.rating, rows.kind == Kind.REPEAT, shape
    )
    repeats = _self_agreement(scale, tables)
    marked = project.memberships.exclude(standing=Membership.Standing.GOOD)
    standings = dict(marked.values_list("user_id", "standing"))
    annotators = [
        AnnotatorQuality(
            name=rows.people[n].name,
            flagged=bool(found.flagged[n]),
            reasons=evidence.reasons(scale, found, n),
            verdict=evidence.verdict(found, n),
            note=evidence.note(found, n),
            standing=standings.get(rows.people[n].pk, Membership.Standing.GOOD.value),
            annotations=int(found.one_label.total[n]),
            reliability=defined(score[n]),
            agreement=defined(agreement[n]),
            shift=defined(shift[n]),
            checks=int(found.checks.answered[n]),
            checks_failed=int(found.checks.missed[n]),
            hasty_answers=int(found.haste.hasty[n]),
            repeats=repeats[n],
            _pk=rows.people[n].pk,
        )
        for n in np.lexsort((-found.one_label.total, score, ~found.flagged)).tolist()
    ]
    (pooled,) = _self_agreement(scale, tables[~excluded].sum(axis=0, keepdims=True))
    return QualityReport(annotators, pooled, rows.has_simulated(), selection)


def _right_labels(selection: Selection, rows: Rows) -> Ints:
    pools = list(selection.project.pools.values_list("id", flat=True))
    checks = Pair.objects.checks().filter(pool__in=pools).values_list("id", "check_code")
    right = np.full(len(rows), NO_CHECK)
    keys, codes = np.array(list(checks), dtype=np.int64).reshape(-1, 2).T
    spans = zip(*(np.searchsorted(rows.pair, keys + step) for step in (0, 1)), codes, strict=True)
    for start, end, code in spans:
        right[start:end] = code
    return right


def _self_agreement(scale: Scale, tables: Ints) -> list[SelfAgreement]:
    ways = schemes(scale)
    sizes = tables.sum(axis=(1, 2))
    results = [SelfAgreement(0, None, dict.fromkeys(ways))] * len(tables)
    some = np.flatnonzero(sizes)
    figures = {name: cohen(tables[some], weights) for name, weights in ways.items()}
    for row, n in enumerate(some):
        kappas = {name: defined(kappa[row]) for name, (_, kappa) in figures.items()}
        results[n] = SelfAgreement(int(sizes[n]), defined(figures["exact"][0][row]), kappas)
    return results
