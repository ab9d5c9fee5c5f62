"""Every point's pull on w and on b. Their means are the gradient."""

from fractions import Fraction

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from core.chain import Pulls, leverage, pulls
from core.gradient_check import Slope, check_gradient
from core.scaling import standardize
from core.validate import Floats
from lab.numbers.formatting import number
from lab.numbers.sums import bracketed, equals, worked
from lab.runs.desk import Desk
from lab.runs.drawing import drawn_rows
from lab.runs.experiment import Experiment
from lab.runs.report import shown_inputs
from ui.panels.chain_rule import words
from ui.shell import palette
from ui.widgets import controls, figures


def _figure(experiment: Experiment, values: Floats, row: int, label: str, mean: str) -> go.Figure:
    xs, rows = experiment.points.xs, drawn_rows(experiment)
    return figures.over_x(experiment, label).add_traces(
        [
            figures.stems(xs[rows], 0, values[rows], palette.DATA, 0.8),
            figures.dots(xs[rows], values[rows], None, palette.DATA, size=6, rows=rows.tolist()),
            figures.line([xs.min(), xs.max()], [values.mean()] * 2, mean, palette.EXACT, "dash"),
            figures.dots([xs[row]], [values[row]], None, palette.OWN, "diamond", 14),
        ]
    )


def _mean(name: str, slope: Slope) -> str:
    return words.MEAN.format(
        name=name, slope=0 if slope.verdict == "flat" else number(slope.formula)
    )


def _amplifying(experiment: Experiment, each: Pulls) -> str:
    noun, hardest, worst = experiment.data.noun, each.hardest, each.worst
    if not each.on_w.any():
        return words.NOTHING_ON_W
    if experiment.size == 1:
        return words.ONLY_ONE.format(noun=noun)
    sizes = np.abs(each.on_w)
    if np.isclose(sizes, sizes[hardest], atol=0).sum() > 1:
        return words.TIED.format(noun=noun)
    lead = {"Noun": noun.capitalize(), "row": hardest + 1}
    if abs(each.errors[hardest]) < abs(each.errors[worst]) - experiment.grain:
        return words.HARDEST_NOT_WORST.format(**lead, noun=noun, worst=worst + 1)
    return words.HARDEST.format(**lead)


def _scaling(experiment: Experiment, each: Pulls) -> str:
    xs = experiment.points.xs
    raw, scaled = leverage(each.errors, xs), leverage(each.errors, standardize(xs).z)
    if not raw or not scaled:
        return ""
    return words.LEVERAGE.format(raw=number(raw, 2), scaled=number(scaled, 2))


def _explanation(desk: Desk, each: Pulls, *, flat: bool) -> str:
    experiment = desk.experiment
    if not each.errors.any():
        return words.NO_ERRORS
    if flat:
        return words.CANCEL
    aside = "" if desk.home else _scaling(experiment, each)  # A scene keeps to its one idea.
    return f"{_amplifying(experiment, each)} {aside}"


def _pull(error: Fraction, z: Fraction) -> Fraction:
    return 2 * error * z


def _working(error: float, z: float, pull: float) -> str:
    operands, result, _ = worked(_pull, (error, z), pull)
    (miss, rate), sign = map(bracketed, operands), equals(_pull, operands, result)
    return words.ITS_PULL.format(error=miss, z=rate, sign=sign, pull=result)


def who_pulls(desk: Desk) -> None:
    experiment = desk.experiment
    z, ys = shown_inputs(experiment), experiment.points.ys
    with st.container(horizontal=True, vertical_alignment="bottom", key="pulls-controls"):
        _, w, b = controls.place(desk)
        each, check = pulls(w, b, z, ys, experiment.grain), check_gradient(w, b, z, ys)
        row = controls.row(desk, each.hardest)
        st.markdown(_working(each.errors[row], z[row], each.on_w[row]), width="stretch")
    left, middle, right = st.container(key="pulls-panel").columns(3)
    with left:
        figure = figures.scatter(experiment, w, b, row)
        figures.show(desk, "pull-points", figure, words.POINTS_CHART, controls.choose_row(desk))
    for column, name, values, slope, label in (
        (middle, "dw", each.on_w, check.dw, "Pull on w: 2·error·input"),
        (right, "db", each.on_b, check.db, "Pull on b: 2·error"),
    ):
        with column:
            figure = _figure(experiment, values, row, label, _mean(name, slope))
            figures.show(
                desk,
                f"pull-{name}",
                figure,
                f"{label}. {_mean(name, slope)}.",
                controls.choose_row(desk),
            )
    st.markdown(_explanation(desk, each, flat=check.verdict == "flat"))
