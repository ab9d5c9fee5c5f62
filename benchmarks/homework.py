"""Marking one learner's code, and grading a class's: by the command, and on the page."""

import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest.mock import patch

from playwright.sync_api import Page, sync_playwright

from benchmarks.figures import Figure
from lab.challenges import runtime
from tests.helpers.challenges import (
    NUMPY,
    RUN,
    SOLUTION,
    SOLUTION_DIRECTORY,
    grade_in_sandbox,
    replace_in_solution,
)
from tests.helpers.server import ROOT, Server, launch_chromium
from tests.helpers.submissions import make_zip

CLASS, LARGEST, NUMPY_CLASS = 60, 1_000, 20
ENDLESS = 3
CLASS_SECONDS = 15
RUNS = 5
PATIENCE_MS = 600_000


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def _command(*words: str | Path) -> None:
    subprocess.run([sys.executable, ROOT / "cli.py", *words], check=True, capture_output=True)


def _zip(path: Path, sources: list[str], size: int) -> Path:
    """A comment makes each one's drawn inputs its own."""
    dealt = zip(range(size), itertools.cycle(sources))
    path.write_bytes(make_zip({f"{n}/solution.py": f"{code}\n# {n}" for n, code in dealt}))
    return path


def _run(page: Page, source: str, number: int) -> None:
    editor = page.frame_locator(".st-key-editor iframe").locator(".ace_editor")
    code = f"{source}\nprint('run', {number})"
    editor.evaluate("(ace, code) => ace.env.editor.setValue(code, -1)", code)
    page.get_by_role("button", name=RUN).click()
    page.wait_for_function(f"document.body.innerText.includes('run {number}')")


def _grade(page: Page, path: Path, size: int) -> None:
    page.locator("input[type=file]").set_input_files(path)
    page.wait_for_function(
        f"/{size} submissions, of which \\d+ passed all 4\\.\\n/.test(document.body.innerText)"
    )


def _on_the_page(plain: Path, numpy: Path) -> Iterator[Figure]:
    with sync_playwright() as playwright, Server() as server:
        page = launch_chromium(playwright).new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.goto(f"{server.url}/challenges")
        page.wait_for_selector(".workbench[data-ready]")
        sandboxed = [_seconds(_run, page, SOLUTION, n) for n in range(RUNS)]
        first, *later = [_seconds(_run, page, NUMPY, RUNS + n) for n in range(RUNS + 1)]
        yield Figure(
            "Run, to the marks",
            f"plain {statistics.median(sandboxed):.2f} s; NumPy {first:.1f} s at first, "
            f"then {statistics.median(later):.2f} s",
            "none",
            True,
        )
        page.get_by_role("link", name="Teach").click()
        page.get_by_role("tab", name="Grade a class").click()
        page.get_by_text("Drop your course platform").wait_for()
        seconds = _seconds(_grade, page, plain, CLASS)
        work, target = f"Grade a class, {CLASS} plain submissions", f"{CLASS_SECONDS} s"
        yield Figure(work, f"{seconds:.1f} s", target, seconds < CLASS_SECONDS)
        page.get_by_role("button", name="Remove these files").click()
        page.get_by_text("Drop your course platform").wait_for()
        seconds = _seconds(_grade, page, numpy, NUMPY_CLASS)
        work = f"Grade a class, {NUMPY_CLASS} NumPy submissions"
        yield Figure(work, f"{seconds:.0f} s, or {seconds / NUMPY_CLASS:.1f} s each", "none", True)


def measure() -> Iterator[Figure]:
    samples = [path.read_text("utf-8") for path in sorted(SOLUTION_DIRECTORY.rglob("*.py"))]
    plain = [source for source in samples if not grade_in_sandbox(source).wants_more]
    endless = [replace_in_solution("for _ in range(steps):", "while True:")] * ENDLESS
    with tempfile.TemporaryDirectory() as scratch, patch.dict(os.environ, {runtime.CACHE: scratch}):
        folder, marks = Path(scratch), Path(scratch, "marks.csv")
        usual = _zip(folder / "usual.zip", plain, CLASS)
        looping = _zip(folder / "looping.zip", endless + plain * CLASS, CLASS)
        largest = _zip(folder / "largest.zip", plain, LARGEST)
        some, loops, most = (
            _seconds(_command, "grade", path, "--csv", marks) for path in (usual, looping, largest)
        )
        yield Figure(
            f"`grade`, {CLASS} plain submissions",
            f"{some:.1f} s; {loops:.1f} s if {ENDLESS} never end; {most:.0f} s for {LARGEST:,}",
            f"{CLASS_SECONDS} s for {CLASS}",
            max(some, loops) < CLASS_SECONDS,
        )
        _command("fetch-numpy")
        numpy = [source for source in samples if "import numpy" in source]
        yield from _on_the_page(usual, _zip(folder / "numpy.zip", numpy, NUMPY_CLASS))
