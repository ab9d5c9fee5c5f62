"""One point's chain, written so that a calculator agrees with every link."""

import sys
from typing import NamedTuple

from core.chain import Chain
from lab.numbers.formatting import number
from lab.numbers.sums import LONGEST_RESULT, Equation, calculated, format_equations


class Written(NamedTuple):
    """A chain's numbers as text. Each follows on a calculator from those it is made of."""

    w: str
    b: str
    z: str
    prediction: str
    y: str
    miss: str
    square: str
    square_per_miss: str
    square_per_w: str
    square_per_b: str


def written(links: Chain, w: float, b: float, y: float) -> Written:
    sign = int(links.miss_per_b)
    values = {"w": w, "b": b, "z": sign * links.miss_per_w, "y": y}
    values |= {"prediction": links.prediction, "miss": links.miss}
    values["square_per_w"] = links.square_per_w
    equations = (
        Equation("prediction", lambda w, z, b: w * z + b, ("w", "z", "b")),
        Equation("miss", lambda prediction, y: sign * (prediction - y), ("prediction", "y")),
        Equation("square_per_w", lambda z, e: sign * z * 2 * e, ("z", "miss"), LONGEST_RESULT),
    )
    texts = format_equations(values, equations, {})
    if not links.miss:  # Equal values on a rounding tie must not be rounded apart.
        texts["y"] = texts["prediction"]
    twice = calculated(lambda miss: 2 * miss, [texts["miss"]])
    return Written(
        **texts,
        square=number(calculated(lambda miss: miss * miss, [texts["miss"]])),
        square_per_miss=number(twice, sys.float_info.dig),
        square_per_b=number(sign * twice, sys.float_info.dig),
    )
