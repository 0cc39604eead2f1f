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
def console(browser, show, device=LAPTOP):
    """The console of a show that is playing. An error in its scripts fails the test."""
    with browser.new_context(**device) as context:
        context.set_default_timeout(_TIMEOUT_MS)
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error.stack or error.message))
        page.goto(f"http://127.0.0.1:{show.http_port}/")
        page.get_by_role("button", name="Blackout").wait_for()
        yield page
        assert not errors, errors


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def slider(within, name):
    return within.get_by_role("slider", name=name, exact=True)


def type_number(within, name, value):
    field = within.get_by_label(f"{name}, typed", exact=True)
    field.fill(str(value))
    field.press("Enter")


def choose(page, opener, item):
    press(page, opener)
    page.get_by_role("menuitem", name=item, exact=True).click()


def pick(page, name):
    """Finds a library entry and previews it."""
    page.get_by_label("Search the library").fill(name)
    press(region(page, "Library"), name)


def along(element, x, y=0.5):
    """The point that lies `x` across and `y` down an element."""
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()
