from django.db import models

from annotation.models.projects import Project


class ImportBatch(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="imports")
    source = models.TextField()
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.source
