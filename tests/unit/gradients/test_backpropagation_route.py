"""The backpropagation diagram's nodes and derivatives, recomputed from their text."""

import math

import numpy as np
import pytest

from lab.numbers.words import OUT_OF_RANGE
from lab.slopes import words
from lab.slopes.written_route import Arrow, Node, route
from tests.helpers.printed_numbers import assert_rounds_to, parse_number
from tests.helpers.reference_models import Oracle, make_training_config
from tests.helpers.sweeps import sample_cases

#: Standardized, both columns are −1, −1, 1, 1.
POINTS = [0, 0, 2, 2], [0, 0, 1, 1]


def generate_training(rng, seed):
    model = ("network", "network", "polynomial", "logistic")[seed % 4]
    if model == "logistic":
        data, settings = str(rng.choice(["gentoo", "exam"])), {"lr": float(rng.choice([0.5, 30]))}
    else:
        data = str(rng.choice(["bumps", "flats", "study", "engel"]))
        settings = {
            "loss": str(rng.choice(["squared", "squared", "absolute"])),
            "units": int(rng.choice([1, 4])),
            "degree": int(rng.choice([1, 1, 5])),
            "activation": str(rng.choice(["tanh", "tanh", "relu"])),
        }
    return make_training_config(data, model=model, steps=60, **settings)


def check_log_loss(nodes, derivatives, y):
    sign = 1 if y else -1
    head, _, complement = nodes["p"].partition(" − ")
    p = 1 - parse_number(complement) if complement else parse_number(head)
    score = sign * float(parse_number(nodes["score"]))
    assert_rounds_to(1 / (1 + math.exp(score if complement else -score)), complement or head, 4)
    assert_rounds_to(-math.log1p(p - 1) if complement else -math.log(p), nodes["loss"], 4)
    assert_rounds_to(sign * p * (1 - p), derivatives[-2])
    assert_rounds_to(-1 / p, derivatives[-1])


def check_regression_loss(nodes, derivatives, y, loss):
    error = parse_number(nodes["error"])
    assert_rounds_to(parse_number(nodes["prediction"]) - y, nodes["error"], 4)
    is_squared = loss == "squared"
    assert_rounds_to(error**2 if is_squared else abs(error), [*nodes.values()][-1], 4)
    assert_rounds_to(2 * error if is_squared else error / abs(error), derivatives[-1])


def check_activation(total, output, derivative, activation):
    if activation == "tanh":
        assert_rounds_to(math.tanh(parse_number(total)), output, 4)
        assert_rounds_to(1 - parse_number(output) ** 2, derivative)
    else:
        assert_rounds_to(max(parse_number(total), 0), output, 4)
        assert derivative == ("0" if output == "0" else "1")


@pytest.mark.parametrize("seed", sample_cases(range(80), 40))
def test_values_follow_from_printed_operands_and_product_matches_autograd(seed):
    rng = np.random.default_rng(seed)
    training = generate_training(rng, seed)
    index, row = int(rng.integers(len(training.formula.start))), int(rng.integers(training.size))
    parameters = training.path[int(rng.choice([0, -1, -1]))]
    diagram = route(training, parameters, index, row)
    nodes = {node.name: node.value for node in (*diagram.sources, *diagram.nodes)}
    derivatives = [arrow.rate for arrow in diagram.arrows]
    weight, bias, first, second, *_ = nodes.values()

    if "sum" in nodes or training.width == 1:
        weighted_input = parse_number(weight) * parse_number(derivatives[0])
        assert_rounds_to(weighted_input + parse_number(bias), first, 4)
    if "sum" in nodes:
        assert derivatives[0] == diagram.z
        check_activation(first, second, derivatives[2], training.activation)
    if training.model == "logistic":
        check_log_loss(nodes, derivatives, parse_number(diagram.y))
    else:
        check_regression_loss(nodes, derivatives, parse_number(diagram.y), training.loss)

    assert diagram.factors == [derivatives[diagram.followed], *derivatives[2:]]
    assert_rounds_to(math.prod(map(parse_number, diagram.factors)), diagram.product)
    expected = Oracle(training).gradient(parameters, [row])[index]
    assert float(parse_number(diagram.product)) == pytest.approx(expected, rel=6e-3, abs=1e-12)


