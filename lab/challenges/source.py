"""Reading a learner's source without running it."""

import ast
import builtins
import copy
import difflib
import re
import sys
import threading
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from lab.challenges import problems, words
from lab.challenges.ipython_syntax import FOREIGN_CELL, split_cells, strip_commands
from lab.challenges.jobs import Step
from lab.challenges.line_locations import CELL_HEADER_PATTERN, LineLocations
from lab.challenges.problems import Problem

MAX_SOURCE = 20_000
#: Libraries that only draw. A function that also plots can be marked without them.
DRAWING = ("matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly")
#: Real Python can read what these return only once.
ONE_SHOT = ("zip", "enumerate", "reversed", "map", "filter")
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
#: A trial run such as `z, mean, sd = …` may take a function's name. It is given back for marking.
KEEP = "try:\n    _kept_{0} = {0}\nexcept NameError:\n    _kept_{0} = None"
GIVE_BACK = """
try:
    if _kept_{0} and (isinstance({0}, (int, float, list, tuple, str)) or hasattr({0}, "shape")):
        {0} = _kept_{0}
except NameError:
    pass
"""

# The warning filters are the whole process's, so one thread at a time may swap them.
_parsing = threading.Lock()


def parse(source: str) -> ast.Module:
    try:
        with _parsing, warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except SyntaxError as error:
        if "\0" in source:
            raise Problem(words.UNREADABLE, kind=problems.UNREAD) from None
        raise problems.unparsed(error) from None
    except ValueError, RecursionError, MemoryError:
        raise Problem(words.UNREADABLE, kind=problems.UNREAD) from None


class ParsedSource(NamedTuple):
    """A source with its IPython commands and invalid cells blanked, and its syntax tree."""

    text: str
    tree: ast.Module
    #: The text of each skipped command, by line number.
    commands: dict[int, str]
    #: The text of each skipped cell, and its syntax error.
    invalid_cells: list[tuple[str, Problem]]


def _parse_cells(cells: list[str]) -> ParsedSource:
    """Skip each cell that does not parse, as a notebook does. Raise if no code remains."""
    texts, commands, invalid_cells = list[str](), dict[int, str](), list[tuple[str, Problem]]()
    first_line = 1
    for cell in cells:
        text, cell_commands = strip_commands(cell, first_line)
        blank = "\n" * cell.count("\n")
        if cell_commands and FOREIGN_CELL.match(cell_commands[line := min(cell_commands)]):
            text, cell_commands = blank, {line: cell_commands[line]}
        # A syntax error's text may cite a line too, which in a notebook must count from the cell.
        is_notebook_cell = CELL_HEADER_PATTERN.match(cell)
        try:
            parse(text.partition("\n")[2] if is_notebook_cell else "\n" * (first_line - 1) + text)
        except Problem as problem:
            if is_notebook_cell and problem.line:
                problem.line = first_line + problem.line
            invalid_cells.append((cell, problem))
            text = blank
        texts.append(text)
        commands |= cell_commands
        first_line += len(blank)
    tree = parse(text := "".join(texts))
    if invalid_cells and not tree.body:
        raise invalid_cells[0][1]
    return ParsedSource(text, tree, commands, invalid_cells)


def parse_notebook_code(source: str) -> ParsedSource:
    """Parse `source`, which may hold IPython commands and cells. Valid Python is unchanged."""
    with suppress(Problem):
        return ParsedSource(source, parse(source), {}, [])
    cells = split_cells(source)
    if len(cells) == 1 or not FOREIGN_CELL.search(source):
        text, commands = strip_commands(source)
        try:
            return ParsedSource(text, parse(text), commands, [])
        except Problem:
            if len(cells) == 1:
                raise
    return _parse_cells(cells)


def imported_by(node: ast.AST) -> list[str]:
    if isinstance(node, ast.ImportFrom):
        return [(node.module or "").split(".")[0]]
    return [a.name.split(".")[0] for a in node.names] if isinstance(node, ast.Import) else []


def _bound(node: ast.AST) -> str | None:
    if isinstance(node, ast.alias):
        return node.asname or node.name.split(".")[0]
    if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        return node.id
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return node.name
    return node.arg if isinstance(node, ast.arg) else None


class Piece(NamedTuple):
    """A top-level statement, or several that share a line."""

    step: Step
    #: The global names that it sets or may change, and those that it reads.
    sets: frozenset[str]
    reads: frozenset[str]
    statements: Sequence[ast.stmt] = ()


