"""Every refusal is `{"error": sentence, "field": name or null}`, and repeats none of the caller's texts."""

import json
from collections.abc import Mapping

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from deadpan.support.errors import InputError

HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}


class Problem(BaseModel):
    error: str = Field(description="The cause and the remedy.")
    field: str | None = Field(description="The part of the request at fault, if there is one.")


class Refusal(HTTPException):
    def __init__(self, status: int, message: str, field: str | None = None) -> None:
        super().__init__(status, message, HEADERS.get(status))
        self.field = field

    def response(self) -> Response:
        return _problem(self.status_code, self.detail, self.field, self.headers)


def answer_refusals(app: FastAPI) -> None:
    @app.exception_handler(Refusal)
    async def refused(_: Request, refusal: Refusal) -> Response:
        return refusal.response()

    @app.exception_handler(InputError)
    async def mistaken(_: Request, error: InputError) -> Response:
        return _problem(422, str(error))

    @app.exception_handler(HTTPException)
    async def refused_by_fastapi(_: Request, error: HTTPException) -> Response:
        if error.status_code == 400:  # bytes that are not text, or nesting too deep to parse
            return _problem(400, "The body can't be read as JSON; send one object, in UTF-8.", "body")
        return _problem(error.status_code, f"{error.detail}; /docs lists the routes.", headers=error.headers)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Response:
        fault = error.errors()[0]
        if fault["type"] == "json_invalid":
            cause = f"{fault['ctx']['error']}, at character {fault['loc'][1]}"
            return _problem(400, f"The body is not JSON ({cause}).", "body")
        steps = (f"[{step}]" if isinstance(step, int) else f".{step[:40]}" for step in fault["loc"][1:])
        field = "".join(steps).removeprefix(".") or "body"
        return _problem(422, f"`{field}`: {fault['msg'].removeprefix('Value error, ')}.", field)


def _problem(
    status: int, message: str, field: str | None = None, headers: Mapping[str, str] | None = None
) -> Response:
    # json.dumps escapes half of an emoji in a field's name, on which JSONResponse would fail.
    return Response(json.dumps({"error": message, "field": field}), status, headers, "application/json")
