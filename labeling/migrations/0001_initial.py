import django.core.validators
import django.db.models.deletion
import django.db.models.functions.datetime
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("curation", "0003_append_only"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Assignment",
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
                        choices=[
                            ("contributor", "Contributor"),
                            ("reviewer", "Reviewer"),
                            ("owner", "Owner"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("held", "Held"),
                            ("revising", "Revising"),
                            ("finished", "Finished"),
                            ("skipped", "Skipped"),
                            ("reported", "Reported"),
                            ("expired", "Expired"),
                            ("cancelled", "taken away"),
                        ],
                        default="held",
                        max_length=10,
                    ),
                ),
                ("price", models.PositiveBigIntegerField()),
                ("claimed_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField()),
                ("seconds", models.FloatField(default=0)),
                ("complaint", models.TextField(blank=True)),
                ("is_right", models.BooleanField(null=True)),
                ("agreed", models.BooleanField(null=True)),
                (
                    "dataset",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="curation.dataset",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Audit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("size", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="curation.dataset",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Policy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "overlap",
                    models.IntegerField(
                        default=1,
                        help_text="Asked until most of them agree, which accepts.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(5),
                        ],
                        verbose_name="People per task",
                    ),
                ),
                (
                    "reviews",
                    models.IntegerField(
                        default=1,
                        help_text="One rejection is enough to reject.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(3),
                        ],
                        verbose_name="Approvals needed",
                    ),
                ),
                (
                    "gold_percent",
                    models.IntegerField(
                        default=3,
                        help_text="Mixed in, once you have marked examples as gold.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(50),
                        ],
                        verbose_name="Gold tasks, %",
                    ),
                ),
                (
                    "qualification",
                    models.IntegerField(
                        default=5,
                        help_text="Gold, or reviewed after an open sign-up.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(20),
                        ],
                        verbose_name="Qualification tasks",
                    ),
                ),
                (
                    "proven_after",
                    models.IntegerField(
                        default=50,
                        help_text="Judged answers. Until then, all are reviewed.",
                        validators=[
                            django.core.validators.MinValueValidator(10),
                            django.core.validators.MaxValueValidator(200),
                        ],
                        verbose_name="Proven after",
                    ),
                ),
                (
                    "tolerated_error",
                    models.FloatField(
                        default=0.5,
                        help_text="Sizes the sample for the proven. 0 reviews all.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10),
                        ],
                        verbose_name="Error let through, %",
                    ),
                ),
                (
                    "least_accuracy",
                    models.IntegerField(
                        default=80,
                        help_text="Also the pass mark. 0 pauses nobody.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(99),
                        ],
                        verbose_name="Pause below, % right",
                    ),
                ),
                (
                    "shows_suggestions",
                    models.BooleanField(
                        default=False,
                        help_text="On relabel tasks. It saves time, but people may copy it unchecked.",
                        verbose_name="Show the model's suggestion",
                    ),
                ),
                (
                    "pattern",
                    models.CharField(
                        blank=True,
                        help_text="A regular expression for the whole answer.",
                        max_length=1000,
                    ),
                ),
                (
                    "alphabet",
                    models.CharField(
                        blank=True,
                        help_text="Every character allowed, a space too.",
                        max_length=10000,
                    ),
                ),
                (
                    "shortest",
                    models.IntegerField(
                        default=0,
                        help_text="0 is no limit.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                        verbose_name="Fewest characters",
                    ),
                ),
                (
                    "longest",
                    models.IntegerField(
                        default=0,
                        help_text="0 is no limit.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                        verbose_name="Most characters",
                    ),
                ),
                (
                    "reasons",
                    models.TextField(
                        blank=True,
                        default="The answer is wrong.\nThe answer is incomplete.\nIt does not follow the guidelines.",
                        help_text="One a line, up to 9. Reviewers reject with them by one key.",
                        validators=[django.core.validators.MaxLengthValidator(5000)],
                        verbose_name="Saved reasons",
                    ),
                ),
                (
                    "dataset",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="policy",
                        to="curation.dataset",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("input", models.TextField()),
                ("output", models.TextField()),
                ("dismissed", models.JSONField(default=list)),
                ("proposed_key", models.BinaryField(null=True)),
                ("submitted_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("returned", "Sent back"),
                            ("withdrawn", "Taken back"),
                            ("approved", "Approved"),
                            ("outvoted", "Outvoted"),
                            ("rejected", "Rejected"),
                            ("appealed", "Appealed"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                (
                    "judge",
                    models.CharField(
                        choices=[
                            ("reviewers", "Reviewers"),
                            ("peers", "Peers"),
                            ("gold", "Gold"),
                            ("record", "Record"),
                        ],
                        max_length=10,
                    ),
                ),
                ("risk", models.FloatField(null=True)),
                ("flag", models.TextField(blank=True)),
                ("due_at", models.DateTimeField(null=True)),
                ("edit", models.TextField(blank=True)),
                ("reason", models.TextField(blank=True)),
                ("appeal", models.TextField(blank=True)),
                ("is_spam", models.BooleanField(default=False)),
                ("keeps_pay", models.BooleanField(default=False)),
                (
                    "assignment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="submission",
                        to="labeling.assignment",
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "change",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="curation.change",
                    ),
                ),
                (
                    "dataset",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="curation.dataset",
                    ),
                ),
                (
                    "decided_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "decision",
                    models.CharField(
                        choices=[
                            ("approve", "Approve"),
                            ("reject", "Reject"),
                            ("return", "Send back"),
                        ],
                        max_length=10,
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("seen", models.TextField(blank=True)),
                ("edit", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "assignment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="review",
                        to="labeling.assignment",
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reviews",
                        to="labeling.submission",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("answer", "Answer"),
                            ("propose", "Proposal"),
                            ("relabel", "Relabel"),
                            ("review", "Review"),
                            ("appeal", "Appeal"),
                            ("audit", "Audit"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("contributor", "Contributor"),
                            ("reviewer", "Reviewer"),
                            ("owner", "Owner"),
                        ],
                        db_default="contributor",
                        max_length=12,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("held", "Held"),
                            ("submitted", "Submitted"),
                            ("reported", "Reported"),
                            ("done", "Done"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_default="open",
                        max_length=10,
                    ),
                ),
                ("rank", models.FloatField(db_default=0)),
                (
                    "opened_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                ("is_gold", models.BooleanField(db_default=False)),
                ("shown", models.TextField(db_default="")),
                ("slot", models.CharField(db_default="", max_length=40)),
                ("is_wrong", models.BooleanField(null=True)),
                (
                    "audit",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tasks",
                        to="labeling.audit",
                    ),
                ),
                (
                    "barred",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "dataset",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="curation.dataset",
                    ),
                ),
                (
                    "example",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="tasks",
                        to="curation.example",
                    ),
                ),
                (
                    "questioned",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="curation.change",
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="review_tasks",
                        to="labeling.submission",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="submission",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="submissions",
                to="labeling.task",
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="assignments",
                to="labeling.task",
            ),
        ),
        migrations.CreateModel(
            name="Exemplar",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "use",
                    models.CharField(
                        choices=[("gold", "Gold"), ("worked", "Worked example")], max_length=10
                    ),
                ),
                (
                    "dataset",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="curation.dataset",
                    ),
                ),
                (
                    "example",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="exemplar",
                        to="curation.example",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["dataset", "use"], name="exemplar_by_use")],
            },
        ),
        migrations.CreateModel(
            name="Standing",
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
                        choices=[
                            ("contributor", "Contributor"),
                            ("reviewer", "Reviewer"),
                            ("owner", "Owner"),
                        ],
                        max_length=12,
                    ),
                ),
                ("is_stranger", models.BooleanField(default=False)),
                ("is_qualified", models.BooleanField(default=False)),
                ("is_newcomer", models.BooleanField(default=True)),
                ("review_share", models.FloatField(default=1)),
                ("record_after", models.BigIntegerField(default=0)),
                ("paused_at", models.DateTimeField(null=True)),
                ("pause_reason", models.TextField(blank=True)),
                ("is_paused_by_hand", models.BooleanField(default=False)),
                (
                    "dataset",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="curation.dataset",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("dataset", "user", "role"), name="one_standing_each"
                    )
                ],
            },
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(fields=["dataset", "role", "state", "rank", "id"], name="next_task"),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("kind", "relabel")),
                fields=["dataset", "state"],
                name="relabel_tasks",
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("submission__isnull", False)),
                fields=["submission"],
                name="review_tasks",
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("audit__isnull", False)), fields=["audit"], name="audit_tasks"
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                fields=["author", "dataset", "submitted_at"], name="submission_by_author"
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(fields=["dataset", "status", "author"], name="submission_by_status"),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="due"
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(
                condition=models.Q(("risk", None), ("status", "waiting")),
                fields=["dataset", "id"],
                name="untriaged",
            ),
        ),
        migrations.AddConstraint(
            model_name="submission",
            constraint=models.UniqueConstraint(
                condition=models.Q(("proposed_key__isnull", False)),
                fields=("proposed_key",),
                name="proposed_once",
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                fields=["dataset", "state", "expires_at"], name="assignment_by_state"
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(fields=["user", "dataset", "id"], name="assignment_by_person"),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(fields=["user", "dataset", "state"], name="assignment_in_hand"),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "held")), fields=("task",), name="one_holder_per_task"
            ),
        ),
    ]
