import sys
from getpass import getpass
from typing import Any

from django.core.management.base import CommandParser

from accounts.links import password_link
from accounts.models import User
from annotation.errors import Conflict, UserError
from annotation.management.base import ProjectCommand
from annotation.models import Membership
from annotation.services.members import language_codes, new_account, save_member
from annotation.services.passwords import PASSWORD_ENDED, end_known_password, note_new_password
from annotation.sql.locks import writing


class Command(ProjectCommand):
    help = (
        "Create an account, or change one, and give it languages in a project. "
        "Without a password, print a one-time link for setting one."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("name", metavar="NAME")
        parser.add_argument(
            "--languages", metavar="en,fi", help="They replace the person's languages here."
        )
        parser.add_argument(
            "--password-stdin", action="store_true", help="Read the password from standard input."
        )
        parser.add_argument("--lead", action="store_true", help="Let the person run this project.")
        parser.add_argument("--admin", action="store_true", help="Let the person run everything.")

    def handle(self, *args: Any, **options: Any) -> None:
        project = self.project(options)
        user = _account(options["name"])
        is_new = user.pk is None
        member = project.memberships.filter(user_id=user.pk or 0).first() or Membership(
            project=project
        )
        if options["languages"] is not None:
            member.languages = language_codes(options["languages"])
        if options["lead"]:
            member.role = Membership.Role.LEAD
        if options["admin"]:
            user.is_superuser = user.is_staff = True
        leads = user.is_superuser or member.role == Membership.Role.LEAD
        # An account that only needs a new password may well belong to another project.
        if (is_new or options["languages"] is not None) and not (member.languages or leads):
            raise UserError("Say what the person annotates, as in --languages en,fi.")
        if options["password_stdin"]:
            user.set_password(_read_password())

        with writing():
            user.save()
            if options["password_stdin"]:
                note_new_password(user, None)
            member.user = user
            ended = save_member(member) or (options["admin"] and end_known_password(user, None))
        role = "admin" if user.is_superuser else member.role
        languages = ", ".join(member.languages) or ("any language" if leads else "no language")
        done = "Created" if is_new else "Changed"
        self.stderr.write(f"{done} {user}: {role}, {languages} in {project}.", str)
        if ended:
            self.stderr.write(PASSWORD_ENDED.format(user), self.style.WARNING)
        if member.standing in Membership.NOT_COUNTING:
            self.stderr.write(f"{user} is still excluded from {project}.", self.style.WARNING)
        if not options["password_stdin"]:
            self.stderr.write("Send them this link. It sets their password, and works once:", str)
            self.stdout.write(password_link(user))


def _read_password() -> str:
    """Like `createsuperuser --noinput`, it leaves the strength to whoever has the shell."""
    password = getpass() if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")
    if not password:
        raise UserError("Standard input held no password.")
    return password


def _account(name: str) -> User:
    user = User.objects.filter(username=User.normalize_username(name)).first()
    if user is None:
        return new_account(name)
    if user.kind != User.Kind.ACCOUNT:
        raise Conflict(f"{user} is not an account but a {user.get_kind_display().lower()} user.")
    if not user.is_active:
        raise Conflict(f"{user} is deactivated. Activate the account in the admin, under People.")
    return user
