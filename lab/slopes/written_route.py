"""One point's route through a model beyond the line, written so that a calculator agrees."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from core.curves import ACTIVATIONS, chance
from core.validate import Floats
from lab.numbers.sums import Equation, Work, format_equations
from lab.runs.beyond.routes import links, names, numbered, sums
from lab.runs.beyond.training import Training
from lab.slopes import words

DIGITS = 3
#: Each whole digit of the loss or the product needs one in every node before it.
MAX_WHOLE_DIGITS = 6
#: Within this distance of 1, p is printed as 1 − q: a run of nines would hide the digits of q.
NEAR_ONE = 1e-3


class Node(NamedTuple):
    name: str
    value: str
    rule: str = ""


class Arrow(NamedTuple):
    #: Empty for a rate that is always 1.
    rule: str
    rate: str
    why: str


class Route(NamedTuple):
    """Two parameters feed the first node, as w and b do on the line."""

    sources: tuple[Node, Node]
    nodes: list[Node]
    #: One from each parameter, and then one into each later node.
    arrows: list[Arrow]
    #: Which of the two is being followed.
    followed: int
    #: The rates on its route, and their product.
    factors: list[str]
    product: str
    #: The point's scaled input and target, with the digits that the nodes need.
    z: str
    y: str


class _RouteBuilder:
    """Collects a route's values and equations. Its nodes and arrows hold keys of `values`."""

    def __init__(self, **values: float) -> None:
        self.values = {"one": 1.0, **values}
        self.equations: list[Equation] = []
        self.nodes: list[Node] = []
        self.arrows: list[Arrow] = []
        #: Format strings, by key, for values that are not printed as a bare number.
        self.templates: dict[str, str] = {}

    def add_value(self, value: float, equation: Equation) -> None:
        self.values[equation.result] = value
        self.equations.append(equation)

    def add_link(self, arrow: Arrow, node: Node) -> None:
        self.arrows.append(arrow)
        self.nodes.append(node)


def _wrap_array_function(function: Callable[[Floats], Floats]) -> Work:
    """Adapt a NumPy function to take one printed operand."""
    return lambda operand: float(function(np.array(float(operand))))


def _add_log_loss(builder: _RouteBuilder, loss: float) -> None:
    """Append the links from the score to p, the chance of the observed class, and to the loss."""
    is_positive = bool(builder.values["y"])
    sign, score = 1 if is_positive else -1, builder.values["output"]
    p, q = chance(np.array([sign * score, -sign * score])).tolist()
    is_near_one = 0 < q < NEAR_ONE
    if is_near_one:
        builder.templates["p"] = "1 − {}"

    def get_p(printed: Fraction) -> Fraction:
        return 1 - printed if is_near_one else printed

    def compute_loss(printed: Fraction) -> float:
        return -math.log1p(-printed) if is_near_one else -math.log(printed)

    curve = _wrap_array_function(lambda score: chance((-sign if is_near_one else sign) * score))
    builder.add_value(q if is_near_one else p, Equation("p", curve, ("output",)))
    builder.add_value(sign * p * q, Equation("p_rate", lambda p: sign * p * (1 - p), ("p",)))
    builder.add_value(loss, Equation("loss", compute_loss, ("p",), MAX_WHOLE_DIGITS))
    builder.add_value(
        -1 / p if p else -math.inf, Equation("loss_rate", lambda p: -1 / get_p(p), ("p",))
    )
    rule, rate_rule = words.CHANCE[is_positive]
    builder.add_link(
        Arrow(rate_rule, "p_rate", words.OF_THE_CURVE[is_positive]), Node("p", "p", rule)
    )
    builder.add_link(Arrow("−1/p", "loss_rate", words.OF_A_LOG), Node("loss", "loss", "−log p"))


def _add_regression_loss(builder: _RouteBuilder, run: Training, loss: float, rate: float) -> None:
    """Append the links from the prediction to the error, and to the loss."""
    scorer, zero = run.scorer, np.array(0.0)
    error = builder.values["output"] - builder.values["y"]
    loss_of = _wrap_array_function(lambda error: scorer.value(error, zero))
    rate_of = _wrap_array_function(lambda error: scorer.slope(error, zero))
    builder.add_value(error, Equation("error", lambda output, y: output - y, ("output", "y")))
    builder.add_value(loss, Equation("loss", loss_of, ("error",), MAX_WHOLE_DIGITS))
    builder.add_value(rate, Equation("loss_rate", rate_of, ("error",)))
    name, why = words.LAST_LINK.get(run.loss, words.ANY_LAST_LINK)
    builder.add_link(Arrow("", "one", words.OF_AN_ERROR), Node("error", "error", words.ERROR_RULE))
    builder.add_link(Arrow(scorer.slope_written, "loss_rate", why), Node(name, "loss"))


