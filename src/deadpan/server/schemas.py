"""The bodies of requests and answers."""

import re
from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from deadpan.detector.explanation import Span

_SURROGATE = re.compile("[\ud800-\udfff]")


def _whole(text: str) -> str:
    if _SURROGATE.search(text):
        raise ValueError("This holds a lone surrogate, such as half of an emoji; remove it")
    return text


def _number(value: object) -> object:
    """pydantic's strict mode would refuse 1.0, which is an integer in JSON, and its lax one takes true."""
    if isinstance(value, bool | str):
        raise ValueError("Input should be a number")
    return value


def _as_list(inputs: object, _: ValidatorFunctionWrapHandler) -> list[str]:
    """Checked here, since a union would report one fault for each of its branches, under their names."""
    texts = [inputs] if isinstance(inputs, str) else inputs
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise ValueError("Input should be a string or a list of strings")
    return list(map(_whole, texts))


Text = Annotated[str, AfterValidator(_whole)]
# Without fail_fast, a body of half a million wrong items would be described item by item.
Texts = Annotated[list[Text | None], Field(fail_fast=True)]
Score = Annotated[float, Field(ge=0, le=1)]


class Body(BaseModel):
    # A misspelt `contexts` would otherwise change scores in silence.
    model_config = ConfigDict(extra="forbid", strict=True)


class PredictBody(Body):
    texts: Texts = Field(description="The texts to score.", examples=[["Oh great, another Monday."]])
    contexts: Texts | None = Field(None, description="For each text, the message that it answers, or null.")


class ExplainBody(Body):
    text: Text = Field(description="The text to explain.", examples=["Oh great, another Monday."])
    context: Text | None = Field(None, description="The message that it answers.")


class Parameters(BaseModel):
    top_k: Annotated[int, Field(ge=1, le=1000), BeforeValidator(_number)] | None = Field(
        None, description="Give only this many labels."
    )
    function_to_apply: Literal["sigmoid", "softmax"] | None = Field(
        None, description="Either gives the calibrated probabilities."
    )


class ClassifyBody(BaseModel):
    """Other keys are ignored, since clients send some that are meant for other servers."""

    inputs: Annotated[str | list[str], WrapValidator(_as_list)] = Field(
        description="A text, or a list of them.", examples=["Oh great, another Monday."]
    )
    parameters: Parameters | None = None


class Verdict(BaseModel):
    sarcasm_predicted: bool | None = Field(description="Null where the text was not scored.")
    sarcasm_score: Score | None = Field(description="The calibrated probability; null likewise.")
    sarcasm_note: str = Field(description="Empty, or why the text was not scored or was handled specially.")


class Verdicts(BaseModel):
    predictions: list[Verdict] = Field(description="One for each text, in order.")


class ExplainedVerdict(Verdict):
    sarcasm_spans: list[Span] = Field(
        description="Each word, or each passage of a long text. `start` and `end` count code points, "
        "and without the span the score would be lower by `weight`."
    )


class Label(BaseModel):
    label: Literal["sarcastic", "sincere"]
    score: Score = Field(description="The calibrated probability of this label.")


class Health(BaseModel):
    status: Literal["ok"]


class Info(BaseModel):
    model: str = Field(description="The model's name, or its folder's.")
    threshold: Score = Field(description="Texts are flagged from this score up.")
    base_rate: Score = Field(description="The share of sarcasm that scores assume.")
    uses_context: bool = Field(description="Whether the model reads parent messages.")
    limits: dict[str, float] = Field(description="The most that the server takes.")
