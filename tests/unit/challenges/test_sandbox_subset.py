"""The sandbox gives a verdict only where CPython would give the same one."""

import ast

import pytest

from lab.challenges import problems
from lab.challenges.allowlist import Allowlist
from lab.challenges.loops import has_infinite_loop
from lab.challenges.source import Program
from lab.challenges.subset import SandboxSubset
from tests.helpers.challenges import (
    NUMPY,
    SOLUTION,
    grade_in_harness,
    grade_in_sandbox,
    replace_in_solution,
)

SLOPE = "def measure_slope(f, x, h):\n    {}\n    return (f(x + h) - f(x - h)) / (2 * h)\n"


def parametrize_programs(table):
    """Parametrize `source` with each line of `table`, in which | stands for a line break."""
    sources = [line.replace("|", "\n") for line in table.strip().split("\n")]
    return pytest.mark.parametrize("source", sources, ids=lambda source: source[:40])


def build_slope_function(statements):
    return SLOPE.format(statements.replace("\n", "\n    "))


def is_allowed(source):
    tree = ast.parse(source)
    return Allowlist(tree).is_allowed(tree.body)


@parametrize_programs("""
import not_installed.plots|not_installed.plots.draw(color=1)
import not_installed as lib|lib.draw(color=1)
from not_installed import draw|draw(color=1)
import math|math.squareroot(2)
from math import sqrt as root|root(2)
def f(x: bytes) -> callable: pass
id = 1|print(id)
def next(x): pass|next(1, key=2)
hash = lambda x: x|hash(1)
x.apend(1)
class A:|    def __init__(self):|        self.real = self.count = 1|        print(self.real)
class A:|    def title(self, style): pass|A().title(style=1)
def __helper(): pass
print(x is None, x is not y, x == 1)
x.fit(rate=1)
print(max(x for x in a), min(zip(a, b)), [*zip(a, b)])
import math|math.sumprod((x for x in a), (y for y in b))
import math|any(math.isnan(abs(x)) for x in a)
print(sum(g(x) for x in a), list(zip(reversed(a), b)))
[x for x in zip(a, b)]
pairs = zip(a, b)|n = len(a)|list(pairs)
def f():|    pairs = zip(a, b)|    return list(pairs)|def g():|    return pairs
for x, y in zip(a, b):|    c.append(a.index(x) + a.count(y))
import math|for x, y in zip(a, [math.pi]):|    math.sqrt(x)
for i, x in enumerate(a):|    a[i] = x
""")
def test_statement_is_allowed(source):
    assert is_allowed(source)


@parametrize_programs("""
del x
def f(): yield 1
import operator
import math, numpy
import os.path
from math import sqrt, gamma
from fractions import Fraction
from . import helpers
lazy import math
import math|math.gamma(2)
import math|print(math)
from math import *|gamma(2)
next(x)
id = 1|id(x)
print(__file__)
__name__ = 1
apply = zip
x = b"a"
x = 1j
x is 1
"a" is not x
class A(list): pass
class A(metaclass=type): pass
class A:|    def __len__(self): return 1
class A:|    @twice|    def f(self): pass
x.size = 1
class A: pass|A.size = 1
import math|class A: pass|math.pi = 1
class A: pass|x.__dict__ = 1
x.__custom__
x.title()
add = x.append
list.append(x, 1)
print(x, file=f)
x.sort(other=1)
x.split(sep=",")
sum(x, start=0, other=1)
g(zip(a, b))
g(x for x in a)
max((x for x in a), b)
sum(a, (x for x in b))
import functools|functools.reduce((x for x in a), b)
any(g(x) for x in a)
all((last := x) for x in a)
list(zip(a, (g(x) for x in b)))
for y in (g(x) for x in a): pass
g(x for x in zip(a, b))
[x for x in a if zip(x)]
def f(): return zip(a, b)
pairs = zip(a, b)
pairs = zip(a, b)|list(pairs), list(pairs)
list(pairs)|pairs = zip(a, b)
pairs = zip(a, b)|a = 1|list(pairs)
pairs = zip(a, b)|a[0] = 1|list(pairs)
pairs = zip(a, b)|c = g()|list(pairs)
pairs = zip(a, b)|g()|list(pairs)
pairs = zip(a, b)|for _ in c:|    list(pairs)
pairs = zip(a, b)|while list(pairs): pass
pairs = zip(a, b)|c and list(pairs)
pairs = zip(a, b)|g = lambda: list(pairs)
pairs = zip(a, b)|[list(pairs) for _ in c]
pairs = zip(a, b)|[1 for _ in c if list(pairs)]
pairs = zip(a, b)|[1 for _ in c for _ in pairs]
for x, y in zip(a, b):|    b.pop()
for x, y in zip(a, b):|    a = 1
for i, x in zip(c, a):|    a[i] = x
for i, x in enumerate(a):|    a[j] = x
for i, x in enumerate(a, 1):|    a[i] = x
for i, x in enumerate(reversed(a)):|    a[i] = x
""")
def test_statement_is_excluded(source):
    assert not is_allowed(source)


