"""Some parts of a page and nothing else, for an iframe on a slide."""

import streamlit as st

import require_python  # noqa: F401
from ui.lesson import staging
from ui.shell import embedding, frame

desk = frame.begin()
names, beyond = embedding.wanted()
with st.container(key="stage"):
    staging.put_up(desk, names, beyond=beyond)
