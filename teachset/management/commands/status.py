from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError

from curation.management.base import Command as BaseCommand
from teachset.operations import status


class Command(BaseCommand):
    help = "Show the queues and the workers, and fail if a part of the site does not work."

    def handle(self, **options: Any) -> None:
        now = status.take()
        if not settings.PREDICTOR_URL:  # `start` tells only its own children where its predictor is
            now.parts = [part for part in now.parts if part.name != "predictor"]
        for queue in now.queues:
            counts = f"workers {queue.workers}, running {queue.running}, waiting {queue.waiting}"
            print(f"{queue.name:9}{counts}")
        for worker, is_present in now.workers:
            print(f"{worker.name}: {worker.device}{'' if is_present else ' (silent)'}")
        if now.problems:
            raise ValidationError(now.problems)
