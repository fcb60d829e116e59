from typing import Any

from teachset.management.service import Server
from teachset.operations import safety


class Command(Server):
    help = "Run only the process that keeps models loaded. `start` runs one by itself."
    name, default_port = "predictor", 8001

    def run(self, **options: Any) -> None:
        safety.require_safe_predictor(options["host"])
        safety.require_shared_secret("TEACHSET_SECRET_KEY", "TEACHSET_PREDICTOR_SECRET")
        self.serve(options["host"], options["port"])
