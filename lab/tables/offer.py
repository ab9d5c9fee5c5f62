"""A table on offer: what was brought, the choices made about it, and how it reads under them."""

import sys
from dataclasses import dataclass, field
from typing import Any

from lab.tables import finding, source, workbook
from lab.tables.account import Account
from lab.tables.options import NO_CODE, Options, Progress, Question
from lab.tables.reading import Reading, read
from lab.tables.source import Source
from lab.tables.table import Field, Table

#: The options that change which table the file holds.
OF_TABLE = {"sheet", "encoding", "separator", "header_line", "last_line"}
#: What a line costs beyond its text: its place in the lists, and a reason if it is skipped.
LINE_BYTES = 150
#: The share of a read that is done once the lines, and then the table, are found.
OPENED, FOUND = 0.3, 0.4


@dataclass
class Offer:
    title: str
    #: A file's bytes, or pasted text.
    content: bytes | str
    options: Options = field(default_factory=Options)
    #: The labels of the columns that the user chose, with their places, by axis.
    chosen: dict[str, tuple[int, str]] = field(default_factory=dict)
    #: The questions so far, by option. They stay on show, so that an answer can be changed.
    asked: dict[str, Question] = field(default_factory=dict)
    source: Source | None = None
    table: Table | None = None
    columns: dict[str, Field] = field(default_factory=dict)
    #: None until it has been read under the present choices.
    outcome: Reading | ValueError | None = None
    account: Account | None = None

    @property
    def weight(self) -> int:
        """The bytes that it holds or, before it is opened, is likely to."""
        if self.source is None:
            return 2 * len(self.content)
        lines = self.source.lines
        return (
            sys.getsizeof(self.content) + sum(map(sys.getsizeof, lines)) + LINE_BYTES * len(lines)
        )

    @property
    def is_workbook(self) -> bool:
        return isinstance(self.content, bytes) and workbook.is_workbook(self.content)

    def release(self) -> None:
        """Let go of the file, whoever still refers to this offer."""
        vars(self).update(vars(Offer(self.title, "")))

    def change(self, option: str, value: Any) -> None:
        if option == "sheet":
            self.options, self.source, self.chosen = Options(), None, {}
        if option == "encoding":
            self.source = None
        if option in OF_TABLE:
            self.table = None
            self._drop_answers()
        self.options, self.outcome = self.options._replace(**{option: value}), None

    def choose(self, axis: str, column: Field) -> None:
        """Choosing the other axis's column swaps the two."""
        other, now = "y" if axis == "x" else "x", self.columns | {axis: column}
        if self.columns.get(other) == column and axis in self.columns:
            now[other] = self.columns[axis]
            if now["x"].labels:  # They cannot be x, which goes back to its default.
                del now["x"]
        self.chosen = {axis: (field.at, field.column.label) for axis, field in now.items()}
        self.outcome = None
        self._drop_answers()

    def _drop_answers(self) -> None:
        """They were about other cells."""
        stale: dict[str, Any] = {o: None for o in self.asked if o not in OF_TABLE}
        stale["missing"] = tuple(code for code in self.options.missing if code != NO_CODE)
        self.options = self.options._replace(**stale)
        self.asked = {option: asked for option, asked in self.asked.items() if option in OF_TABLE}

    def _find(self, progress: Progress) -> Table:
        if self.source:
            sources = iter([self.source])
        elif isinstance(self.content, str):
            sources = iter([source.from_text(self.content)])
        else:
            sources = source.from_file(self.content, self.options)
        self.source, found = finding.locate(sources, self.options)
        progress(OPENED)
        if isinstance(found, ValueError):
            raise found
        return found

    def _read(self, progress: Progress) -> Reading:
        self.columns = {}
        self.table = self.table or self._find(progress)
        known = {(field.at, field.column.label): field for field in self.table.fields}
        self.columns = {axis: known[key] for axis, key in self.chosen.items() if key in known}
        x, y = self.table.pair(self.columns.get("x"), self.columns.get("y"))
        self.columns = {"x": x, "y": y}
        return read(
            self.table, x, y, self.title, self.options, lambda s: progress(FOUND + (1 - FOUND) * s)
        )

    def work(self, progress: Progress) -> None:
        """Bring `outcome` and `account` up to date, repeating only what the last change undid."""
        try:
            outcome: Reading | ValueError = self._read(progress)
        except ValueError as problem:
            # Its traceback would hold on to every column that was being read.
            outcome, problem.__context__ = problem.with_traceback(None), None
        if isinstance(outcome, Question):
            self.asked[outcome.option] = outcome
        self.account = self.source and Account(self.source, self.table, outcome)
        self.outcome = outcome
