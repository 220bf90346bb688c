from typing import Any

from django.core.management.base import CommandParser

from annotation.management.base import ProjectCommand
from annotation.models import Annotation
from annotation.presenting.document import one_line
from annotation.reports.selection import find_annotator
from annotation.services import reviewing


class Command(ProjectCommand):
    help = "Stop counting a person's annotations and reopen their places, or undo that."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("name", metavar="NAME")
        parser.add_argument("--undo", action="store_true", help="count their work again")

    def handle(self, *args: Any, **options: Any) -> None:
        project = self.project(options)
        user = find_annotator(project, username=options["name"])
        (reviewing.undo_exclusion if options["undo"] else reviewing.exclude)(project, user)
        ratings = Annotation.objects.ratings().filter(annotator=user, pool__project=project)
        state = "back in good standing" if options["undo"] else "excluded"
        self.stdout.write(
            f"{one_line(user.username)} is {state}. {ratings.counted().count():,} of their "
            f"{ratings.count():,} annotations count."
        )
