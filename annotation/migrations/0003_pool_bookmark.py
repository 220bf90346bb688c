from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotation", "0002_first_rows")]
    operations = [migrations.AddField("pool", "bookmark", models.IntegerField(db_default=0))]
