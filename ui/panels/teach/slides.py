"""A piece of the playground for a slide, with a look at it."""

import streamlit as st

from lab.runs.desk import Desk
from ui.board.parts import PLAYGROUND, RACE
from ui.panels.teach import words
from ui.shell import embedding
from ui.shell.visit import OnShow


def show(desk: Desk) -> None:
    with st.container(horizontal=True, gap="medium", key="slides"):
        with st.container():
            st.markdown(words.FOR_SLIDES)
            url = embedding.offer(OnShow(desk, RACE if desk.view.race else PLAYGROUND))
        if url:
            with st.container(key="slide", width=embedding.WIDTH):
                st.iframe(url, height=embedding.HEIGHT)
