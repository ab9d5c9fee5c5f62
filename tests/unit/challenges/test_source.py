"""Static analysis of a learner's program."""

import pytest

from lab.challenges.source import Program


def get_essential_lines(source):
    return [piece.step.line for piece in Program(source).essential(["mse"])]


def test_source_at_length_limit_is_parsed():
    assert Program("#" * 20_000).pieces == []


def test_program_is_split_into_top_level_statements():
    source = "\ufeffimport a, b as c\r\n@wrap\rdef f():\n    pass\nx = 1; g()\ny: int = 2\nz = g()"
    steps = [piece.step for piece in Program(source).pieces]
    assert [(step.line, step.code, step.defines) for step in steps] == [
        (1, "import a", True),
        (1, "import b as c", True),
        (2, "@wrap\ndef f():\n    pass", True),
        (5, "x = 1; g()", False),
        (6, "y: int = 2", True),
        (7, "z = g()", False),
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "def mse(a):\n    b = a\n    return g(b)\ndef g(): return K\nK = L\nM = N",
            {"g", "K", "L"},
        ),
        ("def mse():\n    global K\n    K = 1", {"K"}),
        ("def mse(): return table\ntable.append(K)\ntable[0] = L", {"table", "K", "L"}),
        ("import math\ndef mse(): return math.pi\nprint(math.sqrt(K))", {"math"}),
    ],
    ids=["transitive", "global", "mutation", "module"],
)
def test_dependencies(source, expected):
    assert Program(source).needed_by(["mse"]) == {"mse", *expected}


def test_essential_statements_exclude_unrelated_script():
    source = (
        "K = g()\nprint(mse())\nif K: import math\ndef mse(): return K * math.pi\nL = 1\nM = g()"
    )
    assert get_essential_lines(source) == [1, 3, 4, 5]
    assert get_essential_lines(f"{source}\ndef g(): global K") == [1, 2, 3, 4, 5, 6, 7]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("mse = lambda: 0", True),
        ("if True: from helpers import mse", True),
        ("from helpers import *", True),
        ("from helpers import other", False),
        *((f"from {module} import *", False) for module in ("math", "numpy.linalg", "pylab")),
    ],
)
def test_function_may_be_defined_by_assignment_or_import(source, expected):
    assert Program(source).defines("mse") is expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("pairs = zip(z)|g(pairs)|g(pairs)", ("pairs", 2)),
        ("pairs = (x for x in z)|for _ in z:|    g(pairs)", ("pairs", 2)),
        ("pairs = zip(z)|g(pairs)", None),
        ("pairs = list(z)|g(pairs, pairs)", None),
        ("pairs = zip(z)|pairs = list(pairs)|g(pairs)", None),
        ("pairs = zip(z)|for _ in pairs:|    pass", None),
        ("pairs = zip(z)|for _ in z:|    pass|g(pairs)", None),
        ("for _ in z:|    pairs = zip(z)|    g(pairs)", None),
    ],
)
def test_reused_iterator_detection(body, expected):
    assert Program(f"def mse():|{body}".replace("|", "\n    ")).read_twice("mse") == expected
