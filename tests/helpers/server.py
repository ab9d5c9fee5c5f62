"""Start a loopback server and a browser, for the benchmarks and the browser tests."""

import os
import random
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from playwright.sync_api import Browser, Locator, Playwright

ROOT = Path(__file__).resolve().parents[2]
START_TIMEOUT_SECONDS = 60
#: Like `python -m`. `AppPage.wait_until_idle` requires a server that was started with it.
ACKNOWLEDGING_PYTHON = (sys.executable, "-m", "tests.helpers.revision_server")
#: The headless shell comes first: it opens a page with half the CPU time of a full browser.
CHROMIUM_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
SETTLED = ".board[data-settled=true]"


def find_free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def start_listening_process(
    command: Sequence[str], port: int, directory: Path = ROOT
) -> subprocess.Popen[bytes]:
    """Start `command` in `directory`, and wait until it listens on `port`."""
    # Linux divides CPU time by session, and each browser has its own. In pytest's session, the
    # servers of all its workers together would get no more than one browser.
    is_xdist_worker = "PYTEST_XDIST_WORKER" in os.environ
    process = subprocess.Popen(
        command, cwd=directory, stdout=subprocess.DEVNULL, start_new_session=is_xdist_worker
    )
    deadline = time.monotonic() + START_TIMEOUT_SECONDS
    with ExitStack() as cleanup:
        cleanup.callback(process.kill)  # Ctrl+C does not reach another session.
        while process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    cleanup.pop_all()
                    return process
            time.sleep(0.05)
    raise RuntimeError(f"{command} did not listen on port {port}.")


class Server:
    """A context manager for `streamlit run`, or for a command that takes the same options."""

    def __init__(
        self,
        *options: str,
        command: Sequence[str] = (*ACKNOWLEDGING_PYTHON, "streamlit", "run", "app.py"),
        directory: Path = ROOT,
        address: str | None = "127.0.0.1",
    ) -> None:
        self.port = find_free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        network_options = [
            f"--server.port={self.port}",
            *([f"--server.address={address}"] if address else []),
        ]
        headless_options = (
            "--server.headless=true",
            "--browser.gatherUsageStats=false",
            "--logger.level=warning",
        )
        self._command, self._directory = (
            [*command, *network_options, *headless_options, *options],
            directory,
        )

    def start(self) -> None:
        self.process = start_listening_process(self._command, self.port, self._directory)

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


def make_command_server(*options: str) -> Server:
    """Return a server that starts as `descent-lab` does."""
    return Server(*options, command=(*ACKNOWLEDGING_PYTHON, "cli"))


def make_stock_server() -> Server:
    """Return a plain Streamlit app, in a directory that has none of the product's settings."""
    return Server(
        command=(sys.executable, "-m", "streamlit", "run", "app.py"),
        directory=ROOT / "benchmarks" / "stock",
    )


def generate_csv(row_count: int) -> bytes:
    """Return a seeded CSV of `row_count` flats."""
    rng = random.Random(0)
    sizes = (rng.uniform(30, 200) for _ in range(row_count))
    lines = (f"{size:.1f},{rng.gauss(2200 * size, 25_000):.2f}\n" for size in sizes)
    return f"size,price\n{''.join(lines)}".encode()


def find_chromium(playwright: Playwright) -> str | None:
    """Return $CHROMIUM, else a Chromium on PATH, else Playwright's own."""
    names = (os.environ.get("CHROMIUM", ""), *CHROMIUM_NAMES, playwright.chromium.executable_path)
    paths = map(shutil.which, names)
    return next(filter(None, paths), None)


def launch_chromium(playwright: Playwright) -> Browser:
    # The shell would otherwise lay text out wider than a full browser does.
    return playwright.chromium.launch(
        executable_path=find_chromium(playwright), args=["--font-render-hinting=none"]
    )


def get_element_center(target: Locator) -> tuple[float, float]:
    box = target.bounding_box()
    assert box
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
