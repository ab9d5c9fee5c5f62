"""What is asked of a runner, and what is made of its answer.

A runner is Monty, Pyodide or a child process. It takes a `Job`, and reports events: what was
printed, and a value or an error for each step, until a limit stops it. It is never told what is
right, and nothing that it reports is taken on trust.

Work that needs several jobs is a `Task`: a generator that yields each job and is sent its report.
So the same marking serves a runner that answers at once and a browser that answers later.
"""

import json
import secrets
import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from lab.challenges import problems, words
from lab.challenges.harness import MAX_CONSOLE, MAX_MESSAGE, Event
from lab.challenges.line_locations import LineLocations
from lab.challenges.problems import Problem
from lab.datasets.catalog import builtin

#: After a limit has fired, the rest is run again without the culprit: this many runs in all.
ATTEMPTS = 3
#: Characters of a report. One of the largest data set has about half as many.
MAX_REPORT = 5_000_000
#: Lists and objects in it. Three characters of JSON, such as `[],`, become 64 bytes in memory.
MAX_LISTS = 100_000


class Step(NamedTuple):
    """One top-level statement of the learner's, or one call of a function."""

    code: str
    #: Where the statement begins; 0 for code of ours.
    line: int = 0
    #: A call's arguments, which its code reads as `_given`, and whether lists become arrays.
    given: Sequence[Any] | None = None
    arrays: bool = False
    #: The function that a call tries, and then the others that it uses.
    functions: tuple[str, ...] = ()
    quiet: bool = False
    #: Whether a statement only defines or imports something.
    defines: bool = False
    #: Names to give a stand-in that does nothing, if the statement fails.
    inert: tuple[str, ...] = ()


class Job(NamedTuple):
    steps: list[Step]
    #: Whether the given data is arrays.
    arrays: bool

    def as_json(self) -> str:
        steps = [step._asdict() for step in self.steps]
        return json.dumps({"names": given_names(), "arrays": self.arrays, "steps": steps})


Report = list[Event]
Runner = Callable[[Job], Report]
type Task[T] = Generator[Job, Report, T]


def given_names() -> dict[str, list[float]]:
    """What a learner's code can use without defining it."""
    flats = builtin("flats")
    return {"M2": flats.xs.tolist(), "PRICE": flats.ys.tolist()}


def read_report(text: str) -> Report:
    """One JSON event on each line, as far as they are sound."""
    report, room = Report(), MAX_LISTS
    with suppress(ValueError, RecursionError):
        for line in text[:MAX_REPORT].split("\n", MAX_LISTS):
            room -= line.count("[") + line.count("{")
            if room < 0 or not isinstance(event := json.loads(line, parse_int=float), dict):
                break
            report.append(event)
    return report


class Errand[T]:
    """A task under way. Until it has a `result`, it waits for the report of its `job`."""

    def __init__(self, task: Task[T]) -> None:
        self._task = task
        self.job: Job | None = None
        self.result: T | None = None
        self._turn = threading.Lock()
        self._advance(lambda: next(task))

    def answer(self, report: Report, ticket: object = None) -> None:
        """With a ticket, only if it names the job. The same report may come on two threads."""
        with self._turn:
            if self.job and ticket in (None, self.ticket):
                self._advance(lambda: self._task.send(report))

    def _advance(self, resume: Callable[[], Job]) -> None:
        try:
            self.job = resume()
        except StopIteration as done:
            self.result, self.job = done.value, None
        #: Names the job, so that a late report is never taken for a later job's.
        self.ticket = secrets.token_hex(8)


def perform[T](task: Task[T], runner: Runner) -> T:
    errand = Errand(task)
    while errand.job:
        errand.answer(runner(errand.job))
    assert errand.result is not None
    return errand.result


class Transcript(NamedTuple):
    #: For each step, its value as `harness.plain` gives it, or a Problem.
    outcomes: list[object]
    #: What each step printed.
    printed: list[str]

    @property
    def console(self) -> str:
        text = "".join(self.printed)
        if len(text) <= MAX_CONSOLE:
            return text
        return f"{text[:MAX_CONSOLE]}\n{words.CONSOLE_CUT.format(most=MAX_CONSOLE)}"


def _text(value: object, most: int) -> str:
    """Half of a surrogate pair is a legal string, but cannot be sent or written."""
    return value[:most].encode(errors="replace").decode() if isinstance(value, str) else ""


def _outcome(event: Event, step: Step) -> object:
    line = event.get("line")
    line = int(line) if isinstance(line, int | float) and 0 < line < 1e6 else step.line or None
    if "stopped" in event:
        function = step.functions[0] if step.functions else None
        return problems.stopped(event["stopped"], event.get("seconds"), function, line)
    if "error" in event:
        detail = _text(event.get("detail"), MAX_MESSAGE)
        return problems.raised(_text(event["error"], 60), detail, line)
    return event.get("value")


def _spared(step: Step, culprit: Step) -> bool:
    """Whether a step is worth running after that one was stopped."""
    if culprit.functions:
        return culprit.functions[0] not in step.functions
    return step.defines or not step.line


def transcribe(steps: list[Step], arrays: bool, locations: LineLocations) -> Task[Transcript]:
    """Every step's outcome. One that is stopped takes with it only those that depend on it."""
    outcomes: dict[int, object] = {}
    printed, left = [""] * len(steps), list(range(len(steps)))
    stop = problems.stopped("crashed", None, None, None)
    for _ in range(ATTEMPTS):
        again = [steps[at]._replace(quiet=True) if at in outcomes else steps[at] for at in left]
        report = yield Job(again, arrays)
        done, room = 0, MAX_CONSOLE + 1
        for event in [*report, {"stopped": "crashed"}]:
            if done == len(left):
                break
            at = left[done]
            if "printed" in event:
                printed[at] += (text := _text(event["printed"], room))
                room -= len(text)
            elif "stopped" in event:
                found = _outcome(event, steps[at])
                assert isinstance(found, Problem)
                outcomes[at] = stop = found
                break
            else:
                outcomes.setdefault(at, _outcome(event, steps[at]))
                done += 1
        if done == len(left):
            break
        culprit = steps[left[done]]
        later = [at for at in left[done + 1 :] if _spared(steps[at], culprit)]
        for at in {*left[done + 1 :]} - {*later}:
            outcomes.setdefault(at, stop)
        if not any(steps[at].functions for at in later):
            break
        left = [at for at in left[:done] if not steps[at].functions] + later
    for outcome in outcomes.values():
        if isinstance(outcome, Problem):
            locations.locate_problem(outcome)
    unrun = Problem(words.NOT_RUN.format(problem=stop), None, problems.STOPPED, problems.UNRUN)
    return Transcript([outcomes.get(at, unrun) for at in range(len(steps))], printed)
