"""Predict first; only then see the answer, on data that the exercise sets up itself."""

import streamlit as st

from lab.course.attempts import Attempt
from lab.course.questions import Question
from lab.runs.desk import Desk
from ui.lesson import staging
from ui.shell import progress, text
from ui.widgets import controls


def _listed() -> dict[str, Question]:
    return {question.id: question for question in staging.listed("exercise")}


def current(desk: Desk) -> Attempt:
    listed = _listed()
    return progress.attempt("exercise", listed[controls.chosen(desk, "exercise", listed)])


def panel(desk: Desk) -> None:
    titles = {
        key: f"{at}\\. {text.authored(q.title)}"
        for at, (key, q) in enumerate(_listed().items(), start=1)
    }
    with st.container(key="unlabelled-exercises"):
        controls.pick(desk, "exercise", "Exercise", titles)
    mine = current(desk)
    asked, answered = st.columns(2, gap="medium")
    with asked:
        st.markdown(f"**{staging.said(mine, mine.question.question)}**")
        staging.options(mine, "Your prediction", has_feedback=mine.revealed)
    with answered:
        if mine.revealed:
            staging.feedback(mine)
            with st.container(horizontal=True):
                st.button("Start again", on_click=mine.retry)
                staging.way_back(mine)
        else:
            st.button(
                "Check my prediction",
                type="primary",
                disabled=mine.chosen is None,
                on_click=mine.unveil,
            )
    staging.show(mine)
