"""Every other method in a real browser: held sliders and points, playback, and the race."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import Page, sync_playwright

from benchmarks.figures import Figure
from benchmarks.growth import best_time
from benchmarks.interaction import SECONDS, press, refit_rates, stock_repaint, visit
from core.losses import LOSSES
from core.optimisers import OPTIMISERS
from lab.datasets.catalog import builtin
from lab.datasets.dataset import MAX_ROWS
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from lab.saving import link
from tests.helpers.server import (
    ROOT,
    SETTLED,
    Server,
    generate_csv,
    launch_chromium,
    make_stock_server,
)

TIMES_STOCK = 4
#: The smallest and the largest built-in set that is worth a batch.
SETS = ("flats", "penguins")
LANE = ".race-map [data-lane]"


def _address(data: str, *edits: dict[str, Any]) -> str:
    desk = Desk(Experiment(builtin(data)))
    for edit in edits:
        desk.apply(edit)
    return f"?s={link.to_token(desk)}"


def _rate(page: Page, held: str, *more: object) -> float:
    return float(page.evaluate("probe.rate", [held, SECONDS, *more]))


def _race(page: Page) -> dict[str, float]:
    page.wait_for_selector(f"{LANE}[d]", state="attached")
    page.get_by_role("button", name="Play", exact=True).click()
    rates = {"playback": _rate(page, "playback", 0, 0, ".race-curve .plot")}
    page.get_by_role("button", name="Pause").click()
    page.get_by_label("Current step").press("End")
    page.wait_for_selector(SETTLED)
    at = press(page, page.locator("[data-start]"), ready="true")
    rates["start"] = _rate(page, "point", *at, LANE)
    page.mouse.up()
    page.wait_for_selector(SETTLED)
    return rates | {"slider": _rate(page, "slider", 0, 0, LANE, '[aria-label="Rate of method 1"]')}


def _figures(
    work: str, runs: dict[str, dict[str, float]], idle: float, stock: float
) -> Iterator[Figure]:
    for kind in next(iter(runs.values())):
        each = {name: rates[kind] for name, rates in runs.items()}
        worst = min(each, key=each.__getitem__)
        measured = f"{each[worst]:.0f} ({worst}) to {max(each.values()):.0f}"
        least, target = TIMES_STOCK * stock, f"{TIMES_STOCK} times stock's {stock:.1f}"
        if kind == "playback":
            least, target = 0.85 * idle, f"85% of an idle page's {idle:.0f}"
        yield Figure(f"Refits a second, {work}: {kind}", measured, target, each[worst] >= least)


def _commands() -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        for rows in (40, MAX_ROWS):
            (file := Path(folder, "rows.csv")).write_bytes(generate_csv(rows))
            times = {}
            for optimiser, loss in product(OPTIMISERS, LOSSES):
                command = [sys.executable, str(ROOT / "cli.py"), "fit", str(file)]
                command += ["--optimiser", optimiser, "--loss", loss]
                run = partial(subprocess.run, command, capture_output=True, check=True)
                times[f"{optimiser}, {loss}"] = best_time(run, 1) / 1000
            worst = max(times, key=times.__getitem__)
            measured = f"{min(times.values()):.1f} to {times[worst]:.1f} s ({worst})"
            yield Figure(f"`fit` by every method, {rows:,} rows", measured, "none", True)


def measure() -> Iterator[Figure]:
    yield from _commands()
    with sync_playwright() as playwright, Server() as ours, make_stock_server() as plain:
        browser = launch_chromium(playwright)
        stock = 1000 / stock_repaint(browser, plain)

        def on(address: str, take: Callable[[Page], Any]) -> Any:
            with visit(browser, ours.url + address) as page:
                page.wait_for_selector(SETTLED)
                return take(page)

        idle = on(_address("flats", {"lr": 0.01}), lambda page: _rate(page, "idle", 0, 0))
        for data in SETS:
            # Each optimiser and each loss, with and without batches, but not every pair of them.
            methods: list[tuple[Any, ...]] = [
                (key, "squared", None) for key in OPTIMISERS if key != "plain"
            ]
            methods += product(["plain"], LOSSES, [4])
            methods += product(["adam"], [key for key in LOSSES if key != "squared"], [None, 4])
            runs = {
                f"{optimiser}, {loss}, batch {batch or 'all'}": on(
                    _address(data, {"optimiser": optimiser, "loss": loss, "batch": batch}),
                    refit_rates,
                )
                for optimiser, loss, batch in methods
            }
            yield from _figures(f"{len(runs)} methods on the {data}", runs, idle, stock)
        races = {
            f"{data}, {loss}": on(_address(data, {"loss": loss}, {"race": {}}), _race)
            for data, loss in product(SETS, ("squared", "huber"))
        }
        races["bumps"] = on(_address("flats", {"race": {"ground": "bumps"}}), _race)
        yield from _figures("five methods racing", races, idle, stock)
