"""Beyond the line: the server's time for one change, the command's, and a real browser's frames."""

import json
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks.figures import Figure
from benchmarks.growth import best_time
from benchmarks.interaction import SECONDS, press, stock_repaint, visit
from benchmarks.methods import TIMES_STOCK
from lab.datasets.catalog import builtin, catalog
from lab.datasets.dataset import MAX_ROWS, Column, Dataset
from lab.runs.beyond.bench import Bench
from lab.runs.beyond.changes import begun
from lab.runs.beyond.diagnosis import diagnose
from lab.runs.desk import Desk
from lab.runs.experiment import MAX_STEPS, Experiment
from lab.runs.sample import Sample
from lab.saving import export, link
from tests.helpers.server import ROOT, SETTLED, Server, launch_chromium, make_stock_server
from ui.board import bench
from ui.board.parts import BEYOND
from ui.shell.component import as_json

CURVE = '[data-line="descent"]'
Case = tuple[Dataset, dict[str, Any]]


def _desk(data: Dataset, settings: dict[str, Any]) -> Desk:
    return Desk(Experiment(data), bench=Bench(begun(Sample(data), **settings)))


def _change(work: str, budget_ms: int, cases: dict[str, Case]) -> Iterator[Figure]:
    """From nothing worked out to the board's JSON; and then to the diagnosis that follows it."""

    def answer(case: Case, *, diagnosed: bool) -> None:
        desk = _desk(*case)
        json.dumps(as_json(bench.payload(desk, BEYOND)))
        if diagnosed:
            diagnose(desk.bench.run)

    for diagnosed, until in (False, "the board"), (True, "its diagnosis too"):
        times = {
            n: best_time(partial(answer, case, diagnosed=diagnosed), 3) for n, case in cases.items()
        }
        worst = max(times, key=times.__getitem__)
        measured = f"{min(times.values()):.0f} to {times[worst]:.0f} ms ({worst})"
        yield Figure(
            f"One change, {work}: {until}", measured, f"{budget_ms} ms", times[worst] <= budget_ms
        )


def _large() -> dict[str, Dataset]:
    rng = np.random.default_rng(7)
    xs = rng.uniform(0, 12, MAX_ROWS)
    waves = 40 * np.sin(xs) + 3 * xs + rng.normal(0, 9, xs.size)
    outcomes = (xs + rng.logistic(0, 1.5, xs.size) > 7).astype(float)
    named = {"network": waves, "polynomial": waves, "logistic": outcomes}
    return {model: Dataset(model, Column("x"), Column("y"), xs, ys) for model, ys in named.items()}


def _commands(large: dict[str, Dataset]) -> Figure:
    times = {}
    with TemporaryDirectory() as folder:
        for model, data in large.items():
            (file := Path(folder, "rows.csv")).write_bytes(export.points_csv(Sample(data)))
            command = [sys.executable, str(ROOT / "cli.py"), "fit", str(file), "--model", model]
            times[model] = best_time(
                partial(subprocess.run, command, capture_output=True, check=True), 2
            )
    measured = "; ".join(f"{model} {time / 1000:.1f} s" for model, time in times.items())
    return Figure("`fit --model`, 100,000 rows and 1,000 steps", measured, "none", True)


def _rates(page: Page) -> dict[str, float]:
    def rate(held: str, *more: object) -> float:
        return float(page.evaluate("probe.rate", [held, SECONDS, *more]))

    rates = {"idle": rate("idle", 0, 0, CURVE)}
    rates["point"] = rate(
        "point", *press(page, page.locator("[data-point]").nth(20), "true"), ".curve .plot"
    )
    page.mouse.up()
    page.wait_for_selector(SETTLED)
    page.get_by_role("button", name="Play", exact=True).click()
    rates["playback"] = rate("playback", 0, 0, ".curve .plot")
    page.get_by_role("button", name="Pause").click()
    page.get_by_label("Current step").press("End")
    page.wait_for_selector(SETTLED)
    return rates | {"slider": rate("slider", 0, 0, ".curve .plot")}


def _in_a_browser() -> Iterator[Figure]:
    cases: dict[str, Case] = {
        "8 units": (builtin("bumps"), {}),
        "16 units, penguins": (builtin("penguins"), {"units": 16, "holdout": 0.3}),
        "degree 12": (builtin("bumps"), {"model": "polynomial", "degree": 12}),
        "logistic": (builtin("gentoo"), {}),
    }
    runs = {}
    with sync_playwright() as playwright, Server() as ours, make_stock_server() as plain:
        browser = launch_chromium(playwright)
        stock = 1000 / stock_repaint(browser, plain)
        for name, case in cases.items():
            with visit(
                browser, f"{ours.url}/beyond_the_line?s={link.to_token(_desk(*case))}"
            ) as page:
                page.wait_for_selector(SETTLED)
                runs[name] = _rates(page)
    idle = max(rates["idle"] for rates in runs.values())
    for kind in ("playback", "point", "slider"):
        measured = "; ".join(f"{name} {rates[kind]:.0f}" for name, rates in runs.items())
        least, target = TIMES_STOCK * stock, f"{TIMES_STOCK} times stock's {stock:.1f}"
        if kind == "playback":
            least, target = 0.85 * idle, f"85% of an idle page's {idle:.0f}"
        met = all(rates[kind] >= least for rates in runs.values())
        yield Figure(f"Refits a second, beyond the line: {kind}", measured, target, met)


def measure() -> Iterator[Figure]:
    eight: dict[str, Case] = {
        f"{key}, {share:.0%} held out": (entry.data, {"model": "network", "holdout": share})
        for key, entry in catalog().items()
        for share in (0, 0.3)
    }
    yield from _change("8 units and 1,000 steps on each built-in set", 50, eight)
    large = _large()
    most = {"units": 16, "degree": 12, "steps": MAX_STEPS, "holdout": 0.3}
    ways: dict[str, dict[str, Any]] = {
        "usual": {},
        "largest": most,
        "largest, no batches": most | {"batch": None},
    }
    limits: dict[str, Case] = {
        f"{model}, {way}": (data, {"model": model} | settings)
        for model, data in large.items()
        for way, settings in ways.items()
    }
    yield from _change("each model on 100,000 rows", 500, limits)
    yield _commands(large)
    yield from _in_a_browser()
