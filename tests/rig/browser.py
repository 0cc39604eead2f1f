"""The system's Chromium, driven by Playwright."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
_TIMEOUT_MS = 45_000
# Nothing but the page itself is fetched.
_FLAGS = [
    "--disable-gpu",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


@contextmanager
def chromium():
    expect.set_options(timeout=_TIMEOUT_MS)
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("google-chrome")
        browser = playwright.chromium.launch(executable_path=path, args=_FLAGS)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def console(browser, url, device=LAPTOP):
    """An open console. An error in its scripts fails the test."""
    with browser.new_context(**device) as context:
        context.set_default_timeout(_TIMEOUT_MS)
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error.stack or error.message))
        page.goto(url)
        page.get_by_role("button", name="Blackout").wait_for()
        yield page
        assert not errors, errors
