"""People ask for an account, and an admin approves it."""

from django.db import IntegrityError, transaction

from accounts.models import AccountRequest, User

MOST_PENDING = 500
MOST_PER_ADDRESS = 60  # a class


def has_room(address: str) -> bool:
    pending = AccountRequest.objects.pending()
    return (
        pending.count() < MOST_PENDING
        and pending.filter(address=address).count() < MOST_PER_ADDRESS
    )


def is_name_taken(name: str) -> bool:
    return any(
        people.filter(username__iexact=name).exists()
        for people in (User.objects.all(), AccountRequest.objects.pending())
    )


def submit(wish: AccountRequest) -> bool:
    """False if someone else asked for the name at the same moment."""
    AccountRequest.objects.exclude(pk__in=AccountRequest.objects.pending()).delete()
    try:
        with transaction.atomic():
            wish.save()
    except IntegrityError:
        return False
    return True


def approve(wish: AccountRequest) -> User | None:
    """The new account, with the password that the person chose. None if the name is now taken."""
    try:
        with transaction.atomic():
            user = User.objects.create(username=wish.username, password=wish.password)
            wish.delete()
    except IntegrityError:
        return None
    return user
