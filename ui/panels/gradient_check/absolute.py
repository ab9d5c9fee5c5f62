"""Absolute error: its derivation, its corners, and a descent that does not settle."""

import numpy as np
import streamlit as st

from lab.numbers.formatting import number
from lab.runs.desk import Desk
from lab.slopes.corners import Spot, restless_descent, visit_corner
from ui.panels.gradient_check import words
from ui.shell import palette
from ui.widgets import controls, figures, verdicts

#: Powers of ten by which a step can shrink before rounding is all that is left of it.
STEP_DEPTH = 14
SPOTS: dict[Spot, str] = {
    "between": "Between corners",
    "on": "On a corner",
    "beside": "Just beside",
}


def corners(desk: Desk) -> None:
    with st.container(key="unlabelled"):
        spot = controls.pick(desk, "spot", "Check db", SPOTS)
    kink = visit_corner(desk.experiment, spot)
    unit = desk.experiment.data.y.unit
    figure = figures.new(
        desk.experiment.labels["b"],
        words.ABSOLUTE_AXIS_IN.format(unit=unit) if unit else words.ABSOLUTE_AXIS,
    ).add_traces(
        [
            figures.line(kink.bs, kink.losses, "Loss", palette.DATA),
            figures.dots(kink.bs[1:-1], kink.losses[1:-1], None, palette.DATA, size=7),
            figures.line(kink.probes[::2], kink.probe_losses[::2], "Secant", palette.OWN),
            figures.dots(kink.probes[::2], kink.probe_losses[::2], None, palette.OWN, "diamond"),
            figures.dots(kink.probes[1:2], kink.probe_losses[1:2], None, palette.DESCENT),
        ]
    )
    if spot != "between":
        figure.add_trace(
            figures.line(*kink.side(kink.left), "Left slope", palette.EXACT, "dash", 1.5)
        )
        figure.add_trace(
            figures.line(*kink.side(kink.right), "Right slope", palette.EXACT, "dot", 1.5)
        )
    sides = {"left": number(kink.left), "right": number(kink.right)}
    figures.show(desk, "corners", figure, words.CORNERS_CHART.format(**sides))
    st.html(verdicts.paragraph(kink.check, words.AT_SPOT[spot].format(**sides)))


def _restless(desk: Desk) -> None:
    moves = restless_descent(desk.experiment)
    steps = np.arange(1, moves.absolute.size + 1)
    figure = figures.new("Step", "Length of the step", log_y=True)
    for lengths, label, colour, dash in (
        (
            moves.absolute,
            words.ABSOLUTE_RUN.format(rate=number(moves.absolute_lr)),
            palette.OWN,
            "solid",
        ),
        (
            moves.squared,
            words.SQUARED_RUN.format(rate=number(moves.squared_lr)),
            palette.DESCENT,
            "dash",
        ),
    ):
        figure.add_trace(
            figures.line(
                steps, figures.loggable(lengths, lengths[0], STEP_DEPTH), label, colour, dash
            )
        )
    if moves.absolute[-1]:
        ending = words.RESTLESS.format(step=steps[-1], length=number(moves.absolute[-1], 2))
    else:
        ending = words.STOPS if moves.absolute[0] else words.NEVER_MOVES
    st.markdown(words.FIXED_RATE)
    figures.show(desk, "restless", figure, ending)
    st.markdown(ending)


def absolute(desk: Desk) -> None:
    st.markdown(words.DERIVATION)
    left, right = st.columns(2, gap="medium")
    with left:
        corners(desk)
    with right:
        _restless(desk)
