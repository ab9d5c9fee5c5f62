"""One learner in a real browser: repaints, frame rates, and the first visit."""

import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from playwright.sync_api import Browser, Locator, Page, sync_playwright

from benchmarks.figures import Figure, against_stock
from lab.datasets.catalog import builtin
from lab.runs.desk import Desk, View
from lab.runs.experiment import Experiment
from lab.saving import link
from tests.helpers.challenges import RUN, SOLUTION
from tests.helpers.server import (
    SETTLED,
    Server,
    generate_csv,
    get_element_center,
    launch_chromium,
    make_stock_server,
)
from tests.helpers.tcp_proxy import TcpProxy

REPEATS = 41
SECONDS = 3
#: Short of converging, so that every change of rate shows on all three charts.
SLOW_RUN = f"?s={link.to_token(Desk(Experiment(builtin(), lr=0.01)))}"
LONG_RUN = f"?s={link.to_token(Desk(Experiment(builtin(), lr=1e-4, steps=10_000)))}"
FRAME_MS = 1000 / 60

#: A person's input falls anywhere within a frame. A fixed wait would always meet the same spot.
_jitter = random.Random(0)


class Timing(NamedTuple):
    #: From the input to the end of the frame that shows it, with the wait for a frame to begin.
    ms: float
    #: The frames begun since the page was told of the input, and the milliseconds since then.
    frames: float
    work: float


def _showing(picture: str) -> str:
    return f"?s={link.to_token(Desk(Experiment(builtin(), lr=0.01), View(picture=picture)))}"


@contextmanager
def visit(browser: Browser, url: str, **options: Any) -> Iterator[Page]:
    with browser.new_context(viewport={"width": 1280, "height": 720}, **options) as context:
        context.add_init_script(path=Path(__file__).with_name("probe.js"))
        page = context.new_page()
        page.goto(url)
        yield page


def upload(page: Page, rows: int) -> None:
    """On the Data page."""
    page.locator("input[type=file]").set_input_files(
        {"name": "rows.csv", "mimeType": "text/csv", "buffer": generate_csv(rows)}
    )
    page.get_by_role("button", name=f"Use {rows:,} points").click()
    page.get_by_text("In use:", exact=True).wait_for()


def _first_visit(browser: Browser, url: str) -> float:
    with visit(browser, url) as page:
        return float(page.evaluate("usable"))


def press(page: Page, target: Locator, ready: str = "usable") -> tuple[float, float]:
    page.evaluate(ready)
    page.wait_for_timeout(300)
    x, y = get_element_center(target)
    page.mouse.move(x, y)
    page.mouse.down()
    return x, y


def _timed(page: Page, since: str, goal: str, to: tuple[float, float] | None = None) -> Timing:
    """Move the mouse there or, with nowhere to go, release it."""
    page.evaluate("probe.watch", [since, goal])
    page.wait_for_timeout(100 + _jitter.uniform(0, FRAME_MS))
    page.mouse.move(*to) if to else page.mouse.up()
    return Timing(**page.evaluate("probe.result"))


def _stock_release(page: Page, turn: int) -> float:
    x, y = press(page, page.get_by_test_id("stSliderThumbValue").nth(1))
    page.mouse.move(x + (20 if turn % 2 else -20), y)
    return _timed(page, "pointerup", "charts").ms


def stock_repaint(browser: Browser, stock: Server) -> float:
    with visit(browser, stock.url) as page:
        return median(_stock_release(page, turn) for turn in range(REPEATS))


def _held(page: Page, target: Locator, dx: int, dy: int) -> tuple[list[Timing], float]:
    """Each move, to all charts repainted; and the median time from a release to the verdicts."""
    moves, releases = [], []
    for turn in range(REPEATS):
        x, y = press(page, target)
        side = 1 if turn % 2 else -1
        page.mouse.move(x + dx, y)
        moves.append(_timed(page, "pointermove", "charts", (x + dx + side * dx, y + side * dy)))
        releases.append(_timed(page, "pointerup", "verdicts").ms)
    return moves, median(releases)


def _within_a_frame(work: str, moves: list[Timing]) -> Figure:
    p95 = Timing(*np.percentile(moves, 95, axis=0, method="higher"))
    measured = f"in frame {p95.frames:.0f}, after {p95.work:.0f} ms of work; {p95.ms:.0f} ms in all"
    return Figure(work, measured, "one frame", p95.frames == 1 and p95.work <= FRAME_MS)


def _throttle(page: Page, times: int) -> None:
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": times})


def _holding(browser: Browser, server: Server, release: float) -> Iterator[Figure]:
    for throttle, how in (1, ""), (4, ", CPU throttled four times"):
        with visit(browser, server.url + SLOW_RUN) as page:
            _throttle(page, throttle)
            for name, (moves, verdicts) in {
                "point": _held(page, page.locator('[data-point="20"]'), 0, 40),
                "slider": _held(page, page.get_by_label("Steps", exact=True), 12, 0),
            }.items():
                yield _within_a_frame(f"Held {name}{how}: all charts repainted, p95", moves)
                if throttle == 1:
                    work = f"Released {name}: to diagnosis and check"
                    yield against_stock(work, verdicts, release, 2)


