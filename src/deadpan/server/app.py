"""The application: routes, pages, and what stands in front of them."""

import mimetypes
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Response
from fastapi.responses import FileResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from deadpan.detector import Detector
from deadpan.server import schemas
from deadpan.server.access import PUBLIC_PATH
from deadpan.server.api import scoring_routes
from deadpan.server.batching import Batcher
from deadpan.server.files import file_routes
from deadpan.server.gate import Gate
from deadpan.server.limits import Limits
from deadpan.server.metrics import Metrics
from deadpan.server.refusals import Problem, answer_refusals
from deadpan.server.watch import Watch

STATIC = Path(__file__).parent / "static"


def create_app(detector: Detector, *, name: str, key: str | None, limits: Limits) -> FastAPI:
    status, cause = (401, "The API key is missing or wrong.") if key else (403, "The caller is another site.")
    app = FastAPI(
        title="deadpan",
        summary="Detect sarcasm in English text.",
        version=version("deadpan"),
        responses={status: {"model": Problem, "description": cause}},
        generate_unique_id_function=lambda route: route.name,
        redirect_slashes=False,
        # FastAPI's own pages load their scripts from another site.
        docs_url=None,
        redoc_url=None,
        # It would hand failures, with their messages, to any OpenTelemetry exporter that it found.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    metrics, manifest = Metrics(), detector.manifest
    routers = [
        scoring_routes(Batcher(detector, limits.queue, metrics), manifest, limits),
        file_routes(detector, limits),
    ]
    for router in routers:
        app.include_router(router)

    @app.get("/info")
    async def info() -> schemas.Info:
        """The model and the limits."""
        return schemas.Info(
            model=name,
            threshold=manifest.threshold,
            base_rate=manifest.base_rate,
            uses_context=manifest.uses_context,
            limits=asdict(limits),
        )

    @app.get("/health")
    async def health() -> schemas.Health:
        """Answers while the server is alive, however full its queue. It needs no key."""
        return schemas.Health(status="ok")

    @app.get("/metrics", response_class=PlainTextResponse)
    async def prometheus_metrics() -> Response:
        """Requests, latency, batches, queues and memory, for Prometheus."""
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(STATIC / "index.html")

    @app.get("/docs", include_in_schema=False)
    async def docs() -> Response:
        return FileResponse(STATIC / "docs.html")

    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may call it plain text
    app.mount("/static", StaticFiles(directory=STATIC))
    if key:
        _describe_key(app.openapi())
    answer_refusals(app)
    app.add_middleware(Gate, key=key, limits=limits)
    paths = {getattr(route, "path", "") for router in [app.router, *routers] for route in router.routes}
    app.add_middleware(Watch, metrics=metrics, routes=paths)
    return app


def _describe_key(description: dict[str, Any]) -> None:
    """FastAPI can't see the gate, which asks for the key before a body is read."""
    description["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    for path, operations in description["paths"].items():
        for operation in operations.values():
            operation["security"] = [] if PUBLIC_PATH.fullmatch(path) else [{"key": []}]
