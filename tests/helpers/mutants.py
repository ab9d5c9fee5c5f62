"""Generate every single-edit mutant of a function."""

import ast
import copy
from collections.abc import Iterator
from typing import Any

OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv)
COMPARISONS = (ast.Eq, ast.NotEq, ast.Lt, ast.LtE)
BUILTIN_NAMES = ("sum", "len", "min", "max", "abs")


def _wrap_expression(template: str, node: ast.expr) -> ast.expr:
    return ast.parse(template.format(f"({ast.unparse(node)})"), mode="eval").body


def _iterate_replacements(node: ast.AST, names: list[str]) -> Iterator[ast.AST]:
    if isinstance(node, ast.BinOp):
        left, right = node.left, node.right
        yield from (ast.BinOp(left, other(), right) for other in OPERATORS)
        yield from (left, right, ast.BinOp(right, node.op, left))
        if isinstance(left, ast.BinOp):  # Reassociate the operands.
            yield ast.BinOp(left.left, left.op, ast.BinOp(left.right, node.op, right))
        if isinstance(right, ast.BinOp):
            yield ast.BinOp(ast.BinOp(left, node.op, right.left), right.op, right.right)
    if isinstance(node, ast.Compare):
        yield from (ast.Compare(node.left, [other()], node.comparators) for other in COMPARISONS)
    if isinstance(node, ast.Constant):
        yield from (ast.Constant(value) for value in (0, 1, 2, 3, 0.5))
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        replacements = (
            BUILTIN_NAMES if node.id in BUILTIN_NAMES else names if node.id in names else ()
        )
        yield from (ast.Name(name, ast.Load()) for name in replacements)
    is_value = isinstance(node, ast.Name) and node.id in names and isinstance(node.ctx, ast.Load)
    if isinstance(node, ast.BinOp | ast.Call) or is_value:
        assert isinstance(node, ast.expr)
        for template in ("-{}", "abs({})", "{} + 1", "{} - 1", "2 * {}", "{}[1:]", "{}[:-1]"):
            yield _wrap_expression(template, node)


def _iterate_rearrangements(body: list[ast.stmt]) -> Iterator[list[ast.stmt]]:
    for index, statement in enumerate(body):
        before, after = body[:index], body[index + 1 :]
        yield [*before, ast.Pass(), *after]
        yield [*before, statement, statement, *after]
        if after:
            yield [*before, after[0], statement, *after[1:]]
        if isinstance(statement, ast.For):  # Move a statement into or out of the loop.
            loop_body = statement.body

            def build_loop(lines: list[ast.stmt], original: ast.For = statement) -> ast.For:
                return ast.For(original.target, original.iter, lines or [ast.Pass()], [], lineno=0)

            yield [*before, build_loop(loop_body[:-1]), loop_body[-1], *after]
            yield [*before, loop_body[0], build_loop(loop_body[1:]), *after]
            yield [*before, build_loop(loop_body + after[:1]), *after[1:]]
            yield [*before[:-1], build_loop(before[-1:] + loop_body), *after]


def generate_mutants(function: ast.FunctionDef) -> Iterator[str]:
    """Yield the source of each distinct mutant of `function`."""
    tree = copy.deepcopy(function)
    nodes = list(ast.walk(tree))
    stored = (n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
    names = sorted({*stored, *(argument.arg for argument in tree.args.args)})
    seen = {ast.unparse(tree)}
    for parent in nodes:
        for field, value in ast.iter_fields(parent):
            replacements: list[Any] = list(_iterate_replacements(value, names))
            if isinstance(value, list):
                replacements = list(_iterate_rearrangements(value)) if field == "body" else []
                for index, item in enumerate(value):
                    replacements += (
                        [*value[:index], n, *value[index + 1 :]]
                        for n in _iterate_replacements(item, names)
                    )
                    if field in ("elts", "args") and index and parent is not tree.args:
                        replacements.append(
                            [*value[: index - 1], item, value[index - 1], *value[index + 1 :]]
                        )
            for other in replacements:
                setattr(parent, field, other)
                if (source := ast.unparse(tree)) not in seen:
                    seen.add(source)
                    yield source
            setattr(parent, field, value)
