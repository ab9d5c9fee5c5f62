"""The same loop and the same check, on a polynomial, a logistic curve and a small network."""

import streamlit as st

import require_python  # noqa: F401
from lab.runs.desk import Desk
from ui.board import board
from ui.panels.beyond import backpropagation, every_parameter, takeaway, words
from ui.shell import frame, state
from ui.widgets import controls
from ui.widgets.controls import Tab


def watch(desk: Desk) -> None:
    board.show_bench(desk, cue=None if desk.kept_bench else board.Cue("beyond", welcome=True))


desk = frame.begin()
state.visit().note_bench()
with st.container(key="titled-tabs"):
    st.title(words.TITLE, anchor=False)
    tabs = {
        "watch": Tab("Watch it learn", frame.alone(watch)),
        "route": Tab("Backpropagation", frame.alone(backpropagation.follow)),
        "census": Tab("Check every parameter", frame.alone(every_parameter.check)),
        "files": Tab("Take it away", takeaway.files),
    }
    controls.tabs(desk, "beyond-tab", tabs)