@pytest.mark.parametrize(("distance", "expected"), [(7, True), (8, False)])
def test_iterator_analysis_has_a_distance_limit(distance, expected):
    assert is_allowed("pairs = zip(a)\n" + "n = 1\n" * distance + "list(pairs)") is expected
    assert is_allowed("list(" + "map(g, " * distance + "zip(a)" + ")" * (distance + 1)) is expected


def test_speculative_lines_span_a_partly_consumed_generator():
    tree = ast.parse("sum(x for x in a)\nany(x\n  for x in a)\nany(zip(a))")
    allowlist = Allowlist(tree)
    assert allowlist.is_allowed(tree.body)
    assert allowlist.iterators.speculative_lines == {2, 3}


@parametrize_programs("""
assert next(1 / x for x in [1, 0])
assert any(1 / x for x in [1, 0])
assert list(zip([1], (1 / x for x in [1, 0])))
for v in (1 / x for x in [1, 0]):|    break
k = 1|later = (k * x for x in [1])|k = 10|assert list(later) == [10]
pairs = zip([1], [2])|assert list(pairs) and not list(pairs)
later = (1 / x for x in [0])|assert list(later) if 0 else 1
seen = []|any(seen.append(x) or x for x in [1, 2])|assert seen == [1]
a = [1, 0]|for i, v in enumerate(a):|    a[-1] = 1|    assert v
a = [1, 0]|for v, _ in zip(a, "ab"):|    a.insert(1, 1)|    assert v
import itertools|for _ in zip(itertools.count(), itertools.count()):|    break
add = [].append|add(1)
assert callable(f) and f.__name__
def nest(n): return n and sum(map(nest, [n - 1]))|nest(200)
assert [0 for [0][0] in [1]]
table = [0.0] * 5_000_000
import statistics; statistics.covariance([1, 2], [3, 4])
import operator; sum(map(operator.mul, [1], [2]))
from typing import NamedTuple
import logging; logging.debug("a")
import sys; sys.stdout.write(""); sys.stdout.flush()
import os; assert not os.path.exists("no-such.csv")
assert hasattr([], "__len__")
assert any((hit := v) > 0 for v in [1, 2]) and hit == 1
measure_slope.calls = 1
def generate():|    yield 1|assert list(generate())
class Error(Exception): pass
class Row:|    def __bool__(self): return False|assert not Row()
class Row:|    @property|    def one(self): return 1|assert Row().one == 1
try:|    from operator import mul|except ImportError:|    mul = None|mul(1, 2)
""")
def test_correct_code_that_monty_would_fail_is_deferred(source):
    marking = grade_in_sandbox(build_slope_function(source))
    assert (marking.verdicts["measure_slope"].status, marking.wants_more) == ("unmarked", True)
    marking = grade_in_harness(build_slope_function(source))
    assert (marking.verdicts["measure_slope"].status, marking.wants_more) == ("passed", False)


@pytest.mark.parametrize(
    "statement", ["[].apend(1)", "import math; math.squareroot(2)", "lenght(x)"]
)
def test_typo_fails_without_pyodide(statement):
    marking = grade_in_sandbox(build_slope_function(statement))
    assert (marking.verdicts["measure_slope"].status, marking.wants_more) == ("failed", False)


