"""Import pairs: all of them or none, and invisible to annotators until all are stored."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass, field, replace

from annotation.formats.rows import BadRow, PairRow
from annotation.languages import language_code
from annotation.models import Project
from annotation.services.importing.choosing import Chooser
from annotation.services.importing.duplicates import sort_out
from annotation.services.importing.lookup import find_pairs
from annotation.services.importing.options import ImportOptions
from annotation.services.importing.staging import Staged
from annotation.services.importing.storing import importing_into, store_pairs
from annotation.services.importing.summary import PairSummary, Progress, Rows, no_progress

__all__ = ["ImportOptions", "find_pairs", "import_pairs", "import_rows"]


def import_pairs(
    project: Project,
    files: Iterable[AbstractContextManager[Rows]],
    options: ImportOptions,
    progress: Progress = no_progress,
    wait: bool = True,
) -> PairSummary:
    """`files` are opened one at a time. Without `wait`, another running import is an error."""
    options = replace(options, language=options.language and language_code(options.language))
    summary = PairSummary(project.name, options.dry_run, min_edit_ratio=options.min_edit_ratio)
    with ExitStack() as stack:
        chooser = Chooser(options, summary, progress)
        staged = Staged(stack, project.scale.swappable, options.id_prefix)
        for number, opening in enumerate(files):
            with opening as file:
                if chooser.is_full:
                    summary.unread.append(file.name)
                else:
                    staged.add(number, chooser.choose(file))
        states = staged.initial_states(chooser.sample)
        stack.enter_context(importing_into(project, progress, wait))
        progress("Looking for duplicates", 0)
        sort_out(project, staged, states, summary)
        if not options.skip_bad_rows:
            summary.refuse_bad_rows()
        if summary.imported and not options.dry_run:
            summary.batch_id = store_pairs(
                project,
                staged.new_pairs(states),
                summary.languages,
                ", ".join(file.name for file in summary.files),
                list(staged.extra_columns),
                progress,
            ).pk
    return summary


@dataclass
class RowsFromCode:
    name: str
    rows: Iterable[PairRow | BadRow]
    format: str = "rows"
    roles: dict[str, str] = field(default_factory=dict)
    share_read: float = 0

    def __iter__(self) -> Iterator[PairRow | BadRow]:
        return iter(self.rows)


def import_rows(
    project: Project, rows: Iterable[PairRow], source: str, language: str = ""
) -> PairSummary:
    """Import rows that code has made or has read already. Their sentences must not be empty."""
    return import_pairs(project, [nullcontext(RowsFromCode(source, rows))], ImportOptions(language))
