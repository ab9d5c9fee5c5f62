"""Arithmetic in the chain diagram, scenes, tooltips and playback, recomputed from its text."""

from fractions import Fraction

import numpy as np
import pytest

from core.chain import chain
from lab.course.facts import fill
from lab.datasets.catalog import builtin, catalog
from lab.runs.desk import Desk
from lab.runs.diagnosis import diagnose
from lab.runs.experiment import Experiment
from lab.slopes import written_facts
from lab.slopes.places import places
from lab.slopes.written_chain import Written, written
from tests.helpers.gradient_cases import FLATS, PLANT, create_experiment, generate_experiment
from tests.helpers.printed_numbers import assert_rounds_to, find_numbers, parse_number
from tests.helpers.sweeps import sample_cases
from ui.board.payload import payload


def check_chain(w, b, z, y, is_flipped):
    texts = written(chain(w, b, z, y, flipped=is_flipped), w, b, y)
    values, sign = Written(*map(parse_number, texts)), -1 if is_flipped else 1
    for exact, printed in zip((w, b, z, w * z + b, y), texts, strict=False):
        assert float(parse_number(printed)) == pytest.approx(exact, rel=5e-4, abs=0)
    assert_rounds_to(values.w * values.z + values.b, texts.prediction, 4)
    assert_rounds_to(sign * (values.prediction - values.y), texts.miss, 4)
    assert_rounds_to(values.miss**2, texts.square, 4)
    assert_rounds_to(2 * values.miss, texts.square_per_miss, 15)
    assert_rounds_to(values.z * sign * values.square_per_miss, texts.square_per_w, 4)
    assert values.square_per_b == sign * values.square_per_miss


@pytest.mark.parametrize("seed", range(24))
def test_chain_values_follow_from_printed_operands(seed):
    experiment, row = generate_experiment(seed), seed % 5
    z, y = float(experiment.z[row]), float(experiment.points.ys[row])
    for _, w, b in places(Desk(experiment)).values():
        check_chain(w, b, z, y, is_flipped=seed % 3 == 0)


@pytest.mark.parametrize("row", [0, 19, 32])
def test_chain_prediction_on_raw_flats_at_the_minimum(row):
    _, xs, ys = FLATS.points
    check_chain(*np.polyfit(xs, ys, 1).tolist(), float(xs[row]), float(ys[row]), is_flipped=False)


def test_chain_prints_equal_prediction_and_target_identically():
    texts = written(chain(1.005, 0, 1.5, 1.005 * 1.5), 1.005, 0, 1.005 * 1.5)
    assert (texts.prediction, texts.y, texts.miss) == ("1.508", "1.508", "0")


def test_chain_product_above_nine_digits_uses_a_power_of_ten():
    assert written(chain(0, 0, 50_000, 30_000), 0, 0, 30_000).square_per_w == "−3×10⁹"


def generate_offset_experiment(seed):
    """Return a run with nonzero initial parameters."""
    rng = np.random.default_rng(seed)
    xs, ys = (rng.normal(size=(2, 6)) + 2) * 10.0 ** rng.integers(-4, 7, (2, 1))
    return create_experiment(xs, ys, start=tuple((rng.normal(size=2) * ys.std()).tolist()), lr=0.3)


SCENE_EQUATIONS = {
    "{{w}} {{sd}} {{descent_slope}}": lambda w, sd: w / sd,
    "{{start_w}} {{rate}} {{dw}} {{first_w}}": lambda w, lr, dw: w - lr * dw,
    "{{start_b}} {{rate}} {{db}} {{first_b}}": lambda b, lr, db: b - lr * db,
    "{{last_prediction}} {{last_y}} {{last_error}}": lambda prediction, y: prediction - y,
    "{{loss_sum}} {{start_loss}}": lambda *terms: sum(terms[:-1]) / terms[-1],
}