@pytest.mark.parametrize(
    ("preamble", "statement", "status", "needs_pyodide"),
    [
        ("table = [0.0] * 5_000_000", "table[0]", "unmarked", True),
        ("table = [0.0] * 5_000_000", "pass", "passed", False),
        ("def g(): return 0\ndef g(): return id(1)", "assert g()", "unmarked", True),
        ("K = 0\ndef g():\n    global K\n    K = 1\ng() or id(1)", "assert K", "unmarked", True),
        ("import operator\nK = 1\ndef g():\n    global K", "assert K", "passed", True),
        ("from operator import *", "mul(1, 2)", "unmarked", True),
        ("import matplotlib.pyplot as plt", "plt.plot(x)", "unmarked", True),
        ("from not_installed import fit", "fit(x)", "unmarked", False),
    ],
    ids=range(8),
)
def test_function_is_deferred_only_if_it_depends_on_unexecuted_code(
    preamble, statement, status, needs_pyodide
):
    marking = grade_in_sandbox(f"{preamble}\n{build_slope_function(statement)}")
    assert (marking.verdicts["measure_slope"].status, marking.wants_more) == (status, needs_pyodide)


@pytest.mark.parametrize(
    ("loop", "expected"),
    [
        ("while True: pass", True),
        ("while i < len(z): total += z[i]", True),
        ("while 0 < i < n: print(i)", True),
        ("while i < n: i += 1", False),
        ("while i < n: n -= 1", False),
        ("while i < len(z): z.pop()", False),
        ("while i < len(z): z[:] = []", False),
        ("while g(i) < 1: pass", False),
        ("while z: z.pop()", False),
        *((f"while True: {exit}", False) for exit in ("break", "return", "raise", "assert x")),
        ("global i\n    while i < n: g()", False),
        ("try:\n        while True: g()\n    except: pass", False),
        ("for _ in range(10**12): pass", False),
    ],
)
def test_infinite_loop_detection(loop, expected):
    assert has_infinite_loop(ast.parse(f"def f():\n    {loop}").body[0]) is expected


@pytest.mark.parametrize(
    ("function", "reason", "is_inconclusive"),
    [
        ("endless", "slow", False),
        ("caller", "slow", False),
        ("other", "slow", True),
        ("other", "flood", False),
    ],
)
def test_timeout_is_conclusive_only_with_an_infinite_loop(function, reason, is_inconclusive):
    source = "def endless():\n    while True: pass\ndef caller(): endless()\ndef other(): pass"
    timeout = problems.stopped(reason, 2, function, None)
    outcome = SandboxSubset(Program(source)).classify_outcome(function, timeout)
    assert (outcome.is_inconclusive, outcome.detail) == (is_inconclusive, reason)


@pytest.mark.parametrize(
    "header", ["import numpy, math", "from numpy import array", "import numpy\nprint(M2.mean())"]
)
def test_unused_numpy_import_is_graded_in_sandbox(header):
    marking = grade_in_sandbox(f"{header}\n{SOLUTION}")
    assert (marking.passed, marking.problem) == (4, None)


def test_known_bug_with_unused_numpy_import_is_graded_in_sandbox():
    marking = grade_in_sandbox(f"import numpy\n{replace_in_solution('2 * error', 'error')}")
    assert (marking.passed, marking.verdicts["descend"].because) == (2, ("gradients",))


@pytest.mark.parametrize(
    "source",
    [
        NUMPY,
        "import numpy\n" + replace_in_solution("sum(xs) / len(xs)", "xs.mean()"),
        "import numpy\n"
        + replace_in_solution("sum(xs) / len(xs)", "sum(2 * xs) / len(xs + xs) / 2"),
        replace_in_solution("import numpy as np", "from numpy import *", NUMPY).replace("np.", ""),
    ],
    ids=["calls", "method", "operator", "star"],
)
def test_code_that_may_need_arrays_is_deferred(source):
    marking = grade_in_sandbox(source)
    assert (marking.verdicts, marking.wants_more, grade_in_harness(source).passed) == ({}, True, 4)
