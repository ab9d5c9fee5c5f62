"""The server's state for one learner's code, and its exchange with Pyodide."""

from pathlib import Path
from types import SimpleNamespace

import pytest
import streamlit as st

from lab.challenges import harness, runtime, sandbox
from lab.challenges.jobs import MAX_REPORT, Errand, Job
from lab.challenges.overlay import Overlay
from lab.challenges.syllabus import syllabus
from lab.datasets.catalog import builtin
from lab.runs.experiment import Experiment
from tests.helpers.challenges import NUMPY, SOLUTION
from tests.helpers.pyodide import build_report
from ui.panels.challenges import work as work_module
from ui.panels.challenges.work import Work
from ui.shell import files
from ui.widgets import full_python

FIRST, SECOND, THIRD = (Experiment(builtin(), steps=steps) for steps in (1, 2, 3))
EMPTY_JOB = Job([], arrays=False)


@pytest.fixture(autouse=True)
def session(monkeypatch):
    monkeypatch.setattr(st, "session_state", {})
    monkeypatch.setattr(runtime, "is_fetched", lambda: True)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = SimpleNamespace(seconds=100.0, monotonic=lambda: clock.seconds)
    monkeypatch.setattr(work_module, "time", clock)
    return clock


@pytest.fixture
def sandbox_calls(monkeypatch):
    """Return a list that records the `spare_only` argument of each sandbox run."""
    calls, run_job = [], sandbox.run

    def record_call(job, spare_only=False):
        calls.append(spare_only)
        return run_job(job)

    monkeypatch.setattr(sandbox, "run", record_call)
    return calls


def send_message(work, **message):
    st.session_state["draft"] = {"message": message}
    work.receive("draft")
    return work


def deliver_report(pending_task):
    full_python.deliver(pending_task, build_report(full_python.order(pending_task, "owner")))


def make_graded_work(source):
    work = send_message(Work(), source=source)
    work.mark()
    if work.awaited:
        deliver_report(work.awaited)
        work.mark()
    return work


def make_pending_task():
    def return_report():
        return (yield EMPTY_JOB)

    return Errand(return_report())


@pytest.mark.parametrize(
    ("message", "source", "hints"),
    [
        ({"source": "#" * 30_000, "hints": [1, 99]}, "#" * 20_001, [1, 99, 0, 0, 0, 0, 0]),
        ({"source": 1, "hints": [100, -1, True, 2.0, "1", None, 3, 4]}, None, [0] * 6 + [3]),
        ({"source": "", "hints": "12"}, "", [0] * 7),
    ],
    ids=range(3),
)
def test_message_is_validated(message, source, hints):
    work = send_message(Work(), **message)
    assert (work.heard, work.source, work.hints) == (True, source, hints)


def test_grade_and_overlay_are_cached(sandbox_calls):
    work = make_graded_work(SOLUTION)
    work.mark()
    assert (work.marking.passed, work.in_browser, len(sandbox_calls)) == (4, False, 1)
    assert [len(work.overlay(experiment).losses) for experiment in (FIRST, FIRST, SECOND)] == [
        2,
        2,
        3,
    ]
    assert sandbox_calls == [False] * 3
    send_message(work, source="")
    assert (work.marking, work.overlay(SECOND)) == (None, Overlay())
    work.mark()
    assert work.overlay(SECOND) == Overlay()


def test_pyodide_result_replaces_sandbox_result():
    work = send_message(Work(), source=SOLUTION.replace("return w, b, h", "del z; return w, b, h"))
    work.mark()
    assert (work.marking.passed, work.in_browser, work.overlay(FIRST).descent) == (3, False, None)
    deliver_report(work.awaited)
    work.mark()
    assert (work.marking.passed, work.in_browser, work.awaited) == (4, True, None)
    assert work.overlay(FIRST).descent is None  # The previous overlay, until the report arrives.
    deliver_report(work.awaited)
    work.mark()
    assert work.overlay(FIRST).descent == pytest.approx(FIRST.line_at())
    assert work.awaited is None
    assert not send_message(work, source="").in_browser


@pytest.mark.parametrize(("steps", "is_previewed"), [(999, True), (1000, False)])
def test_drag_preview_has_a_size_limit(sandbox_calls, steps, is_previewed):
    work = make_graded_work(syllabus().every[3].solution)
    overlay, order = work.follow(Experiment(builtin(), steps=steps), None)
    assert (overlay is not None, order, sandbox_calls[1:]) == (
        is_previewed,
        None,
        [True] * is_previewed,
    )


def test_drag_preview_is_skipped_when_sandbox_is_busy(monkeypatch):
    work = make_graded_work(syllabus().every[3].solution)
    monkeypatch.setattr(sandbox, "WORKERS", 1)
    assert work.follow(FIRST, None) == (None, None)


def test_pyodide_drag_preview_runs_one_order_at_a_time(clock):
    work = make_graded_work(NUMPY)
    overlay, first_order = work.follow(FIRST, None)
    assert (overlay, first_order["owner"]) == (Overlay(), work_module.OWNER)
    assert work.follow(SECOND, {"ticket": "stale"}) == (Overlay(), first_order)
    clock.seconds += 0.29
    overlay, second_order = work.follow(SECOND, build_report(first_order))
    assert len(overlay.losses) == 2
    clock.seconds += 0.31
    overlay, order = work.follow(SECOND, build_report(second_order))
    assert (len(overlay.losses), order) == (3, None)
    assert work.follow(THIRD, None) == (None, None)  # The last run was too slow.
    work.mark()
    assert work.follow(THIRD, None)[1] is not None


@pytest.mark.parametrize(
    ("is_fetched", "base", "wheel"),
    [(True, files.RUNTIME, runtime.WHEEL), (False, runtime.CDN, None)],
)
def test_order_uses_cdn_only_with_consent(monkeypatch, is_fetched, base, wheel):
    monkeypatch.setattr(runtime, "is_fetched", lambda: is_fetched)
    pending_task = make_pending_task()
    assert (full_python.order(pending_task, "a") is not None) is is_fetched
    st.session_state["cdn"] = full_python.Consent(given=True)
    assert full_python.order(pending_task, "a") == {
        "ticket": pending_task.ticket,
        "job": EMPTY_JOB.as_json(),
        "owner": "a",
        "harness": Path(harness.__file__).read_text("utf-8"),
        "longest": MAX_REPORT,
        "runtime": {"base": base, "wheel": wheel, "bytes": runtime.BYTES},
    }


@pytest.mark.parametrize(
    ("events", "expected"), [("e30=", [{}]), ("e", []), ("é", []), (1, []), ("/w==", [])]
)
def test_only_report_with_current_ticket_completes_task(events, expected):
    pending_task = make_pending_task()
    for invalid in (None, [], {"events": "e30="}, {"ticket": "other", "events": "e30="}):
        full_python.deliver(pending_task, invalid)
    assert pending_task.result is None
    full_python.deliver(pending_task, {"ticket": pending_task.ticket, "events": events})
    assert (pending_task.result, full_python.order(pending_task, "a")) == (expected, None)
