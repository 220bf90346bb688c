"""Plain signs of carelessness, which need no model: one label, haste and failed check pairs.

Each result has one entry for each annotator.
"""

from dataclasses import dataclass

import numpy as np

from annotation.scales import Scale
from annotation.stats.checks import is_right
from annotation.stats.partners import Partners
from annotation.stats.patterns import Floats, Ints, Mask, cross_count, ratio
from annotation.stats.timing import timeline

ONE_LABEL_SHARE = 0.9
ONE_LABEL_MINIMUM = 15
MAX_USUAL_SHARE = 0.8  # where a label is commoner than this, the pairs are at fault
ONE_LABEL_SURPRISE = 9.0

RUN_LENGTH = 10
HASTY_MS = 800  # for each answer of a run, on average
HASTY_SHARE = 0.02

USUAL_MISS_SHARE = (0.15, 0.4)  # the crowd's own share is taken, within these bounds
LEANING_MISS_SHARE = 0.35  # a strict or lenient person misses the borderline pairs
FAILING_SHARE = 0.4
CHECK_SURPRISE = 6.0


@dataclass(frozen=True)
class OneLabel:
    flagged: Mask
    code: Ints  # the commonest label
    times: Ints
    total: Ints
    partner_share: Floats  # how often partners gave that label to the same pairs


@dataclass(frozen=True)
class Haste:
    flagged: Mask
    hasty: Ints  # answers in runs
    timed: Ints
    seconds: Floats  # the mean time of an answer in those runs


@dataclass(frozen=True)
class Checks:
    flagged: Mask
    missed: Ints
    answered: Ints


def one_label(partners: Partners, person: Ints, label: Ints) -> OneLabel:
    """Nearly every label is the same, on pairs to which other people do not give it."""
    everyone = np.arange(partners.people)
    counts = cross_count(person, label, partners.people, partners.shape[1])
    code, times, total = counts.argmax(axis=1), counts.max(axis=1), counts.sum(axis=1)
    judged = total >= ONE_LABEL_MINIMUM
    suspect = judged & (times >= ONE_LABEL_SHARE * total)

    theirs = partners.label_totals(1.0 * ~suspect[partners.edge_other])[1]
    compared = theirs.sum(axis=1)
    partner_share = ratio(theirs[everyone, code], np.where(compared >= 10, compared, 0))
    if judged.sum() >= 2:
        shares = counts[judged] / total[judged, None]
        crowd_share = np.quantile(shares, 0.5, axis=0, method="lower")[code]
        usual = np.fmax(partner_share, crowd_share)
    else:
        usual = np.nan_to_num(partner_share, nan=MAX_USUAL_SHARE)
    surprising = _surprise(times, total, usual) > ONE_LABEL_SURPRISE
    flagged = suspect & (usual <= MAX_USUAL_SHARE) & surprising
    return OneLabel(flagged, code, times, total, partner_share)


def haste(person: Ints, pace: Ints, made_ms: Ints, people: int) -> Haste:
    """Runs of answers faster than anyone reads. `pace` numbers each browser of each person."""
    line = timeline(pace, made_ms)
    moment, pace, person = made_ms[line.order], pace[line.order], person[line.order]
    span = moment[RUN_LENGTH:] - moment[:-RUN_LENGTH]
    # No time at all between answers is a coarse clock in an imported file, not haste.
    quick = (span > 0) & (span < RUN_LENGTH * HASTY_MS)
    starts = np.flatnonzero(quick & (pace[RUN_LENGTH:] == pace[:-RUN_LENGTH]))
    in_run = np.zeros(len(moment), dtype=bool)
    for step in range(1, RUN_LENGTH + 1):
        in_run[starts + step] = True

    browsers = int(pace.max(initial=-1)) + 1
    owner = np.zeros(browsers, dtype=np.int64)
    owner[pace] = person
    answers = np.bincount(pace, minlength=browsers)
    hurried = np.bincount(pace[in_run], minlength=browsers) >= np.maximum(HASTY_SHARE * answers, 1)
    # A class behind one address is one annotator, and one pupil must not condemn it.
    hurried_browsers = np.bincount(owner[hurried], minlength=people)
    busy_browsers = np.bincount(owner[answers >= 3], minlength=people)
    hasty = np.bincount(person[in_run], minlength=people)
    return Haste(
        flagged=2 * hurried_browsers > busy_browsers,
        hasty=hasty,
        timed=np.bincount(person, minlength=people),
        seconds=ratio(np.bincount(person[in_run], line.gap_ms[in_run], people), 1000 * hasty),
    )


def failed_checks(scale: Scale, person: Ints, given: Ints, right: Ints, leaning: Mask) -> Checks:
    codes = range(len(scale.labels))
    wrong = np.array([[not is_right(scale, truth, code) for code in codes] for truth in codes])
    answered = np.bincount(person, minlength=len(leaning))
    missed = np.bincount(person[wrong[right, given]], minlength=len(leaning))
    shares = ratio(missed, answered)
    known = shares[answered >= 5]
    usual = np.clip(np.median(known) if len(known) >= 3 else 0, *USUAL_MISS_SHARE)
    expected = np.maximum(usual, LEANING_MISS_SHARE * leaning)
    surprising = _surprise(missed, answered, expected) > CHECK_SURPRISE
    return Checks((shares >= FAILING_SHARE) & surprising, missed, answered)


def _surprise(times: Ints, total: Ints, usual: Floats) -> Floats:
    """Chance gives this many or more with a probability under exp(-surprise): Chernoff's bound."""
    share = np.clip(times / np.maximum(total, 1), 1e-9, 1 - 1e-9)
    usual = np.clip(usual, 0.01, 0.99)
    divergence = share * np.log(share / usual) + (1 - share) * np.log((1 - share) / (1 - usual))
    return np.where(share > usual, total * divergence, 0)
