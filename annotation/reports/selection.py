"""What a report covers: a project, and perhaps one language, one annotator or some days."""

from dataclasses import dataclass
from datetime import date, datetime, time

from django.db.models import Exists, OuterRef
from django.utils import timezone

from accounts.models import User
from annotation.clock import to_datetime, to_ms
from annotation.errors import UserError
from annotation.languages import language_code, language_name
from annotation.models import Annotation, Membership, Project
from annotation.models.annotations import AnnotationQuerySet

FILTER_FIELDS = ("language", "annotator", "since", "until")


@dataclass(frozen=True)
class Selection:
    project: Project
    language: str = ""
    annotator: User | None = None
    since: date | None = None
    until: date | None = None  # inclusive

    @property
    def since_ms(self) -> int | None:
        return local_ms(self.since, time.min) if self.since else None

    @property
    def until_ms(self) -> int | None:
        return local_ms(self.until, time.max) if self.until else None

    def annotations(self) -> AnnotationQuerySet:
        """Those in the selected language and days, by anyone."""
        pools = self.project.pools.all()
        wanted = {"made_ms__gte": self.since_ms, "made_ms__lte": self.until_ms}
        return Annotation.objects.filter(
            pool__in=pools.filter(language=self.language) if self.language else pools,
            **{lookup: ms for lookup, ms in wanted.items() if ms is not None},
        )

    def query(self) -> dict[str, str]:
        """The filters in use, by the names that commands and pages give them."""
        filters = {
            "language": self.language,
            "annotator": self.annotator and self.annotator.username,
            "since": self.since,
            "until": self.until,
        }
        return {name: str(value) for name, value in filters.items() if value}

    def describe(self) -> str:
        parts = [
            f"Project {self.project.name}",
            self.language and language_name(self.language),
            self.annotator and f"annotator {self.annotator.username}",
            self.since and f"from {self.since}",
            self.until and f"until {self.until}",
        ]
        return ", ".join(str(part) for part in parts if part)


def select(
    project: Project, language: str = "", annotator: str = "", since: str = "", until: str = ""
) -> Selection:
    """A selection from what a user typed."""
    first, last = _day(since), _day(until)
    if first and last and first > last:
        raise UserError(f"The first day, {first}, is after the last, {last}.")
    return Selection(
        project,
        _language(project, language) if language else "",
        find_annotator(project, username=annotator) if annotator else None,
        first,
        last,
    )


def find_annotator(project: Project, **lookup: str | int) -> User:
    """Only among the project's own people, so that a lead learns nothing of other projects."""
    (wanted,) = lookup.values()
    belongs = Exists(Membership.objects.filter(project=project, user=OuterRef("pk"))) | Exists(
        Annotation.objects.filter(pool__project=project, annotator=OuterRef("pk"))
    )
    user = User.objects.filter(belongs, **lookup).first() if "\0" not in str(wanted) else None
    if user is None:
        raise UserError(f"Project {project.name} has no annotator {str(wanted)[:150]!r}.")
    return user


def local_ms(day: date, moment: time = time.min) -> int:
    return to_ms(datetime.combine(day, moment, timezone.get_current_timezone()))


def local_time(ms: int) -> datetime:
    return timezone.localtime(to_datetime(ms))


def _language(project: Project, text: str) -> str:
    code = language_code(text)
    known = list(project.pools.values_list("language", flat=True))
    if code not in known:
        others = f" It has {', '.join(known)}." if known else ""
        raise UserError(f"Project {project.name} has no pairs in {language_name(code)}.{others}")
    return code


def _day(text: str) -> date | None:
    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        raise UserError(f"{text[:40]!r} is not a date. Write it like 2025-03-31.") from None
