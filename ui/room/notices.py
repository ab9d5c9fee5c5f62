"""Notices for a tab that is in no class: the way back to one, and results to download."""

from functools import partial

import streamlit as st

from lab.datasets.timeline import DAY, spell
from lab.room import records, results
from lab.room.room import Room
from lab.room.rooms import ROOMS
from ui.room import words
from ui.shell import bell, lectern, seat, sharing, state, stored_entries

START_ANYWAY_KEY = "start-anyway"


def show_results_download(room: Room) -> None:
    sharing.download_latest("Results (CSV)", f"class-{room.code}.csv", lambda: results.to_csv(room))


def show_archive_download(archived: records.Past) -> None:
    label = words.EARLIER.format(code=archived.code, day=spell(archived.began // DAY * DAY))
    sharing.download(label, f"class-{archived.code}.csv", partial(str.encode, archived.results))


def describe_status(room: Room) -> str:
    """Return the sentence that tells the teacher whether `room` is running, paused or ended."""
    status = "ended" if room.ended else "running" if ROOMS.find(room.code) else "paused"
    return words.TEACHER_STATUS[status].format(code=room.code)


def show_archive_overflow() -> bool:
    """Ask for confirmation if starting a class would delete results. Return whether it asked."""
    teacher = lectern.mine()
    if not teacher.archive_overflow:
        return False
    st.warning(words.ARCHIVE_OVERFLOW)
    with st.container(horizontal=True):
        for archived in teacher.archive_overflow:
            show_archive_download(archived)
        start = partial(lectern.start, allow_overflow=True)
        st.button("Delete them, and start", key=START_ANYWAY_KEY, on_click=start)
        st.button("Cancel", key="cancel-start", on_click=teacher.dismiss_notices)
    return True


def _show_teacher_notice() -> bool:
    """Show the notice for the class that this browser last led. Return whether there is one."""
    if not (stored_entries.entries("class").heard and (room := lectern.sync_last_room())):
        return False
    teacher = lectern.mine()
    if room.ended and not (teacher.just_ended and room.has_results):
        return False
    with st.container(horizontal=True, vertical_alignment="center"):
        if room.ended:
            st.warning(words.DOWNLOAD_ENDED.format(code=room.code))
            show_results_download(room)
            st.button("Dismiss", key="dismiss-results", on_click=teacher.dismiss_notices)
        else:
            st.info(describe_status(room))
            st.button(words.RESUME.format(code=room.code), type="primary", on_click=lectern.start)
    return True


@st.fragment
def _show_student_notice(membership: seat.Seat, *, is_running: bool) -> None:
    """Show the notice, and rerun the page when the class resumes or ends, to send the receipts."""
    code = membership.code
    bell.listen(code, "phones")
    if membership.has_ended or is_running != bool(ROOMS.find(code)):
        st.rerun()
    template = words.STUDENT_RUNNING if is_running else words.STUDENT_UNKNOWN
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info(template.format(code=code))
        if st.button(words.RESUME.format(code=code), type="primary"):
            state.visit().join(code)
            st.rerun()


def show_lesson_notice() -> None:
    """Show at most one notice above a lesson, without waiting for browser storage to load."""
    with st.container(key="class-notice"):
        if show_archive_overflow() or _show_teacher_notice():
            return
        if membership := seat.sync_last_membership():
            _show_student_notice(membership, is_running=membership.room is not None)
