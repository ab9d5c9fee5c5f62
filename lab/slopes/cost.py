"""What the gradient costs, by probing and by formula."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple, get_args

from core.gradient_check import Parameter, Probe
from core.losses import SQUARED
from core.validate import Floats


class Cost(NamedTuple):
    """Passes over the data to get every slope."""

    parameters: int
    probing: int
    formula: int

    def projected(self, parameters: int) -> Cost:
        return Cost(parameters, self.probing // self.parameters * parameters, self.formula)


def count_passes(w: float, b: float, z: Floats, ys: Floats) -> Cost:
    """Get both slopes both ways, counting the calls that read the data."""
    calls: Counter[str] = Counter()

    def counted(way: str, read: Callable[..., Floats]) -> Callable[..., Floats]:
        def one_pass(predictions: Floats, ys: Floats) -> Floats:
            calls[way] += 1
            return read(predictions, ys)

        return one_pass

    probed = SQUARED._replace(value=counted("probing", SQUARED.value))
    for parameter in get_args(Parameter):
        probe = Probe(w, b, z, ys, probed, parameter)
        h = probe.default_nudge()
        probe.secant(probe.value - h, probe.value + h)
    SQUARED._replace(slope=counted("formula", SQUARED.slope)).gradients(w, b, z, ys)
    return Cost(len(get_args(Parameter)), calls["probing"], calls["formula"])
