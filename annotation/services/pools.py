"""Open a pool for change."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, fields

from annotation.errors import NotFound
from annotation.models import Project
from annotation.scales import Scale, load_scale
from annotation.sql.locks import pool_turn, writing
from annotation.sql.statements import Frequent, Row, rows


@dataclass(frozen=True, slots=True)
class OpenPool:
    """A locked pool with its project's rules, read after the lock so that they are current."""

    id: int
    scale: Scale
    project_id: int
    access: str
    language: str
    visible_through: int
    per_pair: int
    hold_seconds: int
    tie_breaker: bool
    check_rate: float
    repeat_rate: float
    repeat_gap: int
    has_training: bool

    @classmethod
    def from_rules(cls, found: list[Row]) -> "OpenPool":
        """From a query whose first columns are those of RULES."""
        if not found:
            raise NotFound("These pairs have been removed.")
        pool_id, scale_source, *rules = found[0][:RULE_COLUMNS]
        return cls(pool_id, load_scale(scale_source), *rules)


RULE_COLUMNS = len(fields(OpenPool))
RULES = Frequent("""
SELECT o.id, j.scale_source, o.project_id, j.access, o.language, o.visible_through, j.per_pair,
       j.hold_seconds, j.tie_breaker, j.check_rate, j.repeat_rate, j.repeat_gap,
       j.tutorial_pairs + j.entry_test_pairs > 0
       AND EXISTS (SELECT 1 FROM annotation_pair WHERE pool_id = o.id AND check_code IS NOT NULL)
FROM annotation_pool o JOIN annotation_project j ON j.id = o.project_id WHERE o.id = :pool
""")


@contextmanager
def open_pool(pool_id: int) -> Iterator[OpenPool]:
    with pool_turn(pool_id):
        yield OpenPool.from_rules(rows(RULES, pool=pool_id))


@contextmanager
def open_pools(project: Project) -> Iterator[list[OpenPool]]:
    """All the pools of a project, in one transaction."""
    with writing(), ExitStack() as stack:
        pool_ids = project.pools.order_by("id").values_list("id", flat=True)
        yield [stack.enter_context(open_pool(pool_id)) for pool_id in pool_ids]
