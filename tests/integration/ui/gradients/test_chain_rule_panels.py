"""The figures, text and controls of each Chain rule panel."""

from fractions import Fraction

import numpy as np
import pytest

from lab.runs.desk import Desk, View
from lab.runs.report import loss_label
from tests.helpers.app_test_page import render_panel
from tests.helpers.gradient_cases import (
    DEGENERATE_POINTS,
    PLANT,
    assert_trace,
    compute_mse,
    create_experiment,
    generate_experiment,
    get_axis_titles,
)
from tests.helpers.printed_numbers import assert_rounds_to, find_numbers
from tests.helpers.sweeps import sample_cases
from ui.panels.chain_rule import words
from ui.panels.chain_rule.chain import REVEALS, diagram
from ui.panels.chain_rule.cost import cost
from ui.panels.chain_rule.measure import measure
from ui.panels.chain_rule.pulls import who_pulls
from ui.shell import palette

#: The errors are 1, 2, 1 and −2, the loss is 2.5, and the gradient is (−1, 1).
OFFSET = PLANT.with_settings(start=(1, 3))
RISE_OVER_RUN = r"\\tfrac\{# - #\}\{#\}\\\\ &(\\approx|=) #"
CHAIN_PRODUCT = r"& # \\times # \\times # &(\\approx|=) #"


def create_question_workspace(is_revealed, **choices):
    workspace = Desk(PLANT, View(revealed=is_revealed), choices)
    workspace.home = PLANT
    return workspace


