"""Who may use a server: callers with its key or, where it has none, this machine's own programs."""

import ipaddress
import os
import re
import secrets
from urllib.parse import urlsplit

from starlette.datastructures import Headers

from deadpan.server.refusals import Refusal
from deadpan.support.errors import InputError

KEY_VARIABLE = "DEADPAN_API_KEY"
MIN_KEY_LENGTH = 16
# These hold nothing of the model's or a user's, and a browser can't send a key when it opens a page.
PUBLIC_PATH = re.compile(r"/(docs|health|openapi\.json|static/[\w.]+)?")


def read_key() -> str | None:
    """From the environment, because other users can see a command's arguments."""
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if key and not re.fullmatch(rf"[!-~]{{{MIN_KEY_LENGTH},}}", key):
        raise InputError(
            f"{KEY_VARIABLE} must be {MIN_KEY_LENGTH} or more ASCII characters without spaces; "
            "`openssl rand -hex 24` makes such a key."
        )
    return key or None


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def check_access(key: str | None, path: str, headers: Headers) -> None:
    if key is None:
        _check_local(headers)
    elif not PUBLIC_PATH.fullmatch(path):
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not secrets.compare_digest(given.strip().encode(), key.encode()):
            raise Refusal(401, "Send this server's API key, as `Authorization: Bearer KEY`.", "Authorization")


def _check_local(headers: Headers) -> None:
    """Binding to loopback is not enough: any site that is open in a browser here can reach that."""
    host = headers.get("host", "")
    # A site can point its own name at 127.0.0.1 (DNS rebinding), but the browser still sends that name.
    if not is_loopback(_name_in(host)):
        remedy = f"call it as localhost or 127.0.0.1, or start it with {KEY_VARIABLE}"
        raise Refusal(403, f"This server has no API key and answers to no other name; {remedy}.", "Host")
    if headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
        raise Refusal(403, "Pages of other sites may not call this server; call it from a program.", "Origin")


def _name_in(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""
