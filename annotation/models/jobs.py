from datetime import timedelta

from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.models.projects import Project

DEAD_AFTER = timedelta(seconds=60)


class ArtifactRun(models.Model):
    """One run of `artifact_report` for a project. Only the latest are kept."""

    class State(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    project = models.ForeignKey(Project, models.CASCADE, related_name="artifact_runs")
    state = models.CharField(max_length=7, choices=State, default=State.RUNNING)
    started = models.DateTimeField(default=timezone.now)
    # A killed process cannot say so. A live one keeps moving this, on whichever machine it runs.
    heard = models.DateTimeField(default=timezone.now)
    message = models.TextField(blank=True)  # the step in hand, or why the run failed
    report = models.TextField(blank=True)  # as JSON
    split = models.TextField(
        blank=True
    )  # the languages and ids of the Hard and Easy pairs, as JSON

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project"], condition=Q(state="running"), name="one_artifact_run_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"Artifact report of {self.started:%Y-%m-%d}"

    @property
    def is_alive(self) -> bool:
        recent = timezone.now() - self.heard < DEAD_AFTER
        return self.state == self.State.RUNNING and recent