def create_seeded_workspace(seed, **choices):
    preset = ("start", "near", "far", "step")[seed // 2 % 4]
    return Desk(
        generate_experiment(seed), choices={"place": preset, "row": 1 + seed % 5, **choices}
    )


@pytest.mark.parametrize(
    ("parameter", "value", "derivative", "half_width"), [("w", 1, -1, 1), ("b", 3, 1, 2)]
)
def test_measure_draws_loss_tangent_and_secant(parameter, value, derivative, half_width):
    panel = render_panel(measure, Desk(OFFSET, choices={"parameter": parameter}))
    h = half_width / 2

    def compute_loss(values):
        return compute_mse(OFFSET, **{"w": 1, "b": 3, parameter: values})

    (figure,) = panel.figures
    curve, tangent, secant, probes, current = figure["data"]
    xs, probe_xs = value + half_width * np.linspace(-1.2, 1.2, 81), [value - h, value + h]
    assert_trace(curve, xs, compute_loss(xs), palette.DATA)
    assert_trace(tangent, xs[[8, 72]], 2.5 + derivative * (xs[[8, 72]] - value), palette.EXACT)
    assert_trace(secant, probe_xs, compute_loss(probe_xs), palette.OWN)
    assert_trace(probes, probe_xs, compute_loss(probe_xs), palette.OWN)
    assert_trace(current, [value], [2.5], palette.DESCENT)
    assert get_axis_titles(figure) == [OFFSET.labels[parameter], loss_label(OFFSET)]
    ((high, low, run, relation, result),) = find_numbers(RISE_OVER_RUN, panel.text)
    assert list(map(float, (low, high, run, result))) == [
        *compute_loss(probe_xs),
        2 * h,
        derivative,
    ]
    assert relation == "="
    formula = {"w": "dw = mean(2·error·x)", "b": "db = mean(2·error)"}[parameter]
    assert panel.markdown == [words.FORMULA.format(formula=formula), words.PARABOLA]


def test_forward_difference_toggle_moves_the_secant_but_not_the_tangent():
    panel = render_panel(measure, Desk(PLANT))
    panel.app.toggle[0].set_value(True).run()
    assert_trace(panel.figures[0]["data"][2], [0, 1.5], [22, 4.375])
    assert find_numbers(RISE_OVER_RUN, panel.text) == [("4.375", "22", "1.5", "=", "-11.75")]
    assert find_numbers(r"\\text\{formula\} &= #", panel.text) == ["-17"]
    assert panel.charts[0].alt == words.SLICE_CHART.format(name="w", secant="−11.75", tangent="−17")
    assert panel.markdown[-1] == words.ONE_SIDED


def test_measure_shows_zero_for_rounding_error_at_the_minimum():
    experiment = create_experiment([0.1, 0.2, 0.7], [0.3, 0.1, 1.7], standardised=False)
    panel = render_panel(measure, Desk(experiment, choices={"place": "minimum"}))
    ((high, low, _, relation, result),) = find_numbers(RISE_OVER_RUN, panel.text)
    assert (high, relation, result) == (low, "=", "0")
    assert panel.charts[0].alt == words.SLICE_CHART.format(name="w", secant=0, tangent=0)


def test_measure_draws_a_constant_loss_when_all_inputs_are_zero():
    experiment = create_experiment([5, 5, 5], [0.1, 0.2, 0.7])
    panel = render_panel(measure, Desk(experiment))
    curve, *_, current = panel.figures[0]["data"]
    assert set(curve["y"]) == set(current["y"])
    assert panel.markdown[-1] == words.W_CHANGES_NOTHING


@pytest.mark.parametrize(("is_revealed", "expected"), [(False, []), (True, [words.PARABOLA])])
def test_measure_in_a_question_hides_the_formula_and_the_answer(is_revealed, expected):
    panel = render_panel(measure, create_question_workspace(is_revealed))
    assert panel.markdown == expected
    assert find_numbers(r"\\text\{tangent\} &= #", panel.text) == ["-17"]


@pytest.mark.parametrize("seed", sample_cases(range(24), 8))
def test_measured_derivative_follows_from_printed_operands(seed):
    choices = {"nudge": seed % 8, "one-way": seed % 3 == 0, "parameter": "wb"[seed % 5 % 2]}
    text = render_panel(measure, create_seeded_workspace(seed, **choices)).text
    ((high, low, run, relation, result),) = find_numbers(RISE_OVER_RUN, text)
    exact = (Fraction(high) - Fraction(low)) / Fraction(run)
    assert exact != 0
    assert_rounds_to(exact, result, 6)
    assert (relation == "=") == (exact == Fraction(result))
    if not choices["one-way"]:
        (formula,) = find_numbers(r"\\text\{formula\} &= #", text)
        assert float(formula) == pytest.approx(float(result), rel=1e-4, abs=0)


@pytest.mark.parametrize(
    ("y", "expected"), [(0.6172825, "-1.23457"), (1.5000025, "-3.00001"), (0.5555575, "-1.11112")]
)
def test_measured_and_formula_derivatives_round_a_tie_alike(y, expected):
    text = render_panel(measure, Desk(create_experiment([1], [y]), choices={"parameter": "b"})).text
    assert find_numbers(RISE_OVER_RUN, text)[0][-1] == expected
    assert find_numbers(r"\\text\{formula\} &= #", text) == [expected]


def get_diagram_cells(panel):
    """Return the diagram's nodes, and its derivatives."""
    w, b, per_w, per_b, prediction, per_prediction, error, per_error, square = panel.markdown[1:10]
    return [w, b, prediction, error, square], [per_w, per_b, per_prediction, per_error]


def test_chain_reveals_derivatives_in_order_and_then_hides_them():
    panel = render_panel(diagram, Desk(OFFSET))
    nodes, _ = get_diagram_cells(panel)
    assert nodes == [
        words.W_NODE.format(w=1),
        words.B_NODE.format(b=3),
        words.PREDICTION_NODE.format(prediction=6, name="x"),
        words.MISS_NODE.format(name="error", miss="−2", rule=words.MISS_RULE["error"]),
        words.SQUARE_NODE.format(name="error", square=4),
    ]
    derivatives = ["x = 3", "1", "1", "2·error = −4"]
    stages = [
        (0, words.NO_RATES, REVEALS[0]),
        (1, words.FROM_W.format(name="x"), REVEALS[1]),
        (3, words.FROM_B["error"], REVEALS[2]),
        (4, words.OF_A_SQUARE, REVEALS[3]),
        (4, words.MULTIPLY, "Hide the rates"),
        (0, words.NO_RATES, REVEALS[0]),
    ]
    for count, explanation, label in stages:
        assert get_diagram_cells(panel) == (nodes, derivatives[:count] + ["?"] * (4 - count))
        assert (panel.markdown[-1], panel.app.button[0].label) == (explanation, label)
        assert len(panel.app.latex) == len(panel.app.toggle) == (explanation == words.MULTIPLY)
        assert (panel.app.button[0].proto.type == "primary") == (label in REVEALS)
        panel.app.button[0].click().run()


def test_other_sign_convention_flips_two_factors_and_keeps_the_products():
    workspace = Desk(OFFSET, choices={"rates": 4})
    panel = render_panel(diagram, workspace)
    assert find_numbers(CHAIN_PRODUCT, panel.text) == [
        ("3", "1", "-4", "=", "-12"),
        ("1", "1", "-4", "=", "-4"),
    ]
    assert r"3 \times 1 \times (-4)" in panel.text
    panel.app.toggle[0].set_value(True).run()
    assert find_numbers(CHAIN_PRODUCT, panel.text) == [
        ("3", "-1", "4", "=", "-12"),
        ("1", "-1", "4", "=", "-4"),
    ]
    nodes, derivatives = get_diagram_cells(panel)
    assert nodes[3] == words.MISS_NODE.format(name="e", miss=2, rule=words.MISS_RULE["e"])
    assert derivatives == ["x = 3", "1", "−1", "2·e = 4"]
    assert panel.markdown[-1] == words.PRODUCTS_STAY
    panel.app.button[0].click().run()
    assert panel.app.toggle[0].value is True


def test_factor_with_a_power_of_ten_is_parenthesized():
    workspace = Desk(create_experiment([2e-9], [-1], standardised=False), choices={"rates": 4})
    assert r"(2\times10^{-9}) \times 1 \times 2 " in render_panel(diagram, workspace).text


@pytest.mark.parametrize(("is_revealed", "next_stage"), [(False, 0), (True, 4)])
def test_chain_in_a_question_multiplies_only_after_the_reveal(is_revealed, next_stage):
    workspace = create_question_workspace(is_revealed, rates=3)
    render_panel(diagram, workspace).app.button[0].click().run()
    assert workspace.choices["rates"] == next_stage


def test_chain_follows_the_clicked_point():
    experiment = create_experiment([10, 30], [5, 9], start=(1, 3))
    panel = render_panel(diagram, Desk(experiment, choices={"rates": 1}))
    panel.click_chart_point(0, {"customdata": [0]})
    point = words.THE_POINT[True].format(noun=experiment.data.noun, x=10, z="−1", y=5)
    assert panel.charts[0].alt == words.CHAIN_CHART.format(point=point, prediction=2)
    assert get_diagram_cells(panel)[1][0] == "z = −1"
    line, *_, selected = panel.figures[0]["data"]
    assert_trace(line, [10, 30], [2, 4])
    assert_trace(selected, [10], [5])


def test_chain_defaults_to_the_point_four_fifths_through_and_escapes_its_unit():
    experiment = create_experiment(np.arange(20), np.arange(20), x_unit="*m*")
    panel = render_panel(diagram, Desk(experiment))
    assert panel.get_component_data("number-own-row")["value"] == 17
    assert r"16 \*m\*" in panel.markdown[0]


@pytest.mark.parametrize("seed", sample_cases(range(24), 6))
def test_chain_products_follow_from_printed_factors(seed):
    workspace = create_seeded_workspace(seed, rates=4, convention="e" if seed % 3 == 0 else "error")
    routes = find_numbers(CHAIN_PRODUCT, render_panel(diagram, workspace).text)
    assert len(routes) == 2
    for *factors, relation, result in routes:
        exact = np.prod([*map(Fraction, factors)])
        assert exact != 0
        assert_rounds_to(exact, result, 4)
        assert (relation == "=") == (exact == Fraction(result))


def test_per_sample_gradient_charts():
    panel = render_panel(who_pulls, Desk(OFFSET))
    points, *charts = panel.figures
    assert_trace(points["data"][0], [0, 3], [3, 6])
    assert_trace(points["data"][-1], [3], [8])
    expected = [("dw", [0, 4, 4, -12], -1, "−1"), ("db", [2, 4, 2, -4], 1, "1")]
    for figure, (name, values, mean, mean_text) in zip(charts, expected, strict=True):
        stems, markers, mean_line, selected = figure["data"]
        assert stems["y"].reshape(4, 3)[:, :2].tolist() == [[0, value] for value in values]
        assert_trace(markers, [0, 1, 2, 3], values, palette.DATA)
        x_title, y_title = get_axis_titles(figure)
        assert (x_title, y_title.endswith("·input")) == (OFFSET.data.x.label, name == "dw")
        assert markers["customdata"] == [[0], [1], [2], [3]]
        assert_trace(mean_line, [0, 3], [mean, mean], palette.EXACT)
        assert mean_line["name"] == words.MEAN.format(name=name, slope=mean_text)
        assert_trace(selected, [3], values[3:], palette.OWN)
    assert panel.markdown == [
        words.ITS_PULL.format(error="(−2)", z=3, sign="=", pull="−12"),
        f"{words.HARDEST.format(Noun='Measurement', row=4)} "
        f"{words.LEVERAGE.format(raw=1.7, scaled=0.89)}",
    ]


def test_a_click_on_any_per_sample_chart_selects_the_point():
    workspace = Desk(OFFSET)
    panel = render_panel(who_pulls, workspace)
    for index in range(3):
        panel.click_chart_point(index, {"customdata": [index]})
        assert workspace.choices["row"] == index + 1
    assert panel.markdown[0] == words.ITS_PULL.format(error=1, z=2, sign="=", pull=4)


@pytest.mark.parametrize(
    ("xs", "ys", "expected"),
    [
        ([1, 2], [0, 0], words.NO_ERRORS),
        ([1, 2, 3], [1, -2, 1], words.CANCEL),
        ([0, 2], [1, 0], words.NOTHING_ON_W),
        ([2], [1], words.ONLY_ONE.format(noun="point")),
        ([1, 2], [4, -2], words.TIED.format(noun="point")),
        ([1, 2], [4e-9, -1e-9], words.HARDEST.format(Noun="Point", row=1)),
        ([1, 2], [3, 3], words.HARDEST.format(Noun="Point", row=2)),
        (
            [1, 5],
            [4, 2],
            words.HARDEST_NOT_WORST.format(Noun="Point", noun="point", row=2, worst=1),
        ),
    ],
    ids=["no error", "minimum", "zero input", "one", "tie", "tiny", "equal errors", "leverage"],
)
def test_per_sample_explanation(xs, ys, expected):
    workspace = Desk(create_experiment(xs, ys, standardised=False))
    workspace.home = workspace.experiment  # A question omits the sentence on standardization.
    assert render_panel(who_pulls, workspace).markdown[-1] == expected


def test_leverage_compares_raw_and_standardized_inputs():
    panel = render_panel(who_pulls, Desk(create_experiment([10, 30], [1, 3])))
    assert panel.markdown[-1].endswith(words.LEVERAGE.format(raw=25, scaled=1))


def test_leverage_is_omitted_for_constant_inputs():
    panel = render_panel(who_pulls, Desk(create_experiment([2, 2], [1, 3], standardised=False)))
    assert panel.markdown[-1] == words.HARDEST.format(Noun="Point", row=2)


@pytest.mark.parametrize("name", ["one point", "equal y", "perfect line"])
@pytest.mark.parametrize("is_standardized", [True, False])
def test_per_sample_gradients_of_a_perfect_fit_are_zero(name, is_standardized):
    experiment = create_experiment(*DEGENERATE_POINTS[name], standardised=is_standardized)
    panel = render_panel(who_pulls, Desk(experiment, choices={"place": "minimum"}))
    assert panel.markdown[-1] == words.NO_ERRORS
    for derivative, figure in zip(("dw", "db"), panel.figures[1:], strict=True):
        assert figure["data"][2]["y"] == [0, 0]
        assert figure["data"][2]["name"] == words.MEAN.format(name=derivative, slope=0)


@pytest.mark.parametrize("seed", sample_cases(range(16), 4))
def test_per_sample_gradient_follows_from_printed_factors(seed):
    text = render_panel(who_pulls, create_seeded_workspace(seed)).text
    ((error, z, relation, result),) = find_numbers("= 2 × # × # ([≈=]) #", text)
    exact = 2 * Fraction(error) * Fraction(z)
    assert exact != 0
    assert_rounds_to(exact, result, 4)
    assert (relation == "=") == (exact == Fraction(result))


@pytest.mark.parametrize(("choices", "size"), [({}, 10**6), ({"model-size": 2}, 100)])
def test_cost_projects_pass_counts_to_the_selected_model_size(choices, size):
    panel = render_panel(cost, Desk(PLANT, choices=choices))
    assert panel.markdown == [
        words.COUNTED.format(1, parameters=2, probing=4),
        words.PROJECTED.format(parameters=size, probing=2 * size, formula=1),
    ]
    (figure,) = panel.figures
    probing, formula, counted, projected = figure["data"]
    sizes = np.array([2, *10 ** np.arange(1, 7)])
    assert_trace(probing, sizes, 2 * sizes, palette.OWN)
    assert_trace(formula, sizes, [1] * 7, palette.EXACT)
    assert get_axis_titles(figure)[0] == "Parameters"
    assert_trace(counted, [2, 2], [4, 1])
    assert_trace(projected, [size, size], [2 * size, 1])
    assert figure["layout"]["xaxis"]["type"] == figure["layout"]["yaxis"]["type"] == "log"
