from django.contrib.auth.models import AnonymousUser
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from accounts.models import User
from annotation.errors import NotFound
from annotation.scales import Scale, load_scale

DEFAULT_PROJECT = "default"


def between(low: float, high: float) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(low), MaxValueValidator(high)]


class ProjectQuerySet(models.QuerySet["Project"]):
    def named(self, name: str) -> "Project":
        try:
            return self.get(name=name)
        except Project.DoesNotExist:
            raise NotFound(f"There is no project named {name[:60]!r}.") from None

    def led_by(self, user: User | AnonymousUser) -> "ProjectQuerySet":
        if not user.is_active:
            return self.none()
        if user.is_superuser:
            return self.all()
        return self.filter(memberships__user=user, memberships__role=Membership.Role.LEAD)


class Project(models.Model):
    class Access(models.TextChoices):
        PRIVATE = "private", "Private: members log in"
        PUBLIC = "public", "Public: anyone, known by IP address"

    name = models.SlugField(max_length=60, unique=True)
    access = models.CharField(max_length=7, choices=Access, default=Access.PRIVATE)
    scale_source = models.TextField(
        "scale", default="paraphrase", help_text="paraphrase, binary, nli, or a scale in TOML."
    )
    per_pair = models.PositiveSmallIntegerField(
        "annotations per pair", default=2, validators=between(1, 100)
    )
    hold_seconds = models.PositiveIntegerField(
        default=600,
        validators=between(1, 86_400),
        help_text="How long a served pair waits for someone who has stopped.",
    )

    tie_breaker = models.BooleanField(
        default=False, help_text="Send a disputed pair to one more annotator."
    )
    check_rate = models.FloatField(
        default=0,
        validators=between(0, 0.5),
        help_text="Share of hidden check pairs, such as 0.05.",
    )
    repeat_rate = models.FloatField(
        default=0,
        validators=between(0, 0.5),
        help_text="Share of pairs that the person has annotated before.",
    )
    repeat_gap = models.PositiveIntegerField(
        default=100,
        validators=between(1, 10_000),
        help_text="How many of the person's answers lie between a pair and its repeat, at least.",
    )
    tutorial_pairs = models.PositiveSmallIntegerField(
        default=0, help_text="Check pairs that a newcomer first answers with feedback."
    )
    entry_test_pairs = models.PositiveSmallIntegerField(
        default=0, help_text="Check pairs in the entry test; 0 for no test."
    )
    pass_mark = models.FloatField(
        default=0.7, validators=between(0, 1), help_text="Share of the entry test to get right."
    )
    leaderboard = models.BooleanField(
        default=False, help_text="Show annotators who has the most counted annotations."
    )

    source = models.TextField(blank=True, help_text="Where the pairs come from, for the data card.")
    licence = models.CharField(max_length=200, blank=True, help_text="For the data card.")

    objects = ProjectQuerySet.as_manager()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def scale(self) -> Scale:
        return load_scale(self.scale_source)

    @property
    def is_public(self) -> bool:
        return self.access == self.Access.PUBLIC


class Guidelines(models.Model):
    """The lead's own instructions, shown with the scale's criteria."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="guidelines")
    language = models.CharField(max_length=35, blank=True, help_text="Empty for all languages.")
    text = models.TextField(help_text="Markdown.")

    class Meta:
        verbose_name_plural = "guidelines"
        constraints = [
            models.UniqueConstraint(fields=["project", "language"], name="guidelines_once")
        ]

    def __str__(self) -> str:
        return f"{self.project}: {self.language or 'all languages'}"


class Membership(models.Model):
    """A person's part in a project. A visitor gets one when there is something to record."""

    class Role(models.TextChoices):
        ANNOTATOR = "annotator"
        LEAD = "lead"

    class Standing(models.TextChoices):
        GOOD = "good"
        CLEARED = "cleared", "Good, after review"
        SET_ASIDE = "set_aside", "Set aside, pending review"
        EXCLUDED = "excluded"

    class Training(models.TextChoices):
        PENDING = "pending"
        PASSED = "passed"
        FAILED = "failed"

    NOT_COUNTING = (Standing.SET_ASIDE.value, Standing.EXCLUDED.value)

    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=9, choices=Role, default=Role.ANNOTATOR)
    languages = models.JSONField(default=list, blank=True)
    standing = models.CharField(
        max_length=9, choices=Standing, default=Standing.GOOD, editable=False
    )
    standing_reason = models.TextField(blank=True, editable=False)
    training = models.CharField(max_length=7, choices=Training, default=Training.PENDING)
    quota = models.PositiveIntegerField(
        null=True, blank=True, help_text="The most pairs to serve in a language; empty for all."
    )
    daily_goal = models.PositiveIntegerField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="member_once")]

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"
