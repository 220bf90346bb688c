"""How long annotations take, and how people divide their work into sessions."""

from dataclasses import dataclass

import numpy as np

from annotation.reports.events import Events, Times, find_events, times_of
from annotation.reports.fatigue import Fatigue, fatigue
from annotation.reports.rows import Rows, fetch_rows
from annotation.reports.selection import Selection
from annotation.stats.patterns import Mask, defined, run_starts
from annotation.stats.timing import median_seconds

PEOPLE_CHARTED = 12
POINTS = 400
POINTS_FOR_ONE = 3000


@dataclass(frozen=True)
class AnnotatorActivity:
    _pk: int
    name: str
    annotations: int
    sessions: int
    median_seconds: float | None
    hours: float


@dataclass(frozen=True)
class SessionLength:
    length: int
    sessions: int
    cumulative_share: float  # of the annotations, in sessions up to this length


@dataclass(frozen=True)
class ActivityReport:
    _selection: Selection
    project: str
    filters: dict[str, str]
    simulated: bool
    annotations: int
    without_time: int
    sessions: int
    median_seconds: float | None
    annotators: list[AnnotatorActivity]  # the most active first
    session_lengths: list[SessionLength]
    fatigue: Fatigue
    times: list[Times]


def activity_report(selection: Selection) -> ActivityReport:
    return activity_of(fetch_rows(selection.project), selection)


def activity_of(rows: Rows, selection: Selection) -> ActivityReport:
    chosen = rows.selected(selection)
    events = find_events(rows, chosen, len(selection.project.scale.labels))
    annotators = _annotators(rows, chosen, events)
    index = {person.pk: number for number, person in enumerate(rows.people)}
    charted = [one for one in annotators if one.median_seconds is not None][:PEOPLE_CHARTED]
    points = POINTS_FOR_ONE if len(charted) == 1 else POINTS
    everyone = np.zeros_like(events.gap_ms)
    return ActivityReport(
        selection,
        project=selection.project.name,
        filters=selection.query(),
        simulated=any(rows.people[index[one._pk]].simulated for one in annotators),
        annotations=int(chosen.sum()),
        without_time=int(chosen.sum()) - len(events.session),
        sessions=sum(one.sessions for one in annotators),
        median_seconds=defined(median_seconds(events.gap_ms, everyone, 1)[0]),
        annotators=annotators,
        session_lengths=_session_lengths(events),
        fatigue=fatigue(events),
        times=[times_of(events, rows, index[one._pk], points) for one in charted],
    )


def _annotators(rows: Rows, chosen: Mask, events: Events) -> list[AnnotatorActivity]:
    people = len(rows.people)
    annotations = np.bincount(rows.annotator[chosen], minlength=people)
    sessions = np.bincount(events.annotator[run_starts(events.session)], minlength=people)
    medians = median_seconds(events.gap_ms, events.annotator, people)
    hours = np.bincount(events.annotator, events.gap_ms.clip(0), people) / 3_600_000
    listed = [
        AnnotatorActivity(
            person.pk,
            person.name,
            int(annotations[n]),
            int(sessions[n]),
            defined(medians[n]),
            float(hours[n]),
        )
        for n, person in enumerate(rows.people)
        if annotations[n]
    ]
    return sorted(listed, key=lambda one: (-one.annotations, one.name))


def _session_lengths(events: Events) -> list[SessionLength]:
    sessions = np.bincount(events.session_length[run_starts(events.session)])
    annotations = np.cumsum(np.bincount(events.session_length))
    return [
        SessionLength(int(n), int(sessions[n]), float(annotations[n] / annotations[-1]))
        for n in np.flatnonzero(sessions)
    ]
