"""A whole class on one process: latency, endless loops, and memory over time."""

import asyncio
import itertools
import random
import time
from collections.abc import Iterator
from functools import cache

import numpy as np
import psutil

from benchmarks.client import connect_client
from benchmarks.figures import Figure, against_stock
from lab.datasets.catalog import builtin
from lab.datasets.dataset import MAX_ROWS, Column, Dataset
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from lab.saving import link
from tests.helpers.challenges import SOLUTION
from tests.helpers.server import Server, generate_csv, make_stock_server
from ui.shell.frame import PAGES

VISITORS, MANY = 60, (150, 200)
SECONDS = 30
LOOPERS = 30
MEGABYTES, MEGABYTES_FOR_MANY = 400, 500
SOAK_MINUTES = 10
#: An answer later than this no longer feels like the result of a release.
USABLE_MS = 250


def megabytes(server: Server) -> float:
    process = psutil.Process(server.process.pid)
    family = [process, *process.children(recursive=True)]
    return sum(member.memory_info().rss for member in family if member.is_running()) / 1e6


async def _changes(server: Server, seed: int, everyone: asyncio.Barrier) -> list[float]:
    """One change a second. A visitor whose answer is late waits for it, as a person would."""
    rng, waits = random.Random(seed), []
    async with connect_client(server) as client:
        await everyone.wait()
        start = time.monotonic() + rng.random()
        for second in range(SECONDS):
            await asyncio.sleep(start + second - time.monotonic())
            if time.monotonic() > start + SECONDS:
                break
            waits.append(await client.set_rate(rng.randint(1, 900) / 1000))
    return waits


async def _class(server: Server, size: int) -> tuple[list[float], float]:
    """Every wait, and the most memory in use."""
    async with connect_client(server):
        everyone, peak = asyncio.Barrier(size), 0.0
    running = asyncio.gather(*(_changes(server, seed, everyone) for seed in range(size)))
    while not running.done():
        peak = max(peak, megabytes(server))
        await asyncio.sleep(1)
    return list(itertools.chain(*running.result())), peak


def _p95(waits: list[float]) -> float:
    return float(np.percentile(waits, 95))


def classroom() -> Iterator[Figure]:
    with Server() as server:
        ours, memory = asyncio.run(_class(server, VISITORS))
    with make_stock_server() as server:
        stock, stock_memory = asyncio.run(_class(server, VISITORS))
    work, asked = f"{VISITORS} visitors, one change a second", VISITORS * SECONDS
    served = f"{len(ours):,} of {asked:,}; stock {len(stock):,}"
    yield Figure(f"{work}: served", served, "all", len(ours) == asked)
    yield against_stock(f"{work}: p95", _p95(ours), _p95(stock), 10)
    used = f"{memory:.0f} MB; stock {stock_memory:.0f} MB"
    yield Figure(f"{work}: peak memory", used, f"under {MEGABYTES} MB", memory < MEGABYTES)


def _served(work: str, waits: list[float], size: int) -> Figure:
    return Figure(
        work,
        f"p95 {_p95(waits):,.0f} ms; {len(waits):,} of {size * SECONDS:,} served",
        f"all, and under {USABLE_MS} ms",
        len(waits) == size * SECONDS and _p95(waits) < USABLE_MS,
    )


async def _heavy(server: Server, kind: str, seed: int, waits: list[float]) -> None:
    """One change a second, of a costlier kind."""
    rng, desk = random.Random(seed), Desk(Experiment(builtin("penguins")))
    if kind == "the race":
        desk.apply({"race": {}})
    page = "beyond_the_line" if kind == "the network" else ""
    async with connect_client(server, page, "" if page else f"s={link.to_token(desk)}") as client:
        if kind == "large data":
            await client.restore(_large_desk())
        await asyncio.sleep(rng.random())
        while True:
            edit = {"steps": rng.randint(900, 1000) if page else rng.randint(100, 300)}
            waits.append(await client.edit(edit))
            await asyncio.sleep(max(0, 1 - waits[-1] / 1000))


