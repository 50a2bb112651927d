"""report.html in a real Chromium."""

import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright

from plunge_conformance.reporting.comparison import compare
from plunge_conformance.reporting.history import History, Point
from plunge_conformance.reporting.outputs import write_renderings
from support.reports import AWKWARD, SAVED, failed, mixed, passed, report_of, saying

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report. The page must log no error and ask for nothing but itself."""
    address, trouble, pages = (tmp_path / "report.html").as_uri(), [], []

    def open_page(*runs, **options):
        points = tuple(Point.of(run.target.address, run) for run in runs)
        history = History(points, compare(*runs[-2:])) if runs[1:] else None
        write_renderings(runs[-1], tmp_path, history)
        page = browser.new_page(offline=True, **options)
        pages.append(page)
        page.on("pageerror", trouble.append)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("request", lambda request: request.url == address or trouble.append(request.url))
        page.goto(address)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert trouble == []


def names(page):
    return page.locator(".row .name").all_inner_texts()


def test_the_verdict_and_the_failure_need_no_script(show):
    page = show(mixed(), java_script_enabled=False)
    assert page.get_by_role("heading").first.inner_text().endswith("Fail")
    assert SAVED.statement in page.inner_text("header")
    assert "41 of 160 requirements checked" in page.inner_text("header")
    assert page.locator(".actual mark").first.inner_text() == "<SPACE>"
    assert "curl -s" in page.locator(".row").first.inner_text()
    assert "250.0 ms" in page.inner_text("#latency")
    assert page.locator(".area .name").all_inner_texts() == ["10.1 chat", "10.2 memory"]


def test_search_filter_and_unfolding_work_from_the_keyboard(show):
    page = show(mixed())
    page.keyboard.press("/")
    page.keyboard.type("CHAT/")
    assert names(page) == ["chat/errs", "chat/flaky", "chat/warns", "chat/passes"]
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert page.inner_text("#shown") == "No scenario matches."
    page.fill("#search", '"remember" memory.<space>')
    assert names(page) == ["memory/fails"]
    page.get_by_text("Request and response (seq 7").press("Enter")
    expect(page.get_by_text('{"action": "remember"}')).to_be_visible()


def test_a_requirement_leads_to_its_scenarios(show):
    page = show(mixed())
    page.locator(".area summary").first.press("Enter")
    page.locator(".area").get_by_role("link", name="chat.titled").press("Enter")
    assert names(page) == ["chat/passes"]


def test_the_curl_command_is_copied(show):
    page = show(mixed(), permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy").first.click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == failed().findings[0].curl


def test_server_text_stays_text_in_early_and_late_rows(show):
    awkward = saying(AWKWARD)
    filler = tuple(failed(f"filler/{n}") for n in range(200))
    page = show(mixed(), replace(awkward, results=awkward.results + filler))
    page.fill("#search", "<script>window.ran")
    assert len(names(page)) == len(awkward.results)
    assert r"nul\u0000 esc\u001b[31m csi\u009b \ufffe \ud800" in page.inner_text("#rows")
    assert page.evaluate("[window.ran, document.scripts.length, document.images.length]") == [
        None,
        2,
        0,
    ]


def test_twenty_thousand_results_are_paged_and_all_searched(show):
    page = show(report_of(*(passed(f"many/case-{n}") for n in range(19_999)), failed()))
    assert names(page)[0] == "memory/fails"
    page.click("#more")
    assert page.inner_text("#shown") == "Showing 400 of 20,000"
    page.fill("#search", "case-19998")
    assert names(page) == ["many/case-19998"]


def test_themes_follow_the_system_and_paper_is_light_and_unfolded(show):
    page = show(mixed(), color_scheme="dark")

    def text_is_light():
        colour = page.evaluate("getComputedStyle(document.body).color")
        return int(colour.removeprefix("rgb(").split(",")[0]) > 128

    assert text_is_light()
    page.get_by_role("button", name="Light theme").click()
    assert not text_is_light()
    page.get_by_role("button", name="Dark theme").click()
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert not text_is_light()
    expect(page.locator("nav")).to_be_hidden()
    expect(page.get_by_text("fixed in the next release", exact=True)).to_be_visible()


def test_several_runs_give_a_chart_that_fits_a_phone(show):
    runs = report_of(), report_of(passed("a"), passed("b")), report_of(passed("a"), failed("b"))
    page = show(*runs, viewport={"width": 375, "height": 700})
    assert "b [step-1.text]: the answer differs" in page.inner_text("#changes")
    both, broken, kept = (bar.bounding_box()["height"] for bar in page.locator("rect").all())
    assert broken == pytest.approx(kept, abs=0.1)
    assert both == pytest.approx(broken + kept, abs=0.1)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
