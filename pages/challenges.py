"""Write it yourself, take the quiz, and hand both in."""

import streamlit as st

import require_python  # noqa: F401
from ui.lesson import quiz
from ui.panels.challenges import handing_in, workshop
from ui.room import overview
from ui.shell import frame
from ui.widgets import controls
from ui.widgets.controls import Tab

desk = frame.begin()
overview.over_the_challenges()
with st.container(key="titled-tabs"):
    st.title("Write it yourself", anchor=False)
    tabs = {
        "functions": Tab("Five functions", workshop.five_functions),
        "quiz": Tab("Quiz", quiz.quiz),
        "hand-in": Tab("Hand in", handing_in.hand_in),
    }
    controls.tabs(desk, "challenges-tab", tabs)
