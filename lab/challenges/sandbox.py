"""Run a job in Monty: another process, with no files, no network and firm limits."""

import atexit
import os
import re
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any, Literal

from pydantic_monty import (
    NOT_HANDLED,
    Monty,
    MontyCrashedError,
    MontyError,
    MontyRuntimeError,
    MontySession,
    MontySyntaxError,
    OSPolicy,
    ResourceLimits,
)

from lab.challenges import words
from lab.challenges.harness import FLOOD, Console, Event, Flooded, plain
from lab.challenges.jobs import Job, Report, Step, given_names
from lab.challenges.problems import LACKING

SWITCH = "DESCENT_LAB_RUNNER"
SECONDS = 2.0
#: Only time spent computing counts, where Monty can tell it from time spent waiting for a core.
CLOCK: Literal["cpu", "wall"] = "cpu" if sys.platform == "linux" else "wall"
#: A job that takes this long by the wall clock has been starved, and says nothing about its code.
PATIENCE_SECONDS = 30.0
#: A fortieth of the limit on an idle machine, and more than marking right code takes.
YARDSTICK = "for _ in range(500_000): pass"
LIMITS: ResourceLimits = {
    "max_feed_duration_secs": SECONDS,
    "max_memory": 64 * 2**20,
    "max_recursion_depth": 1000,
    "max_suspensions": 100_000,
}
POLICY: OSPolicy = {"sleep": "zero", "process_time": "elapsed"}
#: Two, so that one endless loop holds nobody up; few, so that many leave the server its CPU.
WORKERS = min(4, max(2, (os.cpu_count() or 1) // 2))
QUEUE_SECONDS = 10.0
#: Runs before the learner's code. It defines the builtins that need a terminal, which Monty lacks.
#: Monty's `enumerate` builds a list, so an iterator, which may be infinite, is counted by `map`.
PRELUDE = """
from itertools import count as _count
from time import process_time as _spent
_enumerate, _iter, _map = enumerate, iter, map
def enumerate(iterable, start=0):
    if _iter(iterable) is iterable:
        return _map(lambda index, item: (index, item), _count(start), iterable)
    return _enumerate(iterable, start)
def input(prompt=""):
    raise RuntimeError("EOFError")
def exit(code=None):
    raise BaseException("SystemExit")
quit = exit
"""
#: The exceptions that `PRELUDE` names in the message of another.
PRELUDE_EXCEPTIONS = ("EOFError", "SystemExit")
#: Matches Monty's own report that it does not support or permit something.
UNSUPPORTED_MESSAGE = re.compile(
    r"monty|not (yet )?(supported|implemented) (yet|in|by)|not yet|^Permission denied", re.I
)

_starting = threading.Lock()
#: One entry for each run that has a worker or waits for one.
_running: set[object] = set()


class BusyError(Exception):
    """Every worker stayed taken, or the machine is overloaded. Says nothing about the code."""


def enabled() -> bool:
    return os.environ.get(SWITCH, "on").strip().lower() not in ("off", "0", "false", "no")


@cache
def _pool(clock: Literal["cpu", "wall"]) -> Monty:
    stack = ExitStack()
    atexit.register(stack.close)
    return stack.enter_context(
        Monty(
            max_processes=WORKERS,
            checkout_timeout=QUEUE_SECONDS,
            request_timeout=PATIENCE_SECONDS,
            execution_clock=clock,
            max_checkouts_per_worker=1,  # No process ever holds two visitors' code.
        )
    )


@contextmanager
def _worker(spare_only: bool) -> Iterator[MontySession]:
    with ExitStack() as stack:
        with _starting:
            if spare_only and len(_running) + 1 >= WORKERS:
                raise BusyError(words.BUSY)
            pool = _pool(CLOCK)
            _running.add(stack)
        stack.callback(_running.discard, stack)
        try:
            checkout = pool.checkout(
                limits=LIMITS, os_policy=POLICY, assert_message_annotations=False
            )
            worker = stack.enter_context(checkout)
        except TimeoutError:
            raise BusyError(words.BUSY) from None
        yield worker


def _empty_disk(*, name: str, args: tuple[Any, ...], **_: Any) -> object:
    """Code that looks for a file finds none, as in the browser. Anything else is refused."""
    if name == "open" and "r" in str(args[1:]):
        raise FileNotFoundError(words.NO_SUCH_FILE.format(name=str(args[0]).lstrip("/")))
    return NOT_HANDLED


class _Run:
    """One job on one worker."""

    def __init__(self, worker: MontySession) -> None:
        self.report: Report = []
        self._worker, self._console = worker, Console(self.report.append)
        self._started = time.monotonic()
        #: Monty names each piece of code by its turn. The line on which each began, or 0.
        self._lines: list[int] = []
        self._feed(PRELUDE, 0, given_names())

    def _print(self, _stream: str, text: str) -> None:
        try:
            self._console.write(text)
        except Flooded:
            raise OverflowError from None

    def _feed(self, code: str, line: int, inputs: dict[str, Any] | None = None) -> object:
        self._lines.append(line)
        feed = self._worker.feed_run
        return feed(code, inputs=inputs, print_callback=self._print, os=_empty_disk)

    def _is_spent(self) -> bool:
        """Monty times each feed alone."""
        if time.monotonic() - self._started < SECONDS:
            return False
        spent = self._feed("_spent()", 0)
        if time.monotonic() - self._started > PATIENCE_SECONDS:
            raise BusyError(words.BUSY)
        return not isinstance(spent, float) or spent > SECONDS

    def _line(self, error: MontyRuntimeError) -> int | None:
        for frame in reversed(error.traceback()):
            turn = re.fullmatch(r"<python-input-(\d+)>", frame.filename)
            if turn and int(turn[1]) < len(self._lines) and (first := self._lines[int(turn[1])]):
                return first + frame.line - 1
        return None

    def _trouble(self, error: Exception) -> Event:
        if isinstance(error, MontySyntaxError):
            return {"error": LACKING}  # CPython has parsed the same code.
        if isinstance(error, MontyCrashedError) and error.timed_out:
            if time.monotonic() - self._started >= PATIENCE_SECONDS:
                raise BusyError(words.BUSY)
            return {"stopped": "slow", "seconds": SECONDS}
        if not isinstance(error, MontyRuntimeError):
            return {"stopped": "crashed"}
        cause, line = error.exception(), self._line(error)
        kind, detail = type(cause).__name__, str(cause)
        # After either limit, Monty makes no promise about its heap.
        if kind == "TimeoutError":
            return {"stopped": "slow", "seconds": SECONDS}
        if kind == "MemoryError":
            return {"stopped": "memory", "line": line}
        if detail in PRELUDE_EXCEPTIONS:
            kind, detail = detail, ""
        elif UNSUPPORTED_MESSAGE.search(detail):
            kind = LACKING
        return {"error": kind, "detail": detail, "line": line}

    def take(self, step: Step) -> Event:
        self._console.quiet = step.quiet
        try:
            if self._is_spent():
                return {"stopped": "slow", "seconds": SECONDS}
            if step.given is None:
                self._feed(f"{step.code}\nNone", step.line)
                return {"value": None}
            return {"value": plain(self._feed(step.code, 0, {"_given": list(step.given)}))}
        except (MontyError, OverflowError) as error:
            return {"stopped": "flood"} if self._console.printed > FLOOD else self._trouble(error)


def _is_sluggish() -> bool:
    with _worker(spare_only=False) as worker:
        started = time.monotonic()
        try:
            worker.feed_run(YARDSTICK)
        except MontyError:
            return True
        return time.monotonic() - started > SECONDS / 4


def run(job: Job, *, spare_only: bool = False) -> Report:
    """With `spare_only`, it never waits, and never takes the last free worker."""
    with _worker(spare_only) as worker:
        try:
            running = _Run(worker)
        except MontyError:  # No code of the learner's has run yet.
            raise BusyError(words.BUSY) from None
        for step in job.steps:
            running.report.append(event := running.take(step))
            if "stopped" in event:
                break
    if CLOCK == "wall" and running.report[-1].get("stopped") == "slow" and _is_sluggish():
        raise BusyError(words.BUSY)
    return running.report
