from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    """Anyone who annotates. Only an account can log in."""

    class Kind(models.TextChoices):
        ACCOUNT = "account"
        VISITOR = "visitor"
        PARTICIPANT = "participant", "Study participant"
        SIMULATED = "simulated"
        ERASED = "erased"

    kind = models.CharField(max_length=12, choices=Kind, default=Kind.ACCOUNT, editable=False)


class Address(models.Model):
    """The keyed hash of a network address, and the visitor who was first seen at it."""

    digest = models.CharField(max_length=64, primary_key=True)
    visitor = models.ForeignKey(User, models.CASCADE, related_name="addresses")

    def __str__(self) -> str:
        return self.digest[:12]
