"""The subset of Python that runs in Monty. Any other statement runs only in full Python.

tests/unit/challenges/test_allowlist.py compares each entry with CPython.
"""

import ast
import builtins
import collections
import functools
import itertools
import sys
from collections.abc import Iterable
from importlib import import_module
from types import FunctionType

from lab.challenges.eager_iterators import EAGER_BUILTINS, IteratorAnalysis
from lab.challenges.syntax_index import SyntaxIndex

NODES = (
    *(ast.FunctionDef, ast.ClassDef, ast.Lambda, ast.arguments, ast.arg, ast.Return),
    *(ast.Import, ast.ImportFrom, ast.alias, ast.Global, ast.Nonlocal),
    *(ast.Assign, ast.AugAssign, ast.AnnAssign, ast.NamedExpr, ast.Expr, ast.Pass),
    *(ast.If, ast.IfExp, ast.For, ast.While, ast.Break, ast.Continue, ast.With, ast.withitem),
    *(ast.Try, ast.ExceptHandler, ast.Raise, ast.Assert),
    *(ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.Compare, ast.Call, ast.keyword, ast.Starred),
    *(ast.Name, ast.Constant, ast.Attribute, ast.Subscript, ast.Slice),
    *(ast.JoinedStr, ast.FormattedValue, ast.List, ast.Tuple, ast.Dict, ast.Set),
    *(ast.ListComp, ast.DictComp, ast.SetComp, ast.GeneratorExp, ast.comprehension),
    *(ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow, ast.BitXor),
    *(ast.And, ast.Or, ast.Not, ast.UAdd, ast.USub, ast.Load, ast.Store),
    *(ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Is, ast.IsNot, ast.In, ast.NotIn),
)
BUILTINS = (
    *("abs", "all", "any", "bool", "dict", "divmod", "enumerate", "filter", "float", "format"),
    *("int", "isinstance", "len", "list", "map", "max", "min", "object", "pow", "print", "range"),
    *("repr", "reversed", "round", "set", "sorted", "str", "sum", "tuple", "type", "zip"),
    *("exit", "input", "open", "quit", "__name__"),
    *("ArithmeticError", "AssertionError", "Exception", "FileNotFoundError", "ImportError"),
    *("IndexError", "KeyError", "NameError", "NotImplementedError", "OSError", "OverflowError"),
    *("RuntimeError", "TypeError", "ValueError", "ZeroDivisionError"),
)
#: The attributes of each module. One with none can be imported and left unused.
MODULES: dict[str, tuple[str, ...]] = {
    "math": (
        *("ceil", "copysign", "cos", "dist", "e", "exp", "fabs", "floor", "fsum", "hypot", "inf"),
        *("isclose", "isfinite", "isinf", "isnan", "log", "log10", "log2", "nan", "pi", "pow"),
        *("prod", "sin", "sqrt", "sumprod", "tanh"),
    ),
    "statistics": ("fmean", "mean", "median", "pstdev", "pvariance", "stdev", "variance"),
    "itertools": (
        *("accumulate", "chain", "combinations", "count", "cycle", "islice", "pairwise", "repeat"),
        *("starmap", "takewhile", "zip_longest"),
    ),
    "functools": ("partial", "reduce"),
    "collections": ("namedtuple",),
    "dataclasses": ("dataclass", "field"),
    "copy": ("copy", "deepcopy"),
    "random": ("choice", "gauss", "randint", "random", "sample", "seed", "shuffle", "uniform"),
    "time": ("perf_counter", "sleep", "time"),
    "typing": (
        *("Any", "Callable", "Dict", "Iterable", "List", "Optional", "Sequence", "Tuple", "Union"),
    ),
    "__future__": ("annotations",),
    **dict.fromkeys(("csv", "json", "os", "re", "sys"), ()),
}
#: Methods of built-in types. Monty can call them, but has no bound method objects.
METHODS = (
    *("append", "clear", "copy", "count", "extend", "index", "insert", "pop", "remove"),
    *("reverse", "sort", "add", "get", "items", "keys", "update", "values"),
    *("format", "join", "lower", "split", "strip", "upper"),
)
#: The keyword arguments of library functions and, after a dot, of methods. None allows any.
KEYWORDS: dict[str, tuple[str, ...] | None] = {
    "print": ("end", "flush", "sep"),
    "sum": ("start",),
    "enumerate": ("start",),
    "zip": ("strict",),
    "round": ("ndigits",),
    "open": ("encoding", "mode"),
    "math.isclose": ("abs_tol", "rel_tol"),
    "itertools.accumulate": ("initial",),
    "itertools.count": ("start", "step"),
    "dataclasses.dataclass": ("frozen",),
    "dataclasses.field": ("default", "default_factory"),
    **dict.fromkeys(("min", "max"), ("default", "key")),
    **dict.fromkeys(("sorted", ".sort"), ("key", "reverse")),
    **dict.fromkeys(("dict", "functools.partial", ".format", ".update")),
}
SPECIAL_METHODS = ("__init__", "__repr__", "__str__", "__call__")
#: Every attribute of the values that allowlisted code can create. Any other attribute is the
#: learner's own, or raises AttributeError in both interpreters.
BUILTIN_ATTRIBUTES = frozenset(
    attribute
    for value_type in (
        *(list, dict, set, str, int, float, complex, range, type, FunctionType, OSError),
        *(collections.namedtuple("Row", ()), functools.partial, itertools.chain),
    )
    for attribute in dir(value_type)
)