@np.errstate(all="ignore")
def route(run: Training, at: Floats, which: int, row: int) -> Route:
    """From the parameter in this position to this point's loss."""
    one, named, width = run.rows(slice(row, row + 1)), names(run), run.width
    rates, y = links(run, at, one), float(one.targets[0])
    output = float(run.formula.predict(at, one.inputs)[0])
    builder = _RouteBuilder(z=float(one.inputs.flat[0]), y=y, output=output)
    unit = which % width if which < at.size - 1 else 0
    h, v = numbered("u", unit + 1), numbered("v", unit + 1)
    is_hidden_layer = run.model == "network" and which < 2 * width
    if is_hidden_layer:
        pair, input_name, input_key = (unit, width + unit), "z", "z"
        first = Node("sum", "sum", "{}·z + {}".format(*(named[n] for n in pair)))
        builder.values["sum"] = float(sums(at, one)[unit, 0])
    elif run.model == "network":
        pair, input_name, input_key = (2 * width + unit, at.size - 1), h, "input"
        first = Node("prediction", "output", words.NETWORK_RULE)
    elif run.model == "polynomial":
        pair, input_name = (unit, at.size - 1), words.TERM.format(degree=unit + 1)
        input_key = "input" if unit else "z"
        first = Node("prediction", "output", words.POLYNOMIAL_RULE)
    else:
        pair, input_name, input_key = (0, 1), "z", "z"
        first = Node("score", "output", "w·z + b")
    weight, bias = pair
    builder.values |= {"w": float(at[weight]), "b": float(at[bias])}
    builder.values[input_key] = float(rates.input[weight, 0])
    builder.nodes.append(first)
    if is_hidden_layer or width == 1:  # Otherwise the sum has terms that the diagram omits.
        builder.equations.append(
            Equation(first.value, lambda w, z, b: w * z + b, ("w", input_key, "b"))
        )
    if is_hidden_layer:
        activation = ACTIVATIONS[run.activation]
        value_of, rate_of = map(_wrap_array_function, (activation.value, activation.rate))
        builder.add_value(
            float(rates.input[2 * width + unit, 0]), Equation("u", value_of, ("sum",))
        )
        builder.add_value(float(rates.activation[unit, 0]), Equation("u_rate", rate_of, ("u",)))
        builder.values["v"] = float(rates.output[unit, 0])
        rule, why = (text.format(h=h) for text in words.BEND[run.activation])
        builder.add_link(Arrow(rule, "u_rate", why), Node(h, "u", f"{activation.name}(sum)"))
        builder.add_link(
            Arrow(v, "v", words.OF_A_UNIT.format(h=h, v=v)),
            Node("prediction", "output", words.NETWORK_RULE),
        )
    loss = float(run.scorer.value(np.array(output), np.array(y)))
    if run.model == "logistic":
        _add_log_loss(builder, loss)
    else:
        _add_regression_loss(builder, run, loss, float(rates.loss[0, 0]))

    followed, rate_keys = pair.index(which), [arrow.rate for arrow in builder.arrows]
    factor_keys = ((input_key, "one")[followed], *rate_keys)
    builder.add_value(
        float(rates.to_prediction[which, 0] * rates.loss[which, 0]),
        Equation("product", lambda *each: math.prod(each), factor_keys, MAX_WHOLE_DIGITS),
    )
    min_digits = dict.fromkeys((*rate_keys, "product"), DIGITS)
    texts = format_equations(builder.values, builder.equations, min_digits)
    texts |= {key: template.format(texts[key]) for key, template in builder.templates.items()}
    of_weight = words.OF_A_WEIGHT.format(weight=named[weight], by=input_name, node=first.name)
    arrows = (
        Arrow(input_name, input_key, of_weight),
        Arrow("", "one", words.OF_A_BIAS.format(bias=named[bias], node=first.name)),
        *builder.arrows,
    )
    return Route(
        (Node(named[weight], texts["w"]), Node(named[bias], texts["b"])),
        [node._replace(value=texts[node.value]) for node in builder.nodes],
        [arrow._replace(rate=texts[arrow.rate]) for arrow in arrows],
        followed,
        [texts[key] for key in factor_keys],
        texts["product"],
        texts["z"],
        texts["y"],
    )
