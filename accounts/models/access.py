from datetime import timedelta

from django.db import models
from django.utils import timezone

from accounts.models.users import User


class Link(models.Model):
    """A one-time link for setting a password or, without a user, for creating the first admin."""

    digest = models.CharField(max_length=64, primary_key=True)  # of the token, which is not kept
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="links")
    # The user's password hash at the time: changing the password ends the link.
    password = models.CharField(max_length=128, blank=True)
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return f"link for {self.user or 'the first admin'}"


class AccountRequestQuerySet(models.QuerySet["AccountRequest"]):
    def pending(self) -> "AccountRequestQuerySet":
        return self.filter(created__gte=timezone.now() - AccountRequest.LIFETIME)


class AccountRequest(models.Model):
    """Someone has asked for an account. It is no user until an admin approves it."""

    LIFETIME = timedelta(days=30)

    username = models.CharField("user name", max_length=150, unique=True)
    password = models.CharField(max_length=128, editable=False)  # hashed
    languages = models.CharField(max_length=200, help_text="As the person wrote them.")
    message = models.TextField(blank=True)
    project = models.SlugField(
        max_length=60, blank=True, db_index=False, help_text="The link that the person followed."
    )
    address = models.CharField(max_length=64, editable=False)  # a keyed hash
    created = models.DateTimeField(default=timezone.now, editable=False)

    objects = AccountRequestQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.username


class Tally(models.Model):
    """How often something has happened lately. All workers and servers share it."""

    key = models.CharField(max_length=64, primary_key=True)  # a keyed hash
    count = models.IntegerField()
    expires = models.BigIntegerField(db_index=True)  # seconds since 1970

    def __str__(self) -> str:
        return f"{self.key[:12]}: {self.count}"
