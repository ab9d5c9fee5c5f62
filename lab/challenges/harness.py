"""Runs a job in real Python, and says what each step gave. It judges nothing.

The same file runs in Pyodide and under `descent-lab check`, so it imports nothing of ours. The
server uses only its limits, `Console` and `plain`. lab/challenges/jobs.py describes the job.
"""

import __future__

import ast
import io
import json
import math
import numbers
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

FILE = "solution.py"
#: Characters of output that are kept.
MAX_CONSOLE = 10_000
#: Characters of output after which the code is stopped. Printing at every step stays well under.
FLOOD = 2_000_000
MAX_MESSAGE = 300
#: Values in one result. The largest data set, standardised, has half as many.
MAX_VALUES = 200_000

Event = dict[str, Any]


class Flooded(BaseException):
    """Not an Exception, so that the learner's own handlers let it through."""


class Console(io.TextIOBase):
    """Passes on the start of what is printed, and one character more to show that it was cut."""

    def __init__(self, emit: Callable[[Event], None]) -> None:
        self.emit, self.quiet = emit, False
        self.printed, self.room = 0, MAX_CONSOLE + 1

    def write(self, text: str) -> int:
        if not self.quiet and (kept := text[: self.room]):
            self.room -= len(kept)
            self.emit({"printed": kept})
        self.printed += len(text)
        if self.printed > FLOOD:
            raise Flooded
        return len(text)


class Inert:
    """Stands in for a drawing library that is missing, so that the code around a plot runs."""

    def __getattr__(self, _name: str) -> Inert:
        return self

    def __call__(self, *_: object, **__: object) -> Inert:
        return self

    def __getitem__(self, _key: object) -> Inert:
        return self

    def __setitem__(self, _key: object, _value: object) -> None:
        pass

    def __iter__(self) -> Iterator[Inert]:
        return iter((self, self))  # As in: fig, ax = plt.subplots()


def _float(value: Any) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf


def plain(result: object) -> object:
    """A returned value as JSON can carry it, of bounded size, however large or deep it is."""
    room = MAX_VALUES
    numpy = sys.modules.get("numpy")

    def convert(value: Any, depth: int) -> object:
        nonlocal room
        other = {"object": type(value).__name__}
        if numpy and hasattr(type(value), "__array__"):
            array = numpy.asarray(value)
            if array.size > room or sum(length > 1 for length in array.shape) > 1:
                return {"shape": [float(length) for length in array.shape]}
            value = array.ravel().tolist()
            if array.size == 1 and depth:  # One with an axis can also pass for a list.
                one = convert(value[0], depth - 1)
                return {"one": one} if array.ndim and depth > 1 else one
        if value is None or isinstance(value, bool | str):
            return value[:30] if isinstance(value, str) else value
        if isinstance(value, numbers.Number) and not isinstance(value, complex):
            return _float(value)
        if not isinstance(value, list | tuple | dict) or not depth or len(value) > room:
            return other
        room -= len(value)
        if isinstance(value, dict):
            names, value = [str(key)[:30] for key in value], list(value.values())
            return {"dict": [convert(item, depth - 1) for item in value], "names": names}
        items = [convert(item, depth - 1) for item in value]
        if isinstance(value, tuple):
            return {"tuple": items, "names": list(getattr(value, "_fields", ()))}
        return items

    return convert(result, 3)


def _nobody_types(_prompt: object = "") -> str:
    raise EOFError


def _given(values: list[Any], arrays: bool) -> list[Any]:
    """Each list is a new one, so that code which changes its input spoils no later call."""
    make = __import__("numpy").array if arrays else list
    return [make(value) if isinstance(value, list) else value for value in values]


def _take(step: dict[str, Any], names: dict[str, Any]) -> object:
    if step["given"] is not None:
        names["_given"] = _given(step["given"], step["arrays"])
        return plain(eval(step["code"], names))  # noqa: S307
    tree = ast.parse("\n" * (step["line"] - 1) + step["code"], FILE)
    # As in the sandbox, an annotation is never evaluated.
    file = FILE if step["line"] else "<ours>"
    exec(compile(tree, file, "exec", __future__.annotations.compiler_flag), names)  # noqa: S102
    return None


def _error(raised: BaseException) -> Event:
    frames = traceback.walk_tb(raised.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == FILE]
    line = lines[-1] if lines else raised.lineno if isinstance(raised, SyntaxError) else None
    return {"error": type(raised).__name__, "detail": str(raised)[:MAX_MESSAGE], "line": line}


def run(job: dict[str, Any], emit: Callable[[Event], None]) -> None:
    """Emit what is printed, and one value or error for each step."""
    data = dict(zip(job["names"], _given([*job["names"].values()], job["arrays"]), strict=True))
    names = {"__name__": "__main__", "input": _nobody_types, **data}
    console: Any = Console(emit)
    sleep, time.sleep = time.sleep, lambda _seconds: None
    try:
        with redirect_stdout(console), redirect_stderr(console), warnings.catch_warnings():
            for step in job["steps"]:
                console.quiet = step["quiet"]
                try:
                    outcome = {"value": _take(step, names)}
                except BaseException as raised:  # sys.exit() in their code is theirs to hear about.
                    outcome = _error(raised)
                    names.update(dict.fromkeys(step["inert"], Inert()))
                if console.printed > FLOOD:
                    return emit({"stopped": "flood"})
                emit(outcome)
    finally:
        time.sleep = sleep
    return None


def run_text(job: str, emit: Callable[[str], None]) -> None:
    """The same in JSON, which is all that leaves the worker."""
    run(json.loads(job), lambda event: emit(json.dumps(event)))