def _is_dunder(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def _is_third_party(module: str) -> bool:
    """Return whether importing `module` fails in Monty and in Pyodide alike."""
    return module.partition(".")[0] not in {*sys.stdlib_module_names, "numpy"}


def _is_member_allowed(qualified_name: str) -> bool:
    """Return whether a builtin or `module.attribute` is allowlisted, or is missing in CPython."""
    module, _, name = qualified_name.rpartition(".")
    if not module:
        return name in BUILTINS
    if module not in MODULES:
        return _is_third_party(module)
    return name in MODULES[module] or not hasattr(import_module(module), name)


class Allowlist:
    """Checks the statements of one module against the tables above."""

    def __init__(self, tree: ast.Module) -> None:
        self._index = SyntaxIndex(tree, MODULES)
        self.iterators = IteratorAnalysis(self._index)

    def is_allowed(self, statements: Iterable[ast.stmt]) -> bool:
        pending: list[ast.AST] = [*statements]
        while pending:
            node = pending.pop()
            if not (isinstance(node, NODES) and self._is_node_allowed(node)):
                return False
            # Neither runner evaluates an annotation.
            annotations = getattr(node, "annotation", None), getattr(node, "returns", None)
            pending += (child for child in ast.iter_child_nodes(node) if child not in annotations)
        return True

    def _is_node_allowed(self, node: ast.AST) -> bool:
        match node:
            case ast.Import() | ast.ImportFrom():
                return self._is_import_allowed(node)
            case ast.Name(ctx=ast.Load()):
                return self._is_name_allowed(node)
            case ast.Attribute():
                return self._is_attribute_allowed(node)
            case ast.Call():
                return self._is_call_allowed(node)
            case ast.GeneratorExp():
                return self.iterators.is_eager_safe(node)
            case ast.ClassDef(bases=bases, keywords=keywords):
                return not keywords and all(self._index.resolve(base) == "object" for base in bases)
            case ast.FunctionDef(name=name, decorator_list=decorators):
                is_method = isinstance(self._index.parents.get(node), ast.ClassDef)
                is_special = _is_dunder(name) and name not in SPECIAL_METHODS
                return not (is_special or (is_method and decorators))
            case ast.Name(id=name):
                return not _is_dunder(name)
            case ast.Constant(value=value):
                return not isinstance(value, bytes | complex)
            case ast.Compare(left=left, ops=[ast.Is() | ast.IsNot()], comparators=[right]):
                # The identity of equal numbers or strings depends on the interpreter.
                values = (getattr(operand, "value", None) for operand in (left, right))
                return not any(type(value) in (int, float, str) for value in values)
        return True

    def _is_import_allowed(self, node: ast.Import | ast.ImportFrom) -> bool:
        if getattr(node, "is_lazy", False) or getattr(node, "level", 0):
            return False
        if isinstance(node, ast.ImportFrom):
            return all(_is_member_allowed(f"{node.module}.{alias.name}") for alias in node.names)
        return all(alias.name in MODULES or _is_third_party(alias.name) for alias in node.names)

    def _is_name_allowed(self, node: ast.Name) -> bool:
        index = self._index
        is_called = index.is_called(node)
        if node.id in index.variables and not is_called:
            return True
        if node.id in index.modules:
            return isinstance(index.parents[node], ast.Attribute)
        if (name := index.resolve(node)) is None:
            return not _is_dunder(node.id)
        return _is_member_allowed(name) and (is_called or name not in EAGER_BUILTINS)

    def _is_attribute_allowed(self, node: ast.Attribute) -> bool:
        index = self._index
        receiver = getattr(node.value, "id", "")
        if isinstance(node.ctx, ast.Store):
            is_instance = receiver not in {*index.definitions, *index.modules}
            return index.has_class and is_instance and not _is_dunder(node.attr)
        if receiver in index.modules and receiver not in index.variables:
            return _is_member_allowed(f"{index.modules[receiver]}.{node.attr}")
        if node.attr not in BUILTIN_ATTRIBUTES or receiver == "self":
            return not _is_dunder(node.attr)
        is_unbound = hasattr(builtins, receiver) and receiver not in index.variables
        is_method = node.attr in METHODS or node.attr in index.methods
        return is_method and index.is_called(node) and not is_unbound

    def _is_call_allowed(self, node: ast.Call) -> bool:
        name = self._index.resolve(node.func)
        if name is None or (name.startswith(".") and name[1:] not in METHODS):
            return True
        if name in EAGER_BUILTINS and not self.iterators.is_eager_safe(node):
            return False
        allowed = KEYWORDS.get(name, ())
        if allowed is None or ("." in name[1:] and _is_third_party(name)):
            return True
        return all(keyword.arg in allowed for keyword in node.keywords)
