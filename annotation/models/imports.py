from django.db import models

from annotation.models.projects import Project


class ImportBatch(models.Model):
    """The pairs that one import added. Until it has finished, `added` is 0."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="imports")
    source = models.TextField()
    created = models.DateTimeField(auto_now_add=True)
    added = models.IntegerField(default=0)
    # For each language, the first and the last position that the pairs took in its pool.
    positions = models.JSONField(default=dict)
    extra_columns = models.JSONField(default=list)
    taken_back = models.DateTimeField(null=True, blank=True)
    removed = models.IntegerField(default=0)

    def __str__(self) -> str:
        return self.source
