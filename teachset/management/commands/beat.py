from typing import Any

from teachset.management.service import Service, require_redis
from teachset.operations.status import check_scheduler
from teachset.servers import CELERY_BEAT, become


class Command(Service):
    help = "Run only the scheduler. It has a worker on the default queue ask what is due."

    def run(self, **options: Any) -> None:
        require_redis()
        become(CELERY_BEAT)

    def check_health(self, **options: Any) -> None:
        check_scheduler()
