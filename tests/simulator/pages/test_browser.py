"""The report and the live page in headless Chromium."""

import shutil

import pytest

import dialogsim

playwright = pytest.importorskip("playwright.sync_api", reason="these need Playwright")
expect = playwright.expect
expect.set_options(timeout=30_000)

RISKY = "<script>window.ran=1</script>"
SLOT = "<img src=x onerror=ran=1>"
STUDY = {
    "name": f"</title>{RISKY}",
    "domain": {
        "slots": {"dish": [RISKY, f"'\">{RISKY}"], SLOT: ["1", "2"]},
        "tasks": {"order": {"slots": ["dish", SLOT]}},
    },
    "dialogues": 2000,
    "users": [{"name": RISKY, "share": 0.5}, {"name": "terse", "reply": "one"}],
    "manager": {"script": ["dish", SLOT]},
}


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("there is no Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture(scope="module")
def url():
    with dialogsim.serve(STUDY, dialogues=2000) as live:
        yield live.url


@pytest.fixture
def visit(browser):
    """Opens a page, and afterwards checks that it asked for nothing else and ran no user's text."""
    page, requests, errors, homes = browser.new_page(), [], [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    # What the page's policy blocks is reported here.
    page.on(
        "console", lambda message: "Content Security" in message.text and errors.append(message)
    )

    def go(address):
        homes.append(address)
        page.goto(address)
        return page

    yield go
    assert [each for each in requests if not each.startswith((homes[0], "blob:", "data:"))] == []
    assert errors == []
    assert page.locator("body script, img").count() == 0
    assert page.evaluate("window.ran") is None
    page.close()


def test_the_report_has_its_charts_and_needs_nothing(visit, here):
    dialogsim.report(STUDY, {"channel.wrong_value": 0.2}, out="report.html")
    page = visit((here / "report.html").as_uri())
    expect(page.locator("h1")).to_have_text(STUDY["name"])
    boxes = [each.bounding_box() for each in page.locator("figure svg").all()]
    assert len(boxes) == 4
    assert all(box["width"] > 800 and box["height"] > 150 for box in boxes)
    expect(page.locator("svg text", has_text=RISKY).first).to_be_visible()
    expect(page.locator("mark.misheard", has_text=RISKY).first).to_be_visible()


def test_a_slider_moves_the_numbers_and_the_charts_away_from_a_pin(visit, url):
    page = visit(url)
    turns = page.locator("[data-metric=turns]")
    expect(turns.locator("b")).to_have_text("4.00")
    expect(page.locator("#paths svg")).to_contain_text("path score 0.00")
    page.click("#pin")
    page.fill('[name="channel.lost"]', "0.5")
    expect(turns.locator("b")).not_to_have_text("4.00")
    # Each of the two slots takes two tries on average.
    assert float(turns.locator("b").inner_text()) == pytest.approx(6, abs=0.2)
    expect(turns.locator(".pinned")).to_have_text("pinned: 4.00")
    assert float(turns.locator(".change").inner_text()) == pytest.approx(2, abs=0.2)
    expect(page.locator("#paths svg")).to_contain_text("no progress")
    expect(page.locator("#spread svg")).to_contain_text("pinned")
    with page.expect_download() as download:
        page.click("text=Download YAML")
    assert dialogsim.load(download.value.path()).only_point().settings.channel.lost == 0.5


def test_settings_that_cannot_be_are_explained(visit, url):
    page = visit(url)
    for position in (0, 1):
        page.fill(f'[name="users.{position}.share"]', "0")
    expect(page.locator("#problem")).to_contain_text("no callers")
    page.click("text=Reset")
    expect(page.locator("#problem")).to_be_hidden()


def test_stepping_shows_both_minds(visit, url):
    page = visit(url)
    page.click("text=Step through a call")
    moment = page.locator(".moment:visible")
    expect(moment).to_contain_text("not yet said")
    expect(moment).to_contain_text(RISKY)
    expect(moment).not_to_contain_text("verified")
    page.click("text=Next turn")
    expect(moment).to_contain_text("verified")
    expect(page.locator("#steps .call tbody tr:visible")).to_have_count(2)


def test_a_call_is_played_to_its_end_and_saved(visit, url, here):
    page = visit(url)
    page.click("text=Be the caller")
    page.click("text=Start a call")
    for turn, choice in enumerate(["inform dish", "yes", f"inform {SLOT}", "yes"], 1):
        page.get_by_role("button", name=choice, exact=True).click()
        expect(page.get_by_role("button", name=choice, exact=True)).to_be_disabled()
        page.click("text=Say it")
        expect(page.locator("#game .call tbody tr")).to_have_count(turn + 1)
    expect(page.locator("#game .verdict")).to_contain_text("Success")
    with page.expect_download() as download:
        page.click("text=Save as a log")
    download.value.save_as("call.jsonl")
    [call] = dialogsim.read_logs("call.jsonl")
    assert call.success
    assert call.turns[0].meant[0].value.endswith(RISKY)
