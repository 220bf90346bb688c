"""Whether agreement and speed change as a session goes on, and in long sessions."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from annotation.reports.events import Events
from annotation.stats.patterns import Floats, Ints, defined
from annotation.stats.timing import mean_by_group, mean_with_margin, median_seconds

POSITION_LIMITS = (10, 25, 50, 100, 200, 500)


@dataclass(frozen=True)
class Stretch:
    """The annotations whose position, or whose session's length, lies in this range."""

    first: int
    last: int | None
    annotations: int
    median_seconds: float | None
    compared: int  # counted annotations that have a partner
    agreement: float | None
    interval: tuple[float, float] | None
    # Those who work long may be other people than those who stop early. This takes that out.
    against_own_mean: float | None
    against_own_mean_interval: tuple[float, float] | None


@dataclass(frozen=True)
class Fatigue:
    by_position: list[Stretch]
    by_session_length: list[Stretch]  # short, then long: the most even split of the annotations


def fatigue(events: Events) -> Fatigue:
    if not len(events.session):
        return Fatigue([], [])
    own_mean = mean_by_group(events.agreement, events.annotator, events.annotator.max() + 1)
    surplus = events.agreement - own_mean[events.annotator]
    shares = np.cumsum(np.bincount(events.session_length)) / len(events.session)
    longest_short = int(np.argmin(np.where(shares > 0, np.abs(shares - 0.5), 1)))
    return Fatigue(
        _stretches(events, surplus, events.position, POSITION_LIMITS),
        _stretches(events, surplus, events.session_length, [longest_short]),
    )


def _stretches(
    events: Events, surplus: Floats, measure: Ints, limits: Sequence[int]
) -> list[Stretch]:
    group, groups = np.searchsorted(limits, measure), len(limits) + 1
    sizes = np.bincount(group, minlength=groups)
    seconds = median_seconds(events.gap_ms, group, groups)
    known = np.flatnonzero(~np.isnan(surplus))
    group, session = group[known], events.session[known]
    compared = np.bincount(group, minlength=groups)

    def means(values: Floats, lowest: int) -> list[tuple[float | None, tuple[float, float] | None]]:
        middle, margin = mean_with_margin(values[known], group, groups, session)
        return [
            (defined(m), None if np.isnan(d) else (max(m - d, lowest), min(m + d, 1)))
            for m, d in zip(middle.tolist(), margin.tolist(), strict=True)
        ]

    agreement, relative = means(events.agreement, 0), means(surplus, -1)
    return [
        Stretch(
            (before or 0) + 1,
            last,
            int(sizes[n]),
            defined(seconds[n]),
            int(compared[n]),
            *agreement[n],
            *relative[n],
        )
        for n, (before, last) in enumerate(pairwise([None, *limits, None]))
        if sizes[n]
    ]
