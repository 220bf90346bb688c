"""Reads that reports make over a million annotations, where the ORM's cost per row would show."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from django.db import connection
from django.db.models import Aggregate, TextField


class Joined(Aggregate):
    """A column of integers as one comma-separated text, which NumPy parses with no Python object
    per row. All such columns of one query list the rows in the same order.
    """

    function = "GROUP_CONCAT"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        template = "STRING_AGG((%(expressions)s)::text, ',')"
        return self.as_sql(compiler, connection, template=template, **context)


def count_by_period(project_id: int, edges_ms: Sequence[int]) -> dict[int, list[int]]:
    """For each pool, the annotations made between each two edges.

    A range count per period reads only the time index, where GROUP BY would sort every row.
    """
    count = (
        "(SELECT COUNT(*) FROM annotation_annotation"
        " WHERE pool_id = pool.id AND made_ms >= %s AND made_ms < %s)"
    )
    counts = ", ".join([count] * (len(edges_ms) - 1))
    bounds = [edge for period in pairwise(edges_ms) for edge in period]
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT pool.id, {counts} FROM annotation_pool pool WHERE pool.project_id = %s",
            [*bounds, project_id],
        )
        return {pool_id: per_period for pool_id, *per_period in cursor.fetchall()}
