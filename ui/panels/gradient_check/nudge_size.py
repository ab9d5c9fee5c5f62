"""A measurement's error against the size of the nudge."""

import numpy as np
import streamlit as st

from core.gradient_check import Probe, check_gradient
from lab.numbers.formatting import number
from lab.runs.desk import Desk
from lab.slopes.nudging import Sweep, curvature, sweep
from ui.panels.gradient_check import words
from ui.shell import palette
from ui.widgets import controls, figures, verdicts


def _explanation(probe: Probe, found: Sweep) -> str:
    if not curvature(probe):
        return words.W_CHANGES_NOTHING
    return f"{words.FORWARD[found.shape]}\n\n{words.CENTRAL}"


def error_against_h(desk: Desk) -> None:
    picture, beside = st.columns([7, 5], gap="medium")
    with beside:
        probe = controls.probe(desk)
        name, found = probe.parameter, sweep(probe)
        h = controls.slide(desk, "h", "Try a nudge, h", found.hs[::2].tolist(), 9)
        check = check_gradient(
            probe.w, probe.b, probe.z, probe.ys, h=h if curvature(probe) else None
        )
        formula = verdicts.formulas(desk.experiment.as_taught())[name == "b"]
        st.markdown(words.AGAINST.format(formula=formula))
        st.html(verdicts.paragraph(check.dw if name == "w" else check.db))
        st.markdown(_explanation(probe, found))

    gaps = np.concatenate([found.forward, found.central])
    least = gaps[gaps > 0].min(initial=found.hs[-1]) / 10
    figure = figures.new("Nudge, h", words.ERROR_AXIS.format(name=name), log_x=True, log_y=True)
    for errors, label, colour, dash in (
        (found.forward, "Forward", palette.OWN, "solid"),
        (found.central, "Central", palette.EXACT, "dash"),
    ):
        figure.add_trace(
            figures.line(found.hs, np.where(errors == 0, np.nan, errors), label, colour, dash)
        )
        figure.add_trace(
            figures.dots(found.hs[errors > 0], errors[errors > 0], None, colour, size=5)
        )
    if (exact := found.hs[(found.central == 0) | (found.forward == 0)]).size:
        figure.add_trace(
            figures.dots(exact, [least] * exact.size, "No error", palette.DATA, "triangle-down")
        )
    if not gaps.any():  # A log axis has no 0, and here no other value needs its scale.
        figure.update_yaxes(tickvals=[least], ticktext=["0"])
    summary = words.SWEEP_CHART
    if found.shape == "v":
        figure.add_vrect(
            found.hs[0],
            found.rounding_below,
            fillcolor="gray",
            opacity=0.15,
            line_width=0,
            name="Rounding region",
            showlegend=True,
        )
        summary = words.SWEEP_CHART_WITH_A_V.format(h=number(found.rounding_below, 1))
    figure.add_vline(h, line={"color": "gray", "dash": "dot", "width": 1.5})
    with picture:
        figures.show(desk, "nudge-size", figure, summary)