def refit_rates(page: Page) -> dict[str, float]:
    at = press(page, page.locator("[data-point]").nth(20))
    rates = {"point": page.evaluate("probe.rate", ["point", SECONDS, *at])}
    page.mouse.up()
    page.wait_for_selector(SETTLED)
    page.get_by_role("button", name="Play", exact=True).click()
    rates["playback"] = page.evaluate("probe.rate", ["playback", SECONDS, 0, 0])
    page.get_by_role("button", name="Pause").click()
    page.get_by_label("Current step").press("End")
    page.wait_for_selector(SETTLED)
    return rates | {"slider": page.evaluate("probe.rate", ["slider", SECONDS, 0, 0])}


def _frame_rate(work: str, rates: dict[str, float], least: float, target: str) -> Figure:
    measured = ", ".join(f"{name} {rate:.0f}" for name, rate in rates.items())
    return Figure(f"Refits a second, {work}", measured, target, min(rates.values()) >= least)


def _frame_rates(browser: Browser, server: Server) -> Iterator[Figure]:
    with visit(browser, server.url + SLOW_RUN) as page:
        page.evaluate("usable")
        page.wait_for_timeout(1000)
        idle = page.evaluate("probe.rate", ["idle", SECONDS, 0, 0])
        rates = refit_rates(page)
    usual, target = min(rates.values()), f"85% of an idle page's {idle:.0f}"
    yield _frame_rate("40 points", rates, 0.85 * idle, target)
    with visit(browser, server.url + SLOW_RUN) as page:
        page.evaluate("usable")
        _throttle(page, 4)
        yield _frame_rate("CPU throttled four times", refit_rates(page), 0.85 * idle, target)
    with TcpProxy(server, 0.1) as relay, visit(browser, relay.url + SLOW_RUN) as page:
        yield _frame_rate("100 ms of added round trip", refit_rates(page), 0.95 * usual, "the same")
    with visit(browser, f"{server.url}/data") as page:
        upload(page, 10_000)
        page.get_by_role("link", name="Playground").click()
        page.get_by_label("Type a rate").fill("0.01")
        page.keyboard.press("Enter")
        yield _frame_rate("10,000 rows", refit_rates(page), usual / 2, "half")
    with visit(browser, server.url + LONG_RUN) as page:
        yield _frame_rate("10,000 steps", refit_rates(page), usual / 2, "half")
    with visit(browser, server.url + _showing("side")) as page:
        page.wait_for_selector("[data-line=hops][d]", state="attached")
        hops = page.evaluate("probe.rate", ["slider", SECONDS, 0, 0, "[data-line=hops]"])
    yield _frame_rate("the side view", {"slider": hops}, 0.85 * idle, target)


def _surface(browser: Browser, server: Server) -> Figure:
    with visit(browser, server.url + SLOW_RUN) as page:
        page.evaluate("usable")
        started = time.perf_counter()
        page.get_by_label("Picture", exact=True).select_option("surface")
        page.wait_for_selector(".gl-container canvas")
        seconds = time.perf_counter() - started
    return Figure("The 3D bowl, from its choice to drawn", f"{seconds:.1f} s", "5 s", seconds < 5)


def _streamed(browser: Browser, server: Server, stock_ms: float) -> Iterator[Figure]:
    rates = {}
    with visit(browser, f"{server.url}/challenges{SLOW_RUN}") as page:
        page.wait_for_selector(".workbench[data-ready]")
        editor = page.frame_locator(".st-key-editor iframe").locator(".ace_editor")
        editor.evaluate("(ace, code) => ace.env.editor.setValue(code, -1)", SOLUTION)
        page.get_by_role("button", name=RUN).click()
        page.wait_for_selector("[data-line=own][d]", state="attached")
        rates["a learner's line"] = page.evaluate(
            "probe.rate", ["slider", SECONDS, 0, 0, "[data-line=own]"]
        )
    with visit(browser, f"{server.url}/chain_rule") as page:
        page.wait_for_selector(".scatterlayer .js-line", state="attached")
        watched = (".scatterlayer", ".panel-slider input")
        rates["a Plotly panel"] = page.evaluate("probe.rate", ["slider", SECONDS, 0, 0, *watched])
    with visit(browser, server.url + _showing("rates")) as page:
        page.wait_for_selector("[data-line=endings][d]", state="attached")
        watched = ("[data-line=endings]", '[aria-label="Steps"]')
        rates["loss against rate"] = page.evaluate(
            "probe.rate", ["slider", SECONDS, 0, 0, *watched]
        )
    stock = 1000 / stock_ms
    yield _frame_rate("asked of Python", rates, stock, f"stock's {stock:.1f} repaints")


def measure() -> Iterator[Figure]:
    with sync_playwright() as playwright, Server() as ours, make_stock_server() as stock:
        browser = launch_chromium(playwright)
        # Each visit has an empty cache. The servers have already had a visitor.
        visits = [[_first_visit(browser, app.url) for app in (ours, stock)] for _ in range(8)][1:]
        our_visit, stock_visit = map(median, zip(*visits, strict=True))
        yield against_stock("First visit, to three charts drawn", our_visit, stock_visit, 1)
        release = stock_repaint(browser, stock)
        yield from _holding(browser, ours, release)
        yield from _frame_rates(browser, ours)
        yield from _streamed(browser, ours, release)
        yield _surface(browser, ours)
