"""A room's code and count; and, away from the lesson, the way back to it."""

from collections.abc import Callable
from html import escape

import streamlit as st
from streamlit.navigation.page import Page

from lab.room.room import Room
from ui.shell import bell, lectern, seat, state, stored_entries, words


def badge(room: Room) -> None:
    asked, joined = room.turn and room.turn.round, len(room.seats)
    answered = len(asked.entries) if asked else 0
    count = words.JOINED.format(joined)
    if (
        asked
        and asked.ask != "none"
        and state.visit().page == "lesson"
        and not lectern.mine().inviting
    ):
        count = words.ANSWERED.format(answered=answered, joined=joined)
    st.html(
        f'<p class="room-badge" data-room="{room.code}" data-answered="{answered}" '
        f'data-joined="{joined}"><b>{room.code}</b> <span role="status">{escape(count)}</span></p>',
        width="content",
    )


def follow(room: Room) -> None:
    """In the teacher's one fragment that the room wakes, before it reads the room."""
    bell.listen(room.code, "teacher")
    if room.ended:
        st.rerun()
    lectern.keep(room)
    with st.container(key="unseen-class"):
        stored_entries.sync_here("class")


def _way_back(lesson: Page) -> None:
    st.page_link(lesson, label=words.BACK_TO_CLASS)


def for_the_teacher(room: Room, lesson: Page, more: Callable[[], None] = lambda: None) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="class-bar"):
        follow(room)
        badge(room)
        _way_back(lesson)
        more()


@st.fragment
def _teachers(room: Room, lesson: Page) -> None:
    for_the_teacher(room, lesson)


@st.fragment
def _students(lesson: Page) -> None:
    """It runs the page again when the room comes back, so that the room hears of the marks."""
    bell.listen(state.visit().room or "", "phones")
    before = state.remember("seated-in", list[object])
    mine = seat.taken()
    room = mine and mine.joined
    changed, before[:] = bool(before) and before[0] is not room, [room]
    if changed:
        st.rerun()
    if room:
        with st.container(horizontal=True, vertical_alignment="center", key="class-bar"):
            st.caption(words.IN_CLASS.format(code=room.code), width="content")
            _way_back(lesson)


def show(lesson: Page) -> None:
    """Teach and Challenges show the teacher more, by themselves."""
    if (room := lectern.led()) and state.visit().page not in ("teach", "challenges"):
        _teachers(room, lesson)
    elif seat.taken():
        _students(lesson)
