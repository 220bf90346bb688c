from django.db import models
from django.db.models import F, Q

from annotation.models.imports import ImportBatch
from annotation.models.projects import Project

BLOCK_SIZE = 1 << 16


class Pool(models.Model):
    """One language of a project. Whoever changes it takes its lock first, in services.pools."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="pools")
    language = models.CharField(max_length=35)
    # Pairs at later positions belong to an import that has not finished.
    visible_through = models.IntegerField(default=0)
    # Set while a change of the project's rules is being applied: the first position still to do.
    unsettled_from = models.IntegerField(null=True, blank=True)
    # Every unseen pair before this position is fully held, so the search for one starts here.
    bookmark = models.IntegerField(db_default=0)

    # The number of visible pairs in each status, so that no page has to count them.
    unseen = models.IntegerField(default=0)
    started = models.IntegerField(default=0)
    accepted = models.IntegerField(default=0)
    discarded = models.IntegerField(default=0)
    check_only = models.IntegerField(default=0)

    class Meta:
        ordering = ["project_id", "language"]
        constraints = [models.UniqueConstraint(fields=["project", "language"], name="pool_once")]

    def __str__(self) -> str:
        return self.language

    @property
    def blocks(self) -> range:
        return range(self.visible_through // BLOCK_SIZE + 1)

    @property
    def finished(self) -> int:
        return self.accepted + self.discarded

    @property
    def size(self) -> int:
        return self.unseen + self.started + self.finished


class PairQuerySet(models.QuerySet["Pair"]):
    def visible(self) -> "PairQuerySet":
        return self.filter(position__lte=F("pool__visible_through"))

    def checks(self) -> "PairQuerySet":
        return self.filter(check_code__isnull=False)


class Pair(models.Model):
    class Status(models.IntegerChoices):
        """Each name, in lower case, is also the pool's counter."""

        UNSEEN = 0
        STARTED = 1, "Half done"
        ACCEPTED = 2
        DISCARDED = 3
        CHECK_ONLY = 4, "Check pair"  # taken out of the queue before it was finished

    # Checking this key row by row would nearly double PostgreSQL's work in an import.
    pool = models.ForeignKey(
        Pool, models.CASCADE, related_name="pairs", db_index=False, db_constraint=False
    )
    # Import order within the pool, from 1. It has no index of its own, so a query that sorts by
    # it can only take the queue index, whatever the planner's statistics say.
    position = models.IntegerField()
    batch = models.ForeignKey(
        ImportBatch,
        models.DO_NOTHING,
        null=True,
        related_name="pairs",
        db_index=False,
        db_constraint=False,
    )
    external_id = models.TextField("id")
    sentence1 = models.TextField()
    sentence2 = models.TextField()
    text_hash = models.BigIntegerField()
    # Hashes and many ids are random, so one index over millions would cost an import a page write
    # for each row. Indexed block by block of positions, an import touches only the newest block.
    # Across blocks it is the import, one at a time in a project, that keeps ids unique.
    block = models.SmallIntegerField(db_default=0)
    extra = models.TextField(blank=True, db_default="")  # other imported columns, as JSON

    check_code = models.SmallIntegerField(null=True, blank=True)
    check_explanation = models.TextField(blank=True, db_default="")
    verdict_code = models.SmallIntegerField(null=True, blank=True)

    # Derived from the annotations and the fields above by services.settling, and by nothing else.
    status = models.SmallIntegerField(choices=Status, db_default=0)
    counted = models.IntegerField(db_default=0)
    tie_break = models.BooleanField(db_default=False)
    label_code = models.SmallIntegerField(null=True, blank=True)
    score = models.FloatField(null=True, blank=True)
    discard_reason = models.CharField(max_length=12, blank=True, db_default="")

    objects = PairQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["pool", "status", "position"], name="pair_queue"),
            models.Index(fields=["pool", "block", "text_hash"], name="pair_text"),
            models.Index(
                fields=["pool", "id"], condition=Q(check_code__isnull=False), name="pair_checks"
            ),
            models.Index(
                fields=["pool", "verdict_code"],
                condition=Q(verdict_code__isnull=False),
                name="pair_verdicts",
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["pool", "block", "external_id"], name="pair_id_once"),
        ]

    def __str__(self) -> str:
        return self.external_id
