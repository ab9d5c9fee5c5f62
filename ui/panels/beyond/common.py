"""What these panels share: the run that they are of, and the choice of where in it to stand."""

import streamlit as st

from core.validate import Floats
from lab.runs.beyond import describe
from lab.runs.desk import Desk
from lab.runs.report import capitalised
from lab.slopes import words as places
from ui.panels.beyond import words
from ui.shell import text
from ui.widgets import controls


def can_show(desk: Desk) -> bool:
    """If not, it says why."""
    if problem := desk.bench.run.obstacle:
        st.warning(text.markdown(words.SEE_THE_BOARD.format(problem=problem)))
    return not problem


def weights(desk: Desk) -> Floats:
    """The start comes first: where a run has settled, every slope is nearly 0."""
    bench = desk.bench
    options = {"start": places.START, "step": places.STEP.format(step=bench.step)}
    label = words.WEIGHTS_AT.format(model=capitalised(describe.model(bench.run)))
    at_start = controls.pick(desk, "beyond-place", label, options) == "start"
    parameters: Floats = bench.run.path[0 if at_start else bench.step]
    return parameters
