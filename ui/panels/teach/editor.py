"""The visitor's own course: its scenes in order, its settings, and its file."""

import re
from dataclasses import replace

import streamlit as st

from lab.challenges.syllabus import syllabus
from lab.course import course_file, drafts
from lab.course.course import Course
from lab.runs.desk import Desk
from ui.panels.teach import sources, wording, words
from ui.panels.teach.editing import editing, place_of
from ui.shell import courses, frame, sharing, state, stored_entries, text
from ui.shell import words as shell_words

SECTIONS = ("Scenes", "Add scenes", "Settings")
LIST_HEIGHT = 400


def _choose(scene: str) -> None:
    vars(editing()).update(scene=scene, problem="")


def _undo() -> None:
    """What cannot be saved goes first."""
    mine = editing()
    if not mine.unsaved:
        courses.undo()
    mine.unsaved, mine.problem = {}, ""


def _top(course: Course) -> None:
    mine = editing()

    def retitle(title: str) -> None:
        mine.change(lambda: drafts.retitled(courses.own_or_new(), title))

    def export_course() -> bytes:
        courses.mark_downloaded()
        return course_file.save(course)

    def turn_to(section: str) -> None:
        vars(mine).update(section=section, offered=None, problem="")

    with st.container(horizontal=True, vertical_alignment="center", key="course-top"):
        title = state.bind("course-title", course.title, retitle)
        st.text_input("Course title", label_visibility="collapsed", **title)
        section = state.bind_selection("course-section", mine.section, turn_to)
        st.segmented_control(
            "Edit", SECTIONS, required=True, label_visibility="collapsed", **section
        )
        used = courses.chosen() is course
        st.toggle("Use in Lessons", help=words.USED, **state.bind("course-used", used, courses.use))
        st.button(
            "Undo",
            key="undo-course",
            on_click=_undo,
            disabled=not (courses.draft().earlier or mine.unsaved),
        )
        name = "-".join(re.findall(r"\w+", course.title.lower())) or "course"
        sharing.download_latest("Download", f"{name}.toml", export_course)


def _order(course: Course, at: int) -> None:
    mine, scenes = editing(), course.scenes

    def move(by: int) -> None:
        def moved() -> Course:
            now, place = place_of(scenes[at].id)
            return drafts.moved(now, place, min(max(place + by, 0), len(now.scenes) - 1))

        mine.change(moved)

    def remove() -> None:
        if mine.change(lambda: drafts.without(*place_of(scenes[at].id))):
            _choose(scenes[at + 1 if at + 1 < len(scenes) else at - 1].id)

    def label(place: int) -> str:
        scene = scenes[place]
        begins = scene.lesson and (place == 0 or scene.lesson != scenes[place - 1].lesson)
        said = words.BEGINS if begins else words.SCENE
        names = {"title": text.markdown(scene.title), "lesson": text.markdown(scene.lesson)}
        return said.format(position=place + 1, **names)

    with st.container(horizontal=True, key="scene-order"):
        st.button("Move up", on_click=move, args=(-1,), disabled=at == 0)
        st.button("Move down", on_click=move, args=(1,), disabled=at + 1 == len(scenes))
        st.button("Remove", on_click=remove)
        if st.button("See it", type="primary"):
            courses.use(True)
            state.visit().go_to(scenes[at].id)
            st.switch_page(frame.page("lesson"))
    with st.container(height=LIST_HEIGHT, key="scene-list"):
        labels = {scene.id: label(place) for place, scene in enumerate(scenes)}
        # The browser knows a choice by its label, so other labels make it another widget.
        key = f"course-scene-{hash((*labels.values(),))}"
        st.radio(
            "Scene",
            format_func=labels.__getitem__,
            label_visibility="collapsed",
            **state.bind_options(key, labels, scenes[at].id, _choose),
        )


def _scenes(course: Course) -> None:
    if not course.scenes:
        st.info(words.NO_SCENES)
        return
    mine = editing()
    at = next((at for at, scene in enumerate(course.scenes) if scene.id == mine.scene), 0)
    mine.scene = course.scenes[at].id
    left, right = st.columns([1, 2], gap="medium")
    with left:
        _order(course, at)
    with right, st.container(key="wording", gap="xsmall"):
        wording.show(course.scenes[at])


def _settings(course: Course) -> None:
    mine, (_, every, counted) = editing(), syllabus(course.counted)

    def count(chosen: list[int]) -> None:
        if chosen:
            mine.change(lambda: replace(courses.own_or_new(), counted=tuple(sorted(chosen))))
        else:
            mine.problem = words.ONE_COUNTS

    def delete() -> None:
        mine.change(lambda: None)

    def hide(hidden: bool) -> None:
        mine.change(lambda: replace(courses.own_or_new(), solutions=not hidden))

    st.pills(
        "Challenges that count",
        range(len(every)),
        selection_mode="multi",
        format_func=lambda at: every[at].title,
        **state.bind_selection("course-counted", list(counted), count),
    )
    st.toggle(
        "Hide the worked solutions", **state.bind("course-hidden", not course.solutions, hide)
    )
    st.caption(words.WHERE_SETTINGS_HOLD)
    if course.data:
        st.markdown(words.HOLDS_DATA.format(title=text.markdown(course.data.title)))
    with st.popover("Delete this course"):
        st.button("Delete it from this browser", on_click=delete)


def show(desk: Desk) -> None:
    mine, draft = editing(), courses.draft()
    if course := draft.course:
        _top(course)
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(words.NO_COURSE, width="stretch")
            if draft.earlier:
                st.button("Undo", key="undo-course", on_click=_undo)
    with st.container():
        if course and stored_entries.entries("course").is_persistent:
            prompt = words.DOWNLOADED if courses.is_downloaded() else words.NOT_DOWNLOADED
            st.caption(prompt, help=shell_words.STORAGE_IS_TEMPORARY)
        if mine.problem:
            st.error(text.markdown(mine.problem))
        for scene in course.scenes if course else ():
            if unsaved := mine.unsaved.get(scene.id):
                said = words.NOT_SAVED.format(title=scene.title, problem=unsaved.problem)
                st.error(text.markdown(said))
    if course is None or mine.section == "Add scenes":
        sources.show(desk)
    elif mine.section == "Settings":
        _settings(course)
    else:
        _scenes(course)
