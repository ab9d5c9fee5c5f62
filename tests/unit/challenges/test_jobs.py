"""The protocol between the grader and a runner, and the harness that implements it."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from lab.challenges import jobs, problems, words
from lab.challenges.jobs import Errand, Job, Step, Transcript, perform, read_report, transcribe
from lab.challenges.line_locations import LineLocations
from tests.helpers.challenges import run_in_process

TIMEOUT = {"stopped": "slow", "seconds": 2}


def transcribe_with_events(steps, get_events):
    """Return the transcript and the jobs, for a runner that emits `get_events(step)`."""
    received_jobs = []

    def run(job):
        received_jobs.append(job)
        return [event for step in job.steps for event in get_events(step)]

    return perform(transcribe(steps, False, LineLocations("")), run), received_jobs


def make_call(code, *functions):
    return Step(code, given=[], functions=functions)


def emit_code_or_timeout(step):
    return [TIMEOUT if step.code == "loop" else {"value": step.code}]


def summarize_outcomes(transcript):
    return [getattr(outcome, "detail", outcome) for outcome in transcript.outcomes]


@pytest.mark.parametrize("invalid_line", ["[]", "{", "", "[" * 50_000], ids=range(4))
def test_report_ends_at_first_invalid_line(invalid_line):
    report = read_report(f'{{"value": 1}}\n{invalid_line}\n{{"value": 2}}')
    assert repr(report) == "[{'value': 1.0}]"


@pytest.mark.parametrize(
    ("limit", "value", "event_count"),
    [("MAX_LISTS", 4, 2), ("MAX_LISTS", 3, 1), ("MAX_REPORT", 19, 2), ("MAX_REPORT", 18, 1)],
)
def test_report_size_limits(monkeypatch, limit, value, event_count):
    monkeypatch.setattr(jobs, limit, value)
    assert len(read_report('{"a": []}\n{"a": []}')) == event_count


def test_task_accepts_only_current_ticket():
    def collect_reports():
        return [(yield "first"), (yield "second")]

    pending_task = Errand(collect_reports())
    first_ticket = pending_task.ticket
    pending_task.answer("a", first_ticket)
    pending_task.answer("stale", first_ticket)
    assert (pending_task.job, pending_task.result) == ("second", None)
    pending_task.answer("b", pending_task.ticket)
    pending_task.answer("after the end")
    assert (pending_task.job, pending_task.result) == (None, ["a", "b"])


def test_concurrent_duplicate_report_is_accepted_once():
    reports, barrier = [], threading.Barrier(2)

    def collect_reports():
        for job in ("first", "second"):
            reports.append((yield job))
            time.sleep(0.02)  # Lets the other thread reach `answer` while this one is inside it.

    def send_report(ticket):
        barrier.wait()
        pending_task.answer("done", ticket)

    pending_task = Errand(collect_reports())
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(send_report, [pending_task.ticket] * 2))
    assert (reports, pending_task.job) == (["done"], "second")


def test_stopped_call_skips_only_dependent_calls():
    steps = [
        Step("definition", 1),
        make_call("before", "standardize"),
        make_call("loop", "mse", "standardize"),
        make_call("caller", "descend", "mse"),
        make_call("independent", "closed_form", "standardize"),
    ]
    transcript, (_, retry) = transcribe_with_events(steps, emit_code_or_timeout)
    assert summarize_outcomes(transcript) == ["definition", "before", "slow", "slow", "independent"]
    assert retry.steps == [steps[0]._replace(quiet=True), steps[4]]
    assert str(transcript.outcomes[3]) == words.SLOW_FUNCTION.format(function="mse", seconds=2)


def test_stopped_statement_skips_later_statements_except_definitions():
    steps = [
        Step("loop", 3),
        Step("script", 4),
        Step("def", 5, defines=True),
        make_call("call", "mse"),
    ]
    transcript, _ = transcribe_with_events(steps, emit_code_or_timeout)
    assert summarize_outcomes(transcript) == ["slow", "slow", "def", "call"]
    assert transcript.outcomes[0].line == 3


def test_job_is_not_retried_without_remaining_calls():
    steps = [Step("loop", 1), Step("def", 2, defines=True)]
    transcript, received_jobs = transcribe_with_events(steps, emit_code_or_timeout)
    assert (summarize_outcomes(transcript), len(received_jobs)) == (["slow", problems.UNRUN], 1)


def test_job_is_attempted_three_times():
    steps = [make_call("loop", name) for name in "abcd"]
    transcript, _ = transcribe_with_events(steps, emit_code_or_timeout)
    assert summarize_outcomes(transcript) == ["slow"] * 3 + [problems.UNRUN]


def test_truncated_report_is_a_crash():
    transcript, _ = transcribe_with_events([Step("x", 1)], lambda _: [])
    assert summarize_outcomes(transcript) == ["crashed"]


@pytest.mark.parametrize(("line", "expected"), [(1.0, 1), (0, 7), (1e6, 7), ("1", 7)])
def test_error_event_is_sanitized(line, expected):
    event = {"error": "E" * 61, "detail": "\ud800" + "d" * 300, "line": line}
    (problem,) = transcribe_with_events([Step("x", 7)], lambda _: [event])[0].outcomes
    assert (problem.kind, problem.detail, problem.line) == ("E" * 60, "?" + "d" * 299, expected)


def test_console_is_truncated_after_limit():
    assert Transcript([], ["a" * 5000] * 2).console == "a" * 10_000
    events = [{"printed": "a" * 3000}] * 2 + [{"value": None}]
    transcript, _ = transcribe_with_events([Step("x"), Step("y")], lambda _: events)
    assert [*map(len, transcript.printed)] == [6000, 4001]
    assert transcript.console == f"{'a' * 10_000}\n{words.CONSOLE_CUT.format(most=10_000)}"


def test_harness_captures_both_streams_of_unmuted_steps():
    steps = [Step("print(1)", quiet=True), Step("import sys; sys.stderr.write('a')")]
    report = run_in_process(Job(steps, arrays=False))
    assert report == [{"value": None}, {"printed": "a"}, {"value": None}]


@pytest.mark.parametrize(
    ("length", "outcomes"),
    [(1_999_999, [{"value": None}] * 2), (2_000_000, [{"stopped": "flood"}])],
)
def test_harness_stops_excessive_output(length, outcomes):
    steps = [Step(f"print('a' * {length}, end=''); print()"), Step("pass")]
    assert run_in_process(Job(steps, arrays=False)) == [{"printed": "a" * 10_001}, *outcomes]


def test_harness_output_limit_cannot_be_caught_as_exception():
    code = "while True:\n    try: print('a' * 10**6)\n    except Exception: pass"
    assert run_in_process(Job([Step(code)], arrays=False))[-1] == {"stopped": "flood"}


def test_harness_disables_sleep_only_during_job():
    original_sleep = time.sleep
    assert run_in_process(Job([Step("import time; time.sleep(-1)")], False)) == [{"value": None}]
    assert time.sleep is original_sleep


@pytest.mark.parametrize(
    ("job_arrays", "expected"), [(True, ["ndarray", "list"]), (False, ["list", "ndarray"])]
)
def test_harness_converts_globals_and_arguments_separately(job_arrays, expected):
    step = Step("[type(v).__name__ for v in (M2, *_given)]", given=[[1]], arrays=not job_arrays)
    assert run_in_process(Job([step], job_arrays)) == [{"value": expected}]


@pytest.mark.parametrize(
    ("step", "error_type", "line"),
    [
        (Step("pass\nraise ValueError('a' * 301)", 4), "ValueError", 5),
        (Step("return", 4), "SyntaxError", 4),
        (Step("1 / 0"), "ZeroDivisionError", None),
    ],
)
def test_harness_reports_error_line(step, error_type, line):
    (event,) = run_in_process(Job([step], arrays=False))
    assert (event["error"], event["line"]) == (error_type, line)
    assert 0 < len(event["detail"]) <= 300
