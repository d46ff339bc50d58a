"""Opening a page in headless Chromium, as a phone or a desktop would."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

PHONE, DESKTOP = 375, 1100


@contextmanager
def opened(path, width=PHONE, **options):
    """Yield the Playwright page. It fails on any console error, dialog, request or sideways scrolling."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    address, faults = Path(path).absolute().as_uri(), []
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        page = browser.new_page(viewport={"width": width, "height": 800}, offline=True, **options)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on(
            "request", lambda request: request.url.split("#")[0] != address and faults.append(request.url)
        )
        page.goto(address)
        yield page
        assert page.locator("html").evaluate("html => html.scrollWidth") <= width
    assert not faults
