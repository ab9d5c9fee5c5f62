"""First visits: what each page weighs on the wire, and a whole class through one narrow link."""

import asyncio
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

from playwright.sync_api import Browser, sync_playwright

from benchmarks.client import connect_client
from benchmarks.crowd import VISITORS
from benchmarks.figures import Figure, against_stock
from benchmarks.interaction import visit
from tests.helpers.server import Server, launch_chromium, make_command_server, make_stock_server
from tests.helpers.tcp_proxy import TcpProxy
from ui.shell.frame import PAGES

MEGABITS = 50
MEGABYTES, WITH_PLOTLY = 1.4, 2.8
#: What a browser accepts over plain http.
HEADERS = {"Accept-Encoding": "gzip, deflate"}
FETCHED = "performance.getEntriesByType('resource').map(({ name }) => name)"


def _first_visit(browser: Browser, server: Server, path: str) -> tuple[float, list[str]]:
    """Megabytes both ways, and the files that were asked for."""
    with TcpProxy(server) as relay, visit(browser, f"{relay.url}/{path}") as page:
        page.wait_for_selector("[data-test-script-state=notRunning] [data-testid=stMain] button")
        before = -1
        while before != relay.forwarded_bytes:
            before = relay.forwarded_bytes
            page.wait_for_timeout(1500)
        return relay.forwarded_bytes / 1e6, [urlsplit(url).path for url in page.evaluate(FETCHED)]


def _weights(browser: Browser, server: Server) -> Iterator[Figure]:
    for name, title in PAGES.items():
        if name != "embed":
            weight, files = _first_visit(browser, server, name.replace("playground", ""))
            plotly = any("Plotly" in file for file in files)
            most, work = WITH_PLOTLY if plotly else MEGABYTES, f"First visit to {title}"
            work += ", with Plotly" * plotly
            yield Figure(f"{work}: on the wire", f"{weight:.2f} MB", f"{most} MB", weight <= most)


def _request_first_page(relay: TcpProxy, files: list[str]) -> None:
    async def open_page() -> None:
        async with connect_client(relay):
            pass

    for file in ("/", *files):
        with closing(HTTPConnection("127.0.0.1", relay.port, timeout=600)) as connection:
            connection.request("GET", file, headers=HEADERS)
            connection.getresponse().read()
    asyncio.run(open_page())


def _class_arrives(browser: Browser, server: Server) -> float:
    """Milliseconds until the last has the playground. One of them is a real browser."""
    _, files = _first_visit(browser, server, "")
    with TcpProxy(server, megabits=MEGABITS) as relay, ThreadPoolExecutor(VISITORS) as others:
        started = time.perf_counter()
        arrivals = [others.submit(_request_first_page, relay, files) for _ in range(VISITORS - 1)]
        with visit(browser, "about:blank") as page:
            page.goto(relay.url, timeout=0)
            page.evaluate("usable")
        for arrival in arrivals:
            arrival.result()
        return 1000 * (time.perf_counter() - started)


def measure() -> Iterator[Figure]:
    with (
        sync_playwright() as playwright,
        make_command_server() as ours,
        make_stock_server() as stock,
    ):
        browser = launch_chromium(playwright)
        yield from _weights(browser, ours)
        work = f"{VISITORS} first visits at once through {MEGABITS} Mbit/s, to the last"
        yield against_stock(work, _class_arrives(browser, ours), _class_arrives(browser, stock), 4)