@pytest.mark.parametrize("seed", [*sample_cases(range(60), 12), "flats"])
def test_scene_and_tooltip_results_follow_from_printed_operands(seed):
    is_flats = seed == "flats"
    experiment = (
        create_experiment(*FLATS.points[1:]) if is_flats else generate_offset_experiment(seed)
    )
    for template, compute in SCENE_EQUATIONS.items():
        *operands, result = find_numbers("#", fill(template, experiment))
        assert_rounds_to(compute(*map(Fraction, operands)), result, 4)
    _, sd, w, slope = find_numbers("#", payload(Desk(experiment))["report"]["terms"]["w"])
    assert_rounds_to(Fraction(w) / Fraction(sd), slope, 4)


def test_quoted_values_describe_the_initial_line():
    experiment = PLANT.with_settings(start=(1, 3))  # The errors are 1, 2, 1 and −2.
    assert written_facts.format_start_loss(experiment) == (["1", "4", "1", "4"], "2.5")
    last_error = written_facts.format_last_error(experiment)
    assert last_error == {"prediction": "6", "y": "8", "error": "−2"}
    assert [written_facts.format_first_step(experiment, index) for index in (0, 1)] == [
        {"old": "1", "slope": "−1", "new": "1.1"},
        {"old": "3", "slope": "1", "new": "2.9"},
    ]


def test_start_loss_keeps_twelve_whole_digits():
    _, loss = written_facts.format_start_loss(create_experiment([1, 2], [3e5, 4e5]))
    assert loss == "125,000,000,000"


@pytest.mark.parametrize(
    ("settings", "expected"), [({"optimiser": "adam"}, "0.1"), ({"lr": 0.123449}, "2.099")]
)
def test_first_step_is_not_recomputed_if_the_printed_rule_does_not_apply(settings, expected):
    assert written_facts.format_first_step(PLANT.with_settings(**settings), 0)["new"] == expected


@pytest.mark.parametrize(
    ("experiment", "sd"), [(PLANT, "1.118"), (create_experiment([1, 1], [2, 3]), "0")]
)
def test_slope_is_not_a_quotient_for_raw_or_constant_inputs(experiment, sd):
    expected = {"w": "0.3333", "sd": sd, "slope": "0.3333"}
    assert written_facts.format_slope(experiment, 1 / 3, 1 / 3) == expected


@pytest.mark.parametrize("seed", sample_cases(range(100), 12))
def test_playback_update_follows_from_printed_operands(seed):
    workspace = Desk(generate_experiment(seed))
    for step in (0, 1, 2, 12):
        workspace.apply({"step": step})
        for text in payload(workspace, ["playback"])["report"]["working"][0].sums:
            ((old, lr, derivative, relation, new),) = find_numbers("# - # × # ([≈=]) #", text)
            exact = Fraction(old) - Fraction(lr) * Fraction(derivative)
            assert exact != 0
            assert_rounds_to(exact, new)
            assert (relation == "=") == (exact == Fraction(new))


def test_playback_rounds_a_tie_away_from_zero():
    experiment = Experiment(builtin("study"), standardised=False, lr=0.015, steps=0)
    sums = payload(Desk(experiment))["report"]["working"][0].sums
    assert sums[0] == "0 − 0.015 × (−598.75) ≈ 8.9813"


@pytest.mark.parametrize("seed", sample_cases(range(40), 12))
def test_ratio_to_the_stability_limit_follows_from_the_printed_limit(seed):
    experiment = generate_experiment(seed // 2 * 2 + (seed < 10))
    lr = float(f"{experiment.bowl.limit * (1.001, 1.3, 7, 900)[seed % 4]:.4g}")
    *_, ratio, limit = find_numbers("#", diagnose(experiment.with_settings(lr=lr)).text)
    assert float(limit) == pytest.approx(experiment.bowl.limit, rel=0.01)
    assert_rounds_to(Fraction(lr) / Fraction(limit), ratio)


@pytest.mark.parametrize("key", catalog())
def test_every_digit_of_the_dashboard_gradient_is_significant(key):
    experiment = Experiment(builtin(key), standardised=False)
    formula, _ = payload(Desk(experiment))["report"]["checks"][0]["slopes"][0]
    products = (Fraction(x) * Fraction(y) for x, y in zip(*experiment.points[1:], strict=True))
    assert_rounds_to(-2 * sum(products) / experiment.size, "".join(formula))
