"""What to tell a learner about one function, from what it gave on each input."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from lab.challenges import problems, words
from lab.challenges.cases import Case
from lab.challenges.jobs import given_names
from lab.challenges.problems import Problem
from lab.challenges.results import MISSHAPEN, MISTYPED, NOTHING, SIGNATURES, Result, matches, spell
from lab.challenges.slips import naming
from lab.challenges.slips.causes import Cause
from lab.challenges.source import Program

#: Unmarked code needs something that this runner lacks, and may well be right.
Status = Literal["passed", "failed", "unwritten", "unmarked"]
#: Advice on an error, by a pattern in Python's own message.
ERRORS = {
    r"for \^|bitwise_xor": words.POWER,
    r"multiply sequence|operand type.*'list'|only concatenate list": words.LIST_ARITHMETIC,
    r"local variable '(mse|gradients|standardize|sum|len|min|max)'": words.SHADOWED,
    r"list indices must be .* float|only integers, slices": words.VALUE_AS_INDEX,
    r"'list' object has no attribute '(mean|std|var|sum|dot|shape|size|T)'": words.LIST_AS_ARRAY,
    r"^UnboundLocalError": words.UNSET,
    r"^IndexError": words.PAST_THE_END,
    r"name '(np|math|sqrt|mean|statistics|random)' is not": words.NOT_IMPORTED,
    r"'(float|int|list|numpy.\w+)' object is not callable": words.NOT_CALLABLE,
}


class Try(NamedTuple):
    case: Case
    wanted: Result
    got: Result | Problem

    @property
    def right(self) -> bool:
        return matches(self.got, self.wanted)

    @property
    def said(self) -> str:
        return str(self.got) if isinstance(self.got, Problem) else spell(self.got)


class Verdict(NamedTuple):
    function: str
    status: Status
    #: The first input that it failed on.
    failed: Try | None = None
    causes: tuple[Cause, ...] = ()
    #: The learner's other functions that are the whole reason for its failure.
    because: tuple[str, ...] = ()
    #: What is true of it without being a cause, or without costing it the pass.
    remarks: tuple[str, ...] = ()

    @property
    def problem(self) -> Problem | None:
        return self.failed.got if self.failed and isinstance(self.failed.got, Problem) else None

    @property
    def stopped(self) -> bool:
        """Whether it failed because a limit fired."""
        return self.problem is not None and self.problem.kind == problems.STOPPED

    @property
    def can_be_rerun(self) -> bool:
        """Whether it failed on an input, and came to an end there."""
        return self.status == "failed" and self.failed is not None and not self.stopped

    @property
    def likely(self) -> str:
        if self.because:
            others = " and ".join(self.because)
            return words.BECAUSE.format(len(self.because), function=self.function, others=others)
        return " ".join(cause.advice for cause in self.causes)

    def lines(self) -> list[str]:
        if self.failed is None:
            return []
        if self.failed.case.checks_mutation:
            return [
                words.INPUT.format(call=self.failed.case.written),
                words.BEFORE_CALL.format(arguments=spell(self.failed.wanted)),
                words.AFTER_CALL.format(arguments=self.failed.said),
            ]
        return [
            words.INPUT.format(call=self.failed.case.written),
            words.EXPECTED.format(result=spell(self.failed.wanted)),
            words.CAME_BACK.format(result=self.failed.said),
        ]


def _usual(tries: Sequence[Try]) -> list[Try]:
    return [tried for tried in tries if not tried.case.edge]


def slips_in(function: str, tries: Sequence[Try]) -> tuple[Cause, ...]:
    usual = [naming.Evidence(t.case.arguments, t.wanted, t.got) for t in _usual(tries)]
    return naming.causes(function, usual)


def _cause(said: tuple[str, str], **values: object) -> Cause:
    return Cause(said[0], said[1].format(**values))


def _of_an_error(function: str, problem: Problem) -> Iterator[Cause]:
    wanted = SIGNATURES[function].parameters
    if problem.kind == problems.STOPPED and problem.detail == "slow":
        yield _cause(words.ENDLESS)
    if problem.kind == NOTHING:
        yield _cause(words.NO_RETURN)
    if problem.kind == MISSHAPEN:
        yield _cause(words.SHAPE, names=", ".join(SIGNATURES[function].fields))
    if problem.kind == MISTYPED:
        yield _cause(words.KIND)
    if re.match(rf"{function}\(\) (takes|missing)", problem.detail) and not problem.line:
        yield _cause(words.PARAMETERS, function=function, names=", ".join(wanted))
    for pattern, said in ERRORS.items():
        if re.search(pattern, f"{problem.kind}: {problem.detail}"):
            yield _cause(said)


def _of_the_source(program: Program, function: str) -> Iterator[Cause]:
    """Mistakes that can be read, and that spoil any result."""
    mine, wanted = program.parameters(function), SIGNATURES[function].parameters
    if sorted(mine) == sorted(wanted) and tuple(mine) != wanted:
        yield _cause(words.PARAMETERS, function=function, names=", ".join(wanted))
    if twice := program.read_twice(function):
        location = program.locations.describe_line(twice[1])
        yield _cause(words.READ_TWICE, name=twice[0], location=location)


def _of_the_flats(program: Program, tries: Sequence[Try]) -> Iterator[Cause]:
    """It names the flats, and is right only when it is given them."""
    flats = given_names()
    named = sorted(program.needed_by([tries[0].case.function]) & flats.keys())
    usual = _usual(tries)
    given = [any(values in t.case.given for values in flats.values()) for t in usual]
    if named and any(given) and given == [t.right for t in usual]:
        yield _cause(words.USES_THE_FLATS, name=named[0])


def _always_zero(tries: Sequence[Try]) -> Iterator[Cause]:
    results = [t.got for t in _usual(tries)]
    for name in tries[0].wanted:
        if all(isinstance(got, dict) and got[name] == 0 for got in results):
            yield _cause(words.ALWAYS_ZERO, name=name)


def _causes(program: Program, tries: Sequence[Try], failed: Try) -> tuple[Cause, ...]:
    function, got = failed.case.function, failed.got
    if failed.case.edge:
        only_sd = matches(got, failed.wanted, ("z", "mean"))  # The edge is values that do not vary.
        return (_cause(words.SD_NOT_ZERO if only_sd else words.NO_SPREAD),)
    found = [*_of_the_flats(program, tries), *_of_the_source(program, function)]
    if isinstance(got, Problem):
        found += _of_an_error(function, got)
    found += _always_zero(tries)
    return slips_in(function, tries) or tuple(found[:1])


def _what_is_right(tries: Sequence[Try]) -> Iterator[str]:
    usual = _usual(tries)
    if right := [f for f in usual[0].wanted if all(matches(t.got, t.wanted, [f]) for t in usual)]:
        yield words.PARTLY_RIGHT.format(len(right), names=" and ".join(right))
    if passes := sum(t.right for t in usual):
        yield words.SOMETIMES_RIGHT.format(right=passes, total=len(usual))


def _remark(tried: Try) -> str:
    template = words.REMARK_OF_A_MUTATION if tried.case.checks_mutation else words.REMARK
    said = template.format(call=tried.case.written, result=tried.said.removesuffix("."))
    return f"{said} {tried.case.remark}"


def find_mutation(tries: Sequence[Try]) -> Try | None:
    """Return the call that shows that the function mutates a list argument, if it does."""
    return next((tried for tried in tries if tried.case.checks_mutation and not tried.right), None)


def describe_mutation(mutation: Try) -> Cause:
    before = mutation.wanted
    names = [name for name in before if not matches(mutation.got, before, [name])]
    return _cause(words.CHANGES_INPUT, names=" and ".join(names))


def _unwritten(program: Program, function: str) -> Verdict:
    if error := program.find_syntax_error(function):
        return Verdict(function, "failed", causes=(_cause(words.INVALID_CELL, problem=error),))
    if (written := program.out_of_reach(function)) is None:
        return Verdict(function, "unwritten")
    said = words.INDENTED if written.col_offset else words.REPLACED
    location = program.locations.describe_line(written.lineno)
    return Verdict(function, "failed", causes=(_cause(said, function=function, location=location),))


def absent(program: Program, function: str) -> Verdict:
    """For a function that the source does not define."""
    near = program.misspelt(function)
    if near and near.name not in SIGNATURES:
        location = program.locations.describe_line(near.lineno)
        cause = _cause(words.MISSPELT, near=near.name, location=location, function=function)
        return Verdict(function, "failed", causes=(cause,))
    return _unwritten(program, function)


def judge(program: Program, function: str, tries: Sequence[Try]) -> Verdict:
    failed = next((t for t in tries if not t.right and not t.case.remark), None)
    if failed is None:
        odd = (t for t in tries if not t.right and getattr(t.got, "detail", "") != problems.UNRUN)
        return Verdict(function, "passed", remarks=tuple(map(_remark, odd)))
    problem = failed.got if isinstance(failed.got, Problem) else None
    if problem and problem.is_the_runners:
        return Verdict(function, "unmarked", failed)
    if problem and problem.kind == "NameError" and problem.subject == function:
        return absent(program, function)
    if problem and problem.kind == "NotImplementedError":
        return Verdict(function, "unwritten")
    if problem and problem.kind == NOTHING and program.is_blank(function):
        return _unwritten(program, function)
    causes = _causes(program, tries, failed)
    remarks = () if causes else tuple(_what_is_right(tries))
    return Verdict(function, "failed", failed, causes, remarks=remarks)
