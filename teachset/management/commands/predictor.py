from typing import Any

from teachset.management.service import Server


class Command(Server):
    help = "Run only the process that keeps models loaded. `start` runs one by itself."
    name, default_port = "predictor", 8001

    def run(self, **options: Any) -> None:
        self.serve(options["host"], options["port"])
