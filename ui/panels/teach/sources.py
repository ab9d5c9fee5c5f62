"""Where a course's scenes come from: a lesson to copy, the playground's data, or a file."""

from pathlib import PurePath

import streamlit as st

from lab.course import any_data, course_file, drafts
from lab.course.course import BUILT_IN, Course
from lab.course.questions import Question
from lab.runs.desk import Desk
from lab.runs.drawing import describe_points
from ui.panels.teach import words
from ui.panels.teach.editing import Editing, editing
from ui.shell import courses, state, text, uploads


def _uploaded() -> Course:
    chosen = state.value(editing().upload) or ()
    given: dict[str, bytes] = {file.name: file.getvalue() for file in chosen}
    named = [name for name in given if PurePath(name).suffix.lower() == ".toml"]
    if len(named) != 1:
        raise ValueError(words.ONE_COURSE)

    def beside(name: str) -> bytes:
        if name not in given:
            raise ValueError(words.WITH_ITS_TABLE.format(name=name))
        return given[name]

    with uploads.turn:
        return course_file.read(given[named[0]], named[0], beside)


def _open() -> None:
    """Files that are refused stay in the box, so that a missing table can be added to them."""
    mine = editing()
    if not state.value(mine.upload):
        mine.problem = ""
        return
    mine.propose(lambda: any_data.Offer(_uploaded(), []))
    if not mine.problem:
        mine.upload = uploads.new_key()
        uploads.drop_streamlits_copy()


def _copy() -> None:
    lessons: dict[str, list[Question]] = {}
    try:
        for scene in BUILT_IN.listed("scene"):
            lessons.setdefault(scene.lesson or words.THE_LESSON, []).append(scene)
    except ValueError as problem:
        raise state.Halt(problem) from None
    name = st.selectbox("Lesson to copy", list(lessons), label_visibility="collapsed")

    def copy() -> None:
        course, mine = courses.own_or_new(), editing()
        if mine.change(lambda: drafts.with_lesson(course, lessons[name])):
            mine.section = "Scenes"

    st.button("Copy this lesson", on_click=copy)
    if (hosted := courses.hosted()) is not BUILT_IN:
        offer = any_data.Offer(hosted, [])
        st.button("Copy this server's course", on_click=editing().propose, args=(lambda: offer,))


def _offer(mine: Editing, offer: any_data.Offer) -> None:
    course, old = offer.course, courses.draft().course
    st.subheader(text.markdown(course.title), anchor=False)
    titles = " · ".join(text.markdown(scene.title) for scene in course.scenes)
    st.markdown(words.OFFERED.format(len(course.scenes), titles=titles))
    if offer.left_out:
        st.markdown("\n".join([words.LEFT_OUT, *(f"- {a}: {b}" for a, b in offer.left_out)]))
    if course.data:
        st.caption(words.HOLDS_DATA.format(title=text.markdown(course.data.title)))
    if old:
        st.warning(words.WILL_REPLACE.format(title=text.markdown(old.title)))
    with st.container(horizontal=True):
        label = "Replace my course" if old else "Use these scenes"
        st.button(label, type="primary", on_click=mine.accept)
        st.button("Cancel", on_click=lambda: vars(mine).update(offered=None))


def show(desk: Desk) -> None:
    mine = editing()
    if mine.offered:
        _offer(mine, mine.offered)
        return
    copy, data, file = (column.container(border=True, height="stretch") for column in st.columns(3))
    with copy:
        st.subheader("Start from a lesson", anchor=False)
        st.markdown(words.COPY)
        _copy()
    with data:
        st.subheader("Start from your data", anchor=False)
        run = desk.experiment
        names = map(text.markdown, (run.data.title, describe_points(run)))
        st.markdown(words.WITH_DATA.format(**dict(zip(("title", "points"), names, strict=True))))
        st.button(
            "Teach with this data",
            on_click=lambda: mine.propose(lambda: any_data.offer(desk.experiment), ask=True),
        )
    with file:
        st.subheader("Open a course", anchor=False)
        st.file_uploader(words.OPEN, key=mine.upload, accept_multiple_files=True, on_change=_open)
    st.caption(words.FROM_ANY_PAGE)
