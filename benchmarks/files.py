"""What reading a file costs: the command beside pandas, refusals, and uploads on a server."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

from benchmarks.crowd import megabytes
from benchmarks.figures import Figure
from tests.helpers.server import ROOT, Server, launch_chromium
from tests.helpers.workbooks import SHEET, make_workbook, patch_workbook_xml

RUNS = 7
MOST_CPU, MOST_MEMORY = 2.0, 1.5
PLAIN = "import sys, pandas; pandas.read_csv(sys.argv[1])"
#: A child starts with its parent's peak memory, so a small process of its own runs each command.
METER = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
_, status, used = os.wait4(child.pid, 0)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1e3, time.perf_counter() - start, status >> 8)
"""
VISITS = 10


def _cost(exits: int, *words: str | Path) -> tuple[float, float, float]:
    """The median CPU seconds, peak megabytes and seconds on the clock."""
    command = [sys.executable, "-S", "-c", METER, sys.executable, *words]
    runs = np.array([subprocess.check_output(command).split() for _ in range(RUNS)], float)
    assert (runs[:, 3] == exits).all(), words
    cpu, memory, clock, _ = np.median(runs, axis=0)
    return cpu, memory, clock


def _tables() -> dict[str, bytes]:
    rng, rows = np.random.default_rng(0), 100_000
    words = np.array(["quiet", "sunny", "café", "small", "near", "the", "river", "hill"])
    listings = {
        "name": [f"Flat {n}" for n in range(rows)],
        "listed": pd.date_range("2010", periods=rows, freq="h").strftime("%d/%m/%Y %H:%M"),
        "note": [", ".join(some) for some in rng.choice(words, (rows, 21))],
        "price": [f"${price:,.2f}" for price in rng.uniform(1e5, 1e6, rows)],
    }
    frames = {
        "tall": pd.DataFrame(rng.normal(500, 100, (rows, 21)).round(4)).add_prefix("c"),
        "wide": pd.DataFrame(rng.normal(500, 100, (2_130, 1_000)).round(4)).add_prefix("c"),
        "text, dates and prices": pd.DataFrame(listings),
    }
    return {name: frame.to_csv(index=False).encode() for name, frame in frames.items()}


def _workbook(old: str, new: str) -> bytes:
    """A small table, with one change to its sheet's XML."""
    plain = make_workbook(One=[("a", "b"), (1, 2), (3, 5)])
    return patch_workbook_xml(plain, SHEET, lambda xml: xml.replace(old, new))


def _rows(cells: str, how_many: int) -> bytes:
    rows = (f'<row r="{n}">{cells.format(n=n)}</row>' for n in range(4, how_many))
    return _workbook("</sheetData>", "".join(rows) + "</sheetData>")


def _refused() -> dict[str, bytes]:
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    return {
        "one 20 MB line": b"1," * 9_999_000,
        "5 million rows": b"1,2\n" * 4_999_000,
        "a million rows": b"12345.678,23456.78\n" * 1_000_000,
        "20 MB of words": (b"lorem ipsum, dolor " * 10 + b"\n") * 100_000,
        "one column": b"".join(b"%s,%d\n" % (b"a" * 180, n) for n in range(100_000)),
        "5,000 columns": (b"1," * 4_999 + b"1\n") * 1_900,
        "20 MB of noise": np.random.default_rng(0).bytes(19_900_000),
        "too many JSON records": b"[" + b'{"a":1,"b":2},' * 480_000 + b"{}]",
        "XML entities": _workbook(
            "<worksheet", f'<!DOCTYPE a [<!ENTITY e0 "1">{entities}]><worksheet'
        ),
        "a sheet of 200,000 rows": _rows(
            '<c r="A{n}"><v>1</v></c><c r="B{n}"><v>2</v></c>', 200_000
        ),
    }


def _uploads(content: bytes) -> Iterator[Figure]:
    """Visitors in turn upload a table and leave without using it."""
    with sync_playwright() as playwright, Server() as server:
        browser, held, left, waits = launch_chromium(playwright), [], [], []
        for _ in range(VISITS):
            page = browser.new_page()
            page.goto(f"{server.url}/data")
            page.get_by_text("In use:", exact=True).wait_for()
            with tempfile.NamedTemporaryFile(suffix=".csv") as file:
                file.write(content)
                file.flush()
                start = time.perf_counter()
                page.locator("input[type=file]").set_input_files(file.name)
                page.get_by_role("button", name="Use 100,000 points").wait_for()
                waits.append(time.perf_counter() - start)
            held.append(megabytes(server))
            page.close()
            time.sleep(2)
            left.append(megabytes(server))
    yield Figure(
        f"{VISITS} visitors in turn upload the tall table and leave",
        f"{np.median(waits):.1f} s to the preview; at most {max(held):.0f} MB; "
        f"after each: {' '.join(f'{size:.0f}' for size in left)} MB",
        "flat: within 10% from the second",
        left[-1] <= 1.1 * left[1],
    )


def measure() -> Iterator[Figure]:
    tables = _tables()
    with tempfile.TemporaryDirectory() as folder:
        path, fit = Path(folder, "table"), (ROOT / "cli.py", "fit")
        for name, content in tables.items():
            path.write_bytes(content)
            (cpu, memory, _), (base, floor, _) = _cost(0, *fit, path), _cost(0, "-c", PLAIN, path)
            yield Figure(
                f"`fit`, {len(content) / 1e6:.0f} MB, {name}",
                f"{cpu:.2f} s, {memory:.0f} MB; `read_csv` {base:.2f} s, {floor:.0f} MB "
                f"({cpu / base:.2f} and {memory / floor:.2f} times)",
                f"{MOST_CPU:g} times the CPU, {MOST_MEMORY:g} times the memory",
                cpu <= MOST_CPU * base and memory <= MOST_MEMORY * floor,
            )
        path.write_bytes(_rows('<c r="XFD{n}" s="0"/>', 10_000))
        clock = _cost(0, *fit, path)[2]
        yield Figure(
            "`fit`, a workbook padded with empty cells", f"{clock:.2f} s", "1 s", clock < 1
        )
        costs = {}
        for name, content in _refused().items():
            path.write_bytes(content)
            costs[name] = _cost(2, *fit, path)
        slowest = max(costs, key=lambda name: costs[name][2])
        yield Figure(
            f"`fit` refuses {len(costs)} files",
            f"at most {costs[slowest][2]:.2f} s ({slowest})",
            "1 s",
            costs[slowest][2] < 1,
        )
    yield from _uploads(tables["tall"])
