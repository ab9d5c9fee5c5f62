"""The per-parameter gradient check: no false positives, and each dropped factor is detected."""

from collections import Counter

import numpy as np
import pytest

from core.losses import LOSSES
from lab.numbers.sums import value_of
from lab.runs.beyond.census import breakable, census, routes_through
from lab.runs.beyond.routes import names
from lab.slopes.written_route import route
from tests.helpers.reference_models import Oracle, make_training_config
from tests.helpers.sweeps import sample_cases


def compute_verdicts(run, parameters, dropped_factor=None):
    return dict(
        zip(
            names(run),
            (s.verdict for s in census(run, parameters, dropped_factor).slopes),
            strict=True,
        )
    )


def generate_run(rng):
    size, model = (
        int(rng.choice([2, 3, 9, 40])),
        str(rng.choice(["network"] * 3 + ["polynomial", "logistic"])),
    )
    xs = rng.choice([rng.normal(size=size), rng.integers(-2, 3, size), rng.lognormal(0, 4, size)])
    ys = rng.choice([rng.normal(size=size), xs, rng.standard_cauchy(size), 0 * xs + 3])
    if model == "logistic":
        ys = np.append(rng.integers(0, 2, size - 2), [0, 1])
    return make_training_config(
        (xs * 10.0 ** rng.integers(-20, 20), ys * 10.0 ** rng.integers(-20, 20)),
        model=model,
        units=int(rng.integers(1, 7)),
        degree=int(rng.integers(1, 13)),
        activation=str(rng.choice(["tanh", "relu"])),
        loss=str(rng.choice(list(LOSSES))),
        penalty=float(rng.choice([0, 0, 1e-3, 50])),
        steps=int(rng.choice([0, 200])),
    )


@pytest.mark.parametrize("seed", sample_cases(range(8), 1))
def test_correct_gradient_never_disagrees(seed):
    rng, counts = np.random.default_rng(seed), Counter()
    for _ in range(40):
        run = generate_run(rng)
        size = len(run.formula.start)
        saturated = rng.normal(size=size) * 10.0 ** rng.uniform(-9, 7, size)
        on_kinks = rng.integers(-1, 2, size) + rng.choice([0, 0, 1e-7, -1e-6, 1e-12], size)
        for parameters in (run.path[-1], saturated, on_kinks, 30 * rng.normal(size=size)):
            counts.update(compute_verdicts(run, parameters).values())
    assert counts["disagrees"] == 0
    assert counts["agrees"] > counts.total() / 3 and counts["kink"] and counts["flat"]


def test_relu_kink_affects_only_its_own_weight_and_bias():
    run = make_training_config(units=2, activation="relu")
    parameters = np.array([1, 0.7, -run.training.inputs[20], 0.31, 0.5, 0.4, 0.1])
    verdicts = compute_verdicts(run, parameters)
    assert [name for name in verdicts if verdicts[name] != "agrees"] == ["w₁", "b₁"]
    assert verdicts["w₁"] == verdicts["b₁"] == "kink"


def test_saturated_or_dead_unit_is_flat():
    for activation, bias in (("tanh", 40), ("relu", -40)):
        verdicts = compute_verdicts(
            make_training_config(units=1, activation=activation), np.array([1.0, bias, 0.5, 0.1])
        )
        assert (verdicts["w₁"], verdicts["b₁"], verdicts["c"]) == ("flat", "flat", "agrees")


@pytest.mark.parametrize("activation", ["tanh", "relu"])
@pytest.mark.parametrize(
    ("dropped_factor", "letters"),
    [("activation", "wb"), ("output", "wb"), ("input", "wv"), ("loss", "wbvc"), ("penalty", "wv")],
)
def test_dropped_factor_fails_exactly_its_parameters(activation, dropped_factor, letters):
    run = make_training_config(units=4, activation=activation, penalty=0.01)
    parameters = np.array([1.1, -0.8, 2, -1.4, 0.3, 0.21, -0.52, 0.13, 0.6, -0.4, 0.7, 1.5, 0.2])
    expected = {name: "disagrees" if name[0] in letters else "agrees" for name in names(run)}
    assert compute_verdicts(run, parameters, dropped_factor) == expected
    assert routes_through(run, dropped_factor) == list(expected.values()).count("disagrees")


def test_only_factors_of_model_can_be_dropped():
    assert breakable(make_training_config("gentoo")) == ["input", "loss"]
    assert breakable(make_training_config(penalty=1)) == [
        "activation",
        "output",
        "input",
        "loss",
        "penalty",
    ]
    assert compute_verdicts(make_training_config("gentoo"), np.array([0.3, 0.2]), "input") == {
        "w": "disagrees",
        "b": "agrees",
    }


def test_reported_pass_counts_match_calls(monkeypatch):
    run, calls = make_training_config(units=5, steps=0), []

    def predict(parameters, z):
        calls.append(parameters.copy())
        return model.predict(parameters, z)

    model, parameters = run.formula, run.path[0]
    monkeypatch.setitem(vars(run), "formula", model._replace(predict=predict))
    result = census(run, parameters)
    perturbed = [call for call in calls if not np.array_equal(call, parameters)]
    assert (result.nudging, result.formula) == (len(perturbed), 1) == (32, 1)


@pytest.mark.parametrize(
    "settings",
    [
        {"units": 2},
        {"units": 2, "activation": "relu", "loss": "huber"},
        {"model": "polynomial", "loss": "absolute"},
        {"data": "gentoo"},
    ],
)
def test_printed_chain_rule_matches_autograd(settings):
    run = make_training_config(**settings, steps=30)
    for index, name in enumerate(names(run)):
        for row in (0, 45, run.size - 70):
            row %= run.size
            printed = route(run, run.path[-1], index, row)
            expected = Oracle(run).gradient(run.path[-1], [row])[index]
            factor_product = float(np.prod([value_of(factor) for factor in printed.factors]))
            assert printed.sources[printed.followed].name == name
            assert float(value_of(printed.product)) == pytest.approx(expected, rel=6e-3, abs=1e-300)
            assert factor_product == pytest.approx(expected, rel=1.1e-2, abs=1e-300)
            assert len(printed.arrows) == len(printed.nodes) + 1 == len(printed.factors) + 1


@pytest.mark.parametrize(
    ("loss", "residual", "expected"),
    [("absolute", 0, "kink"), ("absolute", 3e-6, "agrees"), ("squared", 0, "agrees")],
)
def test_kink_of_loss_is_detected_only_within_step(loss, residual, expected):
    run = make_training_config(([0, 1, 2], [0, 1, 5]), model="polynomial", degree=1, loss=loss)
    parameters = np.array([0.1, run.training.targets[1] + residual])
    assert compute_verdicts(run, parameters)["b"] == expected


def test_large_data_is_checked_on_400_rows():
    run = make_training_config((np.arange(401), np.arange(401) ** 2), units=1)
    assert census(run, np.ones(4)).points == 400
