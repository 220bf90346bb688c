"""Whether agreement and speed change as a session goes on, and in long sessions."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from annotation.reports.events import Events
from annotation.stats.clustered import Sample, difference_within_people, mean_with_margin
from annotation.stats.patterns import Floats, Ints, defined
from annotation.stats.timing import mean_by_group, median_seconds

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


@dataclass(frozen=True)
class Fatigue:
    by_position: list[Stretch]
    by_session_length: list[Stretch]  # short, then long: the most even split of the annotations
    # Agreement in long sessions less that in short ones, for the same person.
    long_minus_short: float | None = None
    long_minus_short_interval: tuple[float, float] | None = None


def fatigue(events: Events) -> Fatigue:
    if not len(events.session):
        return Fatigue([], [])
    shares = np.cumsum(np.bincount(events.session_length)) / len(events.session)
    longest_short = int(np.argmin(np.where(shares > 0, np.abs(shares - 0.5), 1)))
    known = ~np.isnan(events.agreement)
    sample = Sample(
        events.agreement[known], events.annotator[known], events.session[known], events.pair[known]
    )
    own_mean = mean_by_group(sample.values, sample.person, events.annotator.max() + 1)
    surplus = sample.values - own_mean[sample.person]
    long = events.session_length[known] > longest_short
    difference, margin = difference_within_people(sample, long)
    return Fatigue(
        _stretches(events, sample, surplus, events.position, POSITION_LIMITS),
        _stretches(events, sample, surplus, events.session_length, [longest_short]),
        defined(difference),
        None if np.isnan(margin) else (difference - margin, difference + margin),
    )


def _stretches(
    events: Events, sample: Sample, surplus: Floats, measure: Ints, limits: Sequence[int]
) -> list[Stretch]:
    group, groups = np.searchsorted(limits, measure), len(limits) + 1
    sizes = np.bincount(group, minlength=groups)
    seconds = median_seconds(events.gap_ms, group, groups)
    group = group[~np.isnan(events.agreement)]
    compared = np.bincount(group, minlength=groups)
    agreement, margin = mean_with_margin(sample, group, groups)
    low, high = np.clip([agreement - margin, agreement + margin], 0, 1).tolist()
    relative = mean_by_group(surplus, group, groups)
    return [
        Stretch(
            (before or 0) + 1,
            last,
            int(sizes[n]),
            defined(seconds[n]),
            int(compared[n]),
            defined(agreement[n]),
            None if np.isnan(margin[n]) else (low[n], high[n]),
            defined(relative[n]),
        )
        for n, (before, last) in enumerate(pairwise([None, *limits, None]))
        if sizes[n]
    ]
