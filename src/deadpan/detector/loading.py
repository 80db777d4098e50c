"""Finding and opening a model folder. Nothing in it is unpickled or run as Python."""

from pathlib import Path

from deadpan.detector.detector import Detector
from deadpan.detector.manifest import GRAPH_FILE, MANIFEST_FILE, SEEN_FILE, TOKENIZER_FILE, Manifest
from deadpan.support.errors import DeadpanError, InputError
from deadpan.support.messages import say

SHIPPED_MODELS = Path(__file__).parent.parent / "models"


def load(
    model: str | Path = "fast", *, threshold: float | None = None, base_rate: float | None = None
) -> Detector:
    """Load a shipped model by name, or a folder that `deadpan train` wrote.

    `base_rate` is the share of sarcasm that you expect, and `threshold` the score from which to flag a text.
    """
    folder = find_model(model)
    manifest = Manifest.read(folder).adjusted(threshold=threshold, base_rate=base_rate)
    try:
        tokenizer_json, graph = (
            (folder / TOKENIZER_FILE).read_text("utf-8"),
            (folder / GRAPH_FILE).read_bytes(),
        )
        matrices = None
        if manifest.hollow:
            from deadpan.detector.filling import missing_matrices  # other models start sooner without it

            matrices = missing_matrices(folder, manifest.hollow)
        return Detector(manifest, tokenizer_json, graph, matrices, read_seen(folder))
    except DeadpanError:
        raise
    except Exception as error:  # the tokenizer's and the runtime's errors share no narrower base
        raise InputError(f"{folder} is incomplete or damaged ({error!s:.120}); copy it again.") from error


def read_seen(folder: Path) -> bytes:
    return (folder / SEEN_FILE).read_bytes() if (folder / SEEN_FILE).exists() else b""


def find_model(model: str | Path) -> Path:
    shipped = {path.parent.name: path.parent for path in SHIPPED_MODELS.glob(f"*/{MANIFEST_FILE}")}
    folder = shipped[model] if isinstance(model, str) and model in shipped else Path(model).expanduser()
    if folder != Path(model).expanduser() and Path(model, MANIFEST_FILE).is_file():
        say(f"Using the shipped model {model}; write ./{model} for the folder of that name.")
    if not (folder / MANIFEST_FILE).is_file():
        if (folder / "config.json").is_file():
            raise InputError(
                f"{model} is an encoder with no trained deadpan head; "
                f"train one with `deadpan train DATA --encoder {model} -o MODEL`."
            )
        raise InputError(
            f"{str(model)!r} is not a model; name {' or '.join(sorted(shipped))}, or a folder that "
            "`deadpan train` wrote (a bare encoder has no trained head)."
        )
    return folder
