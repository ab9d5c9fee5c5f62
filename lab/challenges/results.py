"""What each function takes and must return. Whatever learner code sends back is checked here."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from lab.challenges import words
from lab.challenges.problems import Problem

#: A result's numbers by name, in order.
Result = dict[str, Any]


class Signature(NamedTuple):
    parameters: tuple[str, ...]
    #: With one, the function returns a bare number.
    fields: tuple[str, ...]


RUN = ("w", "b", "history")
#: In the order of marking: each may use those before it.
SIGNATURES = {
    "standardize": Signature(("xs",), ("z", "mean", "sd")),
    "mse": Signature(("w", "b", "z", "ys"), ("loss",)),
    "gradients": Signature(("w", "b", "z", "ys"), ("dw", "db")),
    "closed_form": Signature(("z", "ys"), ("w", "b")),
    "descend": Signature(("z", "ys", "lr", "steps"), RUN),
    "measure_slope": Signature(("f", "x", "h"), ("slope",)),
    "gradient_gaps": Signature(("loss", "formula", "w", "b", "h"), ("gap_w", "gap_b")),
    "descend_momentum": Signature(("z", "ys", "lr", "steps", "beta"), RUN),
    "descend_batches": Signature(("z", "ys", "lr", "epochs", "size"), RUN),
}
LISTS = ("z", "history")
SHOWN_ITEMS = 8
#: Any order of adding, and any sound formula, stays within this share of the result's size.
TOLERANCE = 1e-7
#: For a result that should be 0. Every input here is of size 0.1 or more.
NOISE = 1e-9
#: A generator, as `harness.plain` reports it.
GENERATOR = {"object": "generator"}
#: The kinds of Problem with a result.
NOTHING, MISSHAPEN, MISTYPED = "Nothing", "Misshapen", "Mistyped"


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _items(value: Any, *kinds: str) -> list[Any] | None:
    """The items of a list, or of one of these kinds of `harness.plain`."""
    if isinstance(value, dict):
        if "one" in value:
            return [value["one"]]
        value = next((value[kind] for kind in kinds if kind in value), None)
    return value if isinstance(value, list) else None


def _number(value: Any) -> float | None:
    value = value.get("one") if isinstance(value, dict) else value
    return float(value) if _is_number(value) else None


def describe(value: Any, depth: int = 2) -> str:
    """A short, safe `repr`, however large or deep the value."""
    if (number := _number(value)) is not None:
        return f"{number + 0.0:.7g}"
    if value == GENERATOR:
        return words.ITERATOR
    if value is None or isinstance(value, bool | str):
        return ascii(value[:30] if isinstance(value, str) else value)
    if depth == 0:
        return "…"
    if (items := _items(value, "tuple")) is None:
        if "dict" in value:
            return words.DICT.format(names=describe(value.get("names"), 1))
        if shape := _items(value, "shape"):
            return words.ARRAY.format(shape=describe({"tuple": shape}, 1))
        kind = value.get("object")
        return words.OBJECT.format(kind=ascii(kind[:30])[1:-1] if isinstance(kind, str) else "?")
    if len(items) <= SHOWN_ITEMS:
        listed = ", ".join(describe(item, depth - 1) for item in items)
    else:
        first = ", ".join(describe(item, depth - 1) for item in items[:3])
        last = describe(items[-1], depth - 1)
        listed = words.LONG_LIST.format(first=first, length=len(items), last=last)
    return f"({listed})" if isinstance(value, dict) and "tuple" in value else f"[{listed}]"


def spell(result: Result) -> str:
    return ", ".join(f"{name} = {describe(value)}" for name, value in result.items())


def _parts(value: Any, fields: tuple[str, ...]) -> list[Any] | None:
    """In order; or by name, from a dict or a named tuple that has the right names."""
    names, items = (
        value.get("names") if isinstance(value, dict) else None,
        _items(value, "tuple", "dict"),
    )
    names = names if isinstance(names, list) else []
    if items and len(names) == len(items) and all(field in names for field in fields):
        return [items[names.index(field)] for field in fields]
    return _items(value, "tuple")


def read(function: str, value: Any) -> Result | Problem:
    """A step's outcome as floats by name, or a Problem that says how its shape is wrong."""
    if isinstance(value, Problem):
        return value
    if value is None:
        return Problem(words.NO_RESULT.format(function=function), kind=NOTHING)
    fields = SIGNATURES[function].fields
    parts = [value] if len(fields) == 1 else _parts(value, fields)
    if parts is None or len(parts) != len(fields):
        said = {"function": function, "names": ", ".join(fields), "value": describe(value)}
        return Problem(words.WRONG_SHAPE.format(**said), kind=MISSHAPEN)
    result: Result = {}
    for name, part in zip(fields, parts, strict=True):
        items = _items(part, "tuple") if name in LISTS else [part]
        numbers = [_number(item) for item in items or ()]
        if items is None or None in numbers:
            wrong = words.NOT_A_LIST if name in LISTS else words.NOT_A_NUMBER
            said = {"name": name, "function": function, "value": describe(part)}
            lists = [_items(other, "tuple") is not None for other in parts]
            moved = lists != (wanted := [f in LISTS for f in fields]) and sum(lists) == sum(wanted)
            return Problem(wrong.format(**said), kind=MISSHAPEN if moved else MISTYPED)
        result[name] = numbers if name in LISTS else numbers[0]
    return result


def read_arguments(function: str, value: Any, original: Result) -> Result:
    """Return the list arguments by name from `value`, the arguments after a call of `function`.

    If the call raised, nothing is known to have changed, and the result is `original`.
    """
    named = dict(zip(SIGNATURES[function].parameters, _items(value) or (), strict=False))
    lists = {name: _items(named.get(name, before)) or [] for name, before in original.items()}
    return {
        name: [math.nan if (number := _number(item)) is None else number for item in items]
        for name, items in lists.items()
    }


def numbers_of(result: Result) -> list[float]:
    values = result.values()
    return [n for value in values for n in (value if isinstance(value, list) else [value])]


def close(got: Any, wanted: Any, share: float = TOLERANCE) -> bool:
    """Two numbers, or two lists of them."""
    if not isinstance(wanted, list):
        return math.isclose(got, wanted, rel_tol=share, abs_tol=NOISE * share / TOLERANCE)
    return len(got) == len(wanted) and all(map(close, got, wanted, [share] * len(got), strict=True))


def matches(got: Result | Problem, wanted: Result, fields: Iterable[str] | None = None) -> bool:
    return isinstance(got, dict) and all(close(got[f], wanted[f]) for f in fields or wanted)
