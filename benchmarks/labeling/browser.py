"""What a contributor waits for in Chromium."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import median

import requests
from playwright.sync_api import Browser, Page, sync_playwright

VISITS = 3
KEYS = 50

# Both are timed inside the page, so that driving the browser adds nothing.
NOTE_WHEN_READY = """new MutationObserver(() => {
  if (document.querySelector('%s')) window.readyAt ??= new Promise(
    (shown) => requestAnimationFrame(() => setTimeout(() => shown(performance.now()))));
}).observe(document, {childList: true, subtree: true})"""
NOTE_NEXT_TASK = """() => { window.next = new Promise((ready) => {
  addEventListener('keydown', ({timeStamp}) => addEventListener('focusin',
    () => requestAnimationFrame(() => ready(performance.now() - timeStamp)), {once: true}),
    {once: true});
}) }"""
SCRIPT_BYTES = """performance.getEntriesByType('resource')
  .filter(({name}) => new URL(name).pathname.endsWith('.js'))
  .reduce((sum, {decodedBodySize}) => sum + decodedBodySize, 0)"""


@dataclass
class Bench:
    address: str
    session: requests.Session
    box: str  # a selector


def first_visit(bench: Bench) -> dict[str, float]:
    """With an empty cache each time, until the box is painted and the page's scripts have run."""
    times = []
    with _chromium() as browser:
        for _ in range(VISITS):
            page = _open(browser, bench)
            loaded = "performance.getEntriesByType('navigation')[0].domContentLoadedEventEnd"
            times.append(max(page.evaluate("window.readyAt"), page.evaluate(loaded)))
            script_bytes = page.evaluate(SCRIPT_BYTES)
            page.close()
    return {"Answer box ready, ms": median(times), "JavaScript, kB": script_bytes / 1000}


def key_to_next_task(bench: Bench) -> str:
    times = []
    with _chromium() as browser:
        page = _open(browser, bench)
        for _ in range(KEYS):
            page.keyboard.type("an answer")
            page.evaluate(NOTE_NEXT_TASK)
            page.keyboard.press("Enter")
            times.append(page.evaluate("window.next"))
    return f"{median(times):.0f}, {max(times):.0f}"


@contextmanager
def _chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        # Label Studio's page names outside hosts. No request may leave this machine.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[offline])


def _open(browser: Browser, bench: Bench) -> Page:
    page = browser.new_page()
    page.context.add_cookies(
        [
            {"name": name, "value": value, "domain": "127.0.0.1", "path": "/"}
            for name, value in bench.session.cookies.items()
        ]
    )
    page.add_init_script(NOTE_WHEN_READY % bench.box)
    page.goto(bench.address, timeout=120_000)
    page.wait_for_selector(bench.box, timeout=120_000)
    return page
