"""A formula's tree as TeX, with every product and every sum's reach made plain."""

from lab.slopes.expression import Node

TERM, FACTOR, ATOM = range(3)
WRAPS = {
    "mean": r"\operatorname{mean}\left(%s\right)",
    "sign": r"\operatorname{sign}\left(%s\right)",
    "sum": r"\sum\left(%s\right)",
    "abs": r"\left|%s\right|",
    "sqrt": r"\sqrt{%s}",
}


def _binding(node: Node) -> int:
    """How tightly it holds together."""
    if node.head in ("+", "-"):
        return TERM
    return FACTOR if node.head in ("*", "/", "^", "sum") else ATOM


def _held(node: Node, least: int) -> str:
    return tex(node) if _binding(node) >= least else rf"\left({tex(node)}\right)"


def tex(node: Node) -> str:
    match node:
        case Node(head, ()):
            return head if len(head) == 1 else rf"\text{{{head}}}"
        case Node("-", (inner,)):
            return f"-{_held(inner, FACTOR)}"
        case Node("+" | "-" as sign, (first, second)):
            return f"{tex(first)} {sign} {_held(second, FACTOR)}"
        case Node("*", (first, second)):
            negated = first.head == "-" and len(first.parts) == 1
            return rf"{_held(first, TERM if negated else FACTOR)} \cdot {_held(second, FACTOR)}"
        case Node("/", (above, below)):
            return rf"\frac{{{tex(above)}}}{{{tex(below)}}}"
        case Node("^", (base, power)):
            return f"{_held(base, ATOM)}^{{{tex(power)}}}"
    return WRAPS[node.head] % tex(node.parts[0])
