"""Detect a `while` loop that cannot end, which tells wrong code from slow code after a timeout."""

import ast

EXITS = (ast.Break, ast.Return, ast.Raise, ast.Assert)
#: These can end a loop from outside it, by catching an exception or by sharing a variable.
INDIRECT_EXITS = (ast.Try, ast.Global, ast.Nonlocal)


def _is_infinite(loop: ast.While) -> bool:
    nodes = [node for statement in loop.body for node in ast.walk(statement)]
    if any(isinstance(node, EXITS) for node in nodes):
        return False
    names = [node for node in nodes if isinstance(node, ast.Name)]
    subscripts = (node for node in nodes if isinstance(node, ast.Subscript))
    indexed = {node.value for node in subscripts if isinstance(node.ctx, ast.Load)}
    assigned = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    resizable = {node.id for node in names if node not in indexed}

    def is_invariant(operand: ast.expr) -> bool:
        match operand:
            case ast.Name(id=name):
                return name not in assigned
            case ast.Call(ast.Name(id="len"), [ast.Name(id=name)]):
                return name not in resizable
        return isinstance(operand, ast.Constant)

    if isinstance(loop.test, ast.Compare):
        return all(map(is_invariant, (loop.test.left, *loop.test.comparators)))
    return isinstance(loop.test, ast.Constant)


def has_infinite_loop(function: ast.FunctionDef) -> bool:
    """Return whether `function` has a loop with no exit and a condition that cannot change."""
    nodes = list(ast.walk(function))
    if any(isinstance(node, INDIRECT_EXITS) for node in nodes):
        return False
    return any(_is_infinite(node) for node in nodes if isinstance(node, ast.While))
