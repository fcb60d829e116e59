import pytest
from django.db import connections
from playwright.sync_api import expect, sync_playwright

from tests.services import chromium

expect.set_options(timeout=30_000)
# What htmx logs when a newer request replaces an older one. A failed one logs more than these.
OVERTAKEN = ("htmx:afterRequest", "htmx:sendAbort")


@pytest.fixture
def new_page(monkeypatch):
    """Opens a page with its own cookies. A script error or a blocked resource fails the test."""
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright runs an event loop here
    problems = []
    program = chromium()

    def note(said):
        is_expected = said.text.startswith(OVERTAKEN) or hasattr(said.page, "expects_failures")
        if said.type == "error" and not is_expected:
            problems.append(said.text)

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)

        def open_page(address, width=1280, cookies=()):
            page = browser.new_page(
                viewport={"width": width, "height": 800}, ignore_https_errors=True
            )
            page.context.add_cookies(cookies)
            page.on("pageerror", problems.append)
            page.on("console", note)
            page.goto(address)
            return page

        yield open_page
        browser.close()
        connections["default"].close()  # under that loop, Django keeps a connection of its own
        del connections["default"]
    assert problems == []