@cache
def _large_desk() -> Desk:
    """Huber loss, so that every step reads every row."""
    xs, ys = np.loadtxt(generate_csv(MAX_ROWS).splitlines()[1:], delimiter=",").T
    return Desk(Experiment(Dataset("rows", Column("size"), Column("price"), xs, ys), loss="huber"))


async def _beside_heavy(server: Server, kind: str) -> tuple[list[float], list[float]]:
    theirs: list[float] = []
    heavy = [asyncio.create_task(_heavy(server, kind, n, theirs)) for n in range(VISITORS // 10)]
    while len(theirs) < 2 * len(heavy) and not any(task.done() for task in heavy):
        await asyncio.sleep(1)
    waits, _ = await _class(server, VISITORS - len(heavy))
    for task in heavy:
        if not task.cancel():
            task.result()
    await asyncio.gather(*heavy, return_exceptions=True)
    return waits, theirs


def crowded() -> Iterator[Figure]:
    for size in MANY:
        with Server() as server:
            waits, memory = asyncio.run(_class(server, size))
        work, most = f"{size} visitors, one change a second", MEGABYTES_FOR_MANY
        yield _served(work, waits, size)
    yield Figure(f"{work}: peak memory", f"{memory:.0f} MB", f"under {most} MB", memory < most)
    for kind in ("the network", "the race", "large data"):
        with Server() as server:
            waits, theirs = asyncio.run(_beside_heavy(server, kind))
        work = f"{VISITORS} visitors, a tenth on {kind}: the others"
        figure = _served(work, waits, VISITORS - VISITORS // 10)
        yield figure._replace(measured=f"{figure.measured}; the tenth's p95 {_p95(theirs):,.0f} ms")


async def _loop_for_ever(server: Server) -> None:
    async with connect_client(server, "challenges") as client:
        while True:
            await client.run_code("while True: pass")


async def _beside_loops(server: Server) -> tuple[list[float], int]:
    async with connect_client(server, "challenges") as client:
        await client.run_code("1 / 0")
        assert client.code_error, "The server did not run the code."
    loopers = [asyncio.create_task(_loop_for_ever(server)) for _ in range(LOOPERS)]
    await asyncio.sleep(5)
    waits, _ = await _class(server, 10)
    alive = sum(looper.cancel() for looper in loopers)
    await asyncio.gather(*loopers, return_exceptions=True)
    return waits, alive


def endless_loops() -> Iterator[Figure]:
    with Server() as server:
        waits, alive = asyncio.run(_beside_loops(server))
    figure = _served(f"10 on the playground while {alive} run endless loops", waits, 10)
    yield figure._replace(met=figure.met and alive == LOOPERS)


async def _come_and_go(server: Server, seed: int, until: float) -> int:
    rng, visits = random.Random(seed), 0
    while time.monotonic() < until:
        page = rng.choice(list(PAGES))
        async with connect_client(server, page.replace("playground", "")) as client:
            for _ in range(4):
                if page == "playground":
                    await client.set_rate(rng.random())
                elif page == "challenges":
                    await client.run_code(SOLUTION)
                else:
                    await client.rerun()
                await asyncio.sleep(1)
        visits += 1
    return visits


async def _soak(server: Server) -> tuple[list[float], int]:
    async with connect_client(server):
        until, samples = time.monotonic() + 60 * SOAK_MINUTES, []
    running = asyncio.gather(*(_come_and_go(server, seed, until) for seed in range(10)))
    while not running.done():
        samples.append(psutil.Process(server.process.pid).memory_info().rss / 1e6)
        await asyncio.sleep(1)
    minutes = [float(np.median(part)) for part in np.array_split(samples, SOAK_MINUTES)]
    return minutes, sum(running.result())


def soak() -> Iterator[Figure]:
    with Server() as server:
        minutes, visits = asyncio.run(_soak(server))
    # Streamlit keeps a session for two minutes after its visitor leaves, so it grows at first.
    yield Figure(
        f"Memory in each minute of {visits:,} visits to all pages",
        " ".join(f"{megabytes:.0f}" for megabytes in minutes) + " MB",
        "flat: within 5% from minute 4",
        max(minutes[3:]) <= 1.05 * minutes[3],
    )