def create_network_route(index):
    """At z = −1 the two units output 3 and 5, and the prediction is 7·3 + 8·5 + 9 = 70."""
    training = make_training_config(POINTS, model="network", units=2, activation="relu")
    return route(training, np.array([1.0, 2, 4, 7, 7, 8, 9]), index, 0)


def test_hidden_layer_route_passes_through_its_own_unit():
    diagram = create_network_route(3)
    assert diagram.sources == (Node("w₂", "2"), Node("b₂", "7"))
    assert diagram.nodes == [
        Node("sum", "5", "w₂·z + b₂"),
        Node("u₂", "5", "ReLU(sum)"),
        Node("prediction", "70", words.NETWORK_RULE),
        Node("error", "71", words.ERROR_RULE),
        Node(words.LAST_LINK["squared"][0], "5,041"),
    ]
    assert diagram.arrows == [
        Arrow("z", "−1", words.OF_A_WEIGHT.format(weight="w₂", by="z", node="sum")),
        Arrow("", "1", words.OF_A_BIAS.format(bias="b₂", node="sum")),
        Arrow(words.BEND["relu"][0], "1", words.BEND["relu"][1]),
        Arrow("v₂", "8", words.OF_A_UNIT.format(h="u₂", v="v₂")),
        Arrow("", "1", words.OF_AN_ERROR),
        Arrow("2·error", "142", words.LAST_LINK["squared"][1]),
    ]
    assert (diagram.followed, diagram.product, diagram.z, diagram.y) == (1, "1,136", "−1", "−1")


@pytest.mark.parametrize(
    ("index", "weight", "input_arrow", "product"),
    [
        (4, Node("v₁", "7"), ("u₁", "3"), "426"),
        (5, Node("v₂", "8"), ("u₂", "5"), "710"),
        (6, Node("v₁", "7"), ("u₁", "3"), "142"),
    ],
)
def test_output_layer_route_starts_at_the_prediction(index, weight, input_arrow, product):
    diagram = create_network_route(index)
    assert diagram.sources == (weight, Node("c", "9"))
    assert diagram.nodes[0] == Node("prediction", "70", words.NETWORK_RULE)
    assert (diagram.arrows[0][:2], diagram.product) == (input_arrow, product)


def test_polynomial_route_uses_the_term_of_its_weight():
    training = make_training_config(POINTS, model="polynomial", degree=2)
    diagram = route(training, np.array([2.0, 3, 4]), 1, 0)
    assert diagram.sources == (Node("w₂", "3"), Node("b", "4"))
    assert diagram.nodes[0] == Node("prediction", "5", words.POLYNOMIAL_RULE)
    assert (diagram.arrows[0][:2], diagram.z) == ((words.TERM.format(degree=2), "1"), "−1")


@pytest.mark.parametrize("is_positive", [False, True])
@pytest.mark.parametrize(
    ("margin", "p"), [(0, "0.5"), (6.8, "0.99888"), (7, "1 − 0.000911"), (800, "1"), (-800, "0")]
)
def test_probability_within_a_thousandth_of_one_is_printed_as_a_difference(is_positive, margin, p):
    training = make_training_config(POINTS, model="logistic")
    diagram = route(training, np.array([margin, 0.0]), 0, 3 if is_positive else 0)
    rule, derivative_rule = words.CHANCE[is_positive]
    assert diagram.nodes[1].value.startswith(p)
    assert ("−" in diagram.nodes[1].value) == ("−" in p)
    assert (diagram.nodes[1].rule, diagram.arrows[2].rule) == (rule, derivative_rule)
    assert [arrow.why for arrow in diagram.arrows[2:]] == [
        words.OF_THE_CURVE[is_positive],
        words.OF_A_LOG,
    ]
    assert (diagram.arrows[3].rate == OUT_OF_RANGE) == (p == "0")


def test_loss_and_product_above_six_digits_use_a_power_of_ten():
    training = make_training_config(POINTS, model="polynomial", degree=1)
    diagram = route(training, np.array([0, 999_999.0]), 1, 0)
    assert (diagram.nodes[-1].value, diagram.product) == ("1×10¹²", "2×10⁶")
    assert route(training, np.array([0, 999.0]), 1, 0).nodes[-1].value == "1×10⁶"
