"""The lines that `deadpan predict` prints for typed texts."""

import json
from collections.abc import Iterator, Sequence

from deadpan.detector import Detector, Prediction
from deadpan.detector.explanation import Span
from deadpan.scoring.request import added_fields, explained_fields
from deadpan.support.errors import InputError
from deadpan.text.characters import UNDECODED, printable

SPANS_SHOWN = 5
FAINTEST_SHOWN = 0.1  # of the strongest span's weight


def verdict_lines(
    detector: Detector, texts: Sequence[str], context: str | None, *, as_json: bool
) -> Iterator[str]:
    _refuse_undecoded(texts, context)
    predictions = detector.predict(texts, None if context is None else [context] * len(texts))
    for text, prediction in zip(texts, predictions, strict=True):
        if as_json:
            yield json.dumps({"text": text, **added_fields(prediction)})
        else:
            yield _plain_line(printable(text), prediction)


def explained_lines(
    detector: Detector, texts: Sequence[str], context: str | None, *, as_json: bool
) -> Iterator[str]:
    """Each verdict with its text in colour, and under it the strongest spans, which need no colour."""
    _refuse_undecoded(texts, context)
    for text in texts:
        explanation = detector.explain(text, context)
        if as_json:
            yield json.dumps({"text": text, **explained_fields(explanation)})
            continue
        ranked = explanation.strongest(SPANS_SHOWN)
        spans = [span for span in ranked if abs(span.weight) > FAINTEST_SHOWN * abs(ranked[0].weight)]
        yield _plain_line(_highlighted(text, spans), explanation)
        for span in spans:
            yield f"{span.weight:>+15.3f}  {printable(span.text)}"


def _refuse_undecoded(texts: Sequence[str], context: str | None) -> None:
    if any(map(UNDECODED.search, [*texts, context or ""])):
        raise InputError(
            "A text has bytes that your locale can't read; type it in a UTF-8 terminal and locale."
        )


def _plain_line(shown: str, prediction: Prediction) -> str:
    label = "sarcastic" if prediction.sarcastic else "sincere"
    verdict = "not scored" if prediction.score is None else f"{label:<9}  {prediction.score:.2f}"
    return f"{verdict:<15}  {shown}" + (f"  ({prediction.note})" if prediction.note else "")


def _highlighted(text: str, spans: Sequence[Span]) -> str:
    from rich.console import Console
    from rich.text import Text

    line, done = Text(), 0
    for span in sorted(spans, key=lambda span: span.start):
        line.append(printable(text[done : span.start]))
        line.append(printable(span.text), "bold red" if span.weight > 0 else "bold cyan")
        done = span.end
    line.append(printable(text[done:]))
    console = Console()  # it leaves colour out of pipes, and obeys NO_COLOR
    with console.capture() as captured:
        console.print(line, end="", soft_wrap=True)
    return captured.get()
