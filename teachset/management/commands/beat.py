from typing import Any

from django.core.exceptions import ValidationError

from jobs.models import SCHEDULER, present_workers
from teachset.management.service import Service, require_redis
from teachset.servers import CELERY_BEAT, become


class Command(Service):
    help = "Run only the scheduler. It has a worker on the default queue ask what is due."

    def run(self, **options: Any) -> None:
        require_redis()
        become(CELERY_BEAT)

    def check_health(self, **options: Any) -> None:
        if not present_workers().filter(name=SCHEDULER).exists():
            raise ValidationError("No tick of the scheduler has reached a worker lately.")
