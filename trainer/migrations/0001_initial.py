import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import trainer.models.publishing
import trainer.models.runs


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("curation", "0002_search"),
        ("jobs", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("message_id", models.UUIDField(default=uuid.uuid4)),
                ("event", models.CharField(max_length=20)),
                ("body", models.TextField()),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("outcome", models.TextField(blank=True)),
                ("is_delivered", models.BooleanField(default=False)),
                (
                    "due_at",
                    models.DateTimeField(
                        db_index=True, default=django.utils.timezone.now, null=True
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="deliveries",
                        to="curation.dataset",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Plan",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "effort",
                    models.CharField(
                        choices=[
                            ("quick", "Quick: a first look"),
                            ("standard", "Standard"),
                            ("thorough", "Thorough: longer, for a little more accuracy"),
                        ],
                        default="standard",
                        max_length=10,
                    ),
                ),
                (
                    "pretrained",
                    models.CharField(
                        blank=True,
                        help_text="A seq2seq model's hub name or folder. Empty picks the default.",
                        max_length=300,
                        verbose_name="pretrained model",
                    ),
                ),
                (
                    "after_changes",
                    models.PositiveIntegerField(
                        default=50,
                        help_text="New, corrected and removed examples count. 0 turns this off.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="retrain after this many changes",
                    ),
                ),
                (
                    "cron",
                    models.CharField(
                        blank=True,
                        help_text="A cron time, such as 0 3 * * * for three every night.",
                        max_length=100,
                        validators=[trainer.models.runs.validate_cron],
                        verbose_name="also retrain at",
                    ),
                ),
                (
                    "time_zone",
                    models.CharField(
                        default="UTC",
                        max_length=60,
                        validators=[trainer.models.runs.validate_time_zone],
                    ),
                ),
                ("due_at", models.DateTimeField(null=True)),
                (
                    "most_relabels",
                    models.PositiveIntegerField(
                        default=25,
                        help_text="After a run, its suspects fill the queue up to this number. 0 sends none.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="relabel tasks open at once",
                    ),
                ),
                (
                    "ranks_inputs",
                    models.BooleanField(
                        default=True,
                        help_text="From the next run on. Otherwise they go in the order of import.",
                        verbose_name="hand out the most informative inputs first",
                    ),
                ),
                (
                    "random_percent",
                    models.PositiveSmallIntegerField(
                        default=10,
                        help_text="They find the mistakes that the model is sure of.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="inputs left to chance, in percent",
                    ),
                ),
                (
                    "dataset",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="plan",
                        to="curation.dataset",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Publication",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "is_public",
                    models.BooleanField(
                        default=False,
                        help_text="Anyone can then see the dataset's name, size and figures, and use the badge.",
                        verbose_name="make the results page public",
                    ),
                ),
                (
                    "shows_examples",
                    models.BooleanField(
                        default=False, verbose_name="show ten training examples on it"
                    ),
                ),
                (
                    "shows_people",
                    models.BooleanField(
                        default=False, verbose_name="credit contributors on it, by pseudonym"
                    ),
                ),
                (
                    "mail",
                    models.CharField(
                        choices=[
                            ("always", "When a run finishes or fails"),
                            ("failed", "Only when a run fails"),
                            ("never", "Never"),
                        ],
                        default="always",
                        max_length=10,
                        verbose_name="e-mail the owners",
                    ),
                ),
                (
                    "webhook_url",
                    models.CharField(
                        blank=True,
                        help_text="Gets a signed POST when a run finishes or fails.",
                        max_length=1000,
                        validators=[trainer.models.publishing.validate_webhook],
                        verbose_name="webhook",
                    ),
                ),
                ("webhook_secret", models.CharField(blank=True, max_length=60)),
                (
                    "dataset",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="publication",
                        to="curation.dataset",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "trigger",
                    models.CharField(
                        choices=[
                            ("request", "On request"),
                            ("schedule", "On schedule"),
                            ("changes", "After changes"),
                        ],
                        max_length=10,
                    ),
                ),
                ("reverse", models.BooleanField()),
                ("seed", models.PositiveIntegerField()),
                (
                    "effort",
                    models.CharField(
                        choices=[
                            ("quick", "Quick: a first look"),
                            ("standard", "Standard"),
                            ("thorough", "Thorough: longer, for a little more accuracy"),
                        ],
                        max_length=10,
                    ),
                ),
                ("pretrained", models.CharField(blank=True, max_length=300)),
                ("code_version", models.CharField(max_length=40)),
                ("revised", models.PositiveBigIntegerField()),
                ("spent", models.BigIntegerField(default=0)),
                ("curve", models.JSONField(default=list)),
                ("result", models.JSONField(null=True)),
                ("relabels", models.PositiveIntegerField(default=0)),
                ("last_relabel", models.BigIntegerField(default=0)),
                ("checkpoint", models.CharField(blank=True, max_length=200)),
                ("model", models.CharField(blank=True, max_length=200)),
                ("record", models.CharField(blank=True, max_length=200)),
                ("is_cleared", models.BooleanField(default=False)),
                ("verdict", models.TextField(blank=True)),
                ("is_announced", models.BooleanField(default=False)),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to="curation.dataset",
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="jobs.job"
                    ),
                ),
                (
                    "snapshot",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to="curation.snapshot",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LoggedInput",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("input", models.TextField()),
                ("key", models.BinaryField()),
                ("output", models.TextField()),
                ("confidence", models.FloatField(null=True)),
                ("served_output", models.TextField(null=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("sure", "Sure"),
                            ("wanted", "Waits for room"),
                            ("task", "Became a task"),
                            ("known", "Already in the dataset"),
                        ],
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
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
                        related_name="+",
                        to="curation.example",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="trainer.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Serving",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "trial_percent",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="It gets this share until you promote it. 0 promotes it at once.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="traffic for a new model, in percent",
                    ),
                ),
                (
                    "open_to_contributors",
                    models.BooleanField(
                        default=False,
                        help_text="They could then copy its answers, which would inflate its accuracy.",
                        verbose_name="let contributors ask the model",
                    ),
                ),
                (
                    "logs_requests",
                    models.BooleanField(
                        default=False,
                        help_text="Shows drift and makes tasks. Turning it off deletes the log.",
                        verbose_name="log requests",
                    ),
                ),
                (
                    "unsure_below",
                    models.FloatField(
                        default=0.5,
                        help_text="Such a request becomes a training task. For pairs only; 0 turns this off.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                        verbose_name="unsure below this confidence",
                    ),
                ),
                (
                    "most_tasks",
                    models.PositiveIntegerField(
                        default=25,
                        help_text="They are paid like any other. 0 opens none.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="tasks from requests open at once",
                    ),
                ),
                (
                    "dataset",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="serving",
                        to="curation.dataset",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Slot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reverse", models.BooleanField()),
                (
                    "dataset",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="slots",
                        to="curation.dataset",
                    ),
                ),
                (
                    "previous",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="trainer.run",
                    ),
                ),
                (
                    "served",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="trainer.run",
                    ),
                ),
                (
                    "trial",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="trainer.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TrialRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("inputs", models.PositiveIntegerField()),
                ("disagreements", models.PositiveIntegerField(default=0)),
                ("seconds", models.FloatField(null=True)),
                ("served_seconds", models.FloatField()),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="trial_requests",
                        to="trainer.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Candidate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.BinaryField(unique=True)),
                ("input", models.TextField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("added", "Added"),
                            ("discarded", "Discarded"),
                        ],
                        default="waiting",
                        max_length=10,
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
            ],
            options={
                "indexes": [
                    models.Index(fields=["dataset", "state", "id"], name="candidate_by_state")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(("is_announced", False)), fields=["id"], name="unannounced"
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(fields=("dataset", "number"), name="run_number"),
        ),
        migrations.AddIndex(
            model_name="loggedinput",
            index=models.Index(fields=["dataset", "id"], name="log_in_order"),
        ),
        migrations.AddIndex(
            model_name="loggedinput",
            index=models.Index(
                condition=models.Q(("state", "wanted")), fields=["dataset"], name="log_wanted"
            ),
        ),
        migrations.AddConstraint(
            model_name="slot",
            constraint=models.UniqueConstraint(fields=("dataset", "reverse"), name="one_slot_each"),
        ),
    ]
