"""The panel on the mean absolute error."""

import numpy as np
import pytest

from lab.runs.desk import Desk
from lab.slopes.corners import restless_descent
from tests.helpers.app_test_page import render_panel
from tests.helpers.gradient_cases import (
    FLATS,
    PLANT,
    assert_trace,
    create_experiment,
    get_axis_titles,
)
from ui.panels.gradient_check import words
from ui.panels.gradient_check.absolute import absolute, corners
from ui.shell import palette


@pytest.mark.parametrize(
    ("spot", "b", "verdict"),
    [("between", 25, "agrees"), ("on", 15, "kink"), ("beside", 16.6, "kink")],
)
def test_chart_and_verdict_at_each_position(spot, b, verdict):
    ys = np.array([5, 15, 15, 35])

    def compute_loss(bs):
        return np.abs(np.subtract.outer(bs, ys)).mean(axis=1)

    panel = render_panel(corners, Desk(create_experiment([1] * 4, ys), choices={"spot": spot}))
    (figure,) = panel.figures
    curve, kinks, secant, probes, current, *tangents = figure["data"]
    for trace, bs, color in [
        (curve, [2, 5, 15, 35, 38], palette.DATA),
        (kinks, [5, 15, 35], palette.DATA),
        (secant, [b - 4, b + 4], palette.OWN),
        (probes, [b - 4, b + 4], palette.OWN),
        (current, [b], palette.DESCENT),
    ]:
        assert_trace(trace, bs, compute_loss(bs), color)
    slopes = [np.polyfit(tangent["x"], tangent["y"], 1)[0] for tangent in tangents]
    assert slopes == pytest.approx([] if spot == "between" else [-0.5, 0.5])
    assert figure["layout"]["yaxis"]["title"]["text"] == words.ABSOLUTE_AXIS
    assert panel.charts[0].alt == words.CORNERS_CHART.format(left="−0.5", right=0.5)
    assert f'data-verdict="{verdict}"' in panel.html[0]
    assert words.AT_SPOT[spot].format(left="−0.5", right=0.5) in panel.html[0]


def test_update_lengths_are_plotted_for_both_losses():
    panel, lengths = render_panel(absolute, Desk(FLATS)), restless_descent(FLATS)
    loss_figure, figure = panel.figures
    assert loss_figure["layout"]["yaxis"]["title"]["text"] == words.ABSOLUTE_AXIS_IN.format(
        unit="€"
    )
    assert (get_axis_titles(loss_figure)[0], get_axis_titles(figure)[0]) == (
        FLATS.labels["b"],
        "Step",
    )
    absolute_trace, squared_trace = figure["data"]
    assert_trace(absolute_trace, np.arange(1, 151), lengths.absolute, palette.OWN)
    assert absolute_trace["name"] == words.ABSOLUTE_RUN.format(rate=f"{lengths.absolute_lr:,.0f}")
    assert squared_trace["name"] == words.SQUARED_RUN.format(rate=0.1)
    # Each update is 0.8 times the previous one, until the axis ends 14 decades down.
    relative_lengths = squared_trace["y"] / lengths.squared[0]
    assert relative_lengths[:100] == pytest.approx(0.8 ** np.arange(100), rel=1e-4, abs=0)
    assert np.all(np.diff(relative_lengths[:140]) < 0)
    assert relative_lengths[-1] == pytest.approx(1e-14, rel=1e-9, abs=0)
    assert figure["layout"]["yaxis"]["type"] == "log"
    expected = words.RESTLESS.format(step=150, length=f"{lengths.absolute[-1]:,.0f}")
    assert panel.markdown == [words.DERIVATION.strip(), words.FIXED_RATE, expected]


@pytest.mark.parametrize(
    ("experiment", "expected"),
    [(PLANT, words.STOPS), (create_experiment([1, 1], [-1, 1]), words.NEVER_MOVES)],
    ids=["stops", "never moves"],
)
def test_message_for_a_run_that_ends_with_a_zero_gradient(experiment, expected):
    assert render_panel(absolute, Desk(experiment)).markdown[-1] == expected
