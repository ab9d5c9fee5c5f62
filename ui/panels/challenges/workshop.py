"""Write the five functions: the editor, the challenges' feedback and the learner's own charts."""

import streamlit as st

from lab.challenges import sandbox
from lab.challenges.marking import Marking
from lab.challenges.overlay import Overlay
from lab.challenges.syllabus import Challenge, syllabus
from lab.course.course import Course
from lab.runs.desk import Desk
from ui.board import board
from ui.panels.challenges import editor, marks, words
from ui.panels.challenges.work import Work, current
from ui.shell import seat, text
from ui.widgets import controls

BOARD_PARTS = ("rate", "steps", "scaling", "log", "history", "scatter", "curve", "exact")
#: The choice that stands for all the optional challenges.
MORE = "more"


def _hints(work: Work, at: int, challenge: Challenge, course: Course) -> None:
    opened, hints = work.hints[at], challenge.hints
    for number, hint in enumerate(hints[:opened], start=1):
        st.markdown(words.HINT.format(number=number, hint=hint))
    if opened >= len(hints) and not course.solutions:
        st.caption(words.NO_SOLUTION)
        return
    if opened > len(hints):
        st.code(challenge.solution, language="python")
        return

    def open_next() -> None:
        work.hints[at] = opened + 1

    next_hint = words.NEXT_HINT.format(number=opened + 1, total=len(hints))
    label = next_hint if opened < len(hints) else "Show the solution"
    st.button(label, key=f"hint-{at}", on_click=open_next)


def _task(desk: Desk, work: Work, course: Course) -> int:
    """The choice of challenge, and what it asks."""
    _, every, counted = syllabus(course.counted)
    titles = [c.title + sign for c, sign in zip(every, marks.signs(work.marking), strict=True)]
    labels = {str(at): f"{at + 1}\\. {title}" for at, title in enumerate(titles) if at in counted}
    extras = {str(at): title for at, title in enumerate(titles) if at not in counted}
    with st.container(key="unlabelled-challenge", gap="xsmall"):
        chosen = controls.pick(
            desk, "challenge", "Challenge", labels | ({MORE: "More"} if extras else {})
        )
        if chosen == MORE:
            with st.container(horizontal=True, vertical_alignment="center"):
                chosen = controls.pick(desk, "extra", "Optional challenge", extras)
                st.caption(words.OPTIONAL, width="content")
    st.markdown(every[int(chosen)].task)
    return int(chosen)


def _way_to_a_failure(desk: Desk, marking: Marking) -> None:
    """Feedback is for one challenge at a time, and a failure in another must not be missed."""
    for at, mark in enumerate(marking.every):
        if mark.status == "failed" and at in syllabus(marking.counted).counted:
            label = words.SEE_WHY.format(number=at + 1, title=mark.challenge.title)
            st.button(label, on_click=controls.setter(desk, "challenge", str(at)))
            return


def _own_line(desk: Desk, work: Work, drawn: Overlay) -> None:
    if not desk.experiment.is_taught_case:
        st.caption(words.OTHER_METHOD)
        st.button("Switch to it", on_click=desk.put, args=(desk.experiment.as_taught(),))
        return
    board.show(desk, BOARD_PARTS, drawn, work.follow if work.marking else None)
    usual = words.LIVE_LINES if any(drawn[:2]) else words.NO_LINES_YET
    st.caption(text.markdown(" ".join(drawn.notes) or usual))


def _own_machine() -> None:
    with st.expander("On your own machine"):
        st.markdown(words.OWN_MACHINE)
        st.markdown("`descent-lab check solution.py`")  # st.code would fetch half a megabyte.
        st.download_button(
            "Download the starter file", syllabus().starter, "solution.py", on_click="ignore"
        )


def five_functions(desk: Desk) -> None:
    work, drawn, busy, course = current(), Overlay(), None, seat.course(wait=False)
    try:
        work.mark()
        drawn = work.overlay(desk.experiment) if desk.experiment.is_taught_case else drawn
    except sandbox.BusyError as error:
        busy = str(error)
    marking = work.marking and work.marking.counting(course.counted)

    left, right = st.columns([9, 10], gap="medium")
    with left, st.container(key="writing"):
        at = _task(desk, work, course)
        editor.show(work)
        if marking and marking.console:
            with st.container(key="console"):
                st.code(marking.console, language=None, wrap_lines=True)
        st.caption(words.RAN_IN_BROWSER if work.in_browser else words.WHAT_RUNS)
    with right, st.container(key="results"):
        with st.container(key="own-line", gap="xsmall"):
            _own_line(desk, work, drawn)
        marks.score(work, course.counted)
        if busy:
            st.warning(busy)
        if marking and marking.verdicts:
            shown = marking.every[at]
            marks.feedback(shown, marking.wants_more)
            if shown.status != "failed":
                _way_to_a_failure(desk, marking)
            marks.outside(marking)
        _hints(work, at, syllabus().every[at], course)
        _own_machine()
