"""Accounts, and their part in a project."""

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from accounts.account_requests import approve
from accounts.identity import Annotator
from accounts.models import AccountRequest, User
from annotation.errors import Conflict, UserError
from annotation.languages import language_code
from annotation.models import Membership, Project, Seat
from annotation.services.holds import drop_holds_of
from annotation.services.passwords import end_known_password
from annotation.services.pools import open_pools
from annotation.services.seating import may_annotate
from annotation.sql.locks import writing


def language_codes(written: str) -> list[str]:
    """The codes for a comma-separated list such as `en, Finnish`, each once."""
    return list(dict.fromkeys(language_code(part) for part in written.split(",") if part.strip()))


def check_name(name: str, but: int | None = None) -> None:
    """Refuse a user name that is malformed, or taken by anyone but the user with this id."""
    try:
        User._meta.get_field("username").clean(name, None)
    except ValidationError:
        raise UserError(
            f"{name[:40]!r} cannot be a user name. Use up to 150 letters, digits and @ . + - _"
        ) from None
    if User.objects.filter(username__iexact=name).exclude(pk=but or 0).exists():
        raise Conflict(f"The name {name} is taken, perhaps in other capitals.")


def new_account(name: str) -> User:
    """An unsaved account that cannot log in yet."""
    user = User(username=User.normalize_username(name))
    check_name(user.username)
    user.set_unusable_password()
    return user


def admit(wish: AccountRequest, project: Project, languages: list[str]) -> User:
    """Approve a request for an account."""
    with writing():
        check_name(wish.username)
        if (user := approve(wish)) is None:
            raise Conflict(f"The name {wish.username} has just been taken.")
        save_member(Membership(project=project, user=user, languages=languages))
    return user


def current_members(project: Project) -> QuerySet[Membership]:
    """The accounts that lead the project or have a language in it."""
    return (
        project.memberships.filter(user__kind=User.Kind.ACCOUNT)
        .exclude(role=Membership.Role.ANNOTATOR, languages=[])
        .select_related("user")
        .order_by("user__username")
    )


def save_member(member: Membership) -> bool:
    """Store the person's role, languages and quota. Their standing and training stay as stored.

    Returns whether wider rights have ended a password that some other lead may know.
    """
    if member.pk is None and member.role == Membership.Role.ANNOTATOR and not member.languages:
        return False  # an admin needs no membership
    with open_pools(member.project) as pools:
        before = member.project.memberships.filter(user=member.user).first() or Membership()
        stored, _ = Membership.objects.update_or_create(
            project=member.project,
            user=member.user,
            defaults={"role": member.role, "languages": member.languages, "quota": member.quota},
        )
        member.pk = stored.pk
        leads = member.user.is_superuser or member.role == Membership.Role.LEAD
        for pool in pools:
            if not may_annotate(Annotator(member.user_id), leads, member.languages, pool.language):
                drop_holds_of(pool, member.user_id)
        return _rank(member) > _rank(before) and end_known_password(member.user, member.project)


def _rank(member: Membership) -> int:
    return 2 if member.role == Membership.Role.LEAD else int(bool(member.languages))


def remove_member(member: Membership) -> None:
    """Take away the role and the languages. The annotations stay.

    So does the row if it records anything: without it, an excluded person's work would count again.
    """
    with open_pools(member.project):
        member.role, member.languages = Membership.Role.ANNOTATOR, []
        save_member(member)
        if not Seat.objects.filter(pool__project=member.project, annotator=member.user).exists():
            Membership.objects.filter(
                pk=member.pk,
                standing=Membership.Standing.GOOD,
                training=Membership.Training.PENDING,
            ).delete()