def _piece(statements: list[ast.stmt], code: str, line: int) -> Piece:
    first, nodes = statements[0], [node for top in statements for node in ast.walk(top)]
    bound = {name for node in nodes if (name := _bound(node))}
    reads = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    if isinstance(first, ast.FunctionDef | ast.ClassDef):
        shared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
        sets, reads = {first.name}, reads - bound | shared
    else:
        parts = (n.value for n in nodes if isinstance(n, ast.Attribute | ast.Subscript))
        sets = bound | {part.id for part in parts if isinstance(part, ast.Name)}
    calls = any(isinstance(node, ast.Call) for node in nodes)
    defines = all(
        isinstance(top, DEFINITIONS) or (isinstance(top, ast.Assign | ast.AnnAssign) and not calls)
        for top in statements
    )
    draws = defines and any(module in DRAWING for module in imported_by(first))
    step = Step(code, line, defines=defines, inert=tuple(sorted(bound)) if draws else ())
    return Piece(step, frozenset(sets), frozenset(reads), statements)


class Program:
    """A learner's source, or a Problem if it cannot be read."""

    def __init__(self, source: str) -> None:
        if len(source) > MAX_SOURCE:
            raise Problem(words.TOO_LONG.format(most=MAX_SOURCE), kind=problems.UNREAD)
        source = re.sub("\r\n?", "\n", source.removeprefix("\ufeff"))
        self.locations = LineLocations(source)
        try:
            parsed = parse_notebook_code(source)
        except Problem as problem:
            self.locations.locate_problem(problem)
            raise
        for _, error in parsed.invalid_cells:
            self.locations.locate_problem(error)
        self._source, self.tree, self.commands, self.invalid_cells = parsed
        self._functions = {d.name: d for d in self.tree.body if isinstance(d, ast.FunctionDef)}

    @cached_property
    def modules(self) -> frozenset[str]:
        return frozenset(module for node in ast.walk(self.tree) for module in imported_by(node))

    @property
    def arrays(self) -> bool:
        return "numpy" in self.modules

    @cached_property
    def pieces(self) -> list[Piece]:
        """They are run one by one, so that one which fails leaves the others."""
        lines, groups = self._source.split("\n"), list[list[ast.stmt]]()
        for statement in self.tree.body:
            if not groups or groups[-1][-1].end_lineno != statement.lineno:
                groups.append([])
            groups[-1].append(statement)

        def cut(group: list[ast.stmt]) -> Piece:
            first = min(n.lineno for n in (group[0], *getattr(group[0], "decorator_list", ())))
            return _piece(group, "\n".join(lines[first - 1 : group[-1].end_lineno]), first)

        def split_imports(piece: Piece) -> list[Piece]:
            """Give each module of `import a, b` a piece, so that a missing one spares the rest."""
            match piece.statements:
                case [ast.Import(names=[_, _, *_]) as statement]:
                    imports = (copy.replace(statement, names=[alias]) for alias in statement.names)
                    return [_piece([one], ast.unparse(one), piece.step.line) for one in imports]
            return [piece]

        def ours(code: str, name: str) -> Piece:
            return Piece(Step(code.format(name), defines=True), frozenset(), frozenset())

        calls = (node.func for node in ast.walk(self.tree) if isinstance(node, ast.Call))
        functions = {getattr(called, "id", "") for called in calls} | self._functions.keys()
        pieces, known, taken = list[Piece](), set(vars(builtins)), set[str]()
        for group in groups:
            piece = cut(group)
            if isinstance(group[0], DEFINITIONS):
                known |= piece.sets
                taken -= piece.sets
            else:
                pieces += [ours(KEEP, name) for name in piece.sets & functions & known - taken]
                taken |= piece.sets & functions & known
            pieces += split_imports(piece)
        return pieces + [ours(GIVE_BACK, name) for name in taken]

    def needed_by(self, names: Iterable[str]) -> set[str]:
        """These names, and every global one that they depend on."""
        found = set(names)
        pending, setters = list(found), self._setters
        while pending:
            for piece in setters.get(pending.pop(), ()):
                pending += piece.reads - found
                found |= piece.reads
        return found

    def find_definitions(self, function: str) -> list[ast.FunctionDef]:
        """Return the top-level definitions of `function` and of the functions that it uses."""
        needed = self.needed_by([function])
        return [definition for name, definition in self._functions.items() if name in needed]

    @cached_property
    def global_names(self) -> set[str]:
        """The names in `global` statements."""
        statements = (node for node in ast.walk(self.tree) if isinstance(node, ast.Global))
        return {name for statement in statements for name in statement.names}

    @cached_property
    def _setters(self) -> dict[str, list[Piece]]:
        setters: dict[str, list[Piece]] = {}
        for piece in self.pieces:
            for name in piece.sets - self._imported if not piece.step.defines else piece.sets:
                setters.setdefault(name, []).append(piece)
        return setters

    @cached_property
    def _imported(self) -> set[str | None]:
        """To use a module, as in np.mean, is not to change it."""
        return {_bound(node) for node in ast.walk(self.tree) if isinstance(node, ast.alias)}

    def essential(self, functions: Iterable[str]) -> Iterator[Piece]:
        """The pieces that these functions cannot do without: not the learner's own trial runs."""
        needed = self.needed_by(functions)
        wanted = {piece.step.line for name in needed for piece in self._setters.get(name, ())}
        for piece in self.pieces:
            imports = "import" in piece.step.code and piece.sets & needed
            if self.global_names or imports or piece.step.defines or piece.step.line in wanted:
                yield piece

    def defines(self, name: str) -> bool:
        """Or may do, through `from another_file import *`."""
        return name in self._setters or name in self._imported or self._imports_a_file_whole

    @cached_property
    def _imports_a_file_whole(self) -> bool:
        imports = (node for node in ast.walk(self.tree) if isinstance(node, ast.ImportFrom))
        whole = {imported_by(node)[0] for node in imports if node.names[0].name == "*"}
        return bool(whole - {"numpy", *DRAWING} - sys.stdlib_module_names)

    def is_blank(self, function: str) -> bool:
        """Whether its body is only a docstring, `...`, `pass` or a bare return."""
        return function in self._functions and _is_blank(self._functions[function])

    def out_of_reach(self, function: str) -> ast.FunctionDef | None:
        """A written definition that is indented, or that a later one replaces."""
        found = (node for node in ast.walk(self.tree) if isinstance(node, ast.FunctionDef))
        return next((d for d in found if d.name == function and not _is_blank(d)), None)

    def find_syntax_error(self, function: str) -> Problem | None:
        """Return the error of the last skipped cell that has a `def` of `function`."""
        header = re.compile(rf"^def +{function}\b", re.MULTILINE)
        return next(
            (error for cell, error in self.invalid_cells[::-1] if header.search(cell)), None
        )

    def parameters(self, function: str) -> list[str]:
        found = self._functions.get(function)
        return [argument.arg for argument in found.args.args] if found else []

    def misspelt(self, function: str) -> ast.FunctionDef | None:
        """A definition whose name is nearly this one."""
        alike = {name.lower(): found for name, found in self._functions.items()}
        near = difflib.get_close_matches(function, alike, 1, 0.8)
        return alike[near[0]] if near else None

    def read_twice(self, function: str) -> tuple[str, int] | None:
        """The name and line of a generator or a zip that this function reads more than once."""
        nodes = list(ast.walk(self._functions[function])) if function in self._functions else []
        loops = [n for n in nodes if isinstance(n, ast.For | ast.While)]
        names = [n for n in nodes if isinstance(n, ast.Name)]
        stores = Counter(n.id for n in names if isinstance(n.ctx, ast.Store))
        for made in (n for n in nodes if isinstance(n, ast.Assign) and _is_one_shot(n.value)):
            if stores[name := getattr(made.targets[0], "id", "")] != 1:
                continue
            reads = [n.lineno for n in names if n.id == name and isinstance(n.ctx, ast.Load)]
            if len(reads) > 1 or any(
                made.lineno < loop.lineno < read <= (loop.end_lineno or 0)
                for loop in loops
                for read in reads
            ):
                return name, made.lineno
        return None


def _is_blank(definition: ast.FunctionDef) -> bool:
    return all(
        isinstance(statement, ast.Pass)
        or (
            isinstance(statement, ast.Expr | ast.Return)
            and isinstance(statement.value, ast.Constant | None)
        )
        for statement in definition.body
    )


def _is_one_shot(value: ast.expr) -> bool:
    called = value.func if isinstance(value, ast.Call) else None
    return isinstance(value, ast.GeneratorExp) or getattr(called, "id", None) in ONE_SHOT
