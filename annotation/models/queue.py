from django.db import models

from accounts.models import User
from annotation.models.annotations import Kind
from annotation.models.pairs import Pair, Pool


class Hold(models.Model):
    """A served pair that has no answer yet. Rows come and go, so no foreign key is checked."""

    pool = models.ForeignKey(Pool, models.CASCADE, "holds", db_index=False, db_constraint=False)
    pair = models.ForeignKey(Pair, models.CASCADE, "holds", db_index=False, db_constraint=False)
    annotator = models.ForeignKey(
        User, models.CASCADE, "holds", db_index=False, db_constraint=False
    )
    browser = models.BigIntegerField()
    kind = models.SmallIntegerField(choices=Kind)
    served_ms = models.BigIntegerField()
    expires_ms = models.BigIntegerField()

    class Meta:
        indexes = [
            models.Index(fields=["annotator", "browser", "pool"], name="hold_holder"),
            models.Index(fields=["pool", "expires_ms"], name="hold_expiry"),
        ]
        constraints = [models.UniqueConstraint(fields=["pair", "annotator"], name="hold_once")]

    def __str__(self) -> str:
        return f"hold {self.pk}"


class Seat(models.Model):
    """One person's running totals in a pool, for each browser if they are a visitor."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="seats", db_index=False)
    annotator = models.ForeignKey(User, models.CASCADE, related_name="seats", db_index=False)
    browser = models.BigIntegerField(default=0)
    answered = models.IntegerField(default=0)  # ratings, hidden checks and repeats
    counted = models.IntegerField(default=0)
    last_ms = models.BigIntegerField(default=0)
    # No half-done pair before this position is open to the person, so the search for their next
    # pair starts here, however far ahead of the others they are.
    bookmark = models.IntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["pool", "bookmark"], name="seat_bookmark")]
        constraints = [
            models.UniqueConstraint(fields=["annotator", "browser", "pool"], name="seat_once")
        ]

    def __str__(self) -> str:
        return f"seat {self.pk}"
