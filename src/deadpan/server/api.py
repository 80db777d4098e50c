"""The routes that score texts."""

from collections.abc import Sequence
from typing import Any

from fastapi import APIRouter
from starlette.concurrency import run_in_threadpool

from deadpan.detector import Prediction
from deadpan.detector.explanation import Occlusion
from deadpan.detector.manifest import Manifest
from deadpan.scoring.request import added_fields, explained_fields
from deadpan.server import schemas
from deadpan.server.batching import Batcher
from deadpan.server.limits import Limits
from deadpan.server.refusals import Problem, Refusal


def scoring_routes(batcher: Batcher, manifest: Manifest, limits: Limits) -> APIRouter:
    refusals = {
        400: "The body is not JSON.",
        408: f"The body took over {limits.body_seconds:g} seconds to arrive.",
        413: f"The body is over {limits.body_bytes:,} bytes, or holds over {limits.texts:,} texts.",
        415: "The content type is not application/json.",
        422: "A field is missing, unknown or wrong.",
        429: "The queue is full. Try again after the seconds in Retry-After.",
    }
    router = APIRouter(
        responses={status: {"model": Problem, "description": cause} for status, cause in refusals.items()}
    )

    async def score(
        field: str, texts: Sequence[str | None], contexts: Sequence[str | None] | None = None
    ) -> list[Prediction]:
        if len(texts) > limits.texts:
            message = f"`{field}` holds {len(texts):,} texts; send at most {limits.texts:,} in a request."
            raise Refusal(413, message, field)
        if contexts is None:
            contexts = [None] * len(texts)
        if len(contexts) != len(texts):
            message = f"`contexts` holds {len(contexts):,} for {len(texts):,} texts; give one for each."
            raise Refusal(422, message, "contexts")
        return await batcher.predict([text or "" for text in texts], [parent or "" for parent in contexts])

    @router.post("/predict", response_model=schemas.Verdicts)
    async def predict(body: schemas.PredictBody) -> Any:
        """Score texts. Each gets the verdict, score and note that the command line gives it."""
        return {"predictions": list(map(added_fields, await score("texts", body.texts, body.contexts)))}

    @router.post("/explain", response_model=schemas.ExplainedVerdict)
    async def explain(body: schemas.ExplainBody) -> Any:
        """Score one text, and show which of its words or passages drive the score."""
        occlusion = await run_in_threadpool(Occlusion, manifest, body.text, body.context or "")
        predictions = await batcher.predict(occlusion.texts, occlusion.contexts)
        return explained_fields(occlusion.explanation(predictions))

    @router.post("/text-classification")
    async def text_classification(body: schemas.ClassifyBody) -> list[list[schemas.Label]]:
        """Score texts for Hugging Face's clients. Each gets both labels, the likelier first, or none if it
        can't be scored."""
        top_k = body.parameters.top_k if body.parameters else None
        return [_labels(prediction.score)[:top_k] for prediction in await score("inputs", body.inputs)]

    return router


def _labels(score: float | None) -> list[schemas.Label]:
    if score is None:
        return []
    labels = [schemas.Label(label="sarcastic", score=score), schemas.Label(label="sincere", score=1 - score)]
    return sorted(labels, key=lambda label: -label.score)
