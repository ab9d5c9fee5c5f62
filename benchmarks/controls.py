"""Every slider and choice of every page and tab, in a real browser: its time and its bytes."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from playwright.sync_api import Browser, Locator, Page, sync_playwright

from benchmarks.client import connect_client
from benchmarks.figures import Figure
from benchmarks.interaction import stock_repaint, upload, visit
from lab.course.files import built_in
from lab.datasets.dataset import MAX_ROWS
from lab.runs.experiment import MAX_STEPS
from tests.helpers.page_object import AppPage
from tests.helpers.server import Server, launch_chromium, make_stock_server
from tests.helpers.tcp_proxy import TcpProxy
from ui.shell.frame import PAGES

KILOBYTES = 20
LARGE_MS = 500
TRIES = 3
#: A page, and its tab or tool.
PLACES = (
    ("Playground", "Method"),
    *(("Chain rule", tab) for tab in ("Measure a slope", "The chain", "Who pulls hardest")),
    ("Chain rule", "What probing costs"),
    *(("Gradient check", tab) for tab in ("Check it", "Break it", "Error against h")),
    ("Gradient check", "Absolute error"),
    *(("Beyond the line", tab) for tab in ("Watch it learn", "Backpropagation")),
    ("Beyond the line", "Check every parameter"),
)
#: They play a run through, or replace the data or the picture with one that is timed elsewhere.
SKIPPED = ("Current step", "Data set", "surface")


class Change(NamedTuple):
    name: str
    ms: float
    kilobytes: float


def _moves(page: Page) -> Iterator[tuple[str, list[Callable[[], Any]]]]:
    """Each control on show, with things to do to it that leave it as it was."""
    main = page.get_by_test_id("stMain")

    def each(selector: str) -> list[Locator]:
        return main.locator(selector).filter(visible=True).all()

    for slider in each("input[type=range]"):
        if (name := slider.get_attribute("aria-label") or "") not in SKIPPED:
            yield name, [partial(slider.press, key) for key in ("ArrowLeft", "ArrowRight")]
    for row in each(
        "[role=tabpanel] [data-testid=stButtonGroup]:not(.st-key-unlabelled-further *)"
    ):
        now = row.locator("[aria-checked=true]").inner_text()
        buttons = sorted(row.get_by_role("radio").all(), key=lambda one: one.inner_text() == now)
        yield row.locator("label").inner_text(), [button.click for button in buttons]
    for switch in each(":is(.st-key-heading, [role=tabpanel]) [data-testid=stCheckbox] label"):
        yield switch.inner_text(), [switch.click] * 2
    for name in [menu.get_attribute("aria-label") or "" for menu in each(".board select")]:
        menu = page.get_by_label(name, exact=True)
        if name and name not in SKIPPED and menu.is_visible():
            values = menu.evaluate("menu => [...menu.options].map(({ value }) => value)")
            values.sort(key=menu.input_value().__eq__)
            for_each = (partial(menu.select_option, v) for v in values if v not in SKIPPED)
            yield name, list(for_each)


class Sweep:
    """One visitor, who goes everywhere."""

    def __init__(self, page: Page, relay: TcpProxy, rows: int | None) -> None:
        self.me, self.page, self.relay = AppPage(page), page, relay
        self.me.open(f"{relay.url}/data")
        if rows:
            upload(page, rows)

    def _timed(self, name: str, move: Callable[[], Any]) -> Change:
        self.page.evaluate("probe.watchAll")
        before = self.relay.forwarded_bytes
        move()
        ms = self.page.evaluate("probe.result")["ms"]
        return Change(name, ms, (self.relay.forwarded_bytes - before) / 1000)

    def controls(self, tries: int) -> Iterator[Change]:
        """Of each, the median time and bytes of its costliest move."""
        for title, tab in PLACES:
            self.me.navigate_to(title)
            self.me.select_tool(tab) if title == "Playground" else self.me.open_tab(tab)
            for name, moves in _moves(self.page):
                tried = [[self._timed(name, move)[1:] for move in moves] for _ in range(tries)]
                yield Change(f"{tab}: {name}", *np.median(tried, axis=0).max(axis=0))

    def tabs(self) -> Iterator[Change]:
        for title in list(PAGES.values())[:-1]:
            self.me.navigate_to(title)
            for row in ("[role=tab]", ".st-key-unlabelled-further button"):
                tabs = self.page.locator(row).all()
                for tab in tabs[1:] + tabs[:1] + tabs[-1:] * (row == "[role=tab]"):
                    yield self._timed(f"{title}: {tab.inner_text()}", tab.click)

    def scenes(self) -> Iterator[Change]:
        self.me.navigate_to("Lessons")
        reveal = self.page.locator(".st-key-scene-reveal button")
        onward = self.page.locator(".st-key-scene-next button")
        for scene, following in pairwise(built_in("scene")):
            if reveal.is_enabled():
                yield self._timed(f"revealing `{scene.id}`", reveal.click)
            yield self._timed(f"opening `{following.id}`", onward.click)


@contextmanager
def sweep(browser: Browser, server: Server, rows: int | None = None) -> Iterator[Sweep]:
    with TcpProxy(server) as relay, visit(browser, "about:blank", reduced_motion="reduce") as page:
        yield Sweep(page, relay, rows)


def _times(work: str, changes: Iterable[Change], most: float, target: str = "") -> Figure:
    return _spread(work, {c.name: c.ms for c in changes}, most, "ms", target or f"{most} ms")


def _spread(work: str, values: dict[str, float], most: float, unit: str, target: str) -> Figure:
    worst, within = max(values, key=values.__getitem__), sum(v <= most for v in values.values())
    measured = (
        f"median {median(values.values()):,.0f} {unit}; worst {values[worst]:,.0f} ({worst}); "
        f"{within} of {len(values)} within"
    )
    return Figure(work, measured, target, within == len(values))


async def _sizes(server: Server, page: str, *edits: dict[str, Any]) -> list[float]:
    with TcpProxy(server) as relay:
        async with connect_client(relay, page) as client:
            carried = [relay.forwarded_bytes]
            for edit in edits:
                await client.edit(edit)
                carried.append(relay.forwarded_bytes)
    return [(after - before) / 1000 for before, after in pairwise(carried)]


def _runs(server: Server) -> Iterator[Figure]:
    adam, longest = {"optimiser": "adam", "batch": 4}, {"steps": MAX_STEPS}
    cases: dict[str, tuple[Any, ...]] = {
        "the penguins": ("", {"data": "penguins"}),
        "a race": ("", {"race": {}}),
        "16 units": ("beyond_the_line", {"units": 16}),
        "10,000 steps": ("", longest),
        "10,000 of Adam in batches": ("", longest, adam),
    }
    sizes = {name: asyncio.run(_sizes(server, *case))[-1] for name, case in cases.items()}
    measured = "; ".join(f"{name} {size:.0f} kB" for name, size in sizes.items())
    met = max(sizes.values()) < KILOBYTES
    yield Figure("Bytes for one change, larger runs", measured, f"{KILOBYTES} kB", met)
    history = asyncio.run(_sizes(server, "", *[{"lr": 0.02}, {"lr": 0.03}] * 100))
    first, last = history[1], history[-1]
    measured = f"{first:.1f} kB, then {last:.1f} kB"
    yield Figure("The same change, 2nd and 200th", measured, "no more", last < 1.02 * first)


def measure() -> Iterator[Figure]:
    with sync_playwright() as playwright, Server() as ours, make_stock_server() as stock:
        browser = launch_chromium(playwright)
        half = stock_repaint(browser, stock) / 2
        work, target = "Every slider and choice", f"half of stock's {2 * half:.0f} ms"
        with sweep(browser, ours) as small:
            changes = list(small.controls(TRIES))
            yield _times(f"{work}, to the page redrawn", changes, half, target)
            sizes = {change.name: change.kilobytes for change in changes}
            yield _spread(f"{work}: bytes", sizes, KILOBYTES, "kB", f"{KILOBYTES} kB")
            yield _times("Opening every tab", small.tabs(), LARGE_MS)
            yield _times("Opening and revealing every scene", small.scenes(), LARGE_MS)
        with sweep(browser, ours, MAX_ROWS) as large:
            yield _times(f"{work}, on 100,000 rows", large.controls(1), LARGE_MS)
            yield _times("Opening every tab, on 100,000 rows", large.tabs(), LARGE_MS)
    with Server() as ours:
        yield from _runs(ours)
