"""The undo history, and its limits on depth and memory."""

import numpy as np

from lab.runs.history import History
from tests.helpers.diagnosis_cases import make_experiment


def test_undo_and_redo_move_between_states():
    history = History(lambda _: [None])
    assert history.travel("a", back=True) is None
    history.note("a")
    history.note("b")
    assert history.travel("c", back=False) is None
    assert [history.travel(state, back=True) for state in "cb"] == ["b", "a"]
    assert history.travel("a", back=False) == "b"
    assert (history.past, history.future) == (["a"], ["c"])
    history.note("b")
    assert (history.past, history.future) == (["a", "b"], [])


def test_depth_limit_discards_oldest_state():
    history = History(lambda _: [])
    for state in range(101):
        history.note(state)
    assert history.past == list(range(1, 101))


def test_filter_applies_to_both_stacks():
    history = History(lambda _: [])
    history.past, history.future = [1, 2, 3], [4, 5]
    history.keep(lambda state: state % 2)
    assert (history.past, history.future) == ([1, 3], [5])


def test_memory_limit_counts_shared_data_once_and_builtin_data_never():
    uploaded = make_experiment((np.arange(10), np.arange(10)))
    edited = make_experiment().with_point(0, None).with_point(1, None)
    states = [uploaded, uploaded.with_settings(lr=0.2), edited]
    assert History(list).most_bytes == 16_000_000
    # Two columns of 10 floats, and two edits of 200 bytes.
    for max_bytes, expected in ((560, states), (559, [edited])):
        history = History(lambda run: [run])
        history.most_bytes = max_bytes
        for state in states:
            history.note(state)
        assert history.past == expected
