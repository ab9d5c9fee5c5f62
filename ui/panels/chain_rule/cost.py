"""Count what probing costs."""

import numpy as np
import streamlit as st

from lab.runs.desk import Desk
from lab.slopes.cost import count_passes
from lab.slopes.nudging import MODEL_SIZES
from ui.panels.chain_rule import words
from ui.shell import palette
from ui.widgets import controls, figures


def cost(desk: Desk) -> None:
    experiment = desk.experiment
    counted = count_passes(*experiment.start, experiment.z, experiment.points.ys)
    picture, beside = st.columns([7, 4], gap="medium")
    with beside:
        parameters, passes, by_formula = counted
        st.markdown(words.COUNTED.format(by_formula, parameters=parameters, probing=passes))
        size = controls.slide(desk, "model-size", "Parameters in a model", MODEL_SIZES, 6)
        large = counted.projected(int(size))
        st.markdown(words.PROJECTED.format(**large._asdict()))

    sizes, probing, formula = np.array([counted.projected(size) for size in MODEL_SIZES]).T
    figure = figures.new("Parameters", "Passes over the data", log_x=True, log_y=True).add_traces(
        [
            figures.line(sizes, probing, "Probing (projected)", palette.OWN, "dot"),
            figures.line(sizes, formula, "Formula (projected)", palette.EXACT, "dash"),
            figures.dots([counted.parameters] * 2, counted[1:], "Counted", palette.DATA, size=12),
            figures.dots([large.parameters] * 2, large[1:], None, palette.DATA, "circle-open", 13),
        ]
    )
    with picture:
        figures.show(desk, "cost", figure, words.COST_CHART)
