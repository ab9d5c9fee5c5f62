"""The code editor."""

from functools import partial

import streamlit as st
from code_editor import code_editor

from lab.challenges.marking import Marking
from ui.panels.challenges.work import Work
from ui.shell import component

KEY = "draft"
LINES = 16


def _first_error(marking: Marking | None) -> dict[str, object] | None:
    verdicts = marking.verdicts.values() if marking else ()
    own = (v.problem for v in verdicts if v.status == "failed" and not v.because)
    found = [marking.problem if marking else None, *own]
    return next(({"line": p.line, "text": p.message} for p in found if p and p.line), None)


def show(work: Work) -> None:
    with st.container(key="editor"):
        # Empty and locked until ui/web/editor.js has put the saved draft in it.
        code_editor(
            "",
            lang="python",
            height=[LINES, LINES],
            options={"showLineNumbers": True, "readOnly": True, "useSoftTabs": True, "tabSize": 4},
            # The package's own themes fetch a font from another host. Ace's do not.
            props={"theme": "chrome", "enableLiveAutocompletion": False, "enableSnippets": False},
            key="ace",
        )
    data = work.for_browser() | {"hints": work.hints, "error": _first_error(work.marking)}
    component.mount("editor", KEY, data, partial(work.receive, KEY))
