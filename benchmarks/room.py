"""A room of phones on one process, through every scene: following, answering and idling."""

import asyncio
import os
import random
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from unittest import mock

import numpy as np
import psutil

from benchmarks.client import Client, connect_client
from benchmarks.crowd import megabytes
from benchmarks.figures import Figure
from lab.course import any_data, course_file, own_data
from lab.course.course import BUILT_IN
from lab.course.questions import Question
from lab.runs.sample import Sample
from tests.helpers.server import Server, generate_csv

PHONES = 120
REACH_MS = 2_000
IDLE_SECONDS, IDLE_SHARE = 20, 0.25
#: The teacher's page is taken to have caught up after this long with no message.
QUIET = 0.5


@dataclass
class Measured:
    #: For each scene: until 95% of the phones have it, and have its reveal.
    moves: dict[str, float] = field(default_factory=dict)
    reveals: dict[str, float] = field(default_factory=dict)
    #: Until all the answers, sent at the same moment, are acknowledged.
    answering: list[float] = field(default_factory=list)
    sent: int = 0
    counted: int = 0
    kilobytes: list[float] = field(default_factory=list)
    idle: float = 0.0
    memory: float = 0.0


def _badge(teacher: Client, name: str) -> str:
    found = re.search(f'data-{name}="(\\w+)"', teacher.badge)
    assert found
    return found[1]


async def _catch_up(teacher: Client) -> None:
    with suppress(TimeoutError):
        while True:
            await asyncio.wait_for(teacher.next_run(), QUIET)


async def _reach(teacher: Client, phones: list[Client], button: str) -> float:
    started = time.perf_counter()

    async def wait(phone: Client) -> float:
        await phone.next_run()
        return 1000 * (time.perf_counter() - started)

    _, waits = await asyncio.gather(teacher.press(button), asyncio.gather(*map(wait, phones)))
    await _catch_up(teacher)
    return float(np.percentile(waits, 95))


async def _answer(phone: Client, scene: Question, rng: random.Random) -> None:
    if scene.ask == "vote":
        await phone.vote(rng.randrange(len(scene.options)))
    elif scene.ask == "line":
        await phone.edit({"hand": [rng.uniform(0, 4), rng.uniform(-2, 4)]})
    else:
        await phone.edit({"lr": 10 ** rng.uniform(-2.5, 0)})


async def _teach(server: Server, scenes: list[Question]) -> Measured:
    found, rng = Measured(), random.Random(0)
    async with AsyncExitStack() as stack:
        teacher = await stack.enter_async_context(
            connect_client(server, "lesson", f"scene={scenes[0].id}")
        )
        await teacher.press("Start a class")
        await teacher.has_stored_nothing("class")
        await teacher.press("Show the scene")
        address = f"room={_badge(teacher, 'room')}"
        phones = [
            await stack.enter_async_context(connect_client(server, "lesson", address))
            for _ in range(PHONES)
        ]
        await asyncio.gather(*(phone.has_stored_nothing("seat") for phone in phones))
        await _catch_up(teacher)
        process = psutil.Process(server.process.pid)
        process.cpu_percent()
        await asyncio.sleep(IDLE_SECONDS)
        found.idle = process.cpu_percent() / 100
        for scene in scenes[1:]:
            before = phones[0].received
            found.moves[scene.id] = await _reach(teacher, phones, "Next")
            found.kilobytes.append((phones[0].received - before) / 1000)
            if {phone.heading for phone in phones} != {teacher.heading}:
                raise RuntimeError(f"A phone is not on {scene.id}.")
            if scene.ask != "none":
                started = time.perf_counter()
                await asyncio.gather(*(_answer(phone, scene, rng) for phone in phones))
                found.answering.append(1000 * (time.perf_counter() - started))
                await _catch_up(teacher)
                found.sent += PHONES
                found.counted += int(_badge(teacher, "answered"))
            if scene.after or scene.answer or scene.options:
                found.reveals[scene.id] = await _reach(teacher, phones, "Reveal")
            found.memory = max(found.memory, megabytes(server))
    return found


def _figures(work: str, found: Measured) -> Iterator[Figure]:
    for what, waits in (("a scene change", found.moves), ("a reveal", found.reveals)):
        worst = max(waits, key=waits.__getitem__)
        measured = f"median {np.median([*waits.values()]):,.0f} ms; worst {waits[worst]:,.0f} ms"
        yield Figure(
            f"{work}: {what} reaches 95%",
            f"{measured} (`{worst}`), of {len(waits)}",
            f"{REACH_MS:,} ms",
            waits[worst] <= REACH_MS,
        )
    counted = (
        f"{found.counted:,} of {found.sent:,}; each burst within {max(found.answering):,.0f} ms"
    )
    yield Figure(f"{work}: answers counted", counted, "all", found.counted == found.sent)
    idle = f"{found.idle:.1%} of a core"
    yield Figure(f"{work}: idle", idle, f"under {IDLE_SHARE:.0%}", found.idle < IDLE_SHARE)
    sizes = f"median {np.median(found.kilobytes):.0f} kB, most {max(found.kilobytes):.0f} kB"
    yield Figure(f"{work}: a scene; memory", f"{sizes}; {found.memory:.0f} MB", "none", True)


def measure() -> Iterator[Figure]:
    with Server() as server:
        found = asyncio.run(_teach(server, BUILT_IN.listed("scene")))
    yield from _figures(f"{PHONES} phones", found)
    data = own_data.read("flats.csv", lambda _: generate_csv(own_data.MOST_ROWS))
    course = any_data.offer(Sample(data)).course
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "course.toml").write_bytes(course_file.save(course))
        with mock.patch.dict(os.environ, {course_file.SETTING: str(path)}), Server() as server:
            found = asyncio.run(_teach(server, course.listed("scene")))
    yield from _figures(f"The same, on {own_data.MOST_ROWS:,} rows", found)
