"""Separate what the sandbox can decide about a program from what only full Python can."""

import ast
from collections.abc import Mapping

from lab.challenges import problems
from lab.challenges.allowlist import Allowlist
from lab.challenges.feedback import Verdict
from lab.challenges.jobs import Step
from lab.challenges.loops import has_infinite_loop
from lab.challenges.problems import Problem
from lab.challenges.source import DRAWING, Program

#: Exceptions that depend on an interpreter's limits.
RESOURCE_ERRORS = ("RecursionError", "MemoryError")


class SandboxSubset:
    """The part of one program that runs in the sandbox."""

    def __init__(self, program: Program) -> None:
        self._program, allowlist = program, Allowlist(program.tree)
        #: The top-level statements outside the allowlist, which are not run.
        self.excluded = {
            piece.step: self._build_unsupported_problem(piece.step.line)
            for piece in program.pieces
            if not allowlist.is_allowed(piece.statements)
        }
        self._speculative_lines = allowlist.iterators.speculative_lines

    def _build_unsupported_problem(self, line: int | None) -> Problem:
        return self._program.locations.locate_problem(problems.raised(problems.LACKING, "", line))

    def is_inconclusive(self, problem: Problem) -> bool:
        """Return whether full Python may run the same code without `problem`."""
        if problem.kind == problems.STOPPED:
            return problem.detail != "flood"
        if problem.kind == problems.MISSING:
            return False
        if problem.kind in (problems.LACKING, *RESOURCE_ERRORS):
            return True
        # Code that imports NumPy is given arrays in full Python, and lists in the sandbox.
        return self._program.arrays or problem.line in self._speculative_lines

    def find_blocker(self, function: str, failures: Mapping[Step, Problem]) -> Problem | None:
        """Return the inconclusive one of `failures` in a statement that `function` depends on."""
        needed = self._program.needed_by([function])
        for piece in self._program.pieces:
            if (problem := failures.get(piece.step)) and self.is_inconclusive(problem):
                is_import = isinstance(piece.statements[0], ast.Import | ast.ImportFrom)
                shared = () if is_import else self._program.global_names
                if {*piece.sets, *shared} & {*needed, "*"}:
                    return problem.as_inconclusive()
        return None

    def classify_top_level(self, problem: Problem) -> Problem:
        """Return the problem of a top-level statement, as inconclusive where it may be Monty's.

        An exceeded limit is reported as it is, since that costs no mark.
        """
        is_limit = problem.kind in (problems.STOPPED, *RESOURCE_ERRORS)
        return (
            problem.as_inconclusive() if self.is_inconclusive(problem) and not is_limit else problem
        )

    def classify_outcome(self, function: str, outcome: object) -> object:
        """Return the outcome of a call of `function`, as inconclusive where it may be Monty's."""
        if not isinstance(outcome, Problem):
            return outcome
        if outcome.is_the_runners and outcome.subject in DRAWING:  # Full Python stubs these.
            return self._build_unsupported_problem(outcome.line)
        definitions = self._program.find_definitions(function)
        if outcome.kind == problems.STOPPED and any(map(has_infinite_loop, definitions)):
            return outcome
        return outcome.as_inconclusive() if self.is_inconclusive(outcome) else outcome


def can_depend_on_arrays(verdict: Verdict) -> bool:
    """Return whether a function that was given lists may get another verdict with arrays."""
    return verdict.status == "unmarked" or (verdict.can_be_rerun and not verdict.likely)
