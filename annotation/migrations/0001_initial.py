import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import annotation.models.studies


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "__first__"),
    ]

    operations = [
        migrations.CreateModel(
            name="Project",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.SlugField(max_length=60, unique=True)),
                (
                    "access",
                    models.CharField(
                        choices=[
                            ("private", "Private: members log in"),
                            ("public", "Public: anyone, known by IP address"),
                        ],
                        default="private",
                        max_length=7,
                    ),
                ),
                (
                    "scale_source",
                    models.TextField(
                        default="paraphrase",
                        help_text="paraphrase, binary, nli, or a scale in TOML.",
                        verbose_name="scale",
                    ),
                ),
                (
                    "per_pair",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="annotations per pair",
                    ),
                ),
                (
                    "hold_seconds",
                    models.PositiveIntegerField(
                        default=600,
                        help_text="How long a served pair waits for someone who has stopped.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(86400),
                        ],
                    ),
                ),
                (
                    "tie_breaker",
                    models.BooleanField(
                        default=False, help_text="Send a disputed pair to one more annotator."
                    ),
                ),
                (
                    "check_rate",
                    models.FloatField(
                        default=0,
                        help_text="Share of hidden check pairs, such as 0.05.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(0.5),
                        ],
                    ),
                ),
                (
                    "repeat_rate",
                    models.FloatField(
                        default=0,
                        help_text="Share of pairs that the person has annotated before.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(0.5),
                        ],
                    ),
                ),
                (
                    "repeat_gap",
                    models.PositiveIntegerField(
                        default=100,
                        help_text="How many of the person's answers lie between a pair and its repeat, at least.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                    ),
                ),
                (
                    "tutorial_pairs",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="Check pairs that a newcomer first answers with feedback.",
                    ),
                ),
                (
                    "entry_test_pairs",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="Check pairs in the entry test; 0 for no test."
                    ),
                ),
                (
                    "pass_mark",
                    models.FloatField(
                        default=0.7,
                        help_text="Share of the entry test to get right.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "leaderboard",
                    models.BooleanField(
                        default=False,
                        help_text="Show annotators who has the most counted annotations.",
                    ),
                ),
                (
                    "source",
                    models.TextField(
                        blank=True, help_text="Where the pairs come from, for the data card."
                    ),
                ),
                (
                    "licence",
                    models.CharField(blank=True, help_text="For the data card.", max_length=200),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="ArtifactRun",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("running", "Running"), ("done", "Done"), ("failed", "Failed")],
                        default="running",
                        max_length=7,
                    ),
                ),
                ("started", models.DateTimeField(default=django.utils.timezone.now)),
                ("heard", models.DateTimeField(default=django.utils.timezone.now)),
                ("message", models.TextField(blank=True)),
                ("report", models.TextField(blank=True)),
                ("split", models.TextField(blank=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="artifact_runs",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("state", "running")),
                        fields=("project",),
                        name="one_artifact_run_at_a_time",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Guidelines",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "language",
                    models.CharField(
                        blank=True, help_text="Empty for all languages.", max_length=35
                    ),
                ),
                ("text", models.TextField(help_text="Markdown.")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="guidelines",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "guidelines",
                "constraints": [
                    models.UniqueConstraint(fields=("project", "language"), name="guidelines_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="ImportBatch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("source", models.TextField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("added", models.IntegerField(default=0)),
                ("positions", models.JSONField(default=dict)),
                ("extra_columns", models.JSONField(default=list)),
                ("taken_back", models.DateTimeField(blank=True, null=True)),
                ("removed", models.IntegerField(default=0)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imports",
                        to="annotation.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("annotator", "Annotator"), ("lead", "Lead")],
                        default="annotator",
                        max_length=9,
                    ),
                ),
                ("languages", models.JSONField(blank=True, default=list)),
                (
                    "standing",
                    models.CharField(
                        choices=[
                            ("good", "Good"),
                            ("cleared", "Good, after review"),
                            ("set_aside", "Set aside, pending review"),
                            ("excluded", "Excluded"),
                        ],
                        default="good",
                        editable=False,
                        max_length=9,
                    ),
                ),
                ("standing_reason", models.TextField(blank=True, editable=False)),
                (
                    "training",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("passed", "Passed"),
                            ("failed", "Failed"),
                        ],
                        default="pending",
                        max_length=7,
                    ),
                ),
                (
                    "quota",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="The most pairs to serve in a language; empty for all.",
                        null=True,
                    ),
                ),
                ("daily_goal", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "user"), name="member_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Pool",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("language", models.CharField(max_length=35)),
                ("visible_through", models.IntegerField(default=0)),
                ("unsettled_from", models.IntegerField(blank=True, null=True)),
                ("unseen", models.IntegerField(default=0)),
                ("started", models.IntegerField(default=0)),
                ("accepted", models.IntegerField(default=0)),
                ("discarded", models.IntegerField(default=0)),
                ("check_only", models.IntegerField(default=0)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pools",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "ordering": ["project_id", "language"],
                "constraints": [
                    models.UniqueConstraint(fields=("project", "language"), name="pool_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=annotation.models.studies.new_token,
                        editable=False,
                        max_length=24,
                        unique=True,
                    ),
                ),
                ("title", models.CharField(help_text="Participants see it.", max_length=100)),
                ("language", models.CharField(max_length=35)),
                (
                    "consent",
                    models.TextField(
                        help_text="Markdown. Participants must agree to it.",
                        max_length=20000,
                        verbose_name="consent text",
                    ),
                ),
                (
                    "quota",
                    models.PositiveIntegerField(
                        default=100,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="pairs per participant",
                    ),
                ),
                (
                    "places",
                    models.PositiveIntegerField(
                        default=50,
                        help_text="The most participants to admit. Allow for those who start and give up.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                    ),
                ),
                (
                    "places_per_address",
                    models.PositiveIntegerField(
                        default=10,
                        help_text="So that one person cannot take every place. Raise it for a class or a lab.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                    ),
                ),
                ("completion_code", models.CharField(max_length=100)),
                (
                    "completion_url",
                    models.CharField(
                        blank=True,
                        help_text="Leave empty for Prolific's link with the code above.",
                        max_length=500,
                        validators=[django.core.validators.URLValidator(["https", "http"])],
                        verbose_name="completion link",
                    ),
                ),
                (
                    "screen_out_code",
                    models.CharField(
                        blank=True,
                        help_text="For those who fail the project's entry test. Optional.",
                        max_length=100,
                        verbose_name="screen-out code",
                    ),
                ),
                (
                    "is_open",
                    models.BooleanField(
                        default=True,
                        help_text="A closed study admits nobody new; the others can finish.",
                        verbose_name="open",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="studies",
                        to="annotation.project",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "studies",
            },
        ),
        migrations.CreateModel(
            name="Pair",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.IntegerField()),
                ("external_id", models.TextField(verbose_name="id")),
                ("sentence1", models.TextField()),
                ("sentence2", models.TextField()),
                ("text_hash", models.BigIntegerField()),
                ("block", models.SmallIntegerField(db_default=0)),
                ("extra", models.TextField(blank=True, db_default="")),
                ("check_code", models.SmallIntegerField(blank=True, null=True)),
                ("check_explanation", models.TextField(blank=True, db_default="")),
                ("verdict_code", models.SmallIntegerField(blank=True, null=True)),
                (
                    "status",
                    models.SmallIntegerField(
                        choices=[
                            (0, "Unseen"),
                            (1, "Half done"),
                            (2, "Accepted"),
                            (3, "Discarded"),
                            (4, "Check pair"),
                        ],
                        db_default=0,
                    ),
                ),
                ("counted", models.IntegerField(db_default=0)),
                ("tie_break", models.BooleanField(db_default=False)),
                ("label_code", models.SmallIntegerField(blank=True, null=True)),
                ("score", models.FloatField(blank=True, null=True)),
                ("discard_reason", models.CharField(blank=True, db_default="", max_length=12)),
                (
                    "batch",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="pairs",
                        to="annotation.importbatch",
                    ),
                ),
                (
                    "pool",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pairs",
                        to="annotation.pool",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["pool", "status", "position"], name="pair_queue"),
                    models.Index(fields=["pool", "block", "text_hash"], name="pair_text"),
                    models.Index(
                        condition=models.Q(("check_code__isnull", False)),
                        fields=["pool", "id"],
                        name="pair_checks",
                    ),
                    models.Index(
                        condition=models.Q(("verdict_code__isnull", False)),
                        fields=["pool", "verdict_code"],
                        name="pair_verdicts",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("pool", "block", "external_id"), name="pair_id_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("browser", models.BigIntegerField(default=0)),
                ("answered", models.IntegerField(default=0)),
                ("counted", models.IntegerField(default=0)),
                ("last_ms", models.BigIntegerField(default=0)),
                ("bookmark", models.IntegerField(default=0)),
                (
                    "annotator",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "pool",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="annotation.pool",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["pool", "bookmark"], name="seat_bookmark")],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("annotator", "browser", "pool"), name="seat_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Participant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("external_id", models.CharField(max_length=64, verbose_name="participant id")),
                ("address_digest", models.CharField(max_length=64)),
                ("session_key", models.CharField(blank=True, max_length=40)),
                ("answered_before", models.PositiveIntegerField()),
                ("quota", models.PositiveIntegerField()),
                ("consented_ms", models.BigIntegerField()),
                ("completed_ms", models.BigIntegerField(blank=True, null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="participations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="participants",
                        to="annotation.study",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("study", "external_id"), name="participant_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Annotation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("browser", models.BigIntegerField(db_default=0)),
                (
                    "kind",
                    models.SmallIntegerField(
                        choices=[
                            (0, "Rating"),
                            (1, "Hidden check"),
                            (2, "Repeat"),
                            (3, "Tutorial"),
                            (4, "Entry Test"),
                            (5, "Second Entry Test"),
                        ],
                        db_default=0,
                    ),
                ),
                (
                    "origin",
                    models.SmallIntegerField(
                        choices=[(0, "Served"), (1, "Imported"), (2, "Imported as not counting")],
                        db_default=0,
                    ),
                ),
                ("label_code", models.SmallIntegerField()),
                ("made_ms", models.BigIntegerField(blank=True, null=True)),
                ("revision", models.BigIntegerField(db_default=0)),
                ("counted", models.BooleanField(db_default=False)),
                ("place", models.SmallIntegerField(blank=True, null=True)),
                ("places", models.SmallIntegerField(blank=True, null=True)),
                (
                    "annotator",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="annotations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "pair",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="annotations",
                        to="annotation.pair",
                    ),
                ),
                (
                    "pool",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="annotations",
                        to="annotation.pool",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["annotator", "browser", "pool", "id"], name="annotation_history"
                    ),
                    models.Index(fields=["pool", "made_ms"], name="annotation_time"),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("pair", "annotator", "kind"), name="one_per_person"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("place__isnull", False)),
                        fields=("pair", "place"),
                        name="one_per_place",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("counted", False), ("place__isnull", True)),
                            models.Q(
                                ("counted", True),
                                ("kind", 0),
                                ("origin", 1),
                                ("place__isnull", True),
                            ),
                            models.Q(
                                ("counted", True),
                                ("kind", 0),
                                ("origin", 0),
                                ("place__gte", 1),
                                ("place__isnull", False),
                                ("place__lte", models.F("places")),
                                ("places__isnull", False),
                            ),
                            _connector="OR",
                        ),
                        name="counts_only_in_a_place",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Hold",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("browser", models.BigIntegerField()),
                (
                    "kind",
                    models.SmallIntegerField(
                        choices=[
                            (0, "Rating"),
                            (1, "Hidden check"),
                            (2, "Repeat"),
                            (3, "Tutorial"),
                            (4, "Entry Test"),
                            (5, "Second Entry Test"),
                        ]
                    ),
                ),
                ("served_ms", models.BigIntegerField()),
                ("expires_ms", models.BigIntegerField()),
                (
                    "annotator",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="holds",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "pair",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="holds",
                        to="annotation.pair",
                    ),
                ),
                (
                    "pool",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="holds",
                        to="annotation.pool",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["annotator", "browser", "pool"], name="hold_holder"),
                    models.Index(fields=["pool", "expires_ms"], name="hold_expiry"),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("pair", "annotator"), name="hold_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.CharField(max_length=1000)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notes",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "pair",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notes",
                        to="annotation.pair",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("pair", "author"), name="note_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Edit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("old_code", models.SmallIntegerField()),
                ("new_code", models.SmallIntegerField()),
                ("made_ms", models.BigIntegerField()),
                (
                    "annotation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="edits",
                        to="annotation.annotation",
                    ),
                ),
                (
                    "editor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
    ]
