"""Named values that the visitor's browser keeps: answers, formulas, a course, a class."""

import json
import secrets
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

import streamlit as st

from lab.saving import document
from ui.shell import component, state, words

#: ui/web/storage.js says where each is kept, and what it may hold.
Store = Literal["answers", "scenes", "formulas", "course", "class", "seat"]
#: In characters. It exceeds a browser's quota of 5 MiB, so whatever was written can be read.
MAX_STORE_LENGTH = 6_000_000
#: For the stores that have a fixed set of short entries.
SMALL_STORE_LENGTHS: dict[Store, int] = {"formulas": 1_000_000, "seat": 100_000}


def _get_max_length(store: Store) -> int:
    return SMALL_STORE_LENGTHS.get(store, MAX_STORE_LENGTH)


def _encode_within_limits(store: Store, json_text: str) -> tuple[bytes, document.JsonLimits]:
    limits = document.COLLECTION_LIMITS if store == "class" else document.DOCUMENT_LIMITS
    if len(json_text) <= _get_max_length(store):
        content = json_text.encode(errors="surrogatepass")
        if not document.exceeds_limits(content, limits):
            return content, limits
    raise ValueError(words.STORE_TOO_LARGE)


def parse_store(store: Store, json_text: str) -> dict[str, Any]:
    """Return every entry in `json_text`, or raise ValueError if it exceeds the store's limits."""
    values = document.parse(*_encode_within_limits(store, json_text))
    if not isinstance(values, dict):
        raise ValueError(words.DAMAGED)
    return values


@dataclass
class Entries:
    store: Store
    #: Whether the browser has said what it holds.
    heard: bool = False
    values: dict[str, Any] = field(default_factory=dict)
    #: Only these are written, so two tabs do not undo each other's work.
    changed: dict[str, Any] = field(default_factory=dict)
    #: Counts calls of `put`; and, by key, the count at its latest change.
    revision: int = 0
    key_revisions: dict[str, int] = field(default_factory=dict)
    #: Those that another tab has changed, until their reader has taken them.
    news: set[str] = field(default_factory=set)
    #: Tells the browser that the server has started afresh.
    visit: str = field(default_factory=lambda: secrets.token_hex(4))
    #: Why the browser's copy could not be loaded. While it is set, nothing overwrites that copy.
    read_error: str | None = None
    #: Whether the browser has changes that it failed to write.
    write_failed: bool = False
    #: The `WRITE_FAILED` keys that the visitor has dismissed since this store last worked.
    dismissed_errors: set[str] = field(default_factory=set)

    @property
    def is_persistent(self) -> bool:
        """Whether the browser is storing this session's changes."""
        return not (self.read_error or self.write_failed)

    def put(self, key: str, value: object) -> None:
        self.values[key] = self.changed[key] = value
        self.key_revisions[key] = self.revision = self.revision + 1

    def _load(self, json_text: str) -> None:
        if not self.heard:
            self.heard = True
            self.values = parse_store(self.store, json_text) | self.values

    def _merge_remote_changes(self, json_text: str) -> None:
        changes = parse_store(self.store, json_text)
        merged = {key: value for key, value in (self.values | changes).items() if value is not None}
        merged_text = json.dumps(merged, ensure_ascii=False, separators=(",", ":"))
        _encode_within_limits(self.store, merged_text)
        self.values = merged
        self.changed = {key: value for key, value in self.changed.items() if key not in changes}
        self.news = (self.news | changes.keys()) & merged.keys()

    def receive(self, message: dict[str, Any]) -> None:
        """Apply a message from ui/web/stored_entries.js."""
        self.write_failed = message.get("writeFailed") is True
        if type(written_revision := message.get("writtenRevision")) is int:
            self.changed = {
                key: value
                for key, value in self.changed.items()
                if self.key_revisions[key] > written_revision
            }
        try:
            for part, apply in (("stored", self._load), ("news", self._merge_remote_changes)):
                if isinstance(message.get(part), str):
                    apply(message[part])
        except ValueError as problem:
            self.read_error = str(problem)
        if self.is_persistent:
            self.dismissed_errors.clear()

    def resume_writing(self) -> None:
        """Write all of this session's values, after the unreadable copy has been deleted."""
        self.read_error = None
        for key, value in self.values.items():
            self.put(key, value)


def _in_use() -> dict[Store, Entries]:
    return state.remember("stores", dict)


def entries(store: Store) -> Entries:
    """Empty at first: the browser's answer comes with the next run."""
    return _in_use().setdefault(store, Entries(store))


def forget_all_except(*kept_stores: Store) -> None:
    """Drop the session's copy of every other store, so that nothing writes it back."""
    for store in _in_use().keys() - set(kept_stores):
        del _in_use()[store]


def _received(store: Store) -> None:
    held = entries(store)
    previous_errors = held.read_error, held.write_failed
    if message := state.message(f"store-{store}"):
        held.receive(message)
    if (held.read_error, held.write_failed) != previous_errors:
        st.rerun()  # The message may have come from a fragment, and the frame shows the error.


def mount(store: Store) -> None:
    held = entries(store)
    data = {
        "store": store,
        "visit": held.visit,
        "heard": held.heard,
        "changed": held.changed if held.heard and not held.read_error else {},
        "revision": 0 if held.read_error or not held.heard else held.revision,
        "writeFailed": held.write_failed,
        "maxLength": _get_max_length(store),
    }
    component.mount("stored_entries", f"store-{store}", data, partial(_received, store))


def sync_here(store: Store) -> None:
    """For a store that changes in a fragment, whose runs never reach the end of the page."""
    state.visit().note_synced(store)
    mount(store)


def sync() -> None:
    for store in _in_use():
        if store not in state.visit().synced:
            mount(store)


def get_failed_stores() -> list[Entries]:
    """Return the stores in use that the browser cannot read or write."""
    return [held for held in _in_use().values() if not held.is_persistent]
