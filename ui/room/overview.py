"""A class away from the projector: how it is getting on, and its results."""

import streamlit as st

from lab.room import records
from lab.room.room import Room
from lab.runs.desk import Desk
from ui.room import doors, notices, tallies, words
from ui.shell import class_bar, frame, lectern, state


def controls(room: Room) -> None:
    notices.show_results_download(room)
    doors.show_end_button(room, "End the class", lectern.end)


@st.fragment
def _running(room: Room, *, in_full: bool) -> None:
    class_bar.for_the_teacher(
        room, frame.page("lesson"), lambda: controls(room) if in_full else None
    )
    tallies.challenges(room)


def over_the_challenges() -> None:
    if room := lectern.led():
        _running(room, in_full=False)


@st.fragment
def _unseen(room: Room) -> None:
    class_bar.follow(room)


def keep_up() -> None:
    """The browser's copy of a running class, if no part of the page has seen to it."""
    if (room := lectern.led()) and "class" not in state.visit().synced:
        _unseen(room)


def tab(_desk: Desk) -> None:
    if room := lectern.led():
        if state.value("start-from-teach") or state.value(notices.START_ANYWAY_KEY):
            st.switch_page(frame.page("lesson"))
        _running(room, in_full=True)
        st.caption(words.DOWNLOAD_RESULTS.format(classes=records.MOST_PAST + 1))
        st.caption(doors.what_goes(room))
        return
    last = lectern.sync_last_room()
    running = last and not last.ended
    if notices.show_archive_overflow():
        return
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown(words.WHAT_A_CLASS_IS)
        label = words.RESUME.format(code=last.code) if last and running else "Start a class"
        st.button(label, type="primary", key="start-from-teach", on_click=lectern.start)
        st.caption(words.COURSE_GOES)
    if last:
        with right:
            st.subheader(words.LAST_CLASS.format(code=last.code), anchor=False)
            answered = sum(bool(asked.entries) for asked in last.rounds)
            st.markdown(notices.describe_status(last))
            st.markdown(words.ITS_RESULTS.format(answered, joined=len(last.seats)))
            archive = lectern.earlier()
            if last.has_results or archive:
                st.warning(words.DOWNLOAD_RESULTS.format(classes=records.MOST_PAST + 1))
            notices.show_results_download(last)
            for archived in archive:
                notices.show_archive_download(archived)
