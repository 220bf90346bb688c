import math
from argparse import BooleanOptionalAction
from collections.abc import Callable
from typing import Any

from django.core.management.base import CommandParser

from annotation.languages import language_name
from annotation.management.base import FriendlyCommand
from annotation.models import Project
from annotation.scales import BUILT_IN, scale_source
from annotation.services.members import current_members
from annotation.services.projects import save_project


def number(text: str) -> float:
    if math.isnan(value := float(text)):  # it would pass every check of a range
        raise ValueError(text)
    return value


# The fields that an option of the same name sets, with the type and placeholder of its value.
SWITCHES: dict[str, tuple[Callable[[str], Any], str]] = {
    "per_pair": (int, "N"),
    "hold_seconds": (int, "S"),
    "tie_breaker": (bool, ""),
    "check_rate": (number, "SHARE"),
    "repeat_rate": (number, "SHARE"),
    "repeat_gap": (int, "N"),
    "tutorial_pairs": (int, "N"),
    "entry_test_pairs": (int, "N"),
    "pass_mark": (number, "SHARE"),
    "leaderboard": (bool, ""),
    "source": (str, "TEXT"),
    "licence": (str, "TEXT"),
}


class Command(FriendlyCommand):
    help = "Create or change a project, and print it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME", help="letters, digits, - and _")
        parser.add_argument(
            "--access",
            choices=Project.Access.values,
            help="Private: members log in. Public: anyone, known by IP address.",
        )
        parser.add_argument(
            "--scale", metavar="NAME|FILE", help=f"{', '.join(BUILT_IN)}, or a TOML file."
        )
        for name, (kind, placeholder) in SWITCHES.items():
            field: Any = Project._meta.get_field(name)
            text = field.help_text or f"{field.verbose_name.capitalize()}."
            if kind is bool:
                parser.add_argument(_option(name), action=BooleanOptionalAction, help=text)
            else:
                parser.add_argument(_option(name), type=kind, metavar=placeholder, help=text)

    def handle(self, *args: Any, **options: Any) -> None:
        name = options["name"]
        project = Project.objects.filter(name=name).first() or Project(name=name)
        changes = {
            field: options[field] for field in ("access", *SWITCHES) if options[field] is not None
        }
        if options["scale"] is not None:
            changes["scale_source"] = scale_source(options["scale"])
        for field, value in changes.items():
            setattr(project, field, value)
        is_new = project.pk is None
        if is_new or changes:
            save_project(project)
            self.stderr.write(f"{'Created' if is_new else 'Changed'} the project {name}.", str)
        for title, value in _describe(project):
            self.stdout.write(f"{title:<18}{value}".rstrip())


def _option(field: str) -> str:
    return f"--{field.replace('_', '-')}"


def _describe(project: Project) -> list[tuple[str, object]]:
    scale = project.scale
    lines: list[tuple[str, object]] = [
        ("project", project.name),
        ("access", project.access),
        ("scale", f"{scale.name} ({', '.join(scale.values)})"),
    ]
    for field in SWITCHES:
        value = getattr(project, field)
        if isinstance(value, bool):
            value = "yes" if value else "no"
        lines.append((field.replace("_", " "), value))
    for pool in project.pools.all():
        counts = f"{pool.size:,} pairs, {pool.finished:,} finished"
        lines.append(("language", f"{pool.language} ({language_name(pool.language)}): {counts}"))
    for member in current_members(project):
        languages = ", ".join(member.languages) or "any language"
        lines.append((member.role, f"{member.user}: {languages}"))
    return lines
