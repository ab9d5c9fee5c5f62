"""Lookup tables over a syntax tree: each node's parent, and what each name refers to."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Container
from importlib import import_module

#: Builtins that `site` adds, which the server's interpreter may lack.
SITE_BUILTINS = ("exit", "quit")


class SyntaxIndex:
    """Indexes one module. Names are resolved for the whole module, without regard to scope.

    A star import is expanded only for `known_modules`, since that imports the module here.
    """

    def __init__(self, tree: ast.Module, known_modules: Container[str]) -> None:
        self.parents: dict[ast.AST, ast.AST] = {}
        #: The module of each `import` alias, and the qualified name of each `from` import.
        self.modules, self._imports = dict[str, str](), dict[str, str]()
        #: Names bound by assignment or as parameters; and by `def`, `class` or a lambda.
        self.variables, self.definitions = set[str](), set[str]()
        self.methods, self.has_class = set[str](), False
        #: The occurrences of each name in each function or module, nested functions included.
        self.occurrences = defaultdict[tuple[ast.AST, str], list[ast.Name]](list)
        for node in ast.walk(tree):
            self.parents |= dict.fromkeys(ast.iter_child_nodes(node), node)
            self._add_bindings(node, known_modules)
        pending: list[tuple[ast.AST, tuple[ast.AST, ...]]] = [(tree, (tree,))]
        while pending:
            node, scopes = pending.pop()
            if isinstance(node, ast.Name):
                for scope in scopes:
                    self.occurrences[scope, node.id].append(node)
            elif isinstance(node, ast.FunctionDef):
                scopes = (*scopes, node)
            pending += ((child, scopes) for child in ast.iter_child_nodes(node))

    def _add_bindings(self, node: ast.AST, known_modules: Container[str]) -> None:
        match node:
            case ast.Import(names=aliases):
                for alias in aliases:
                    package = alias.name.partition(".")[0]
                    self.modules[alias.asname or package] = alias.name if alias.asname else package
            case ast.ImportFrom(module=str(module), names=[ast.alias(name="*")]):
                names = dir(import_module(module)) if module in known_modules else ()
                self._imports |= {name: f"{module}.{name}" for name in names if name[0] != "_"}
            case ast.ImportFrom(module=module, names=aliases):
                self._imports |= {a.asname or a.name: f"{module}.{a.name}" for a in aliases}
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                self.variables.add(name)
            case ast.FunctionDef(name=name) if isinstance(self.parents[node], ast.ClassDef):
                self.methods.add(name)
            case ast.ClassDef(name=name):
                self.definitions.add(name)
                self.has_class = True
            case (
                ast.FunctionDef(name=name)
                | ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda() | ast.Name())
            ):
                self.definitions.add(name)

    def resolve(self, node: ast.expr) -> str | None:
        """Return `len`, `math.sqrt` or `.append` for a library name, or None for the learner's."""
        match node:
            case ast.Name(id=name) if name not in self.definitions:
                is_builtin = hasattr(builtins, name) or name in SITE_BUILTINS
                return self._imports.get(name, name if is_builtin else None)
            case ast.Attribute(value=ast.Name(id=name), attr=attribute) if name in self.modules:
                return f"{self.modules[name]}.{attribute}"
            case ast.Attribute(attr=attribute) if attribute not in self.methods:
                return f".{attribute}"
        return None

    def is_called(self, node: ast.expr) -> bool:
        return getattr(self.parents[node], "func", None) is node
