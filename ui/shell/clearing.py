"""Clear a student's work from a shared computer. ui/web/clearing.js does the browser's part.

From a request until the browser confirms it, the frame shows no page. That unmounts every widget
and component, so none can send the old work back.
"""

from typing import Any, Literal

import streamlit as st

from ui.shell import state, stored_entries, uploads, words

#: "browser" in the tab that asked; "tab" in the others, which leave the shared storage alone.
Scope = Literal["browser", "tab"]
REQUEST_KEY = "clear-request"
#: The session keys of a teacher's course, class and grading.
TEACHER_KEYS = ("own-course", "editing", "lectern", "batch")


def show_button() -> None:
    with st.popover("Clear my work", key="clear-work"):
        st.markdown(words.CLEAR_WARNING)
        st.caption(words.CLEAR_KEEPS)
        st.button("Delete my work", on_click=state.put, args=(REQUEST_KEY, "browser"))


def clear_session_if_requested() -> Scope | None:
    """Remove the student's work from the session, and return the scope of the pending request."""
    scope: Scope | None = state.value(REQUEST_KEY)
    if scope:
        uploads.leave()
        uploads.drop_streamlits_copy()
        visit = state.visit().copy_without_student_work()
        state.forget_all_except(REQUEST_KEY, "stores", *TEACHER_KEYS)
        stored_entries.forget_all_except("course", "class")
        state.put("visit", visit)
    return scope


def receive(message: dict[str, Any]) -> None:
    """Apply a message from ui/web/clearing.js."""
    is_pending = state.value(REQUEST_KEY) is not None
    if message.get("clear") == "requested" and not is_pending:
        state.put(REQUEST_KEY, "tab")
    elif message.get("clear") == "done" and is_pending:
        state.forget(REQUEST_KEY)
        state.visit().notify(words.CLEARED)
