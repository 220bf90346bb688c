"""Delete rows with all that depends on them, without loading each one as Django would."""

from collections.abc import Sequence

from django.db.models import CASCADE, Model

from annotation.sql.statements import run


def delete_with_dependants(model: type[Model], ids: Sequence[int]) -> None:
    _delete(model, "id IN :ids", ids)


def _delete(model: type[Model], condition: str, ids: Sequence[int]) -> None:
    table = model._meta.db_table
    for relation in model._meta.related_objects:
        if relation.on_delete is CASCADE:
            pointing = f"{relation.field.column} IN (SELECT id FROM {table} WHERE {condition})"
            _delete(relation.field.model, pointing, ids)
    run(f"DELETE FROM {table} WHERE {condition}", ids=ids)
