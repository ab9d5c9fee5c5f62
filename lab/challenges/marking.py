"""Marking a learner's source: which calls are made, and what the challenges come to."""

import re
import textwrap
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import core
from lab.challenges import feedback, problems, words
from lab.challenges.cases import Case, cases
from lab.challenges.feedback import Status, Try, Verdict
from lab.challenges.jobs import Step, Task, Transcript, transcribe
from lab.challenges.problems import Problem
from lab.challenges.results import SIGNATURES, read, read_arguments, spell
from lab.challenges.source import Program
from lab.challenges.stand_ins import STAND_INS, stand_in, wrap_with_copies
from lab.challenges.subset import SandboxSubset, can_depend_on_arrays
from lab.challenges.syllabus import Challenge, Counted, syllabus
from lab.datasets.catalog import builtin
from lab.numbers.formatting import quantity

#: What a run that has diverged prints.
OVERFLOWED = re.compile(r"\b(nan|inf|overflow)\b|\de\+([3-9]\d|\d{3})")
#: Characters of a skipped IPython command that a note quotes.
MAX_QUOTED_COMMAND = 60


class Script(NamedTuple):
    """A program that has been run once: how to load it again, and call its functions."""

    program: Program
    #: The statements that the functions need, less those that were stopped.
    steps: list[Step]
    #: Whether list arguments are passed as NumPy arrays.
    arrays: bool
    #: The functions that take lists although their file imports NumPy.
    listed: frozenset[str] = frozenset()

    def call(self, case: Case, *, quiet: bool = True) -> Step:
        name = case.function
        uses = (self.program.needed_by([name]) - {name}) & SIGNATURES.keys()
        arrays = self.arrays and name not in self.listed
        return Step(case.code, 0, case.given, arrays, (name, *sorted(uses)), quiet)

    def run(self, steps: list[Step]) -> Task[list[object]]:
        """The outcomes of these steps."""
        transcript = yield from transcribe(self.steps + steps, self.arrays, self.program.locations)
        return transcript.outcomes[len(self.steps) :]


class Mark(NamedTuple):
    challenge: Challenge
    verdicts: list[Verdict]

    @property
    def status(self) -> Status:
        found = {verdict.status for verdict in self.verdicts}
        order: tuple[Status, ...] = ("failed", "unmarked", "unwritten")
        return next((status for status in order if status in found), "passed")

    @property
    def praise(self) -> str:
        flats = builtin("flats")
        if "closed_form" in self.challenge.functions:
            slope = quantity(core.closed_form(flats.xs, flats.ys).w, flats.slope_unit)
            return words.RIGHT_CLOSED_FORM.format(slope=slope)
        if "descend" in self.challenge.functions:
            return words.RIGHT_DESCENT
        return words.RIGHT


class Marking(NamedTuple):
    #: Empty if the source could not be run.
    verdicts: Mapping[str, Verdict]
    #: Why not; or else the first trouble outside the functions.
    problem: Problem | None = None
    notes: tuple[str, ...] = ()
    console: str = ""
    script: Script | None = None
    #: Whether it needs more than the sandbox has. Its verdicts then hold until it gets that.
    wants_more: bool = False
    counted: Counted = None

    def _marks(self, challenges: list[Challenge]) -> list[Mark]:
        return [
            Mark(challenge, [self.verdicts[name] for name in challenge.functions])
            for challenge in (challenges if self.verdicts else ())
        ]

    def counting(self, counted: Counted) -> Marking:
        return self._replace(counted=counted)

    @property
    def every(self) -> list[Mark]:
        return self._marks(syllabus().every)

    @property
    def marks(self) -> list[Mark]:
        return self._marks(syllabus(self.counted).challenges)

    @property
    def extras(self) -> list[Mark]:
        return self._marks(syllabus(self.counted).extras)

    @property
    def passed(self) -> int:
        return sum(mark.status == "passed" for mark in self.marks)


def _tried(listed: list[Case], outcomes: Iterable[object]) -> dict[str, list[Try]]:
    tries: dict[str, list[Try]] = {}
    for case, outcome in zip(listed, outcomes, strict=True):
        expected = case.wanted
        if case.checks_mutation:
            tried = Try(case, expected, read_arguments(case.function, outcome, expected))
        else:
            tried = Try(case, expected, read(case.function, outcome))
        tries.setdefault(case.function, []).append(tried)
    return tries


def _traced(outcome: object, lost: Mapping[str, Problem]) -> object:
    """A name that is missing because its line failed has that failure for its cause."""
    if isinstance(outcome, Problem) and outcome.kind == "NameError":
        return lost.get(outcome.subject) or lost.get("*") or outcome
    return outcome


