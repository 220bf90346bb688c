"""A lead who has set someone's password, or been given their link, can log in as them.

So that password ends when the account gains rights beyond the lead's projects. The owner's changing
it proves nothing: the lead could have done that too. Who may know it is kept in Django's groups,
which have no other use here.
"""

from django.contrib.auth.models import Group

from accounts.models import User
from annotation.models import Project

PASSWORD_ENDED = (
    "{}'s password no longer works, because a lead who lacks the new rights may have known it."
)
_KNOWN_TO = "password known to user "


def note_access(person: User, giver: User) -> None:
    if not giver.is_superuser:
        person.groups.add(Group.objects.get_or_create(name=f"{_KNOWN_TO}{giver.pk}")[0])


def note_new_password(person: User, giver: User | None) -> None:
    """It has shut out whoever knew the old one. None is someone with the shell."""
    person.groups.remove(*_records(person))
    if giver:
        note_access(person, giver)


def end_known_password(person: User, project: Project | None) -> bool:
    """Call it when the person gains rights in a project or, with None, becomes an admin.

    Returns whether the password had to end, and with it their sessions and links.
    """
    givers = [int(record.name.removeprefix(_KNOWN_TO)) for record in _records(person)]
    present = User.objects.filter(pk__in=givers, is_active=True)
    if sum(_has_rights(giver, project) for giver in present) == len(givers):
        return False
    person.set_unusable_password()
    person.save(update_fields=["password"])
    person.links.all().delete()
    note_new_password(person, None)
    return True


def _records(person: User) -> list[Group]:
    return list(person.groups.filter(name__startswith=_KNOWN_TO))


def _has_rights(giver: User, project: Project | None) -> bool:
    if project is None:
        return giver.is_superuser
    return Project.objects.led_by(giver).contains(project)
