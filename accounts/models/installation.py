import secrets

from django.db import models


def new_key() -> str:
    return secrets.token_hex(32)


class Installation(models.Model):
    """One row. Its key lives in the database so that identities outlive the secret key."""

    key = models.CharField(max_length=64, default=new_key)

    def __str__(self) -> str:
        return "installation"
