"""The session's copy of a browser store, and the messages that keep it in step."""

import json

import pytest

from lab.saving import document, link
from lab.saving import words as saving_words
from tests.helpers.memory import measure_memory
from tests.helpers.workspaces import make_random_edits, make_workspace, raises_message
from ui.shell import words
from ui.shell.stored_entries import Entries, parse_store

#: Characters that a browser stores for one origin.
BROWSER_QUOTA = 5 * 2**20


def load_store(name="answers", **values):
    store = Entries(name)
    store.receive({"stored": json.dumps(values)})
    return store


def test_store_loads_once_and_earlier_changes_take_precedence():
    store = Entries("answers")
    store.put("a", "session")
    store.receive({"stored": None, "news": 5})
    assert not store.heard
    for stored in ({"a": "browser", "b": 1}, {"b": 2, "c": 3}):
        store.receive({"stored": json.dumps(stored)})
        assert (store.heard, store.values) == (True, {"a": "session", "b": 1})
    assert (store.changed, store.news, store.is_persistent) == ({"a": "session"}, set(), True)


def test_acknowledged_changes_are_not_sent_again_but_later_ones_are():
    store = Entries("class")
    for key, value in (("a", 1), ("b", 2), ("c", 3), ("a", 4)):
        store.put(key, value)
    assert store.revision == 4
    for revision, expected in ((True, "abc"), (None, "abc"), (2, "ac"), (3, "a"), (4, "")):
        store.receive({"writtenRevision": revision})
        assert "".join(store.changed) == expected
    assert store.values == {"a": 4, "b": 2, "c": 3}


def test_another_tabs_changes_override_and_remove_entries():
    store = load_store(unchanged=1, removed=2)
    store.put("conflict", "this tab")
    store.put("local", 3)
    store.receive({"news": json.dumps({"conflict": "other tab", "removed": 4})})
    store.receive({"news": json.dumps({"removed": None, "added": False})})
    assert store.values == {"unchanged": 1, "conflict": "other tab", "local": 3, "added": False}
    assert (store.changed, store.news) == ({"local": 3}, {"conflict", "added"})


def test_dismissed_write_error_is_reset_once_a_write_succeeds():
    store = load_store()
    store.dismissed_errors.add("course")
    store.receive({"writeFailed": True})
    assert (store.is_persistent, store.dismissed_errors) == (False, {"course"})
    store.receive({"writeFailed": "yes"})
    assert (store.is_persistent, store.dismissed_errors) == (True, set())


@pytest.mark.parametrize(
    ("json_text", "error"), [("[1]", words.DAMAGED), ('{"a":', saving_words.NOT_JSON)]
)
def test_unreadable_store_is_rewritten_in_full_after_deletion(json_text, error):
    store = Entries("course")
    store.put("a", 1)
    store.receive({"stored": json_text, "writtenRevision": 1})
    assert (store.heard, store.read_error, store.is_persistent) == (True, error, False)
    assert store.changed == {}
    store.resume_writing()
    assert (store.is_persistent, store.changed, store.revision) == (True, {"a": 1}, 2)


@pytest.mark.parametrize(
    ("name", "max_length"), [("seat", 100_000), ("formulas", 1_000_000), ("answers", 6_000_000)]
)
def test_length_limit_is_in_characters_and_depends_on_the_store(name, max_length):
    json_text = '{"a": "é\ud800"}'.ljust(max_length)
    assert parse_store(name, json_text) == {"a": "é\ud800"}
    with raises_message(words.STORE_TOO_LARGE):
        parse_store(name, json_text + " ")


def test_only_the_class_store_may_have_many_containers():
    json_text = json.dumps({"lists": [[]] * 14_000})
    assert len(parse_store("class", json_text)["lists"]) == 14_000
    with raises_message(words.STORE_TOO_LARGE):
        parse_store("answers", json_text)


@pytest.mark.parametrize("item", ['"' + "x" * 50 + '"', "[]"], ids=["characters", "lists"])
def test_oversized_store_is_rejected_before_parsing(item):
    store, json_text = Entries("class"), '{"items":[' + f"{item}," * 150_000 + "0]}"
    with measure_memory() as memory:
        store.receive({"stored": json_text})
    assert memory.peak_megabytes < 3
    assert (store.heard, store.values, store.read_error) == (True, {}, words.STORE_TOO_LARGE)


def test_another_tabs_changes_cannot_grow_a_store_past_its_limit():
    store = load_store("seat")
    for key in "abc":
        store.receive({"news": json.dumps({key: "é" * 49_992}, ensure_ascii=False)})
    assert (list(store.values), store.read_error) == (["a", "b"], words.STORE_TOO_LARGE)


def test_attempts_that_fill_the_browser_quota_load_completely():
    token = link.pack(document.to_json(make_workspace(edits=make_random_edits(2_000))))
    edited = {"answer": None, "revealed": True, "desk": token}
    answered = {"answer": "Я[," * 600, "revealed": True, "desk": None}
    expected = {f"quiz-{index}": answered for index in range(1_200)}
    expected |= {f"scene-{index}": edited for index in range(50)}
    json_text = json.dumps(expected, ensure_ascii=False)
    assert 0.9 * BROWSER_QUOTA < len(json_text) < BROWSER_QUOTA
    assert not document.exceeds_limits(json.dumps({"stored": json_text}).encode())
    assert parse_store("answers", json_text) == parse_store("scenes", json_text) == expected
