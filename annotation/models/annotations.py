from django.db import models
from django.db.models import F, Q

from accounts.models import User
from annotation.models.pairs import Pair, Pool


class Kind(models.IntegerChoices):
    RATING = 0
    CHECK = 1, "Hidden check"
    REPEAT = 2
    TUTORIAL = 3
    ENTRY_TEST = 4
    SECOND_ENTRY_TEST = 5


# What the annotation page serves. To the annotator the three look alike.
SERVED_KINDS = (Kind.RATING, Kind.CHECK, Kind.REPEAT)


class Origin(models.IntegerChoices):
    SERVED = 0
    IMPORTED = 1
    IMPORTED_UNCOUNTED = 2, "Imported as not counting"


class AnnotationQuerySet(models.QuerySet["Annotation"]):
    def ratings(self) -> "AnnotationQuerySet":
        return self.filter(kind=Kind.RATING)

    def counted(self) -> "AnnotationQuerySet":
        return self.filter(counted=True)

    def served_kinds(self) -> "AnnotationQuerySet":
        return self.filter(kind__in=SERVED_KINDS)


class Annotation(models.Model):
    Kind = Kind
    Origin = Origin

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="annotations", db_index=False)
    # The pair's pool, repeated so that reports read one table.
    pool = models.ForeignKey(
        Pool, models.DO_NOTHING, related_name="annotations", db_index=False, db_constraint=False
    )
    annotator = models.ForeignKey(User, models.PROTECT, related_name="annotations", db_index=False)
    browser = models.BigIntegerField(db_default=0)
    kind = models.SmallIntegerField(choices=Kind, db_default=0)
    origin = models.SmallIntegerField(choices=Origin, db_default=0)
    label_code = models.SmallIntegerField()
    # When the choice was made, not when it arrived. Edits leave it alone.
    made_ms = models.BigIntegerField(null=True, blank=True)
    revision = models.BigIntegerField(db_default=0)

    counted = models.BooleanField(db_default=False)
    # A served rating counts by taking one of the places that its pair had at the time.
    place = models.SmallIntegerField(null=True, blank=True)
    places = models.SmallIntegerField(null=True, blank=True)

    objects = AnnotationQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["annotator", "browser", "pool", "id"], name="annotation_history"),
            models.Index(fields=["pool", "made_ms"], name="annotation_time"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["pair", "annotator", "kind"], name="one_per_person"),
            models.UniqueConstraint(
                fields=["pair", "place"], condition=Q(place__isnull=False), name="one_per_place"
            ),
            models.CheckConstraint(
                condition=Q(counted=False, place__isnull=True)
                | Q(counted=True, kind=Kind.RATING, origin=Origin.IMPORTED, place__isnull=True)
                | Q(
                    counted=True,
                    kind=Kind.RATING,
                    origin=Origin.SERVED,
                    place__isnull=False,
                    places__isnull=False,
                    place__gte=1,
                    place__lte=F("places"),
                ),
                name="counts_only_in_a_place",
            ),
        ]

    def __str__(self) -> str:
        return f"annotation {self.pk}"


class Edit(models.Model):
    annotation = models.ForeignKey(Annotation, models.CASCADE, related_name="edits")
    editor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    old_code = models.SmallIntegerField()
    new_code = models.SmallIntegerField()
    made_ms = models.BigIntegerField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"edit {self.pk}"


class Note(models.Model):
    """What an annotator wants the adjudicator to know about a pair."""

    MAX_LENGTH = 1000

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="notes", db_index=False)
    author = models.ForeignKey(User, models.CASCADE, related_name="notes")
    text = models.CharField(max_length=MAX_LENGTH)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pair", "author"], name="note_once")]

    def __str__(self) -> str:
        return self.text
