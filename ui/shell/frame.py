"""What surrounds every page: navigation, styles, notices, and keeping the visit."""

import base64
import copy
import re
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.navigation.page import Page

from lab.runs.desk import Desk
from lab.saving import link
from ui.shell import (
    address,
    class_bar,
    clearing,
    component,
    courses,
    files,
    lectern,
    message_limit,
    pace,
    palette,
    progress,
    share_dialog,
    state,
    storage_errors,
    stored_entries,
    stored_tables,
    text,
    uploads,
    words,
)
from ui.shell.visit import Visit

ROOT = Path(__file__).resolve().parents[2]
#: File names are also URL names, which lets a fresh server find a linked page.
PAGES = {
    "playground": "Playground",
    "lesson": "Lessons",
    "challenges": "Challenges",
    "data": "Data",
    "teach": "Teach",
    "chain_rule": "Chain rule",
    "gradient_check": "Gradient check",
    "beyond_the_line": "Beyond the line",
    "embed": "Embedded",
}
#: These share one entry of the navigation.
DEEPER = ("chain_rule", "gradient_check", "beyond_the_line")
ICON = ROOT / "ui" / "icon.svg"

_routed = ContextVar("routed", default=False)


@cache
def _page(name: str) -> Page:
    return st.Page(
        ROOT / "pages" / f"{name}.py",
        title=PAGES[name],
        default=name == "playground",
        visibility="hidden" if name == "embed" else "visible",
    )


def page(name: str) -> Page:
    """A copy, because a run marks its page; and making one afresh reads the disk."""
    return copy.copy(_page(name))


@cache
def _styles(page: str, projector: bool, leading: bool) -> str:
    lesson, embedded = projector and page == "lesson", page == "embed"
    wanted = {"projector": projector, "projector_lesson": lesson, "embed": embedded}
    wanted["projector_class"] = lesson and leading
    paths = sorted(ROOT.glob("ui/styles/*.css"), key=lambda path: (path.stem in wanted, path.stem))
    sheets = (path.read_text("utf-8") for path in paths if wanted.get(path.stem, True))
    # On one line and without comments, because Streamlit tidies and hashes it on every rerun.
    rules = " ".join(re.sub(r"/\*.*?\*/", "", "".join(sheets), flags=re.DOTALL).split())
    if embedded:  # A slide is narrow, but it is no phone: its charts stay side by side.
        rules = re.sub(r"\b86([01])px", r"56\1px", rules)
    return f"<style>{palette.css()}{rules}</style>"


def _navigate() -> Page:
    address.carry()
    sections = {
        "": [page(name) for name in PAGES if name not in DEEPER],
        "Go deeper": [page(name) for name in DEEPER],
    }
    current = st.navigation(sections, position="top")
    st.set_page_config(words.PAGE_TITLE.format(page=current.title), ICON, "wide")
    return current


@cache
def _brand(*, is_optional: bool) -> str:
    mark = base64.b64encode(ICON.read_bytes()).decode()
    image = f'<img alt="" src="data:image/svg+xml;base64,{mark}">'
    return f'<div class="brand{" optional" * is_optional}">{image}{words.NAME}</div>'


def _tools(visit: Visit, *, has_clear_button: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center", width="content", key="tools"):
        if has_clear_button:
            clearing.show_button()
        st.toggle("Projector", **state.bind("projector", visit.projector, visit.project))
        st.button("Share", on_click=visit.share, args=(True,))


def _notice(visit: Visit) -> None:
    if message_limit.pop_rejection():
        visit.notify(words.MESSAGE_REJECTED)
    visit.update_notice()
    storage_errors.show_errors()
    if visit.notice:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(text.markdown(visit.notice))
            st.button("Dismiss", on_click=visit.notify, args=(None,))


def _keep_desk(visit: Visit) -> None:
    """Where a reload will find it: in the address, or else in the browser."""
    if visit.restoring is None:
        name = link.tab_name(visit.desk)
        params = visit.address(name)
        if params.get("s") == name:
            stored_tables.keep(name)
        address.write(params)


def _keep(visit: Visit) -> None:
    progress.save()
    with st.container():
        stored_entries.sync()
    if "desk" not in visit.synced:
        _keep_desk(visit)


@st.fragment
def _alone(panel: Callable[[Desk], None], offstage: DeltaGenerator, notice: str | None) -> None:
    visit = state.visit()
    if not _routed.get():
        visit.update_notice()
        if visit.notice != notice or visit.sharing:
            st.rerun()
    # A place of its own there. Or a fragment inside it would move, and be a new one, in each run.
    component.offstage.set(unseen := offstage.container())
    panel(visit.desk)
    visit.note_synced("desk")
    with unseen:
        _keep_desk(visit)


def alone(panel: Callable[[Desk], None]) -> Callable[[Desk], None]:
    """A panel whose changes rerun nothing else, which halves their cost in server and browser.

    It is for the visitor's own desk, and must change nothing that the rest of its page shows.
    """
    return lambda _desk: _alone(panel, component.offstage.get(), state.visit().notice)


def _receive_frame_message() -> None:
    clearing.receive(state.message("frame-script"))


def route() -> None:
    """Run the page that the address names."""
    message_limit.install()
    files.install()
    pace.install()
    clear_scope = clearing.clear_session_if_requested()
    current, visit = _navigate(), state.visit()
    address.read()
    if visit.page != current.url_path:
        uploads.leave()
    visit.begin_page(current.url_path)
    with suppress(state.Halt):
        lectern.led()  # It may switch the projector on or off.
    st.html(_styles(visit.page, visit.projector, visit.teach is not None))
    has_clear_button = visit.page in ("challenges", "data") and not clear_scope
    with st.container(key="frame"):
        with st.container(key="brand"):
            st.html(_brand(is_optional=has_clear_button))
        _tools(visit, has_clear_button=has_clear_button)
        notice, unseen = st.container(key="notice"), st.container(key="unseen")
    with unseen:
        component.mount("frame", "frame-script", {"clear": clear_scope}, _receive_frame_message)
        with st.container():
            waiting = stored_tables.restore()
        component.offstage.set(st.container())
    if waiting or clear_scope:
        st.caption(words.CLEARING if clear_scope else words.OPENING)
        return
    _routed.set(True)
    try:
        if visit.page != "lesson":
            with notice:
                class_bar.show(page("lesson"))
        current.run()
    except state.Halt as halt:
        if halt.args:
            st.error(text.markdown(str(halt)))
    if visit.sharing:
        courses.heard()
    with notice:
        _notice(visit)
    with unseen:
        _keep(visit)
    if visit.sharing:
        share_dialog.show()


def begin() -> Desk:
    """The first call of every page. Returns the visitor's own desk."""
    if not _routed.get():
        # Until st.navigation has run once, a fresh server runs a linked page without app.py.
        # Widgets made in such a run would lose their first change, so start again.
        _navigate()
        st.rerun()
    return state.visit().desk
