"""Resource limits and isolation of the two runners that use child processes."""

import os
import signal
import sys
import threading
import time
from contextlib import ExitStack
from unittest.mock import Mock

import pytest

from commands import real_python
from lab.challenges import problems, sandbox, words
from lab.challenges.jobs import Job, Step
from lab.challenges.syllabus import syllabus
from tests.helpers.challenges import grade_in_sandbox

STANDARDIZE = syllabus().every[0].solution
INFINITE_LOOP = "while True: pass"
TIMEOUT_SECONDS = 0.1


@pytest.fixture
def short_timeout(monkeypatch):
    monkeypatch.setitem(sandbox.LIMITS, "max_feed_duration_secs", TIMEOUT_SECONDS)


def make_job(*statements):
    return Job([Step(code, 1, defines=code.startswith("import")) for code in statements], False)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = [0] * 10**9", words.STOPS["memory"]),
        ("x = []\nwhile True: x.append('a' * 10**6)", words.STOPS["memory"]),
        ("def f(): return f()\nf()", words.RECURSION),
        ("for _ in range(21): print('a' * 100_000)", words.STOPS["flood"]),
    ],
    ids=["allocation", "growth", "recursion", "output"],
)
def test_sandbox_limit_at_top_level_does_not_affect_score(source, message):
    marking = grade_in_sandbox(f"{source}\n{STANDARDIZE}")
    assert (marking.problem.message, marking.passed, marking.wants_more) == (message, 1, False)
    assert len(marking.console) < 10_100


def test_sandbox_timeout_fails_only_the_looping_function(short_timeout):
    marking = grade_in_sandbox(
        f"def mse(w, b, z, ys):\n    {INFINITE_LOOP}\n{syllabus().every[3].solution}"
    )
    verdict = marking.verdicts["mse"]
    assert (marking.passed, verdict.status, verdict.likely) == (1, "failed", words.ENDLESS[1])
    assert (verdict.stopped, verdict.can_be_rerun) == (True, False)
    assert verdict.problem.message == words.SLOW_FUNCTION.format(function="mse", seconds=2)


def test_timeout_in_optional_edge_case_does_not_affect_score(short_timeout):
    source = STANDARDIZE.replace("    if min", "    while xs == [2, 4, 9]: pass\n    if min")
    assert grade_in_sandbox(source + syllabus().every[3].solution).passed == 2


def test_sandbox_time_limit_is_shared_by_all_steps(monkeypatch):
    monkeypatch.setattr(sandbox, "SECONDS", 0.02)
    report = sandbox.run(make_job(*["for _ in range(100_000): pass"] * 500))
    assert (report[0], report[-1]) == ({"value": None}, {"stopped": "slow", "seconds": 0.02})


def test_sandbox_has_no_file_access(tmp_path):
    (existing := tmp_path / "existing.txt").write_text("content", "utf-8")
    job = make_job(f"open({existing.as_posix()!r}).read()", f"open({str(tmp_path / 'new')!r}, 'w')")
    assert [event["error"] for event in sandbox.run(job)] == ["FileNotFoundError", problems.LACKING]
    assert list(tmp_path.iterdir()) == [existing]


def test_sandbox_state_does_not_persist_between_jobs():
    sandbox.run(make_job("secret = 1", "M2.clear()"))
    report = sandbox.run(make_job("assert len(M2) == 40", "secret"))
    assert [event.get("error") for event in report] == [None, "NameError"]


def test_sandbox_skips_sleep():
    assert sandbox.run(make_job("import time; time.sleep(1000)")) == [{"value": None}]


def test_preview_never_takes_the_last_sandbox_worker():
    job = make_job("pass")
    with ExitStack() as stack:
        for _ in range(sandbox.WORKERS - 1):
            assert sandbox.run(job, spare_only=True) == [{"value": None}]
            stack.enter_context(sandbox._worker(spare_only=False))
        with pytest.raises(sandbox.BusyError):
            sandbox.run(job, spare_only=True)
        assert sandbox.run(job) == [{"value": None}]


