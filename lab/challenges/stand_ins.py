"""Right functions, to put in place of a learner's wrong ones while another of theirs is tried.

They may be sent to the learner's browser, so they are not the worked solutions.
"""

from lab.challenges.jobs import Step

_SUMS = """
    n, sz, sy = len(z), sum(z), sum(ys)
    szz, szy, syy = [sum([p[i] * q[i] for i in range(n)]) for p, q in ((z, z), (z, ys), (ys, ys))]
"""
STAND_INS = {
    "standardize": """
def standardize(xs):
    import statistics
    values = [float(x) for x in xs]
    at, by = statistics.mean(values), statistics.pstdev(values)
    return {sequence}([x / by - at / by if by else 0.0 for x in values]), at, by
""",
    "mse": """
def mse(w, b, z, ys):{sums}
    return (w * (w * szz + 2 * b * sz - 2 * szy) + b * (n * b - 2 * sy) + syy) / n
""",
    "gradients": """
def gradients(w, b, z, ys):{sums}
    return {sequence}([2 * (w * szz + b * sz - szy) / n, 2 * (w * sz + b * n - sy) / n])
""",
    "measure_slope": """
def measure_slope(f, x, h):
    return sum([side * f(x + side * h) for side in (1, -1)]) / h / 2
""",
}
#: Replaces a function with one that calls it on copies of its list and array arguments.
COPYING_WRAPPER = """
def _wrap(function):
    def copy(value):
        return value.copy() if isinstance(value, list) or hasattr(value, "shape") else value
    def call(*args, **kwargs):
        return function(*[copy(arg) for arg in args], **{{k: copy(kwargs[k]) for k in kwargs}})
    return call
{function} = _wrap({function})
"""


def wrap_with_copies(function: str) -> Step:
    """Return a step after which `function` cannot mutate its caller's lists."""
    return Step(COPYING_WRAPPER.format(function=function), quiet=True)


def stand_in(function: str, arrays: bool) -> Step:
    sequence = "__import__('numpy').array" if arrays else "list"
    return Step(STAND_INS[function].format(sequence=sequence, sums=_SUMS), quiet=True)
