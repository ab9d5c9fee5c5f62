"""The panel that plots finite-difference error against the step size h."""

import numpy as np
import pytest

from lab.runs.desk import Desk
from lab.slopes.nudging import probe_at, sweep
from tests.helpers.app_test_page import render_panel
from tests.helpers.gradient_cases import PLANT, assert_trace, create_experiment, get_axis_titles
from ui.panels.gradient_check import words
from ui.panels.gradient_check.nudge_size import error_against_h
from ui.shell import palette


@pytest.mark.parametrize(
    ("parameter", "formula", "derivative"),
    [("w", "dw = mean(2·error·x)", "−17.0000"), ("b", "db = mean(2·error)", "−8.00000")],
)
def test_chart_shows_both_errors_and_the_rounding_region(parameter, formula, derivative):
    panel = render_panel(error_against_h, Desk(PLANT, choices={"parameter": parameter}))
    errors = sweep(probe_at(PLANT, 0, 0, parameter))
    (figure,) = panel.figures
    *traces, exact = figure["data"]
    series = [(errors.forward, palette.OWN), (errors.central, palette.EXACT)]
    for (values, color), line, markers in zip(series, traces[::2], traces[1::2], strict=True):
        assert np.array_equal(line["y"], np.where(values, values, np.nan), equal_nan=True)
        assert_trace(markers, errors.hs[values > 0], values[values > 0], color)
        assert np.array_equal(line["x"], errors.hs)
    assert np.array_equal(exact["x"], errors.hs[errors.forward * errors.central == 0])
    assert set(exact["y"]) == {min(min(markers["y"]) for markers in traces[1::2]) / 10}

    layout = figure["layout"]
    region, selected_h = layout["shapes"]
    assert np.log10([region["x0"], selected_h["x0"]]) == pytest.approx([-14, -5])
    assert (region["x1"], region["showlegend"]) == (errors.rounding_below, True)
    assert layout["xaxis"]["type"] == layout["yaxis"]["type"] == "log"
    assert get_axis_titles(figure)[1] == words.ERROR_AXIS.format(name=parameter)
    assert "ticktext" not in layout["yaxis"]
    assert panel.charts[0].alt.startswith(words.SWEEP_CHART_WITH_A_V.partition("{")[0])
    assert panel.markdown == [
        words.AGAINST.format(formula=formula),
        f"{words.FORWARD['v']}\n\n{words.CENTRAL}",
    ]
    assert f"<mark>{derivative}</mark>" in panel.html[0]
    assert 'data-verdict="agrees"' in panel.html[0]


def test_smallest_step_size_is_noisy():
    panel = render_panel(error_against_h, Desk(PLANT, choices={"h": 0}))
    assert 'data-verdict="noisy"' in panel.html[0]


@pytest.mark.parametrize(
    ("xs", "ys", "shape"),
    [
        ([5, 5, 5, 5], [1000, 4000, 9000, 12_000], "zero_slope"),
        ([1, 2, 3], [3, 5, 7], "decreasing"),
    ],
)
def test_rounding_region_is_omitted_unless_the_error_is_v_shaped(xs, ys, shape):
    workspace = Desk(create_experiment(xs, ys, standardised=False), choices={"place": "minimum"})
    panel = render_panel(error_against_h, workspace)
    assert panel.markdown[-1].startswith(words.FORWARD[shape])
    assert (len(panel.figures[0]["layout"]["shapes"]), panel.charts[0].alt) == (
        1,
        words.SWEEP_CHART,
    )


def test_axis_reads_zero_when_every_error_is_zero():
    panel = render_panel(error_against_h, Desk(create_experiment([5, 5], [1, 4]), choices={"h": 0}))
    (figure,) = panel.figures
    axis = figure["layout"]["yaxis"]
    assert (axis["ticktext"], set(axis["tickvals"])) == (["0"], set(figure["data"][-1]["y"]))
    assert panel.markdown[-1] == words.W_CHANGES_NOTHING
    assert 'data-verdict="flat"' in panel.html[0]
