"""A person's latest annotations. Checks, repeats and uncounted answers look like the rest."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from annotation import clock
from annotation.models import Annotation, Edit, Note
from annotation.services import tickets
from annotation.web.desk import Desk, Language

LENGTH = 100


@dataclass(frozen=True)
class Entry:
    ticket: str  # an edit goes through the same queue and the same call as a first answer
    revision: int
    language: Language
    sentence1: str
    sentence2: str
    label_code: int
    made: datetime | None
    earlier_labels: list[str]
    note: str


def latest_entries(desk: Desk) -> list[Entry]:
    if (who := desk.who) is None:
        return []
    languages = {language.pool.pk: language for language in desk.languages if language.mine}
    mine = Annotation.objects.filter(annotator=who.user_id, browser=who.browser).served_kinds()
    # One short walk of the history index for each language; a single query would sort it all.
    ids = [
        pk
        for pool_id in languages
        for pk in mine.filter(pool=pool_id).order_by("-id").values_list("id", flat=True)[:LENGTH]
    ]
    ids = sorted(ids)[-LENGTH:]
    annotations = Annotation.objects.filter(pk__in=ids).select_related("pair").order_by("-id")

    earlier = defaultdict(list)
    for edit in Edit.objects.filter(annotation__in=ids):
        earlier[edit.annotation_id].append(desk.project.scale.labels[edit.old_code].name)
    pair_ids = [annotation.pair_id for annotation in annotations]
    notes = Note.objects.filter(author=who.user_id, pair__in=pair_ids).values_list("pair", "text")
    note_on = dict(notes)

    return [
        Entry(
            ticket=tickets.seal(
                tickets.Ticket(a.pair_id, a.pair.text_hash, a.kind, a.made_ms or 0), a.pool_id, who
            ),
            revision=a.revision,
            language=languages[a.pool_id],
            sentence1=a.pair.sentence1,
            sentence2=a.pair.sentence2,
            label_code=a.label_code,
            made=None if a.made_ms is None else clock.to_datetime(a.made_ms),
            earlier_labels=earlier[a.pk],
            note=note_on.get(a.pair_id, ""),
        )
        for a in annotations
    ]
