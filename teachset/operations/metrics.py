"""For Prometheus: requests, added up over the web server's processes, and the site's status."""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from teachset.operations import status

REQUESTS = Counter("teachset_requests", "Requests answered.", ["route", "method", "status"])
SECONDS = Histogram(
    "teachset_request_seconds",
    "Time until an answer begins.",
    ["route"],
    buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
)
BY_QUEUE = {
    "workers": "Workers that give signs of life.",
    "running": "Jobs under way.",
    "waiting": "Jobs that wait.",
    "without_worker": "Jobs that wait, and that no worker could take.",
    "longest_wait_seconds": "The age of the oldest job that waits.",
}


def count_request(route: str, method: str, answer: int, seconds: float) -> None:
    REQUESTS.labels(route, method, answer).inc()
    SECONDS.labels(route).observe(seconds)


def exposition() -> bytes:
    registry = CollectorRegistry()
    registry.register(_Status())

    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)


class _Status(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        now = status.take()
        up = GaugeMetricFamily("teachset_up", "Whether a part works.", labels=["part"])
        for part in now.parts:
            up.add_metric([part.name], part.works)
        yield up
        for figure, meaning in BY_QUEUE.items():
            family = GaugeMetricFamily(f"teachset_queue_{figure}", meaning, labels=["queue"])
            for queue in now.queues:
                family.add_metric([queue.name], getattr(queue, figure))
            yield family
        yield GaugeMetricFamily("teachset_jobs_failed", "In the last day.", now.jobs_failed)
        yield GaugeMetricFamily("teachset_mails_waiting", "Not yet sent.", now.mails_waiting)
