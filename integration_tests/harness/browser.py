"""The dashboard as headless Chromium shows it."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Locator

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# Each line of a wrapped cell is a tspan of its own.
CELLS = """rows => rows.map(row => [...row.querySelectorAll('[data-col]')].map(
    cell => [...cell.childNodes].filter(part => part.nodeName != 'title').map(part => part.textContent).join(' ')))"""
INVISIBLE = re.compile("[\u200b-\u200d\u2060-\u2064]")


@contextmanager
def chromium() -> Iterator[Browser]:
    # The other engines' runs collect the dashboard's tests without having Playwright.
    from playwright.sync_api import sync_playwright

    program = shutil.which(os.environ.get("LABELCLOCK_CHROMIUM", "chromium"))
    assert program, "Install chromium, or name a Chrome in LABELCLOCK_CHROMIUM."
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program, args=QUIET) as browser:
        yield browser


class Dashboard:
    """Keeps each request and error of the page, with all its sections open."""

    def __init__(self, browser: Browser, file: Path) -> None:
        self.requests: list[str] = []
        self.errors: list[str] = []
        self.page = browser.new_page(viewport={"width": 1440, "height": 900}, offline=True)
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda message: self.errors.append(message.text))
        self.page.goto(file.as_uri())
        self.page.locator("details").evaluate_all("all => all.forEach(section => section.open = true)")
        self.page.evaluate("document.fonts.ready")

    def card(self, board: str, label: str | None = None) -> Locator:
        return self.page.locator(f"{f'[data-label={label}]' if label else ''} [data-board={board}]")

    def table(self, board: str, label: str | None = None) -> list[list[str]]:
        rows = self.card(board, label).locator(".dbt-table-row").evaluate_all(CELLS)
        return [[" ".join(cell.split()) for cell in row] for row in rows]

    def marks(self, board: str, label: str) -> list[str]:
        """What a chart's marks say in tooltips and to screen readers."""
        marks = self.card(board, label).locator("[aria-label]").evaluate_all("all => all.map(mark => mark.ariaLabel)")
        return [INVISIBLE.sub("", mark) for mark in marks]
