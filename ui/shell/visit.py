"""One browser tab's work, and everything that can happen to it. Nothing else changes a Visit."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from lab.course.attempts import Attempt
from lab.datasets.catalog import builtin
from lab.datasets.dataset import MAX_TEXT
from lab.room import codes
from lab.runs.desk import Desk, View
from lab.runs.experiment import Experiment
from lab.saving import link
from lab.saving.shown import Shown
from ui.shell import words

#: The `course` parameter, for the course that this browser keeps.
OWN_COURSE = "own"


class Opened(NamedTuple):
    """A desk that nobody has changed, by its name, and the `s` parameter that it came with."""

    name: str
    token: str | None


class OnShow(NamedTuple):
    """What a page shows, in the terms of a scene: a desk, and a panel or the board's parts."""

    desk: Desk
    names: tuple[str, ...]
    beyond: bool = False


class NoticeScope(NamedTuple):
    """The state that a notice describes. The notice ends when a field that is not None changes."""

    data_fingerprint: str
    desk_name: str | None = None
    page: str | None = None
    scene: str | None = None
    room_codes: tuple[str | None, str | None] | None = None


def _flats() -> Desk:
    return Desk(Experiment(builtin()))


@dataclass(frozen=True)
class Visit:
    """Frozen to every other module: a change is one of these methods."""

    desk: Desk = field(default_factory=_flats)
    projector: bool = False
    #: The page on show and the lesson's scene, by their names in the address.
    page: str = ""
    scene: str | None = None
    #: The scene on show; and, until it is, its `stage` parameter, empty for the scene as set up.
    stage: Attempt | None = None
    stage_wanted: str | None = None
    shown: Shown = field(default_factory=Shown)
    on_show: OnShow | None = None
    #: The stores that this page keeps in step by itself.
    synced: frozenset[str] = frozenset()
    #: Whether the visitor's own course is in use; None leaves that to what their browser keeps.
    own_course: bool | None = None
    #: The code of the room that this tab has joined, or of the one that it leads.
    room: str | None = None
    teach: str | None = None
    #: What the embedded page is to show.
    embedded: str | None = None
    #: Stays at the top of the page until it is dismissed or leaves its scope.
    notice: str | None = None
    #: None until the notice is first shown.
    notice_scope: NoticeScope | None = None
    notice_is_about_data: bool = False
    #: Whether the Share dialog is open. Otherwise any rerun would close it.
    sharing: bool = False
    #: The address's parameters; None until it has been read.
    params: dict[str, str] | None = None
    opened: Opened | None = None
    followed_link: bool = False
    #: The name of a desk that the tab has been asked for.
    restoring: str | None = None
    #: Fingerprints: of the data that came in a link, that the tab holds, and that it cannot hold.
    linked: str | None = None
    in_tab: str | None = None
    refused: str | None = None

    def _set(self, **changes: object) -> None:
        vars(self).update(changes)

    # The frame

    def begin_page(self, page: str) -> None:
        self._set(page=page, sharing=self.sharing and page == self.page, shown=Shown(), stage=None)
        self._set(on_show=None, synced=frozenset())

    def note_synced(self, store: str) -> None:
        self._set(synced=self.synced | {store})

    def project(self, on: bool) -> None:
        self._set(projector=on)

    def share(self, dialog_open: bool) -> None:
        self._set(sharing=dialog_open)

    def notify(self, notice: str | None, *, about_data: bool = False) -> None:
        """Show `notice` until the page or the work changes; with `about_data`, the data set."""
        self._set(notice=notice, notice_scope=None, notice_is_about_data=about_data)

    def _describe_data_switch(self) -> str:
        sentences = []
        if switch := self.desk.edit_archive.pop_switch():
            template = words.BUILTIN_EDITS_KEPT if switch.is_builtin else words.LOADED_EDITS_KEPT
            sentences.append(template.format(switch.edit_count, title=switch.title))
        if switch := self.desk.bench_edit_archive.pop_switch():
            sentences.append(words.BEYOND_EDITS_KEPT.format(switch.edit_count, title=switch.title))
        return " ".join(sentences)

    def update_notice(self) -> None:
        """Report edits that a data switch set aside, and remove a notice whose cause has ended."""
        if self.refused not in (None, self.desk.experiment.data.fingerprint):
            self._set(
                refused=None
            )  # On a return to that data, the write is tried and reported again.
        has_new_notice = self.notice and self.notice_scope is None
        if (description := self._describe_data_switch()) and not has_new_notice:
            self.notify(description)
        if self.notice is None:
            return
        scope = NoticeScope(self.desk.experiment.data.fingerprint)
        if not self.notice_is_about_data:
            location = self.page, self.scene, (self.room, self.teach)
            scope = NoticeScope(scope.data_fingerprint, link.tab_name(self.desk), *location)
        if self.notice_scope is None:
            self._set(notice_scope=scope)
        elif any(old not in (None, new) for old, new in zip(self.notice_scope, scope, strict=True)):
            self.notify(None)

    def copy_without_student_work(self) -> Visit:
        """Return a new visit with only this one's teaching state, or its embedded view."""
        return Visit(
            projector=self.projector,
            scene=self.scene if self.teach else None,
            own_course=self.own_course if self.teach else None,
            teach=self.teach,
            params=None if self.page == "embed" else {},
        )

    @property
    def untouched(self) -> bool:
        """Whether the visitor came by no link to an experiment, and has yet to change the flats."""
        desk = self.desk
        if self.followed_link or desk.can_undo or desk.can_redo:
            return False
        return (desk.experiment, desk.view) == (_flats().experiment, View())

    # What the page has shown, which is all that Share may pack

    def note_board(self) -> None:
        self._set(shown=replace(self.shown, view=True))

    def note_bench(self) -> None:
        self._set(shown=replace(self.shown, bench=True))

    def note_choice(self, name: str) -> None:
        self._set(shown=replace(self.shown, choices=self.shown.choices | {name}))

    def note_data_unseen(self) -> None:
        self._set(shown=replace(self.shown, experiment=False))

    def note_on_show(self, desk: Desk, names: Iterable[str], *, beyond: bool = False) -> None:
        self._set(on_show=OnShow(desk, tuple(names), beyond))

    # The lesson

    def use_course(self, own: bool) -> None:
        if self.own_course not in (None, own):
            self._set(scene=None)
        self._set(own_course=own)

    def join(self, code: str) -> None:
        self._set(
            room=codes.tidied(code), teach=None, projector=False, own_course=False, scene=None
        )

    def lead(self, code: str) -> None:
        self._set(room=None, teach=code)

    def leave_room(self) -> None:
        self._set(room=None, teach=None)

    def go_to(self, scene: str) -> None:
        self._set(scene=scene)

    def put_on_stage(self, attempt: Attempt) -> None:
        """Show a scene, as its address had it."""
        token, scene = self.stage_wanted, attempt.question.id
        if self.scene == scene and token is not None and token != link.IN_TAB:
            try:
                attempt.stage(attempt.unpacked(link.fitting(token)) if token else None)
            except ValueError as problem:
                self.notify(words.SCENE_NOT_OPENED.format(problem=problem))
        self._set(stage=attempt, stage_wanted=None, scene=scene)

    # The address

    def _open(self, desk: Desk | None, token: str | None) -> None:
        """Take the desk that an address named, or with None the flats."""
        first = self.opened is None and not self.desk.can_undo and not self.desk.can_redo
        self.desk.adopt(desk or _flats())
        if first:
            self.desk.clear_history()
        self._set(opened=Opened(link.tab_name(self.desk), token))

    def arrive(self, params: dict[str, str]) -> None:
        """Take what an address names."""
        self._set(params=params, projector=params.get("projector") == "1", notice=None)
        if "scene" in params:
            self._set(scene=params["scene"], stage_wanted=params.get("stage", ""))
        # A scene's address says whose scene it is, whatever course this browser keeps.
        own = params.get("course") == OWN_COURSE
        self._set(own_course=own if own or "scene" in params else None, embedded=params.get("show"))
        self._set(room=None, teach=codes.tidied(params["teach"]) if "teach" in params else None)
        if "room" in params:
            self.join(params["room"])
        token = params.get("s")
        self._set(followed_link=self.followed_link or token is not None)
        if link.in_tab(token):
            self._set(restoring=token if token != link.tab_name(self.desk) else None)
            return
        try:
            self._open(None if token is None else link.from_token(token), token)
        except ValueError as problem:
            self._open(None, token)
            self.notify(words.NOT_OPENED.format(problem=problem), about_data=True)
        self._set(restoring=None, linked=self.desk.experiment.data.fingerprint)

    def _token(self, name: str) -> str | None:
        if self.opened and self.opened.name == name:
            return self.opened.token
        self._set(opened=None)
        # Data that came in a link is in the history already, so it takes no room in the tab.
        data = self.desk.experiment.data
        public = data.key or data.fingerprint == self.linked
        return (link.to_token(self.desk) if public else None) or name

    def address(self, name: str) -> dict[str, str]:
        """Settle on the parameters for this visit, whose desk has this name in the tab."""
        token, lesson = self._token(name), self.page == "lesson"
        stage = self.stage.changes if lesson and self.stage else None
        if stage and len(stage) + len(token or "") > link.MAX_LINK:
            stage = link.IN_TAB
        wanted = {
            "room": self.room,
            "teach": self.teach,
            "course": OWN_COURSE if self.own_course else None,
            "show": self.embedded if self.page == "embed" else None,
            "scene": self.scene if lesson and self.room is None else None,
            "projector": "1" if self.projector else None,
            "stage": stage,
            "s": token,  # Last, so that wherever an address is cut, a checksum shows it.
        }
        params = {key: text for key, text in wanted.items() if text is not None}
        self._set(params=params)
        return params

    # The tab's storage

    def ask_tab(self, name: str) -> None:
        self._set(restoring=name)

    def restore(self, sent: dict[str, Any]) -> None:
        """Take the tab's answer, if it is to the request that still stands."""
        name, current = self.restoring, self.desk.experiment.data
        if name is None or sent.get("name") != name:
            return
        self._set(restoring=None)
        held = current if link.names_data(name, current) else None
        try:
            desk = link.from_parts(held or sent.get("data"), sent.get("work"))
        except ValueError:
            self._open(self.desk if held else None, name)
            self.notify(words.LATEST if held else words.GONE, about_data=not held)
            return
        data = desk.experiment.data
        self._set(in_tab=data.fingerprint if link.names_data(name, data) else None)
        if name != (self.params or {}).get("s"):  # Chosen on the Data page, which stays as it is.
            desk = Desk(desk.experiment, desk.view, self.desk.choices)
            name = link.tab_name(desk)
        self._open(desk, name)
        self.notify(words.LATEST if sent.get("latest") else None)

    def stored(self, sent: dict[str, Any]) -> None:
        """Hear how the tab got on with keeping the desk."""
        fingerprint, dropped = self.desk.experiment.data.fingerprint, sent.get("dropped")
        if sent.get("fingerprint") == fingerprint:
            self._set(in_tab=None if sent.get("outcome") == "needs data" else fingerprint)
        if sent.get("outcome") == "refused":
            self._set(refused=fingerprint)
            self.notify(words.NOT_KEPT, about_data=True)
        elif dropped and isinstance(dropped, str):
            self.notify(words.DROPPED.format(titles=dropped[: 10 * MAX_TEXT]), about_data=True)

    def forget_data(self) -> None:
        if self.desk.experiment.data.key is None:
            self.desk.put(_flats().experiment)
        self.desk.clear_history()
        self._set(linked=None, in_tab=None, refused=None)