def _lost(program: Program, broken: Mapping[Step, Problem]) -> dict[str, Problem]:
    """The names that a definition, or the runner, failed to set; and why."""
    lost: dict[str, Problem] = {}
    for step, sets, *_ in program.pieces:
        cause = _traced(broken.get(step), lost)
        if isinstance(cause, Problem) and (step.defines or cause.is_the_runners):
            lost |= dict.fromkeys(sets - lost.keys(), cause)
    return lost


def _errors(tries: list[Try]) -> int:
    return sum(isinstance(tried.got, Problem) for tried in tries if not tried.case.remark)


def _with_lists(
    script: Script, tries: dict[str, list[Try]], verdicts: dict[str, Verdict]
) -> Task[Script]:
    """Code that imports NumPy may still be written for lists, as the task allows."""
    failing = [name for name, verdict in verdicts.items() if verdict.can_be_rerun]
    if not (script.arrays and failing):
        return script
    listed = [tried.case for name in failing for tried in tries[name]]
    plain = script._replace(listed=frozenset(failing))
    again = _tried(listed, (yield from plain.run([plain.call(case) for case in listed])))
    better = set()
    for name in failing:
        verdict = feedback.judge(script.program, name, again[name])
        if verdict.status == "passed" or _errors(again[name]) < _errors(tries[name]):
            tries[name], verdicts[name] = again[name], verdict
            better.add(name)
    return script._replace(listed=frozenset(better))


def _find_harmful_mutations(
    script: Script, tries: dict[str, list[Try]], verdicts: dict[str, Verdict]
) -> Task[dict[str, Try]]:
    """Return the mutations, by function, that change the result of a caller that failed."""
    passed = (name for name in tries if verdicts[name].status == "passed")
    mutations = {name: found for name in passed if (found := feedback.find_mutation(tries[name]))}
    callees = {
        caller: script.program.needed_by([caller]) & mutations.keys()
        for caller, verdict in verdicts.items()
        if verdict.can_be_rerun
    }
    failures = [t for name in callees if callees[name] for t in tries[name] if not t.case.remark]
    if not failures:
        return {}
    calls = [script.call(failure.case) for failure in failures]
    outcomes = yield from script.run([*map(wrap_with_copies, mutations), *calls])
    harmful = set[str]()
    for failure, outcome in zip(failures, outcomes[len(mutations) :], strict=True):
        result = read(failure.case.function, outcome)
        if isinstance(result, dict) and spell(result) != failure.said:
            harmful |= callees[failure.case.function]
    return {name: mutation for name, mutation in mutations.items() if name in harmful}


def _report_own_mutations(
    program: Program, tries: dict[str, list[Try]], verdicts: dict[str, Verdict]
) -> None:
    """Name a mutation as the cause of a failure that has no other, unless a callee makes it."""
    mutations = {name: found for name in tries if (found := feedback.find_mutation(tries[name]))}
    for name, mutation in mutations.items():
        verdict, callees = verdicts[name], program.needed_by([name]) - {name}
        if verdict.status == "failed" and not (verdict.likely or callees & mutations.keys()):
            verdicts[name] = verdict._replace(causes=(feedback.describe_mutation(mutation),))


def _with_stand_ins(
    script: Script, tries: dict[str, list[Try]], verdicts: dict[str, Verdict]
) -> Task[None]:
    """Try each function that uses a wrong one again, with a right one in its place."""
    mutations = yield from _find_harmful_mutations(script, tries, verdicts)
    steps, replaced = [*map(wrap_with_copies, mutations)], [*mutations]
    listed, blamed = list[Case](), dict[str, tuple[str, ...]]()
    for name, verdict in verdicts.items():
        if mutation := mutations.get(name):
            cause = feedback.describe_mutation(mutation)
            verdicts[name] = Verdict(name, "failed", mutation, (cause,))
            continue
        uses = script.program.needed_by([name])
        if verdict.status == "failed" and verdict.failed and uses & {*replaced}:
            blamed[name] = tuple(other for other in replaced if other in uses)
            listed += (cases := [tried.case for tried in tries[name] if not tried.case.remark])
            steps += [script.call(case)._replace(functions=(name,)) for case in cases]
        if verdict.status in ("failed", "unwritten") and name in STAND_INS:
            steps.append(stand_in(name, script.arrays))
            replaced.append(name)
    if not blamed:
        return
    outcomes = yield from script.run(steps)
    called = (outcome for step, outcome in zip(steps, outcomes, strict=True) if step.functions)
    for name, again in _tried(listed, called).items():
        own, alone = verdicts[name], feedback.judge(script.program, name, again)
        if alone.status == "passed":
            verdicts[name] = own._replace(causes=(), remarks=(), because=blamed[name])
        elif alone.causes and len(alone.causes) <= len(own.causes or alone.causes):
            # Its numbers are from the run in which only its own mistake shows.
            note = words.WITH_STAND_INS.format(len(blamed[name]), others=" and ".join(blamed[name]))
            verdicts[name] = alone._replace(remarks=(note,))


