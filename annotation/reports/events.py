"""Annotations that have a time, in the order each person made them."""

from dataclasses import dataclass

import numpy as np

from annotation.reports.rows import Rows
from annotation.stats.couples import agreement_with_partners
from annotation.stats.patterns import Floats, Ints, Mask, run_numbers, run_starts
from annotation.stats.timing import NO_TIME, running_median, timeline

MEDIAN_WINDOW = 25


@dataclass(frozen=True)
class Events:
    annotator: Ints
    language: Ints
    pair: Ints  # numbered from 0
    gap_ms: Ints
    session: Ints
    position: Ints  # in the session, from 1
    session_length: Ints
    agreement: Floats  # the share of partners who chose the same label; NaN with none


@dataclass(frozen=True)
class LanguageChange:
    number: int
    language: str


@dataclass(frozen=True)
class Times:
    """One person's times in order: an even sample of them, where there are many."""

    name: str
    timed: int
    window: int  # of the running median, which is taken over all the times
    numbers: list[int]
    seconds: list[float]
    running_median: list[float]
    language_changes: list[LanguageChange]


def find_events(rows: Rows, chosen: Mask, labels: int) -> Events:
    """The chosen rows. Gaps and sessions come from all the rows, so no filter changes a time."""
    agreement = np.full(len(rows), np.nan)
    counted = rows.counted
    agreement[counted] = agreement_with_partners(rows.pair[counted], rows.label[counted], labels)
    timed = np.flatnonzero(rows.timed)
    line = timeline(rows.paces()[timed], rows.made_ms[timed])
    row = timed[line.order]
    keep = slice(None) if chosen.all() else np.flatnonzero(chosen[row])
    row, session = row[keep], line.session[keep]
    return Events(
        annotator=rows.annotator[row],
        language=rows.language[row],
        pair=run_numbers(run_starts(rows.pair), len(rows))[row],
        gap_ms=line.gap_ms[keep],
        session=session,
        position=line.position[keep],
        session_length=line.session_lengths[session],
        agreement=agreement[row],
    )


def times_of(events: Events, rows: Rows, annotator: int, points: int) -> Times:
    own = events.annotator == annotator
    gaps, languages = events.gap_ms[own], events.language[own]
    timed = np.flatnonzero(gaps != NO_TIME)
    seconds = gaps[timed] / 1000
    sample = np.linspace(0, len(timed) - 1, min(points, len(timed))).round().astype(np.int64)
    window = max(MEDIAN_WINDOW, 2 * (len(timed) // points) + 1)
    changes = run_starts(languages)
    return Times(
        name=rows.people[annotator].name,
        timed=len(timed),
        window=window,
        numbers=(timed[sample] + 1).tolist(),
        seconds=seconds[sample].tolist(),
        running_median=running_median(seconds, sample, window).tolist(),
        language_changes=[
            LanguageChange(int(at) + 1, rows.languages[languages[at]]) for at in changes
        ],
    )
