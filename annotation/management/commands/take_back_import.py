from typing import Any

from django.core.management.base import CommandParser
from django.utils import timezone

from annotation.errors import NotFound
from annotation.management.base import ProjectCommand
from annotation.management.files import progress_bar
from annotation.services.importing.taking_back import describe_taking_back, take_back


class Command(ProjectCommand):
    help = "Remove the pairs of an import, apart from those that are annotated."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("number", nargs="?", type=int, help="without it, list the imports")

    def handle(self, number: int | None, **options: Any) -> None:
        project = self.project(options)
        batches = project.imports.filter(added__gt=0).order_by("id")
        if number is None:
            self.stdout.write(f"{'Number':>6}  {'Time':16}  {'Added':>10}  {'Removed':>10}  Source")
            for one in batches:
                self.stdout.write(
                    f"{one.pk:6}  {timezone.localtime(one.created):%Y-%m-%d %H:%M}  "
                    f"{one.added:10,}  {one.removed:10,}  {one.source!r}"
                )
            return
        batch = batches.filter(pk=number).first()
        if batch is None:
            raise NotFound(
                f"Project {project.name} has no import {number}. Give no number for a list."
            )
        with progress_bar() as progress:
            removed = take_back(batch, progress)
        self.stdout.write(describe_taking_back(batch, removed))
