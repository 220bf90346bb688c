"""Kappa over time."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from annotation.reports.rows import Rows
from annotation.reports.selection import local_ms, local_time
from annotation.stats.agreement import kappa_by_group
from annotation.stats.patterns import Ints, Patterns, defined, run_starts

MAX_PERIODS = 30


@dataclass(frozen=True)
class Period:
    start: date
    pairs: int
    kappa: float | None


def periods(rows: Rows) -> tuple[int, list[date]]:
    """Days, or whole weeks where there would be too many days: their length and first days."""
    moments = rows.made_ms[rows.timed]
    if not len(moments):
        return 1, []
    first, last = (local_time(int(ms)).date() for ms in (moments.min(), moments.max()))
    days = 1
    if (last - first).days >= MAX_PERIODS:
        first -= timedelta(first.weekday())
        days = 7 * ((last - first).days // (7 * MAX_PERIODS) + 1)
    return days, [first + timedelta(n) for n in range(0, (last - first).days + 1, days)]


def kappa_over_time(
    rows: Rows, patterns: Patterns, pattern: Ints, starts: list[date]
) -> list[Period]:
    """A pair belongs to the period of its latest annotation."""
    latest = np.maximum.reduceat(rows.made_ms, run_starts(rows.pair))
    # Period 0 lies before the first edge, and so takes the pairs with no time.
    period = np.searchsorted([local_ms(day) for day in starts], latest, side="right")
    exact = np.eye(patterns.votes.shape[1])
    pairs, kappas = kappa_by_group(patterns, pattern, period, len(starts) + 1, exact)
    return [
        Period(start, int(count), defined(kappa))
        for start, count, kappa in zip(starts, pairs[1:], kappas[1:], strict=True)
        if count
    ]
