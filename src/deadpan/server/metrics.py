"""What /metrics reports."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

SECONDS = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 2.5, 10, 60)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("deadpan_requests", "Answers given.", ["route", "status"], registry=registry)
        self.seconds = Histogram(
            "deadpan_request_seconds", "Time to answer.", ["route"], registry=registry, buckets=SECONDS
        )
        self.batches = Histogram(
            "deadpan_batch_texts", "Texts in a call of the model.", registry=registry, buckets=(1, 4, 16, 64)
        )
        self.queue = Gauge(
            "deadpan_queue_length", "Work accepted and unanswered, in tweets.", ["queue"], registry=registry
        )
