"""A typed formula, such as -2*mean(e*x), worked out without ever being run as Python.

All values are float64, so no power or product can take longer than one pass over the points.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from core.losses import Gradient
from core.models import line
from core.validate import Floats
from lab.slopes import words
from lab.slopes.expression import Node, is_number, parse
from lab.slopes.spellings import NAMES, FormulaError, tokens

MAX_LENGTH = 200

Names = dict[str, Any]
Step = Callable[[Names], Any]

#: By a node's head and its number of parts.
OPERATIONS: dict[tuple[str, int], Callable[..., Any]] = {
    ("+", 2): np.add,
    ("-", 2): np.subtract,
    ("*", 2): np.multiply,
    ("/", 2): np.divide,
    ("^", 2): np.power,
    ("-", 1): np.negative,
    ("mean", 1): np.mean,
    ("sum", 1): np.sum,
    ("abs", 1): np.abs,
    ("sign", 1): np.sign,
    ("sqrt", 1): np.sqrt,
}


def _names(w: float, b: float, z: Floats, ys: Floats) -> Names:
    prediction = line(w, b, z)
    values = (z, ys, w, b, float(z.size), prediction, prediction - ys, ys - prediction)
    return dict(zip(NAMES, values, strict=True))


def _build(node: Node) -> Step:
    if is_number(node.head):
        constant = float(node.head)
        return lambda _: constant
    if not node.parts:
        return lambda names: names[node.head]
    steps = [_build(part) for part in node.parts]
    if node.head == "sum" and not node.parts[0].per_point:
        return lambda names: np.multiply(names["N"], steps[0](names))  # Once for each point.
    operation = OPERATIONS[node.head, len(steps)]
    return lambda names: operation(*[step(names) for step in steps])


def _meaning_of_m(tree: Node) -> str:
    """Books use m for the number of points, and for the slope of y = mx + b."""
    below = (node.parts[1] for node in tree.nodes() if node.head == "/")
    raised = (node.parts[0] for node in tree.nodes() if node.head == "^")
    counts = any(part.has("m") and not part.per_point for part in below) or Node("m") in raised
    return "N" if counts or tree.has("w") else "w"


class Formulas:
    """Typed dw and db. Call it like `gradients`."""

    def __init__(self, dw: str, db: str) -> None:
        #: Each formula as it was understood, and the name that its m was taken for, if it has one.
        self.trees: dict[str, Node] = {}
        self.m: dict[str, str] = {}
        for name, text in (("dw", dw), ("db", db)):
            try:
                self._read(name, text)
            except FormulaError as problem:
                raise FormulaError(words.IN_FORMULA.format(name=name, problem=problem)) from None
        self.size = sum(1 for tree in self.trees.values() for _ in tree.nodes())
        self._steps = [_build(tree) for tree in self.trees.values()]

    def _read(self, name: str, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise FormulaError(words.TOO_LONG.format(most=MAX_LENGTH))
        tree = parse(tokens(text, name[1]))
        if tree.per_point:
            raise FormulaError(words.PER_POINT)
        if tree.has("m"):
            self.m[name] = _meaning_of_m(tree)
        self.trees[name] = tree.renamed("m", self.m.get(name, "m"))

    def __call__(self, w: float, b: float, z: Floats, ys: Floats) -> Gradient:
        with np.errstate(all="ignore"):
            names = _names(w, b, z, ys)
            return Gradient(*(float(step(names)) for step in self._steps))

    def require_finite(self, w: float, b: float, z: Floats, ys: Floats) -> None:
        """Refuse formulas that give no number here. Later, in a descent, they may overflow."""
        for name, slope in self(w, b, z, ys)._asdict().items():
            if not np.isfinite(slope):
                raise FormulaError(words.NOT_FINITE.format(name=name))
