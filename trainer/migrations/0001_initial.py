import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

import trainer.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("curation", "0001_initial"),
        ("jobs", "0001_initial"),
    ]

    operations = [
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
                        validators=[trainer.models.validate_cron],
                        verbose_name="also retrain at",
                    ),
                ),
                (
                    "time_zone",
                    models.CharField(
                        default="UTC", max_length=60, validators=[trainer.models.validate_time_zone]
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
                ("curve", models.JSONField(default=list)),
                ("result", models.JSONField(null=True)),
                ("relabels", models.PositiveIntegerField(default=0)),
                ("checkpoint", models.CharField(blank=True, max_length=200)),
                ("model", models.CharField(blank=True, max_length=200)),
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
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("dataset", "number"), name="run_number")
                ],
            },
        ),
    ]
