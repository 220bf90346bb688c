"""One person's work in a project, beside everyone else's."""

from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np
from django.db.models import F

from accounts.models import User
from annotation.models import Annotation
from annotation.models.annotations import Kind
from annotation.reports.activity import ActivityReport, activity_of
from annotation.reports.agreement import compared_rows
from annotation.reports.couples import MAX_COUPLES, Couple, list_couples
from annotation.reports.rows import Rows, fetch_rows
from annotation.reports.selection import Selection, local_time
from annotation.stats.couples import agreement_with_partners
from annotation.stats.patterns import Mask, defined
from annotation.stats.timing import mean_by_group

LATEST = 30


@dataclass(frozen=True)
class LanguageWork:
    language: str
    annotations: int
    counted: int
    compared: int  # counted, with a partner
    agreement: float | None  # the mean share of partners who chose the same label


@dataclass(frozen=True)
class Latest:
    time: datetime | None
    language: str
    pair_id: str
    sentence1: str
    sentence2: str
    label: str
    kind: str
    counted: bool


@dataclass(frozen=True)
class AnnotatorReport:
    _selection: Selection
    name: str
    excluded: bool
    activity: ActivityReport
    languages: list[LanguageWork]
    labels: dict[str, int]
    others_labels: dict[str, int]  # counted, in the languages that this person worked in
    partners_total: int
    partners: list[Couple]
    latest: list[Latest]


def annotator_report(
    selection: Selection, user: User, max_partners: int = MAX_COUPLES
) -> AnnotatorReport:
    selection = replace(selection, annotator=user)
    scale = selection.project.scale
    rows = fetch_rows(selection.project)
    index, own = rows.index_of(user), rows.selected(selection)
    excluded = index >= 0 and rows.people[index].excluded
    own_ratings = own & (rows.kind == Kind.RATING)
    # An excluded person's ratings no longer count, yet they are what an admin comes here to see.
    compared = compared_rows(rows.where(rows.counted | (own_ratings & excluded)), selection)
    partners, partners_total = list_couples(compared, scale, max_partners, index)
    worked_in = np.bincount(rows.language[own], minlength=len(rows.languages)) > 0
    others = rows.selected(replace(selection, annotator=None)) & rows.counted & ~own

    def labels(keep: Mask) -> dict[str, int]:
        counts = np.bincount(rows.label[keep], minlength=len(scale.labels))
        return dict(zip(scale.values, counts.tolist(), strict=True))

    return AnnotatorReport(
        selection,
        name=user.username,
        excluded=excluded,
        activity=activity_of(rows, selection),
        languages=_languages(rows.where(own), compared, index, len(scale.labels)),
        labels=labels(own_ratings),
        others_labels=labels(others & worked_in[rows.language]),
        partners_total=partners_total,
        partners=partners,
        latest=_latest(selection),
    )


def _languages(own: Rows, compared: Rows, index: int, labels: int) -> list[LanguageWork]:
    count = len(own.languages)
    shares = agreement_with_partners(compared.pair, compared.label, labels)
    partnered = (compared.annotator == index) & ~np.isnan(shares)
    agreement = mean_by_group(shares[partnered], compared.language[partnered], count)
    annotations, counted, with_partner = (
        np.bincount(language, minlength=count).tolist()
        for language in (own.language, own.language[own.counted], compared.language[partnered])
    )
    return [
        LanguageWork(code, annotations[n], counted[n], with_partner[n], defined(agreement[n]))
        for n, code in enumerate(own.languages)
        if annotations[n]
    ]


def _latest(selection: Selection) -> list[Latest]:
    own = selection.annotations().served_kinds().filter(annotator=selection.annotator)
    newest_first = (F("made_ms").desc(nulls_last=True), "-pk")
    keys = list(own.order_by(*newest_first).values_list("pk", flat=True)[:LATEST])
    latest = Annotation.objects.filter(pk__in=keys).select_related("pair", "pool")
    return [
        Latest(
            None if one.made_ms is None else local_time(one.made_ms),
            one.pool.language,
            one.pair.external_id,
            one.pair.sentence1,
            one.pair.sentence2,
            selection.project.scale.values[one.label_code],
            one.get_kind_display(),
            one.counted,
        )
        for one in latest.order_by(*newest_first)
    ]
