import secrets
from urllib.parse import urlencode

from django.core.validators import URLValidator
from django.db import models

from accounts.models import User
from annotation.models.projects import Project, between


def new_token() -> str:
    return secrets.token_hex(12)


def prolific_link(code: str) -> str:
    return f"https://app.prolific.com/submissions/complete?{urlencode({'cc': code})}"


class Study(models.Model):
    """A link through which paid participants annotate one language of a project."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="studies")
    token = models.CharField(max_length=24, unique=True, default=new_token, editable=False)
    title = models.CharField(max_length=100, help_text="Participants see it.")
    language = models.CharField(max_length=35)
    consent = models.TextField(
        "consent text", max_length=20_000, help_text="Markdown. Participants must agree to it."
    )
    quota = models.PositiveIntegerField(
        "pairs per participant", default=100, validators=between(1, 10_000)
    )
    places = models.PositiveIntegerField(
        default=50,
        validators=between(1, 10_000),
        help_text="The most participants to admit. Allow for those who start and give up.",
    )
    places_per_address = models.PositiveIntegerField(
        default=10,
        validators=between(1, 10_000),
        help_text="So that one person cannot take every place. Raise it for a class or a lab.",
    )
    completion_code = models.CharField(max_length=100)
    completion_url = models.CharField(
        "completion link",
        max_length=500,
        blank=True,
        validators=[URLValidator(["https", "http"])],
        help_text="Leave empty for Prolific's link with the code above.",
    )
    screen_out_code = models.CharField(
        "screen-out code",
        max_length=100,
        blank=True,
        help_text="For those who fail the project's entry test. Optional.",
    )
    is_open = models.BooleanField(
        "open", default=True, help_text="A closed study admits nobody new; the others can finish."
    )

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.title

    @property
    def completion_link(self) -> str:
        return self.completion_url or prolific_link(self.completion_code)

    @property
    def screen_out_link(self) -> str:
        return "" if self.completion_url else prolific_link(self.screen_out_code)


class Participant(models.Model):
    """Someone who consented to a study. In all of a project's studies, one id is one user."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="participants", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="participations")
    external_id = models.CharField("participant id", max_length=64)
    address_digest = models.CharField(max_length=64)
    session_key = models.CharField(max_length=40, blank=True)
    # The quota as it was at consent, on top of what the person had done in earlier studies.
    answered_before = models.PositiveIntegerField()
    quota = models.PositiveIntegerField()
    consented_ms = models.BigIntegerField()
    completed_ms = models.BigIntegerField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "external_id"], name="participant_once")
        ]

    def __str__(self) -> str:
        return f"participant {self.pk}"
