"""Bring your own data, and take the result away."""

import streamlit as st

import require_python  # noqa: F401
from lab.runs.drawing import describe_points
from ui.panels.data import intake, takeaway, words
from ui.shell import frame, text
from ui.widgets import controls
from ui.widgets.controls import Tab

desk = frame.begin()
with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    st.title("Data", anchor=False, width="content")
    title, points = map(
        text.markdown, (desk.experiment.data.title, describe_points(desk.experiment))
    )
    st.caption(words.ON_THE_PLAYGROUND.format(title=title, points=points), width="stretch")
    st.page_link(frame.page("playground"), label="See it learn →")
    st.button("Undo", key="undo-data", on_click=desk.undo, disabled=not desk.can_undo)
controls.tabs(
    desk,
    "data-tab",
    {
        "own": Tab("Your own data", intake.own_data),
        "built-in": Tab("Built-in sets", intake.built_in_sets),
        "export": Tab("Take it away", takeaway.files),
    },
)
