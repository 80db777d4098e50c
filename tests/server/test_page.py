"""The page and /docs, in headless Chromium."""

import csv

import chromium
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.skipif(not chromium.PATH, reason="no Chromium on PATH; install it, or set CHROMIUM")
expect.set_options(timeout=30_000)

MARKUP = '<img src=x onerror="document.title=1"><b>so</b> good'
TEXTS = ["Oh great, another Monday.", "The shop opens at nine.", "", f"{MARKUP} /s"]
CSV = "id,<i>said</i>\n" + "".join(
    f"00{n},{text}\n" for n, text in enumerate(t.replace(",", "") for t in TEXTS)
)


@pytest.fixture(scope="module")
def browser():
    with chromium.open_browser() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Open a page at phone width. It must throw nothing, and ask nothing of anyone but its server."""
    faults = []

    def visit(client, path="/"):
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: client.url in request.url or faults.append(request.url))
        page.goto(client.url + path)
        return page

    with browser.new_context(viewport={"width": 360, "height": 740}) as context:
        yield visit
    assert faults == []


@pytest.fixture
def page(visit, client):
    page = visit(client)
    expect(page.locator("#about")).to_contain_text("fast")
    return page


def choose(page, content, name="comments.csv"):
    page.locator("#file").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_typing_shows_the_verdict_the_score_and_the_words(page, detector):
    text = f"🙄🙄 {MARKUP} Oh great, another Monday"
    page.get_by_role("textbox", name="Try a text").fill(text[:-3])
    page.keyboard.type(text[-3:])
    page.get_by_label("In reply to").fill("The weekend is over.")
    explanation = detector.explain(text, "The weekend is over.")
    [strongest] = explanation.strongest(1)
    expect(page.locator("#score")).to_have_text(f"{explanation.score:.2f}")
    expect(page.locator("#verdict")).to_have_text("Sarcastic" if explanation.sarcastic else "Sincere")
    expect(page.locator("#words")).to_have_text(text)
    expect(page.locator("#strongest bdi").first).to_have_text(strongest.text)
    assert page.locator("#words :not(mark)").count() == 0

    page.get_by_role("textbox", name="Try a text").fill(f"🙄🙄 {'w' * 200} /s")
    expect(page.locator("#words mark")).to_have_text(["/s"])
    expect(page.locator("#words")).to_have_text(f"🙄🙄 {'w' * 200} /s")
    assert fits_the_screen(page)
    page.get_by_role("textbox", name="Try a text").fill("@shop")
    expect(page.locator("#verdict")).to_have_text("Not scored")
    expect(page.locator("#note")).to_contain_text("no text besides")


def test_a_file_by_keyboard_alone(page, detector):
    def tab_to(selector):
        for _ in range(20):
            if page.locator(f"{selector}:focus").count():
                return
            page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {selector}")

    with page.expect_file_chooser() as chooser:
        tab_to("#file")
        page.keyboard.press("Space")
    chooser.value.set_files({"name": "<u>mine.csv", "mimeType": "text/csv", "buffer": CSV.encode()})
    expect(page.locator("#start")).to_have_text("Score 4 rows")
    tab_to("#start")
    page.keyboard.press("Enter")
    expect(page.locator("#download")).to_be_enabled()
    expect(page.locator("#top bdi").first).to_have_text(TEXTS[3])
    assert page.locator("main :is(img, i, u)").count() == 0
    assert fits_the_screen(page)

    tab_to("#threshold")
    page.keyboard.press("Home")
    expect(page.locator("#flagged")).to_have_text("3 flagged")
    page.keyboard.press("End")
    expect(page.locator("#flagged")).to_have_text("1 flagged")
    expect(page.locator("#counts")).to_have_text("33.3% of 3 scored rows, 1 skipped")
    tab_to("#download")
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    assert download.value.suggested_filename.endswith("mine-scored.csv")
    rows = list(csv.DictReader(download.value.path().read_text("utf-8").splitlines()))
    assert [row["id"] for row in rows] == ["000", "001", "002", "003"]
    assert [row["sarcasm_predicted"] for row in rows] == ["false", "false", "", "true"]
    assert float(rows[1]["sarcasm_score"]) == detector.scores([TEXTS[1]])[0]

    tab_to("#top button")
    page.keyboard.press("Enter")
    expect(page.locator("#words")).to_have_text(TEXTS[3])


def test_a_dropped_file_shows_progress_and_can_be_stopped(visit, start, held):
    page = visit(start(held))
    expect(page.locator("#about")).to_contain_text("fast")
    lines = "\n".join(f"{'hold' if n >= 1000 else 'row'} {n}" for n in range(1500))
    make = "lines => { const t = new DataTransfer(); t.items.add(new File([lines], 'a.txt')); return t; }"
    page.dispatch_event("#drop", "drop", {"dataTransfer": page.evaluate_handle(make, lines)})
    page.get_by_role("button", name="Score 1,500 rows").click()
    expect(page.locator("#progress-text")).to_contain_text(" of 1,500 rows")
    assert 0 < page.locator("#progress").evaluate("bar => bar.value") < 1
    expect(page.locator("#histogram")).to_be_visible()
    expect(page.locator("#download")).to_be_disabled()
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#results")).to_be_hidden()
    expect(page.locator("#working")).to_be_hidden()


def test_a_file_in_another_encoding_is_asked_about(page):
    choose(page, "text\nA café, how lovely\n".encode("cp1252"))
    expect(page.locator("#file-error")).to_contain_text("the encoding field below")
    page.get_by_label("Encoding").fill("cp1252")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Score 1 row").click()
    expect(page.locator("#top bdi")).to_have_text(["A café, how lovely"])


def test_the_page_asks_for_a_key_and_stores_none(visit, start):
    key = "a-key-for-this-test"
    page = visit(start(key=key))
    page.get_by_role("textbox", name="API key").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("That key is wrong")
    page.get_by_role("textbox", name="API key").fill(key)
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.get_by_role("textbox", name="Try a text").fill("Sure /s")
    expect(page.locator("#score")).to_have_text("1.00")
    assert page.evaluate("localStorage.length + sessionStorage.length + document.cookie.length") == 0


def test_the_docs_list_every_route_and_each_example_works(visit, client):
    page, paths = visit(client, "/docs"), list(client.get("/openapi.json").json()["paths"])
    expect(page.locator("h2 code")).to_have_text(paths)
    for path, answer in zip(paths, page.locator("pre").all(), strict=True):
        page.get_by_role("button", name=f"Send {path}").click()
        expect(answer).to_contain_text("200 OK")
    expect(page.locator("dt", has_text="predictions[].sarcasm_score")).to_contain_text("number | null")
    assert fits_the_screen(page)
