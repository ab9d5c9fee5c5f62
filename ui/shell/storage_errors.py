"""Errors for browser storage that cannot be read or written."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from lab.course.attempts import parse_answer
from ui.shell import component, progress, state, stored_entries, text, words
from ui.shell.stored_entries import Entries, Store

#: The changes that the browser failed to write, by store.
type UnsavedChanges = Mapping[Store, Mapping[str, Any]]


def _classify_learner_changes(unsaved: UnsavedChanges) -> str | None:
    """Return the `WRITE_FAILED` key of a learner's most valuable unsaved work, if there is any."""
    answers = unsaved.get("answers", {})
    if any(
        parse_answer(record) or parse_answer(record.get("first"))
        for name, record in answers.items()
        if not name.startswith(("scene-", progress.PLACE))
    ):
        return "graded_answers"
    if "seat" in unsaved:
        return "seat"
    if "scenes" in unsaved or answers.keys() - {progress.PLACE}:
        return "practice"
    return "position" if answers else None


def _classify_changes(unsaved: UnsavedChanges) -> list[str]:
    """Return the `WRITE_FAILED` key of each error to show on the current page."""
    visit = state.visit()
    has_course = bool(unsaved.get("course", {}).get("packed"))
    if "class" in unsaved and visit.teach and visit.page == "lesson":
        # The class sees this page, so errors about the teacher's own answers are deferred.
        return ["live_class_and_course" if has_course else "live_class"]
    keys = [
        "class" if "class" in unsaved else None,
        "course" if has_course else None,
        "formulas" if "formulas" in unsaved else None,
        _classify_learner_changes(unsaved),
    ]
    return [key for key in keys if key]


def _dismiss_error(stores: list[Entries], key: str) -> None:
    for store in stores:
        store.dismissed_errors.add(key)


def _show_read_error(store: Entries) -> None:
    contents = words.STORE_CONTENTS[store.store]
    message = words.READ_FAILED.format(contents=contents, problem=store.read_error)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.error(text.markdown(message))
        key, data = f"store-error-{store.store}", {"store": store.store}
        component.mount("unreadable_store", key, data, store.resume_writing, "content")


def _show_write_error(stores: list[Entries], key: str) -> None:
    visit, message = state.visit(), words.WRITE_FAILED[key]
    is_navigation_hidden = visit.projector and visit.page == "lesson"
    if is_navigation_hidden and key in ("class", "course", "live_class_and_course"):
        message = f"{message} {words.TEACH_IS_HIDDEN}"
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.error(text.markdown(message))
        st.button("Dismiss", key=f"write-error-{key}", on_click=_dismiss_error, args=(stores, key))


def show_errors() -> None:
    """Show each read or write error until its cause ends or it is dismissed."""
    failed_stores = stored_entries.get_failed_stores()
    for store in failed_stores:
        if store.read_error:
            _show_read_error(store)
    unwritable = [store for store in failed_stores if not store.read_error]
    for key in _classify_changes({store.store: store.changed for store in unwritable}):
        if not any(key in store.dismissed_errors for store in unwritable):
            _show_write_error(unwritable, key)
