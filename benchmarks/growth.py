"""How time and memory grow with the number of rows."""

import json
import timeit
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from streamlit.testing.v1 import AppTest

from benchmarks.figures import Figure
from core import descend, standardize
from core.losses import LOSSES
from core.validate import Floats
from lab.datasets.catalog import builtin
from lab.datasets.dataset import Dataset
from lab.runs.desk import PICTURES, Desk, View
from lab.runs.experiment import MAX_STEPS, Experiment
from lab.tables.finding import from_file
from lab.tables.options import Options
from lab.tables.reading import read
from tests.helpers.server import ROOT, generate_csv
from ui.board import surface
from ui.board.parts import RACE
from ui.board.payload import payload
from ui.shell.component import as_json
from ui.shell.frame import PAGES
from ui.shell.visit import Visit

SIZES = (10_000, 100_000)
MOST_GROWTH = 12
#: Each but the first is chosen without a rate, so the search for one is timed too.
METHODS: dict[str, dict[str, Any]] = {
    "plain": {"lr": 1e-4},
    "Adam": {"optimiser": "adam"},
    "batches": {"batch": 4},
    "absolute": {"loss": "absolute"},
    "Adam, Huber and batches": {"optimiser": "adam", "loss": "huber", "batch": 4},
}


def best_time(work: Callable[[], object], tries: int = 5) -> float:
    return 1000 * min(timeit.repeat(work, "import gc; gc.enable()", number=1, repeat=tries))


def _peak(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def _plain_loop(z: Floats, ys: Floats, lr: float, steps: int) -> tuple[float, float, list[float]]:
    w, b, history = 0.0, 0.0, []
    for _ in range(steps):
        error = w * z + b - ys
        w, b = w - lr * float(np.mean(2 * error * z)), b - lr * float(np.mean(2 * error))
        history.append(float(np.mean((w * z + b - ys) ** 2)))
    return w, b, history


def _read(content: bytes) -> Dataset:
    found = from_file(content, Options())
    return read(found, *found.pair(), "rows.csv", Options()).data


def _descend(data: Dataset) -> Figure:
    run = (standardize(data.xs).z, data.ys, 0.01, 1_000)
    ours, plain = best_time(partial(descend, *run)), best_time(partial(_plain_loop, *run), 3)
    gap = np.max(np.abs(np.hstack(descend(*run)) / np.hstack(_plain_loop(*run)) - 1))
    return Figure(
        "`descend`, 100,000 rows and 1,000 steps",
        f"{ours:.1f} ms; plain loop {plain:.0f} ms ({plain / ours:.0f} times); apart by {gap:.0e}",
        "50 times, same answer",
        plain >= 50 * ours and gap < 1e-9,
    )


def _open(page: str, data: Dataset) -> None:
    app = AppTest.from_file(ROOT / "app.py", default_timeout=60)
    desk = Desk(Experiment(data))
    app.session_state["visit"] = Visit(desk, scene="race", params={}, in_tab=data.fingerprint)
    app.switch_page(f"pages/{page}.py").run()
    assert not app.exception, app.exception


def _growth(work: str, small: Callable[[], object], large: Callable[[], object]) -> Figure:
    small()  # Imports are not part of either size.
    times, peaks = (best_time(small), best_time(large)), (_peak(small), _peak(large))
    return Figure(
        f"{work}, 10,000 then 100,000 rows",
        f"{times[0]:.0f} → {times[1]:.0f} ms; {peaks[0]:.1f} → {peaks[1]:.1f} MB",
        f"at most {MOST_GROWTH} times",
        all(second <= MOST_GROWTH * first for first, second in (times, peaks)),
    )


def _change(work: str, budget_ms: int, data: Dataset, steps: int) -> Figure:
    """From an edit to the JSON that answers it, on an experiment with nothing worked out yet."""

    def answer(picture: str, **method: Any) -> None:
        desk = Desk(Experiment(data, steps=steps), View(picture=picture))
        desk.apply(method)
        json.dumps(as_json(payload(desk)))
        if picture == "surface":
            surface.figure(desk).to_json()

    def race(loss: str) -> None:
        desk = Desk(Experiment(data, steps=steps, loss=loss))
        desk.apply({"race": {}})
        json.dumps(as_json(payload(desk, RACE)))

    times = {
        name: max(best_time(partial(answer, picture, **method), 3) for picture in PICTURES)
        for name, method in METHODS.items()
    }
    times["starting a race"] = max(best_time(partial(race, loss), 3) for loss in LOSSES)
    measured = "; ".join(f"{name} {time:.0f} ms" for name, time in times.items())
    return Figure(
        f"One change, {work}", measured, f"{budget_ms} ms", max(times.values()) <= budget_ms
    )


def measure() -> Iterator[Figure]:
    files = [generate_csv(rows) for rows in SIZES]
    sets = [_read(content) for content in files]
    yield _descend(sets[-1])
    yield _change("the flats and 100 steps", 50, builtin(), 100)
    yield _change("the flats and 10,000 steps", 500, builtin(), MAX_STEPS)
    yield _change("100,000 rows and 10,000 steps", 500, sets[-1], MAX_STEPS)
    yield _growth("Reading a CSV", *(partial(_read, content) for content in files))
    for page, title in list(PAGES.items())[:-1]:
        yield _growth(f"Opening {title}", *(partial(_open, page, data) for data in sets))
