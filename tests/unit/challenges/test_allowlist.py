"""Each allowlist entry behaves in Monty as in CPython."""

import ast
import builtins
import re
from importlib import import_module

import pytest

from lab.challenges import allowlist, sandbox
from lab.challenges.jobs import Job, Step
from tests.helpers.challenges import grade_in_harness, grade_in_sandbox, run_in_process
from tests.helpers.sweeps import sample_cases

ITERATOR, FUNCTION = "map(abs, [1, -2])", "lambda *args: args[0]"
VALUES = (
    *("0", "3", "-2.5", "0.1", "float('inf')", "True", "None", "'a b'", "[]", "[3, 1, 2]"),
    *("[0.1, -7.25, 1e9]", "(1.5, 2.5, 4.0)", "[(1, 2), (3, 4)]", "{'a': 1}", "{2}", "range(3)"),
    *(ITERATOR, FUNCTION),
)
#: The values of `a` for which the interpreters differ. docs/challenges.md lists them.
KNOWN_DIFFERENCES = {
    **{text: {"{2}"} for text in ("min(a, b)", "max(a, b)", "a in b", "a not in b")},
    "[a.update(), a]": {"{2}"},
    **{f"[a.{method}(b), a]": {"range(3)"} for method in ("count", "index")},
    **{text: {ITERATOR} for text in ("copy.copy(a)", "copy.deepcopy(a)", "drain(enumerate(a, b))")},
    **{text: {FUNCTION} for text in ("a == b", "a != b")},
    "drain(itertools.count(a, b))": {"True"},
}
#: Records the result of an expression, or that it raised, for each pair of values `a` and `b`.
MATRIX = """
import itertools as _itertools
def create_values():
    return [{values}]
def normalize(value):
    if isinstance(value, (list, tuple)):
        return [isinstance(value, tuple), *map(normalize, value)]
    if isinstance(value, set):
        return sorted(map(repr, value))
    return format(value, ".13g") if isinstance(value, float) else value
def drain(iterator):
    return list(_itertools.islice(iterator, 4))
for i in range(len(create_values())):
    for j in range({second_count}):
        a, b = create_values()[i], create_values()[j]
        try:
            result = repr(normalize({expression}))
        except Exception:
            result = "error"
        RESULTS.append(result)
"""
ITERATORS = {"enumerate", "filter", "map", "reversed", "zip", *allowlist.MODULES["itertools"]}
#: Entries that `MATRIX` does not suit. Each is used in `PROGRAMS`.
PROGRAM_ENTRIES = {
    *("exit", "input", "open", "quit", "print", "__name__", "object", "type", "isinstance"),
    *(name for name in allowlist.BUILTINS if name.endswith(("Error", "Exception"))),
    *("partial", "namedtuple", "dataclass", "field", "annotations"),
    *(name for module in ("random", "time", "typing") for name in allowlist.MODULES[module]),
}
OPERATORS = (
    *("+", "-", "*", "/", "//", "%", "**", "^"),
    *("==", "!=", "<", "<=", ">", ">=", "in", "and", "or"),
)


def iterate_expressions():
    qualified = [f"{module}.{n}" for module, names in allowlist.MODULES.items() for n in names]
    for name in (*allowlist.BUILTINS, *qualified):
        module, _, member = name.rpartition(".")
        if member in PROGRAM_ENTRIES:
            continue
        if not callable(getattr(import_module(module) if module else builtins, member)):
            yield name
            continue
        argument_lists = ("a",) if module == "copy" else ("a", "a, b")
        template = "drain({})" if member in ITERATORS else "{}"
        yield from (template.format(f"{name}({arguments})") for arguments in argument_lists)
    for method in allowlist.METHODS:
        template = "[list({}), a]" if method in ("items", "keys", "values") else "[{}, a]"
        yield from (template.format(f"a.{method}({arguments})") for arguments in ("", "b", "0, b"))
    yield from (f"a {operator} b" for operator in OPERATORS)
    yield from ("a[b]", "a[b:]", "a[::b]", "-a", "+a", "not a", "[*a]", "a not in b")


