"""The shared Plotly layout, traces and click handling."""

import json
from dataclasses import replace

import numpy as np
import pytest

from lab.datasets.dataset import Column
from lab.runs.desk import Desk
from lab.runs.drawing import date_ticks, drawn_rows
from lab.runs.experiment import Experiment
from tests.helpers.app_test_page import render_panel
from tests.helpers.gradient_cases import PLANT, assert_trace, create_experiment, get_axis_titles
from ui.shell import palette
from ui.shell.visit import Visit
from ui.widgets import figures


def render_figure(create_figure, on_click=None, **session):
    def show(workspace):
        figures.show(workspace, "test", create_figure(), "Summary", on_click)

    return render_panel(show, Desk(PLANT), **session)


def create_line_figure(xs, ys, **options):
    return figures.new("x", "y", **options).add_trace(figures.line(xs, ys, None, palette.DATA))


def test_axes_have_escaped_titles_their_own_scale_and_no_zoom():
    panel = render_figure(
        lambda: figures.new("<b>x", "y$", log_x=False, log_y=True).add_scatter(y=[1])
    )
    x_axis, y_axis = (panel.figures[0]["layout"][name] for name in ("xaxis", "yaxis"))
    assert (x_axis["title"]["text"], y_axis["title"]["text"]) == ("&lt;b&gt;x", "y&#36;")
    assert (x_axis["type"], y_axis["type"]) == ("linear", "log")
    assert (x_axis["minexponent"], y_axis["minexponent"]) == (7, 4)
    assert ("separatethousands" in x_axis, y_axis["separatethousands"]) == (False, True)
    assert (x_axis["fixedrange"], panel.figures[0]["layout"]["dragmode"]) == (True, False)
    (chart,) = panel.charts
    assert (chart.alt, list(chart.selection_mode)) == ("Summary", [])
    assert json.loads(chart.config)["displayModeBar"] is True


def test_projector_mode_enlarges_text_lines_and_markers():
    def get_sizes(is_projector):
        visit = Visit(projector=is_projector)
        (figure,) = render_figure(lambda: figures.scatter(PLANT, 0, 0, 0), visit=visit).figures
        line, points, *_ = figure["data"]
        font = figure["layout"]["xaxis"]["tickfont"]
        return np.array([font["size"], line["line"]["width"], points["marker"]["size"]])

    assert (get_sizes(True) / get_sizes(False)).tolist() == [1.5] * 3


def test_scatter_shows_the_line_the_points_and_the_selected_residual():
    data = create_experiment([2, 3, 1.234567], [5, 9, 4], x_unit="m").data
    data = replace(data, y=Column("Price", "€"), noun="flat")
    experiment = Experiment(data, standardised=False)
    (figure,) = render_figure(lambda: figures.scatter(experiment, 2, 1, 1)).figures
    line, points, residual, selected = figure["data"]
    assert_trace(line, [1.234567, 3], [3.469134, 7], palette.DESCENT)
    assert_trace(points, data.xs, data.ys, palette.DATA)
    assert_trace(residual, [3, 3, np.nan], [9, 7, np.nan], palette.OWN)
    assert_trace(selected, [3], [9], palette.OWN)
    assert points["hovertext"] == ["2, 5", "3, 9", "1.23457, 4"]
    assert (points["customdata"], selected["name"]) == ([[0], [1], [2]], "Flat 2")
    assert [trace["showlegend"] for trace in figure["data"]] == [True, False, False, True]
    assert [trace["hoverinfo"] for trace in figure["data"]] == ["skip", "text", "skip", "skip"]
    assert get_axis_titles(figure) == ["x (m)", "Price (€)"]


@pytest.mark.parametrize(("point_count", "marker_size"), [(120, 9), (121, 5), (1000, 5)])
def test_large_scatter_has_smaller_markers_that_keep_their_row_indices(point_count, marker_size):
    experiment = create_experiment(np.arange(point_count), -np.arange(point_count))
    points = render_figure(lambda: figures.scatter(experiment, 0, 0, 0)).figures[0]["data"][1]
    rows = drawn_rows(experiment)
    assert_trace(points, rows, -rows)
    assert (np.ravel(points["customdata"]).tolist(), points["marker"]["size"]) == (
        rows.tolist(),
        marker_size,
    )


@pytest.mark.parametrize(("xs", "is_year"), [([1990, 2020], True), ([1990, 20_200], False)])
def test_year_axis_has_no_thousands_separator(xs, is_year):
    (figure,) = render_figure(
        lambda: figures.over_x(create_experiment(xs, xs), "y").add_scatter()
    ).figures
    assert ("tickformat" in figure["layout"]["xaxis"]) == is_year
    assert "tickvals" not in figure["layout"]["xaxis"]


def test_date_axis_uses_the_densest_ticks_that_number_at_most_five():
    experiment = create_experiment([0, 4], [1, 2], x_unit="days since 2024-03-01")
    (figure,) = render_figure(lambda: figures.over_x(experiment, "y").add_scatter()).figures
    axis = figure["layout"]["xaxis"]
    assert axis["tickvals"] == [0, 1, 2, 3, 4]
    assert list(zip(axis["tickvals"], axis["ticktext"], strict=True)) in date_ticks(experiment)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([10, 31], None),
        ([10, 32, 0, np.inf], [1, 2, 5, 10, 20, 50]),
        ([1, 310], [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500]),
        ([1, 320], [0.1, 1, 10, 100]),
        ([1, 99_000], [0.1, 1, 10, 100, 1000, 10_000]),
        ([1, 101_000], None),
        ([0, 0], None),
    ],
)
def test_log_axis_over_a_few_decades_has_explicit_ticks(values, expected):
    (figure,) = render_figure(lambda: create_line_figure(values, values, log_y=True)).figures
    axis = figure["layout"]["yaxis"]
    assert axis.get("tickvals") == expected
    assert axis.get("ticktext") == (expected and [f"{tick:,}" for tick in expected])
    assert "tickvals" not in figure["layout"]["xaxis"]


def test_log_x_axis_ticks_use_x_values_and_powers_of_ten_from_a_million():
    (figure,) = render_figure(lambda: create_line_figure([1e5, 1e8], [1, 2], log_x=True)).figures
    assert figure["layout"]["xaxis"]["ticktext"] == ["10,000", "100,000", "1×10⁶", "1×10⁷", "1×10⁸"]


def test_log_values_are_clamped_relative_to_the_first():
    assert figures.loggable(np.array([500, 0.6, 0.4, 0]), 500, 3).tolist() == [500, 0.6, 0.5, 0.5]
    assert figures.loggable(np.zeros(1), 0, 2).tolist() == [0.01]


def test_click_reports_only_points_with_a_row_index():
    clicked = []
    panel = render_figure(lambda: figures.scatter(PLANT, 0, 0, 0), clicked.append)
    panel.click_chart_point(0, {"x": 1, "y": 2})
    panel.click_chart_point(0, {"customdata": [2]})
    assert clicked == [2]
