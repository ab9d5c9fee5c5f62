"""The ways into a class: starting one, its invitation, and typing a code."""

from collections.abc import Callable
from html import escape

import streamlit as st

from lab.room.room import Room
from ui.room import words
from ui.shell import lectern, sharing, state, text


def code_box() -> None:
    with st.form("join", border=False, width=320):
        typed = st.text_input("Class code", key="room-code", max_chars=20, autocomplete="off")
        # Not a callback: after one had joined a class, this form would not run, nor the rerun.
        if st.form_submit_button("Join", type="primary") and typed.strip():
            state.visit().join(typed)
            st.rerun()  # This may be in a fragment, and the address has changed.


def show() -> None:
    """Among a lone lesson's controls."""
    st.button("Start a class", type="tertiary", key="start-class", on_click=lectern.start)
    if not state.visit().projector:
        with st.popover("Join a class", type="tertiary", key="join-class"):
            code_box()


def what_goes(room: Room) -> str:
    data = room.course.data
    return words.DATA_GOES.format(title=text.markdown(data.title)) if data else words.COURSE_GOES


def show_end_button(room: Room, label: str, on_confirm: Callable[[], None]) -> None:
    """Show a button named `label` that asks for confirmation before it calls `on_confirm`."""
    teacher = lectern.mine()
    if teacher.pending_end != label:
        st.button(label, on_click=teacher.request_end, args=(label,))
        return
    st.markdown(words.CONFIRM_END.format(code=room.code), width="content")
    if st.button("Yes, end it", type="primary"):
        on_confirm()
        st.rerun()  # The whole page changes, and this may be in a fragment.
    st.button("Cancel", key="cancel-end", on_click=teacher.request_end, args=(None,))


def invitation(room: Room) -> None:
    held, url = lectern.mine(), sharing.room_link(room.code)

    def start_another() -> None:
        lectern.end()
        lectern.start()

    left, right = st.container(key="invitation").columns([3, 2], vertical_alignment="center")
    with left:
        st.html(
            f'<div class="invitation"><p>{escape(words.SCAN)}</p>'
            f"<p class=address>{escape(url.partition('://')[2])}</p>"
            f"<p class=code>{room.code}</p></div>"
        )
        st.markdown(what_goes(room))
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Show the scene", type="primary", on_click=held.invite, args=(False,))
            if held.resumed:
                show_end_button(room, "End it, and start a new class", start_another)
        if held.resumed:
            st.caption(words.RESUMED)
        sharing.say_if_local(url)
    with right:
        sharing.qr_code(url)
