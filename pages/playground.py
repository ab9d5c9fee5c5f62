"""The main screen: points, two lines, the error curve, a picture of the loss, and the check."""

import streamlit as st

import require_python  # noqa: F401
from lab.runs.desk import Desk
from ui.board import board, words
from ui.board.parts import PLAYGROUND, RACE
from ui.shell import frame, state


def watch(desk: Desk) -> None:
    cue = board.Cue("welcome", welcome=True) if state.visit().untouched else None
    board.show(desk, RACE if desk.view.race else PLAYGROUND, cue=cue)


desk = frame.begin()
with st.container(horizontal=True, vertical_alignment="center", key="welcome"):
    st.title(words.INVITATION, anchor=False, width="content")
    st.caption(words.PURPOSE, width="stretch")
    st.page_link(frame.page("lesson"), label=words.TO_THE_LESSON)
frame.alone(watch)(desk)
