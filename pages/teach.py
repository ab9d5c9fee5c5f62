"""For a teacher: a course of their own, a class, a piece for slides, and grading."""

import streamlit as st

import require_python  # noqa: F401
from ui.panels.grading import grading
from ui.panels.teach import editor, slides
from ui.room import overview
from ui.shell import frame
from ui.widgets import controls
from ui.widgets.controls import Tab

desk = frame.begin()
with st.container(key="titled-tabs"):
    st.title("Teach", anchor=False)
    tabs = {
        "course": Tab("Your course", editor.show),
        "class": Tab("A class", overview.tab),
        "slides": Tab("For slides", slides.show),
        "grade": Tab("Grade a class", grading.grade_a_class),
    }
    controls.tabs(desk, "teach-tab", tabs)
overview.keep_up()
