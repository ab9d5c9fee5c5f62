"""Name a line of a source as its author sees it: in a notebook, by code cell and line."""

import re
from bisect import bisect_left

from lab.challenges import words
from lab.challenges.ipython_syntax import CELL_MARKER
from lab.challenges.problems import Problem

#: The line before each cell in a notebook's source. It is followed by the cell's number, from 1.
CELL_HEADER = f"{CELL_MARKER} code_cell="
CELL_HEADER_PATTERN = re.compile(rf"{CELL_HEADER}(\d+)$", re.MULTILINE)


class LineLocations:
    """The notebook cell of each line of `source`. A plain file has no cells."""

    def __init__(self, source: str) -> None:
        #: The line number of each cell header, and its cell number.
        self._headers = [
            (line, header[1])
            for line, text in enumerate(source.split("\n"), start=1)
            if (header := CELL_HEADER_PATTERN.match(text))
        ]

    def find_cell_line(self, line: int) -> tuple[str, int] | None:
        """Return the cell number of `line` and its line number in that cell, if it is in one."""
        if not (header_count := bisect_left(self._headers, (line,))):
            return None
        header_line, cell_number = self._headers[header_count - 1]
        return cell_number, line - header_line

    def describe_line(self, line: int) -> str:
        """Return "line 39", or in a notebook "line 2 of code cell 3"."""
        if location := self.find_cell_line(line):
            return words.CELL_LINE.format(cell=location[0], line=location[1])
        return words.FILE_LINE.format(line=line)

    def locate_problem(self, problem: Problem) -> Problem:
        """Set the `cell_line` of `problem`, and return `problem`."""
        problem.cell_line = self.find_cell_line(problem.line) if problem.line else None
        return problem
