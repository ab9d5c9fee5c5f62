"""The quiz. Each answer can be proved on a desk of its own."""

import streamlit as st

from lab.runs.desk import Desk
from ui.lesson import staging, words
from ui.shell import progress
from ui.widgets import controls


def quiz(desk: Desk) -> None:
    attempts = [progress.attempt("quiz", q) for q in staging.listed("question")]
    results = [mine.chosen.right if mine.chosen else None for mine in attempts]
    signs = {True: " ✓", False: " ✗", None: ""}
    labels = {str(at): f"{at + 1}{signs[result]}" for at, result in enumerate(results)}

    to_first = controls.setter(desk, "question", None)

    def start_again() -> None:
        to_first()
        for mine in attempts:
            mine.retry()

    with st.container(horizontal=True, vertical_alignment="center", key="unlabelled-quiz"):
        at = int(controls.pick(desk, "question", "Question", labels))
        st.caption(
            words.SCORE.format(results.count(True), questions=len(attempts)), width="content"
        )
        if any(mine.chosen for mine in attempts):
            with st.popover("Start again", type="tertiary"):
                st.caption(words.PRACTICE_ONLY)
                st.button("Clear my answers", on_click=start_again)
    mine = attempts[at]
    asked, answered = st.columns(2, gap="medium")
    with asked:
        st.markdown(f"**{staging.said(mine, mine.question.question)}**")
        with st.container(key="quiz-options"):
            staging.options(mine, "Your answer", has_feedback=True)
    with answered:
        if not (mine.chosen or mine.first_answer):
            st.caption(words.FIRST_CHOICE_COUNTS)
        staging.feedback(mine)
        with st.container(horizontal=True):
            if mine.chosen and mine.question.has_reveal:
                label = "Hide the proof" if mine.revealed else "Show me"
                st.button(label, key="show-me", on_click=mine.unveil, args=(not mine.revealed,))
            staging.way_back(mine)
            if mine.chosen and at + 1 < len(attempts):
                st.button("Next question", on_click=controls.setter(desk, "question", str(at + 1)))
    with st.container(key="short-board"):
        staging.show(mine)