def _notes(
    program: Program, printed: str, troubles: list[Problem], descends: bool
) -> Iterable[str]:
    if commands := program.commands:
        first_line = min(commands)
        is_in_cell = program.locations.find_cell_line(first_line)
        yield (words.SKIPPED_CELL_COMMANDS if is_in_cell else words.SKIPPED_COMMANDS).format(
            len(commands),
            lines=", ".join(map(str, commands)),
            location=program.locations.describe_line(first_line),
            command=textwrap.shorten(commands[first_line], MAX_QUOTED_COMMAND),
        )
    if cells := program.invalid_cells:
        yield words.SKIPPED_CELLS.format(len(cells), problem=cells[0][1])
    missing = dict.fromkeys(p.subject for p in troubles if p.kind == problems.MISSING)
    if missing:
        yield words.WITHOUT_MODULES.format(len(missing), modules=", ".join(missing))
    if any(p.kind == "FileNotFoundError" for p in troubles):
        yield words.NO_FILE
    overflowed = OVERFLOWED.search(printed) or any(p.kind == "OverflowError" for p in troubles)
    trials = (piece.reads for piece in program.pieces if not piece.step.defines)
    if descends and overflowed and "descend" in program.needed_by({n for r in trials for n in r}):
        yield words.OWN_RUN_DIVERGED


def _labelled(transcript: Transcript, listed: list[Case]) -> Transcript:
    """What a call of ours printed is headed by that call."""
    printed = transcript.printed.copy()
    for at, case in enumerate(listed, start=len(printed) - len(listed)):
        if printed[at]:
            printed[at] = "\n".join([words.PRINTED_BY.format(call=case.written), printed[at]])
    return transcript._replace(printed=printed)


def mark(source: str, *, full: bool) -> Task[Marking]:
    """`full` says that the runner is real Python, and not the sandbox's subset of it."""
    try:
        program = Program(source)
    except Problem as problem:
        return Marking({}, problem)
    subset = None if full else SandboxSubset(program)
    broken = dict(subset.excluded) if subset else {}
    defined = [name for name in SIGNATURES if program.defines(name)]
    if subset and program.arrays and any(subset.find_blocker(name, broken) for name in defined):
        return Marking({}, wants_more=True)

    loading = [piece.step for piece in program.pieces if piece.step not in broken]
    listed = [case for name in defined for case in cases(name, source)]
    listed.sort(key=lambda case: bool(case.remark))  # If one never ends, the marks are in.
    script = Script(program, loading, program.arrays and full)
    calls = [script.call(case, quiet=case.edge) for case in listed]
    transcript = Transcript([], [])
    if loading or calls:
        transcript = yield from transcribe(loading + calls, script.arrays, program.locations)
    for step, outcome in zip(loading, transcript.outcomes, strict=False):
        if isinstance(outcome, Problem):
            broken[step] = outcome
    lost = _lost(program, broken)
    outcomes = [_traced(o, lost) for o in transcript.outcomes[len(loading) :]]
    troubles = list(broken.values())
    if subset:
        blockers = {name: subset.find_blocker(name, broken) for name in defined}
        outcomes = [
            blockers[case.function] or subset.classify_outcome(case.function, outcome)
            for case, outcome in zip(listed, outcomes, strict=True)
        ]
        troubles = [*map(subset.classify_top_level, troubles)]
    tries = _tried(listed, outcomes)
    verdicts = {
        name: feedback.judge(program, name, tries[name])
        if name in tries
        else feedback.absent(program, name)
        for name in SIGNATURES
    }

    unrunnable = (problems.STOPPED, problems.LACKING)
    skipped = {step for step, problem in broken.items() if problem.kind in unrunnable}
    needed = (piece.step for piece in program.essential(SIGNATURES))
    script = script._replace(steps=[s._replace(quiet=True) for s in needed if s not in skipped])
    script = yield from _with_lists(script, tries, verdicts)
    yield from _with_stand_ins(script, tries, verdicts)
    _report_own_mutations(program, tries, verdicts)
    if subset and program.arrays and any(map(can_depend_on_arrays, verdicts.values())):
        return Marking({}, wants_more=True)

    own = (p for p in troubles if not getattr(_traced(p, lost), "is_the_runners", False))
    printed = "".join(transcript.printed[: len(loading)])
    notes = _notes(program, printed, troubles, verdicts["descend"].status == "passed")
    found = (*troubles, *(verdict.problem for verdict in verdicts.values()))
    wants_more = not full and any(problem and problem.is_inconclusive for problem in found)
    console = _labelled(transcript, listed).console
    return Marking(verdicts, next(own, None), tuple(notes), console, script, wants_more)
