"""Costly runs wait in queues, so that short ones always get CPU time."""

import runpy
from contextlib import ExitStack

import pytest

from ui.shell import pace


def is_available(queue):
    if is_acquired := queue.acquire(blocking=False):
        queue.release()
    return is_acquired


@pytest.mark.parametrize(("core_count", "slot_count"), [(None, 1), (1, 1), (2, 1), (4, 3)])
def test_large_data_leaves_one_core_free(monkeypatch, core_count, slot_count):
    monkeypatch.setattr("os.cpu_count", lambda: core_count)
    get_queue = runpy.run_path(pace.__file__)["turn"]
    with ExitStack() as running:
        for _ in range(slot_count):
            assert is_available(get_queue(10_001, training=True))
            running.enter_context(get_queue(10_001))
        assert not is_available(get_queue(10_001, training=True))
        assert is_available(get_queue(10_000, training=True))


def test_training_on_small_data_runs_one_at_a_time_and_other_runs_never_wait():
    with pace.turn(10_000, training=True):
        assert not is_available(pace.turn(1, training=True))
    with pace.turn(10_000):
        assert is_available(pace.turn(1, training=True))
        assert not hasattr(pace.turn(10_000), "acquire")


def test_installation_shortens_the_thread_switch_interval_and_freezes_the_heap(monkeypatch):
    calls = []
    monkeypatch.setattr("sys.setswitchinterval", calls.append)
    monkeypatch.setattr("gc.freeze", lambda: calls.append("freeze"))
    install = runpy.run_path(pace.__file__)["install"]
    install()
    install()
    assert calls == [0.001, "freeze"]
