"""Prometheus metrics. No label comes from a request, so none can hold a user's text."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_SECONDS = 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter(
            "zhengzi_requests", "Requests that have ended.", ["route", "status"], registry=registry
        )
        self.seconds = Histogram(
            "zhengzi_request_seconds",
            "From a request's headers to the end of its answer.",
            ["route"],
            buckets=_SECONDS,
            registry=registry,
        )
        self.queued = Gauge(
            "zhengzi_queued_requests", "Requests being answered or waiting.", registry=registry
        )
        self.batch_passages = Histogram(
            "zhengzi_batch_passages",
            "Passages in each call of the model.",
            buckets=[1 << n for n in range(11)],
            registry=registry,
        )
