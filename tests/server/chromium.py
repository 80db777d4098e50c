"""The browser for the page's tests, and for docs/screenshot.py."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
PATH = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)


@contextmanager
def open_browser():
    # Playwright's own flags already turn off the browser's updates, sync and other background traffic.
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=PATH, args=["--disable-gpu", "--disable-quic"])
