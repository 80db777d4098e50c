"""Settings of the Hugging Face hub's client."""

_LONGEST_WAIT = 86_400  # seconds


def prepare_hub_client() -> None:
    """Call before any download. It sets constants, as the client reads its variables only when imported."""
    from huggingface_hub import constants

    constants.HF_HUB_DISABLE_TELEMETRY = True
    # Behind a mirror this may be set to decades, and over 24 days overflows the HTTP library's poll.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)
