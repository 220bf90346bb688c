"""Keys that travel with the database: for addresses, visitor cookies, tickets and pseudonyms."""

import hmac
from functools import cache

from accounts.models import Installation


@cache
def key_for(purpose: str) -> bytes:
    installation, _ = Installation.objects.get_or_create(pk=1)
    return hmac.digest(installation.key.encode(), purpose.encode(), "sha256")
