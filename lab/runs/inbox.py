"""Edits arriving from a board. Nothing about a message is taken on trust."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from lab.runs import words
from lab.runs.sample import Sample

#: Edits taken from one message. The board sends the rest again.
MAX_BATCH = 50
MAX_CLIENT = 40
MAX_REVISION = 2**53


class Editable[Trial](Protocol):
    """A desk, or its bench."""

    @property
    def experiment(self) -> Sample: ...
    def apply(self, edit: Mapping[str, Any]) -> None: ...
    def trying(self, edit: Mapping[str, Any]) -> Trial: ...


def _revision(edit: object) -> int:
    """Zero, which is never new, for anything but a numbered edit."""
    revision = edit.get("revision") if isinstance(edit, dict) else None
    return revision if type(revision) is int and revision < MAX_REVISION else 0


@dataclass
class Inbox:
    """The last edit taken from a board, so that one sent twice is applied once."""

    client: str = ""
    revision: int = 0
    refusal: str | None = None

    def receive(self, message: dict[str, Any], desk: Editable[object]) -> None:
        client, edits = message.get("client"), message.get("edits")
        if not isinstance(client, str) or len(client) > MAX_CLIENT or not isinstance(edits, list):
            return
        if client != self.client:
            self.client, self.revision = client, 0
        for edit in [edit for edit in edits if _revision(edit) > self.revision][:MAX_BATCH]:
            self.revision, self.refusal = edit["revision"], None
            if edit.get("fingerprint") != desk.experiment.data.fingerprint and "action" not in edit:
                continue  # It was meant for data that has since been replaced.
            try:
                desk.apply(edit)
            except ValueError as problem:
                self.refusal = words.REFUSED.format(problem=problem)


def held[Trial](message: object, desk: Editable[Trial]) -> Trial | None:
    """The desk as it would be if what is held were let go; None if that would be refused."""
    if (
        not isinstance(message, dict)
        or message.get("fingerprint") != desk.experiment.data.fingerprint
    ):
        return None
    try:
        return desk.trying(message)
    except ValueError:
        return None