@pytest.mark.parametrize(
    ("value", "expected"),
    [("on", True), (" OFF ", False), ("0", False), ("false", False), ("no", False)],
)
def test_sandbox_switch(monkeypatch, value, expected):
    monkeypatch.setenv("DESCENT_LAB_RUNNER", value)
    assert sandbox.enabled() is expected


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux gives the sandbox a CPU clock.")
def test_suspended_sandbox_worker_does_not_time_out(monkeypatch):
    """The worker is suspended in a loop for longer than the limit, as on an overloaded host."""
    monkeypatch.setitem(sandbox.LIMITS, "max_feed_duration_secs", 0.5)
    run_step = sandbox._Run.take

    def suspend_process(pid):
        os.kill(pid, signal.SIGSTOP)
        time.sleep(0.6)
        os.kill(pid, signal.SIGCONT)

    def run_suspended_step(run, step):
        timer = threading.Timer(0.01, suspend_process, [run._worker.worker_pid])
        timer.start()
        event = run_step(run, step)
        timer.join()
        return event

    monkeypatch.setattr(sandbox._Run, "take", run_suspended_step)
    assert sandbox.run(make_job("for _ in range(1_000_000): pass")) == [{"value": None}]


def test_wall_clock_timeout_on_slow_host_raises_busy_error(monkeypatch, short_timeout):
    monkeypatch.setattr(sandbox, "CLOCK", "wall")
    monkeypatch.setattr(sandbox, "YARDSTICK", INFINITE_LOOP)
    with pytest.raises(sandbox.BusyError):
        sandbox.run(make_job(INFINITE_LOOP))


def test_starved_sandbox_job_raises_busy_error(monkeypatch):
    sandbox.run(make_job("pass"))  # Creates the worker pool with the real request timeout.
    monkeypatch.setattr(sandbox, "SECONDS", -1)
    monkeypatch.setattr(sandbox, "PATIENCE_SECONDS", -1)
    with pytest.raises(sandbox.BusyError):
        sandbox.run(make_job("pass"))


def test_child_process_limits_cpu_time_except_in_imports(monkeypatch, tmp_path):
    monkeypatch.setattr(real_python, "SECONDS", TIMEOUT_SECONDS)
    (tmp_path / "slow_module.py").write_text(
        "import time\nend = time.process_time() + 0.2\nwhile time.process_time() < end: pass",
        "utf-8",
    )
    job = make_job(
        "import slow_module",
        "import threading",
        "print(end='a'); threading.Event().wait(0.1)",
        INFINITE_LOOP,
    )
    assert real_python.run_in(tmp_path, job) == [
        *({"value": None}, {"value": None}, {"printed": "a"}, {"value": None}),
        {"stopped": "slow", "seconds": TIMEOUT_SECONDS},
    ]


def test_blocked_child_process_is_killed(monkeypatch, tmp_path):
    monkeypatch.setattr(real_python, "PATIENCE_SECONDS", 0.01)
    job = make_job("import threading; threading.Event().wait()")
    assert real_python.run_in(tmp_path, job) == [{"stopped": "waited"}]


def test_child_process_exit_ends_the_report(tmp_path):
    assert real_python.run_in(tmp_path, make_job("import os", "os._exit(0)", "pass")) == [
        {"value": None}
    ]


def test_sandbox_queue_timeout_raises_busy_error(monkeypatch):
    monkeypatch.setattr(sandbox, "_pool", lambda _: Mock(checkout=Mock(side_effect=TimeoutError)))
    with pytest.raises(sandbox.BusyError):
        sandbox.run(make_job("pass"))


def test_sandbox_failure_before_learner_code_raises_busy_error(monkeypatch):
    monkeypatch.setattr(sandbox, "PRELUDE", "1 / 0")
    with pytest.raises(sandbox.BusyError):
        sandbox.run(make_job("pass"))
