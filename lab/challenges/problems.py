"""Why a piece of learner code gave no result."""

import re
import traceback
from difflib import get_close_matches

from lab.challenges import words

#: The error that the sandbox reports for what real Python has and it has not.
LACKING = "Lacking"
MISSING = "ModuleNotFoundError"
#: Stands in place of an error for a limit that fired.
STOPPED = "Stopped"
#: Its detail, for a step that was left out because another was stopped.
UNRUN = "unrun"
#: A source that was not even read, and so is neither right nor wrong.
UNREAD = "Unread"
#: A missing module whose name is nearly one of these is a slip, and not the runner's lack.
USUAL_MODULES = ("math", "numpy", "random", "statistics")


class Problem(Exception):
    def __init__(
        self, message: str, line: int | None = None, kind: str = "", detail: str = ""
    ) -> None:
        super().__init__(message)
        self.message, self.line = message, line
        #: In a notebook, the number of the code cell that holds `line`, and the line within it.
        self.cell_line: tuple[str, int] | None = None
        #: What Python itself said, if the code raised an exception.
        self.kind, self.detail = kind, detail
        #: Whether it occurred in the sandbox, and may not occur in full Python.
        self.is_inconclusive = kind == LACKING

    def as_inconclusive(self) -> Problem:
        problem = Problem(self.message, self.line, self.kind, self.detail)
        problem.is_inconclusive, problem.cell_line = True, self.cell_line
        return problem

    def __str__(self) -> str:
        if not self.line:
            return self.message
        if self.cell_line:
            cell, line = self.cell_line
            return words.ON_CELL_LINE.format(cell=cell, line=line, message=self.message)
        return words.ON_LINE.format(line=self.line, message=self.message)

    @property
    def subject(self) -> str:
        """The name or module that Python could not find."""
        quoted = re.search(r"'(\w+)", self.detail)
        return quoted[1] if quoted else ""

    @property
    def is_the_runners(self) -> bool:
        """Whether the same code could well work in another Python."""
        return self.is_inconclusive or self.kind == MISSING


def raised(kind: str, detail: str, line: int | None) -> Problem:
    """An exception in learner code."""
    problem = Problem(f"{kind}: {detail}".removesuffix(": "), line, kind, detail)
    near = kind == MISSING and get_close_matches(problem.subject.lower(), USUAL_MODULES, 1, 0.85)
    if near and near != [problem.subject]:
        message = words.MISSPELT_MODULE.format(module=problem.subject, near=near[0])
        return Problem(message, line, "ImportError", detail)
    said = {
        LACKING: words.LACKING,
        MISSING: words.NO_MODULE.format(module=problem.subject),
        "RecursionError": words.RECURSION,
        "EOFError": words.NO_INPUT,
        "MemoryError": words.NO_MEMORY,
    }
    return Problem(said.get(kind, problem.message), line, kind, detail)


def unparsed(error: SyntaxError) -> Problem:
    """Python's own message; and advice, for what is pasted from a page."""
    # Only as it is printed does it say which keyword was meant.
    said = [traceback.format_exception_only(error)[-1].strip()]
    if re.match("invalid (non-printable )?character", error.msg):
        said.append(words.PASTED)
    elif (error.text or "").startswith("{\\rtf"):
        return Problem(words.RICH_TEXT, kind=UNREAD)
    return Problem(". ".join(said), error.lineno)


def stopped(why: object, seconds: object, function: str | None, line: int | None) -> Problem:
    """A limit that fired in this function or, with none, on this line."""
    limit = f"{seconds:.0f}" if isinstance(seconds, int | float) and 0 < seconds < 1e4 else "?"
    if why != "slow":
        message = words.STOPS.get(str(why), words.STOPS["crashed"])
    elif function:
        message = words.SLOW_FUNCTION.format(function=function, seconds=limit)
    else:
        message = words.SLOW_CODE.format(seconds=limit)
    return Problem(message, line, STOPPED, str(why))
