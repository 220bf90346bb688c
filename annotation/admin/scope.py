"""What the person using the admin may see and change: a superuser all, a lead their projects."""

from dataclasses import dataclass
from functools import cached_property
from typing import cast

from django.db.models import Q, QuerySet
from django.http import HttpRequest

from accounts.models import AccountRequest, User
from annotation.models import Annotation, Membership, Pool, Project, Seat
from annotation.models.projects import DEFAULT_PROJECT


@dataclass
class Scope:
    user: User

    @cached_property
    def projects(self) -> list[Project]:
        return list(Project.objects.led_by(self.user))

    @cached_property
    def pools(self) -> list[Pool]:
        return list(Pool.objects.filter(project__in=self.projects).select_related("project"))

    @property
    def shows_projects(self) -> bool:
        """Someone with only the default project need never hear of projects."""
        return any(project.name != DEFAULT_PROJECT for project in self.projects)

    def people(self) -> QuerySet[User]:
        if self.user.is_superuser:
            return User.objects.all()
        members = Membership.objects.filter(project__in=self.projects).values("user")
        seated = Seat.objects.filter(pool__in=self.pools).values("annotator")
        return User.objects.filter(Q(pk__in=members) | Q(pk__in=seated))

    def account_requests(self) -> QuerySet[AccountRequest]:
        pending = AccountRequest.objects.pending()
        if self.user.is_superuser:
            return pending
        names = [project.name for project in self.projects]
        return pending.filter(project__in=[*names, ""] if DEFAULT_PROJECT in names else names)

    def may_enrol(self, person: User) -> bool:
        """Importing a file with someone's name in it must not give a lead a hold on the account."""
        return (
            self.user.is_superuser
            or not person.has_usable_password()
            or person.memberships.filter(project__in=self.projects).exists()
        )

    def owns(self, person: User) -> bool:
        """Whether they may rename, deactivate or erase the person, or set their password.

        That reaches every project, so a lead may only if the person has no part in any other, and
        no rights to take over. Nobody may lock themselves out, so there is always an admin left.
        """
        if person == self.user:
            return False
        if self.user.is_superuser:
            return True
        elsewhere = ~Q(project__in=self.projects)
        if person.kind == User.Kind.VISITOR:  # they may turn up in any public project
            others = Project.objects.exclude(pk__in=[project.pk for project in self.projects])
            if others.filter(access=Project.Access.PUBLIC).exists():
                return False
        other_pools = Pool.objects.filter(elsewhere)
        return (
            not person.is_superuser
            and self.may_enrol(person)
            and not person.memberships.filter(elsewhere | Q(role=Membership.Role.LEAD)).exists()
            and not person.holds.filter(pool__in=other_pools).exists()
            and not Annotation.objects.filter(annotator=person, pool__in=other_pools).exists()
        )


def scope_of(request: HttpRequest) -> Scope:
    if "opusparcus.scope" not in request.META:
        request.META["opusparcus.scope"] = Scope(cast(User, request.user))
    return request.META["opusparcus.scope"]
