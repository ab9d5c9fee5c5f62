"""Share: the page as a link, as a piece for a slide, as a picture, or as a scene of a course."""

from dataclasses import dataclass

import streamlit as st

from lab.course import capture
from lab.course.course_file import LONGEST
from ui.shell import component, courses, embedding, sharing, state, text, words
from ui.shell.visit import OnShow


@dataclass
class Sharing:
    way: str = "Link"
    #: The scene that was last added, until the dialog is closed.
    added: str = ""


def _mine() -> Sharing:
    return state.remember("share-dialog", Sharing)


def _embed() -> None:
    if not state.visit().on_show:
        st.markdown(words.EMBEDS_THE_PLAYGROUND)
    embedding.offer(embedding.on_show())


def _image() -> None:
    component.mount("images", "images", {})


def _add(view: OnShow, title: str, question: str) -> None:
    before, course = courses.draft().course, courses.own_or_new()
    entry = {"title": title, "question": question}
    courses.keep(capture.with_view(course, view.desk, view.names, entry, beyond=view.beyond))
    if state.visit().page != "lesson" and before is None:  # Or the scene on show would go.
        courses.use(True)
    _mine().added = title


def _as_a_scene() -> None:
    if not courses.heard():
        return
    view, mine = embedding.on_show(), _mine()
    if mine.added and (course := courses.draft().course):
        names = {"scene": text.markdown(mine.added), "course": text.markdown(course.title)}
        st.success(words.ADDED.format(**names, position=len(course.scenes)))
        return
    data = (view.desk.bench.run if view.beyond else view.desk.experiment).data
    st.markdown(words.WILL_ADD if state.visit().on_show else words.WILL_ADD_POINTS)
    if not data.key:
        st.markdown(words.WILL_ADD_DATA.format(title=text.markdown(data.title)))
    with st.form("as-a-scene", border=False):
        title = st.text_input("Title", placeholder=words.A_TITLE, max_chars=LONGEST["title"])
        question = st.text_input(
            "Question", placeholder=words.A_QUESTION, max_chars=LONGEST["question"]
        )
        if not st.form_submit_button("Add this view as a scene", type="primary"):
            return
    try:
        _add(view, title.strip() or words.A_TITLE, question.strip() or words.A_QUESTION)
    except ValueError as problem:
        st.error(text.markdown(words.NOT_ADDED.format(problem=problem)))
    else:
        st.rerun()  # The browser is given the course at the end of the page.


def _close() -> None:
    state.visit().share(False)
    vars(_mine()).update(vars(Sharing()))


@st.dialog("Share this page", on_dismiss=_close)
def show() -> None:
    ways = {
        "Link": sharing.page_link,
        "Embed": _embed,
        "Image": _image,
        "Add to course": _as_a_scene,
    }
    mine = _mine()
    bound = state.bind_selection(
        "share-way", mine.way, lambda way: vars(mine).update(way=way, added="")
    )
    st.segmented_control(
        "Share as",
        list(ways),
        required=True,
        label_visibility="collapsed",
        width="stretch",
        **bound,
    )
    ways[mine.way]()
