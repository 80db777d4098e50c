"""Retake the page's picture: python docs/screenshot.py [--help]

It needs the `dev` extra, Chromium and an emoji font. The file in the picture is made up here.
"""

import argparse
import random
import re
import subprocess
import sys
from pathlib import Path

DOCS = Path(__file__).parent
sys.path.append(str(DOCS.parent / "tests" / "server"))
from chromium import open_browser  # noqa: E402

THINGS = ["app", "parcel", "invoice", "update", "router", "refund", "printer", "booking", "charger", "order"]
TIMES = ["today", "this morning", "on Friday", "last week", "after lunch", "at the weekend", "in March"]
PLAIN = [
    "The {} arrived {}.",
    "Could someone look at my {} {}?",
    "I asked about the {} {} and have had no answer yet.",
    "Is there any news of the {} that I reported {}?",
    "Thanks for sorting out the {} {}.",
    "Something went wrong with my {} {}.",
    "We tried the new {} {}, and it works well.",
    "I was charged twice for the {} {}, which is annoying.",
    "Not happy with the {} I got {}.",
    "So the {} is still not fixed {}",
    "Any chance of a new {} {}?",
]
BARBED = [
    "Oh great, the app logged me out again. Just what I needed.",
    "Three weeks for a parcel. Wow, such blazing speed!",
    "I just love being on hold for two hours 🙄",
    "Yeah, because restarting the router always fixes everything.",
    "Another price rise? How generous of you.",
    "Thanks so much for the update that deleted my settings.",
    "Oh sure, I obviously wanted to be billed twice.",
    "Nothing says premium service like a chatbot.",
    "Gee, who knew a printer would need to print?",
    "Cancelled at midnight. What a wonderful surprise.",
    "Clearly the best way to help is to close my ticket.",
    "Good thing I paid extra for next-day delivery!",
]


def tickets() -> dict:
    chance = random.Random(0)
    texts = [line.format(thing, time) for line in PLAIN for thing in THINGS for time in TIMES] + BARBED
    chance.shuffle(texts)
    rows = "".join(f'{1000 + number},"{text}"\n' for number, text in enumerate(texts))
    return {"name": "tickets.csv", "mimeType": "text/csv", "buffer": f"id,comment\n{rows}".encode()}


def photograph(url: str, output: Path, width: int, scheme: str) -> None:
    with open_browser() as browser:
        page = browser.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
        page.goto(url)
        page.get_by_text("Model:").wait_for()
        page.get_by_role("button", name="A commute").click()
        page.locator("#file").set_input_files(tickets())
        page.locator("#start").click()
        page.locator("#download:enabled").wait_for()
        page.mouse.move(0, 0)
        page.screenshot(path=output, full_page=True, animations="disabled")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=DOCS / "page.png")
    parser.add_argument("--width", type=int, default=1120)
    parser.add_argument("--scheme", choices=["light", "dark"], default="light")
    options = parser.parse_args()
    command = [sys.executable, "-m", "deadpan", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://[\d.:]+", server.stderr.readline())[0]
            photograph(url, options.output, options.width, options.scheme)
        finally:
            server.terminate()
