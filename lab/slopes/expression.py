"""A formula's tokens as a tree, read as maths is written: 2x is a product, and ∑ covers one."""

from collections.abc import Iterator
from typing import NamedTuple

from lab.slopes import words
from lab.slopes.spellings import FUNCTIONS, NAMED_SIGNS, NAMES, SIGMA, FormulaError

PER_POINT = ("x", "y", "prediction", "error", "e")
BRACKETS = {"(": ")", "[": "]", "{": "}"}
MAX_DEPTH = 25


class Node(NamedTuple):
    """A sign or a function with its parts; or, with none, a name or a number's text."""

    head: str
    parts: tuple[Node, ...] = ()

    @property
    def per_point(self) -> bool:
        """Whether it has a value for each point, and not one for all."""
        inside = self.head not in ("mean", "sum") and any(part.per_point for part in self.parts)
        return inside or self.head in PER_POINT

    def nodes(self) -> Iterator[Node]:
        yield self
        for part in self.parts:
            yield from part.nodes()

    def has(self, head: str) -> bool:
        return any(node.head == head for node in self.nodes())

    def renamed(self, old: str, new: str) -> Node:
        parts = tuple(part.renamed(old, new) for part in self.parts)
        return Node(new if self.head == old else self.head, parts)


def is_number(token: str) -> bool:
    return token.lstrip(".")[:1] in set("0123456789")


def _call(name: str, arguments: list[Node]) -> Node:
    if (name == "dot" or name in NAMED_SIGNS) and len(arguments) != 2:
        raise FormulaError(words.TAKES_TWO.format(name=name))
    if name in NAMED_SIGNS:
        return Node(NAMED_SIGNS[name], tuple(arguments))
    if name == "dot":
        product = Node("*", tuple(arguments))
        return Node("sum", (product,)) if all(a.per_point for a in arguments) else product
    if len(arguments) != 1:
        raise FormulaError(words.TAKES_ONE.format(name=name))
    (inner,) = arguments
    if name == "sum" and inner.has("sum") and not inner.per_point:
        return inner  # As in sum(dot(e, x)): a total is not added up again.
    special = {"len": Node("N"), "square": Node("^", (inner, Node("2")))}
    return special.get(name, Node(name, (inner,)))


class _Reader:
    def __init__(self, tokens: list[str]) -> None:
        self.left = ["", *reversed(tokens)]
        self.depth = 0
        #: Directly between two bars, the next bar closes them.
        self.in_bars = False

    @property
    def next(self) -> str:
        return self.left[-1]

    def take(self, *wanted: str) -> str | None:
        return self.left.pop() if self.next in wanted else None

    def close(self, closer: str) -> None:
        if self.next == closer:
            self.left.pop()
        elif self.next == ",":
            raise FormulaError(words.COMMA)
        elif self.next in ("", *BRACKETS.values()):
            raise FormulaError(words.UNPAIRED)
        else:
            raise FormulaError(words.UNREADABLE if is_number(self.next) else words.UNSUPPORTED)

    def enclosed(self, closer: str, *, several: bool = False) -> list[Node]:
        outside, self.in_bars = self.in_bars, closer == "|"
        items = [] if several and self.next == closer else [self.terms()]
        while several and self.take(","):
            items.append(self.terms())
        self.close(closer)
        self.in_bars = outside
        return items

    def terms(self) -> Node:
        node = self.product()
        while sign := self.take("+", "-"):
            node = Node(sign, (node, self.product()))
        return node

    def product(self) -> Node:
        node = self.factor()
        while sign := self.take("*", "/", "@") or self.unwritten_times():
            pair = [node, self.factor()]
            node = _call("dot", pair) if sign == "@" else Node(sign, tuple(pair))
        return node

    def unwritten_times(self) -> str | None:
        opens = self.next in (*BRACKETS, SIGMA, "√") or (self.next == "|" and not self.in_bars)
        return "*" if opens or self.next.isidentifier() else None

    def factor(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise FormulaError(words.TOO_DEEP)
        if sign := self.take("+", "-"):
            node = Node("-", (self.factor(),)) if sign == "-" else self.factor()
        elif self.take(SIGMA):
            node = Node("sum", (self.product(),))
        elif self.take("√"):
            node = Node("sqrt", (self.factor(),))
        else:
            node = self.methods(self.atom())
            node = Node("^", (node, self.factor())) if self.take("^") else node
        self.depth -= 1
        return node

    def methods(self, node: Node) -> Node:
        while self.take("."):
            if not ((name := self.take(*FUNCTIONS)) and self.take("(")):
                raise FormulaError(words.UNSUPPORTED)
            node = _call(name, [node, *self.enclosed(")", several=True)])
        return node

    def atom(self) -> Node:
        if not self.next or self.next in ("*", "/", "^", "@", ",", *BRACKETS.values()):
            raise FormulaError(words.UNREADABLE)
        token = self.left.pop()
        if token in BRACKETS:
            return self.enclosed(BRACKETS[token])[0]
        if token == "|":
            return Node("abs", tuple(self.enclosed("|")))
        if token == "frac":
            return Node("/", (self.factor(), self.factor()))
        if token in (*FUNCTIONS, *NAMED_SIGNS):
            if opener := self.take(*BRACKETS):
                return _call(token, self.enclosed(BRACKETS[opener], several=True))
            if self.take("|"):
                return _call(token, [Node("abs", tuple(self.enclosed("|")))])
            raise FormulaError(words.NEEDS_BRACKETS.format(name=token))
        if token in PER_POINT and self.next == "[" and self.left[-3:-2] == ["]"]:
            raise FormulaError(words.BAD_INDEX.format(name=token))
        if is_number(token) or token in (*NAMES, "m"):
            return Node(token)
        if not token.isidentifier():
            raise FormulaError(words.UNSUPPORTED)
        if self.next == "(":
            raise FormulaError(words.NO_FUNCTION.format(name=token, known=", ".join(FUNCTIONS)))
        raise FormulaError(words.NO_NAME.format(name=token, known=", ".join(NAMES)))


def parse(tokens: list[str]) -> Node:
    if not tokens:
        raise FormulaError(words.EMPTY)
    return _Reader(tokens).enclosed("")[0]
