"""Have a job run by Pyodide, in the visitor's own browser. ui/web/python/ is the other half."""

import base64
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

import streamlit as st

from lab.challenges import harness, runtime
from lab.challenges.jobs import MAX_REPORT, Errand, read_report
from ui.shell import component, files, state
from ui.widgets import words


@dataclass
class Consent:
    """To load from another host. It is asked once in each visit."""

    given: bool = False

    def give(self) -> None:
        self.given = True


@cache
def _harness() -> str:
    return Path(harness.__file__).read_text("utf-8")


def is_allowed() -> bool:
    return runtime.is_fetched() or state.remember("cdn", Consent).given


def order(errand: Errand[Any] | None, owner: str) -> dict[str, object] | None:
    """What the browser needs to run the errand's job. Each owner's code has a worker to itself."""
    if errand is None or errand.job is None or not is_allowed():
        return None
    place = (files.RUNTIME, runtime.WHEEL) if runtime.is_fetched() else (runtime.CDN, None)
    return {
        "ticket": errand.ticket,
        "job": errand.job.as_json(),
        "owner": owner,
        "harness": _harness(),
        "longest": MAX_REPORT,
        "runtime": {"base": place[0], "wheel": place[1], "bytes": runtime.BYTES},
    }


def deliver(errand: Errand[Any] | None, report: object) -> None:
    """Give the errand a browser's report, if it is the one that it waits for."""
    if not (errand and errand.job and isinstance(report, dict)):
        return
    if report.get("ticket") == errand.ticket:
        # In Base64, so that no report is turned away unread and leaves its errand waiting.
        text = b""
        with suppress(ValueError, TypeError):
            text = base64.b64decode(report.get("events", "")[: 2 * MAX_REPORT])
        errand.answer(read_report(text.decode("ascii", "replace")), report["ticket"])


def ask_first(reason: str) -> None:
    """Say why full Python is wanted and where it would come from, and offer the one click."""
    source = words.FROM_THE_CDN.format(host=runtime.CDN_HOST, megabytes=runtime.MEGABYTES)
    st.info(f"{reason} {source}")
    st.button("Load Python", type="primary", on_click=state.remember("cdn", Consent).give)


def run(
    key: str, errand: Errand[Any] | None, owner: str, quiet: tuple[Literal["start", "run"], ...]
) -> None:
    """Show the job's progress, but for its quiet stages, and give the errand its report."""
    data = {"order": order(errand, owner), "quiet": quiet}
    with st.container(key=f"python-{key}"):
        component.mount("python/errand", key, data, lambda: deliver(errand, state.message(key)))
