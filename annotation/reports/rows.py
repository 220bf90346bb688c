"""A project's annotations as NumPy columns: the one fetch behind every report."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from django.db.models import F, IntegerField, QuerySet, Value
from django.db.models.functions import Cast, Coalesce

from accounts.models import User
from annotation.models import Annotation, Membership, Project, Seat
from annotation.models.annotations import SERVED_KINDS
from annotation.reports.selection import Selection
from annotation.sql.bulk_reads import Joined
from annotation.stats.patterns import Ints, Mask

UNKNOWN_MS = -(2**62)

# The small fields travel in the low bits of the pair's key, since each column has its own cost.
_PACKED = (
    F("pair_id") * 1024 + F("label_code") * 32 + F("kind") * 2 + Cast("counted", IntegerField())
)


@dataclass(frozen=True)
class Person:
    pk: int
    name: str
    simulated: bool
    excluded: bool  # or set aside


@dataclass(frozen=True)
class Rows:
    """One entry in each array for each annotation, sorted by pair."""

    languages: list[str]
    people: list[Person]
    pair: Ints
    language: Ints  # index into `languages`
    annotator: Ints  # index into `people`
    browser: Ints
    kind: Ints
    label: Ints
    made_ms: Ints
    counted: Mask

    def __len__(self) -> int:
        return len(self.pair)

    @property
    def timed(self) -> Mask:
        return self.made_ms != UNKNOWN_MS

    def where(self, keep: Mask | Ints) -> "Rows":
        if keep.dtype == bool:
            if keep.all():
                return self
            keep = np.flatnonzero(keep)
        columns = {field.name: getattr(self, field.name) for field in fields(self)[2:]}
        return replace(self, **{name: column[keep] for name, column in columns.items()})

    def index_of(self, user: User) -> int:
        """Their number in `annotator`, or -1 if they have no annotation here."""
        return next((n for n, person in enumerate(self.people) if person.pk == user.pk), -1)

    def selected(self, selection: Selection) -> Mask:
        """An annotation with no time falls outside any dates."""
        keep = np.ones(len(self), dtype=bool)
        if selection.language:
            keep &= (np.array(self.languages) == selection.language)[self.language]
        if selection.annotator:
            keep &= self.annotator == self.index_of(selection.annotator)
        if selection.since_ms is not None:
            keep &= self.made_ms >= selection.since_ms
        if selection.until_ms is not None:
            keep &= self.timed & (self.made_ms <= selection.until_ms)
        return keep

    def paces(self) -> Ints:
        """A number for each annotator and browser: visitors at one address work side by side."""
        if not self.browser.any():
            return self.annotator
        browser = np.unique(self.browser, return_inverse=True)[1]
        return np.unique(self.annotator * len(self) + browser, return_inverse=True)[1]

    def present(self) -> list[Person]:
        return [self.people[n] for n in np.flatnonzero(np.bincount(self.annotator))]

    def has_simulated(self) -> bool:
        return any(person.simulated for person in self.present())


def fetch_rows(
    project: Project,
    language: str = "",
    kinds: Sequence[int] = SERVED_KINDS,
) -> Rows:
    pools = list(project.pools.filter(language=language) if language else project.pools.all())
    annotations = Annotation.objects.filter(kind__in=kinds)
    wanted: dict[str, Any] = {
        "packed": _PACKED,
        "user": F("annotator_id"),
        "moment": Coalesce("made_ms", Value(UNKNOWN_MS), output_field=IntegerField()),
    }
    if project.is_public or Seat.objects.filter(pool__in=pools).exclude(browser=0).exists():
        wanted["window"] = F("browser")

    parts = [_columns(annotations.filter(pool=pool), wanted) for pool in pools]
    nothing = np.empty(0, dtype=np.int64)
    columns = {name: np.concatenate([nothing, *(p[name] for p in parts)]) for name in wanted}
    sizes = np.array([len(part["packed"]) for part in parts], dtype=np.int64)
    order = np.argsort(columns["packed"])
    columns = {name: column[order] for name, column in columns.items()}
    packed = columns["packed"]
    seen = np.bincount(columns["user"]) > 0
    return Rows(
        languages=[pool.language for pool in pools],
        people=_people(project, np.flatnonzero(seen).tolist()),
        pair=packed >> 10,
        language=np.repeat(np.arange(len(pools)), sizes)[order],
        annotator=(np.cumsum(seen) - 1)[columns["user"]],
        browser=columns.get("window", np.zeros(len(order), dtype=np.int64)),
        kind=(packed >> 1) & 15,
        label=(packed >> 5) & 31,
        made_ms=columns["moment"],
        counted=(packed & 1).astype(bool),
    )


def _columns(annotations: QuerySet[Annotation], wanted: dict[str, Any]) -> dict[str, Ints]:
    texts = annotations.aggregate(**{name: Joined(value) for name, value in wanted.items()})
    return {name: np.fromstring(text or "", np.int64, sep=",") for name, text in texts.items()}


def _people(project: Project, keys: list[int]) -> list[Person]:
    if not keys:
        return []
    barred = project.memberships.filter(standing__in=Membership.NOT_COUNTING)
    excluded = set(barred.values_list("user_id", flat=True))
    users = User.objects.filter(pk__range=(keys[0], keys[-1])).values_list("pk", "username", "kind")
    known = {pk: (name, kind == User.Kind.SIMULATED) for pk, name, kind in users}
    return [Person(pk, *known[pk], excluded=pk in excluded) for pk in keys]
