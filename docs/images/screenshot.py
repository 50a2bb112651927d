"""Retake report.png from a run on the mock with a fault: python docs/images/screenshot.py"""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from plunge_conformance import cli

with tempfile.TemporaryDirectory() as out, sync_playwright() as playwright:
    if cli.main(["run", "--fault=forgot-one-entries", f"--out={out}"]) != 1:
        raise SystemExit("the run did not find the fault")
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1200, "height": 900})
    page.goto(Path(out, "report.html").as_uri())
    page.screenshot(path=Path(__file__).with_name("report.png"))
