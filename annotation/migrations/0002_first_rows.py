from typing import Any

from django.db import migrations


def create_default_project(apps: Any, schema_editor: Any) -> None:
    apps.get_model("annotation", "Project").objects.using(schema_editor.connection.alias).create(
        name="default"
    )


def vacuum_the_queue_often(apps: Any, schema_editor: Any) -> None:
    # Each served pair leaves a dead entry at the head of the queue index, where every search
    # starts. By default PostgreSQL would wait until a fifth of the table is dead.
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute(
            "ALTER TABLE annotation_pair SET"
            " (autovacuum_vacuum_scale_factor = 0.002, autovacuum_vacuum_threshold = 20000)"
        )


class Migration(migrations.Migration):
    dependencies = [("annotation", "0001_initial")]
    operations = [
        migrations.RunPython(create_default_project, migrations.RunPython.noop),
        migrations.RunPython(vacuum_the_queue_often, migrations.RunPython.noop),
    ]
