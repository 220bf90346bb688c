"""What a user can choose about an import."""

from dataclasses import dataclass

from annotation.errors import UserError
from annotation.formats.limits import MAX_ID_CHARS


@dataclass(frozen=True)
class ImportOptions:
    language: str = ""
    id_prefix: str = ""
    skip_bad_rows: bool = False
    dry_run: bool = False
    # For annotations only: refuse the names of people who have no part in the project.
    own_people_only: bool = False
    # For pairs only:
    min_edit_ratio: float = 0
    limit: int | None = None
    sample: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.min_edit_ratio <= 100:
            raise UserError("--min-edit-ratio must be a number from 0, such as 0.4.")
        for name, number in (("--limit", self.limit), ("--sample", self.sample)):
            if number is not None and number < 1:
                raise UserError(f"{name} must be at least 1.")
        if len(self.id_prefix) > MAX_ID_CHARS // 4 or not self.id_prefix.isprintable():
            raise UserError(
                f"--id-prefix must be at most {MAX_ID_CHARS // 4} printable characters."
            )