def evaluate_matrix(run_job, expression):
    imports = "".join(f"import {m}\n" for m in allowlist.MODULES if f"{m}." in expression)
    second_count = len(VALUES) if re.search(r"\bb\b", expression) else 1
    code = MATRIX.format(values=", ".join(VALUES), expression=expression, second_count=second_count)
    # A runner truncates each returned string, so the results come back as character codes.
    steps = [Step(f"{imports}RESULTS = []{code}"), Step("[*map(ord, ';'.join(RESULTS))]", given=[])]
    _, returned = run_job(Job(steps, arrays=False))
    text = "".join(chr(int(code)) for code in returned["value"])
    return re.sub(r"<[^;]*>", "<object>", text).split(";")


@pytest.mark.parametrize(
    "expression", sample_cases(iterate_expressions(), 20, required=["drain(enumerate(a, b))"])
)
def test_entry_matches_cpython_on_every_type(expression):
    actual, expected = (
        evaluate_matrix(run_job, expression) for run_job in (sandbox.run, run_in_process)
    )
    row_length = len(expected) // len(VALUES)
    pairs = enumerate(zip(actual, expected, strict=True))
    differing = {VALUES[index // row_length] for index, pair in pairs if pair[0] != pair[1]}
    assert differing == KNOWN_DIFFERENCES.get(expression, set())


#: One program a line, with | for a line break. Each is allowlisted, and prints or raises.
PROGRAMS = r"""
def f(a, /, b=[], *c, d: int = 1, **e) -> Missing:|    b.append(a)|    return b, c, d, e|print(f(1), f(2, d=3, **{"k": 4}), f(*[1, [], 3]))
def f():|    global g|    g = n = 0|    def add():|        nonlocal n|        n += 1|    add()|    return n|print(f(), g)
def twice(f):|    return lambda x: f(f(x))|@twice|def g(x):|    return x + 1|print(g(0), [f() for f in [lambda: i for i in range(2)]])
x = 1|def f():|    x += 1|f()
for i in range(5):|    if i == 1:|        continue|    elif i > 2:|        break|    print(i)|else:|    pass
n = 0|while (n := n + 1) < 3:|    print(n if n is not None else 0, n is None)|else:|    print(__name__)
a = b = [1, 2, 3]|a += [4]|a *= 2|a[0], a[1:3] = a[1], [9]|a[0] -= 1|first, *rest = b|x: float = 2|print(first, rest, x)
print({k: v for k, v in [(1, 2)] if k}, {x % 2 for x in [2, 4]}, {1}, [x * y for x in [1, 2] for y in [3]])
print(1 + 1 - 1 * 2 / 4 // 1 % 3 ** 2, 1 ^ 3, +1 != -1 <= 0 >= 0, not 1 in [] and 1 not in [] or 0)
print(f"{1234.5:>10,.2f} {3:03d} {0.5:.1%} {1e9:.3e} {'a'!r} {1 + 1 = }", "%.2f %d" % (1, 2), sep="-", end="", flush=True)
try:|    assert 0, "a"|except (ImportError, AssertionError) as error:|    print(error)|else:|    pass|finally:|    print(1)
for kind in (ArithmeticError, FileNotFoundError, IndexError, KeyError, NameError, NotImplementedError, OSError, OverflowError, RuntimeError, TypeError, ValueError, ZeroDivisionError):|    try:|        raise kind("a") from None|    except (ArithmeticError, OSError, RuntimeError) as error:|        print(repr(error))|    except Exception as error:|        print(error)
try:|    with open("missing.csv", mode="r", encoding="utf-8") as file:|        file.read()|except FileNotFoundError:|    print("missing")
input("a")
exit()
quit(1)
class A(object):|    k = 2|    def __init__(self, count):|        self.count = count|    def __call__(self, x):|        self.count += x|        return self.count * self.k|    def __repr__(self):|        return "r"|    def __str__(self):|        return "s"|    def update(self, by):|        return self(by)|print(A(1).update(by=2), A(1), [A(1)], isinstance(A(1), A))
print(type(1.0) is float, type([]) == list, isinstance(True, (int, str)), isinstance((), list))
print(sum([[1]], start=[]), round(2.675, ndigits=2), min([], default=1), max([1, -2], key=abs), max([], default=0), min([1, -2], key=abs), dict(a=1))
a, d = sorted([1, -2], key=abs, reverse=True), {}|print(a, "{k:.1f}".format(k=1))|a.sort(key=abs, reverse=False)|d.update(k=a)|print(d)
from math import *|print(isclose(1, 1.1, rel_tol=0.2), isclose(0, 0.1, abs_tol=0.01), pow(2, 2))
from itertools import accumulate, count as up, islice|print(list(accumulate([1], initial=2)), list(islice(up(start=1, step=2), 1, 3)))
import functools as ft|print(ft.partial(lambda a, b: a - b, b=1)(3), ft.reduce(max, (x for x in [1]), 2))
from collections import namedtuple|P = namedtuple("P", "w b")|w, b = p = P(1, b=2)|print(p, p.w, p[1], p == (1, 2))
from dataclasses import dataclass, field|@dataclass(frozen=True)|class A:|    w: float = field(default=1.0)|    h: list = field(default_factory=list)|print(A(2), A() == A())
import random|random.seed(1)|a = [1, 2, 3]|random.shuffle(a)|print(a, random.choice(a), random.gauss(0, 1), random.randint(1, 9), random.random(), random.sample(a, 2), random.uniform(1, 2))
import time|start = time.perf_counter()|time.sleep(0)|print(time.perf_counter() >= start, time.time() > 0)
from __future__ import annotations|import csv, json, os, re, sys|print(1)
from typing import Any, Callable, Dict, Iterable, List, Optional, Sequence, Tuple, Union|Vector = List[float]|print(1)
print([(i, a) for i, (a, b) in enumerate(zip([1], [2], strict=True), start=1)], list(zip(*[[1, 2]])), [*reversed([1, 2])])
from itertools import count|for i, n in enumerate(count(5)):|    if i == 2:|        break|    print(i, n)
xs = [1, 2]|for i, x in enumerate(xs):|    xs[i] = 2 * x|print(xs)
def f(xs):|    errors = (x - 1 for x in xs)|    n = len(xs)|    return sum(e * e for e in errors) / n|print(f([1, 3]))
a, b = (x + 1 for x in [1, 2])|print(a, b, all(x == 1 for x in [1, 2]), ", ".join(str(x) for x in [1]))
for total in (x + y for x, y in zip([1], [2])):|    print(total)
squares = map(abs, [1, -2])|print(list(squares), list(squares))
""".strip().split("\n")  # noqa: E501


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda text: text[:40])
def test_allowlisted_program_matches_cpython(program):
    source = program.replace("|", "\n")
    actual, expected = grade_in_sandbox(source), grade_in_harness(source)
    assert expected.console or expected.problem
    assert not actual.wants_more
    assert actual.console == expected.console
    assert getattr(actual.problem, "kind", None) == getattr(expected.problem, "kind", None)


def test_programs_cover_entries_outside_matrix():
    nodes = [node for text in PROGRAMS for node in ast.walk(ast.parse(text.replace("|", "\n")))]
    assert {*allowlist.NODES} - {*map(type, nodes)} == set()
    keyidentifiers = {name for names in allowlist.KEYWORDS.values() for name in names or ()}
    entries = {*PROGRAM_ENTRIES, *keyidentifiers, *allowlist.SPECIAL_METHODS, *allowlist.MODULES}
    identifiers = set(re.findall(r"\w+", " ".join([*PROGRAMS, *iterate_expressions()])))
    assert entries - identifiers == set()
