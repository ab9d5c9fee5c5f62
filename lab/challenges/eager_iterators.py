"""Decide where Monty's eager iterators give the same results as CPython's lazy ones.

Monty evaluates a generator expression, `zip`, `enumerate` and `reversed` to a list at once. That
cannot be observed if the iterator is consumed once, before anything that it reads has changed.
"""

import ast
from enum import Enum, auto
from functools import cache

from lab.challenges.syntax_index import SyntaxIndex

EAGER_BUILTINS = ("zip", "enumerate", "reversed")
#: These exhaust their first argument, and treat a list and an iterator alike.
FULL_CONSUMERS = (
    *("sum", "min", "max", "list", "tuple", "set", "dict", "sorted", ".join", ".extend"),
    *("math.fsum", "math.prod", "math.sumprod", "statistics.mean", "statistics.fmean"),
    *("statistics.pstdev", "statistics.pvariance", "functools.reduce"),
)
#: These can stop before the end of their argument.
SHORT_CIRCUITS = ("any", "all")
#: These return an iterator over their arguments, and can stop before the end of one.
ADAPTERS = ("zip", "enumerate", "map", "filter", "itertools.starmap")
#: Builtins with no side effect. Every function of `math` has none too.
PURE_BUILTINS = ("abs", "float", "isinstance", "len", "range", "round", "type", *EAGER_BUILTINS)
#: How many adapters and variables, and how many statements, an iterator is followed through.
#: The limit keeps the analysis linear in the size of the source.
MAX_DISTANCE = 8


class Consumption(Enum):
    FULL = auto()
    #: CPython may evaluate only some items, or evaluate them between other statements.
    PARTIAL = auto()
    UNKNOWN = auto()


def _collect_names(node: ast.AST) -> set[str]:
    return {child.id for child in ast.walk(node) if isinstance(child, ast.Name)}


class IteratorAnalysis:
    def __init__(self, index: SyntaxIndex) -> None:
        self._index = index
        #: The lines of the allowed generator expressions of which CPython may skip some items.
        #: An exception that Monty raises on one of these lines may not occur in CPython.
        self.speculative_lines = set[int]()
        # Many iterators can share one assignment or loop.
        self._get_only_use = cache(self._find_only_use)
        self._get_loop_changes = cache(self._find_loop_changes)

    def is_eager_safe(self, iterator: ast.GeneratorExp | ast.Call) -> bool:
        """Return whether evaluating `iterator` eagerly leaves the program's results unchanged."""
        consumption = self._find_consumption(iterator)
        if consumption is not Consumption.PARTIAL or isinstance(iterator, ast.Call):
            return consumption is not Consumption.UNKNOWN
        self.speculative_lines.update(range(iterator.lineno, (iterator.end_lineno or 0) + 1))
        return all(map(self._is_pure, ast.walk(iterator)))

    def _is_pure(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Call):
            name = self._index.resolve(node.func) or ""
            return name in PURE_BUILTINS or name.startswith("math.")
        return not isinstance(node, ast.NamedExpr)

    def _find_consumption(self, iterator: ast.expr) -> Consumption:
        """Follow `iterator` through adapters and variables to the code that consumes it."""
        parents, node, consumption = self._index.parents, iterator, Consumption.FULL
        for _ in range(MAX_DISTANCE):
            match parent := parents[node]:
                case ast.Call(func=function, args=arguments) if node in arguments:
                    name = self._index.resolve(function)
                    if name in SHORT_CIRCUITS:
                        return Consumption.PARTIAL
                    if name not in ADAPTERS:
                        return (
                            consumption
                            if _is_exhausted(name, parent, node)
                            else Consumption.UNKNOWN
                        )
                    node, consumption = parent, Consumption.PARTIAL
                case ast.comprehension(iter=source) if source is node:
                    if not isinstance(owner := parents[parent], ast.GeneratorExp):
                        return consumption
                    node = owner
                case ast.Starred() | ast.Assign(targets=[ast.Tuple() | ast.List()]):
                    return consumption
                case ast.Assign(targets=[ast.Name()]) if use := self._get_only_use(parent):
                    node = use
                case ast.For() if not self._get_loop_changes(parent) & _collect_names(iterator):
                    return Consumption.PARTIAL
                case _:
                    break
        return Consumption.UNKNOWN

    def _find_only_use(self, assignment: ast.Assign) -> ast.Name | None:
        """Return the only read of the variable, if it runs once and before its inputs change."""
        parents, (target,) = self._index.parents, assignment.targets
        scope = block = parents[assignment]
        while not isinstance(scope, ast.FunctionDef | ast.Module):
            scope = parents[scope]
        occurrences = self._index.occurrences[scope, getattr(target, "id", "")]
        uses = [name for name in occurrences if name is not target]
        if len(uses) != 1:
            return None
        node: ast.AST = uses[0]
        while not isinstance(node, ast.stmt):
            if not _is_evaluated_once(parents[node], node):
                return None
            node = parents[node]
        body: list[ast.stmt] = getattr(block, "body", [])
        following = body[body.index(assignment) + 1 :][:MAX_DISTANCE] if assignment in body else []
        if node not in following:
            return None
        inputs = _collect_names(assignment.value)
        for statement in following[: following.index(node)]:
            is_pure = isinstance(statement, ast.Assign) and all(
                map(self._is_pure, ast.walk(statement))
            )
            if not is_pure or inputs & self._find_changed_names(statement, None):
                return None
        return uses[0]

    def _find_loop_changes(self, loop: ast.For) -> set[str]:
        """Return the names that the body of `loop` changes, other than at the current item."""
        counter = None
        match loop:
            case ast.For(ast.Tuple([ast.Name(name), _]), ast.Call(function, [source], [])):
                is_in_order = "reversed" not in _collect_names(source)
                if self._index.resolve(function) == "enumerate" and is_in_order:
                    counter = name
        return {name for line in loop.body for name in self._find_changed_names(line, counter)}

    def _find_changed_names(self, statement: ast.stmt, counter: str | None) -> set[str]:
        """Return the names that `statement` rebinds or mutates, except at the index `counter`."""
        changed = set[str]()
        for node in ast.walk(statement):
            match node:
                case ast.Name(id=name, ctx=ast.Store()):
                    changed.add(name)
                case ast.Subscript(ast.Name(), ast.Name(id=name)) if name == counter:
                    pass
                case ast.Subscript(value, ctx=ast.Store()) | ast.Attribute(value, ctx=ast.Store()):
                    changed |= _collect_names(value)
                case ast.Call(ast.Attribute(value=ast.Name(id=name), attr=method)):
                    if name not in self._index.modules and method not in ("index", "count"):
                        changed.add(name)
        return changed


def _is_exhausted(name: str | None, call: ast.Call, argument: ast.expr) -> bool:
    """Return whether `call` of the function `name` exhausts `argument`."""
    if name in ("min", "max") and len(call.args) > 1:
        return False
    positions = {"functools.reduce": slice(1, 2), "math.sumprod": slice(2)}.get(
        name or "", slice(1)
    )
    return name in FULL_CONSUMERS and argument in call.args[positions]


def _is_evaluated_once(parent: ast.AST, child: ast.AST) -> bool:
    """Return whether each evaluation of `parent` evaluates `child` exactly once."""
    if isinstance(parent, ast.comprehension):
        return child is parent.iter
    if isinstance(parent, ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp):
        return child is parent.generators[0]
    return not isinstance(parent, ast.IfExp | ast.BoolOp | ast.Lambda | ast.While)
