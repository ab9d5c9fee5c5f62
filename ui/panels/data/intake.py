"""Bring data in: a file, pasted text or a built-in set. Nothing changes until it is accepted."""

import itertools
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import PurePath

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lab.datasets.catalog import catalog
from lab.datasets.dataset import MAX_ROWS
from lab.runs.beyond import describe
from lab.runs.desk import Desk
from lab.runs.drawing import describe_points
from lab.runs.experiment import Experiment
from lab.saving import document
from lab.tables.cells import tidy
from lab.tables.limits import MEGABYTES
from lab.tables.offer import Offer
from ui.panels.data import review, words
from ui.panels.data.file_lines import Paging
from ui.shell import state, stored_tables, text, uploads

_serials = itertools.count()


def _key(name: str) -> str:
    """A new key is the one way to empty an uploader."""
    return f"{name}-{next(_serials)}"


@dataclass
class Intake:
    title: str = ""
    #: Whether it came from the paste box, and not from a file.
    pasted: bool = False
    #: A table, a saved experiment, or why there is neither.
    brought: Offer | Desk | str | None = None
    paging: Paging = field(default_factory=Paging)
    #: The paste box's text, which Streamlit would drop on another page.
    typed: str = ""
    upload: str = field(default_factory=lambda: _key("upload"))
    paste: str = field(default_factory=lambda: _key("paste"))

    def _replace(self, brought: Offer | Desk | str | None) -> None:
        if isinstance(self.brought, Offer):
            self.brought.release()  # Streamlit keeps the widgets' callbacks, which refer to it.
        self.brought = brought
        on_offer = isinstance(brought, Offer) and brought.content is self.typed
        if 2 * len(self.typed) >= uploads.SMALL and not on_offer:
            self.typed, self.paste = "", _key("paste")

    def take(self, title: str, content: bytes | str) -> None:
        self._replace(offer := Offer(title, content))
        self.title, self.pasted, self.paging = title, isinstance(content, str), Paging()
        opening = content if isinstance(content, bytes) else content.encode("utf-8", "replace")
        if self.hold(offer) and document.resembles(opening):
            try:
                self._replace(document.load(opening))
            except ValueError as problem:
                self.drop(str(problem))

    def hold(self, offer: Offer) -> bool:
        if not (held := uploads.claim(offer.weight, lambda: self._replace(words.LET_GO))):
            self._replace(words.NO_ROOM)
        return held

    def drop(self, why: str | None = None) -> None:
        uploads.claim(0)
        self._replace(why)

    def discard(self) -> None:
        self.drop()
        if self.pasted:
            self.typed, self.paste = "", _key("paste")

    def accept(self, desk: Desk, new: Desk) -> None:
        desk.adopt(new)
        self.drop()
        vars(self).update(vars(Intake()))


def _sources(intake: Intake) -> None:
    def uploaded() -> None:
        if file := state.value(intake.upload):
            intake.take(tidy(PurePath(file.name).name), file.getvalue())
            intake.upload = _key("upload")
            uploads.drop_streamlits_copy()

    def pasted() -> None:
        intake.typed, offer = state.value(intake.paste) or "", intake.brought
        if intake.typed.strip():
            if not (isinstance(offer, Offer) and offer.content == intake.typed):
                intake.take(words.PASTED, intake.typed)
        elif intake.pasted:
            intake.drop()

    st.file_uploader(words.UPLOAD, key=intake.upload, on_change=uploaded)
    below = (
        words.SEE_BELOW.format(title=intake.title) if intake.brought and not intake.pasted else ""
    )
    st.container(key="see-below").caption(text.markdown(below))
    box = state.bind(intake.paste, intake.typed, lambda _: pasted())
    typed = st.text_area("Or paste from a spreadsheet", height=110, **box) or ""
    if st.button("Read the pasted text", on_click=pasted) and not typed.strip():
        st.toast(words.EMPTY_BOX)
    st.caption(words.LIMITS.format(rows=MAX_ROWS, megabytes=MEGABYTES))
    stored_tables.shelf()


def _read(intake: Intake, offer: Offer, place: DeltaGenerator) -> None:
    slow = offer.is_workbook or offer.weight >= uploads.SMALL

    def progress(share: float) -> None:
        if slow:
            place.progress(share, words.READING.format(share=share))

    progress(0)
    try:
        with uploads.turn if slow else nullcontext():
            offer.work(progress)
    finally:
        if intake.brought is not offer:  # The visitor left while it was being read.
            offer.release()
    place.empty()
    if intake.brought is not offer:
        return
    if offer.source or offer.options.encoding:
        intake.hold(offer)
    else:  # Nothing that the user can choose would make it readable.
        intake.drop(str(offer.outcome))


def _brought(desk: Desk, intake: Intake) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="brought"):
        st.markdown(f"**{text.markdown(intake.title)}**", width="stretch")
        place = st.empty()
        st.button("Discard", type="tertiary", on_click=intake.discard)
    if isinstance(intake.brought, Offer) and intake.brought.outcome is None:
        _read(intake, intake.brought, place)
    if isinstance(brought := intake.brought, Offer):
        review.show(desk, brought, intake.paging, lambda new: intake.accept(desk, new))
    elif isinstance(brought, Desk):
        run = brought.experiment
        saved = words.SAVED_EXPERIMENT.format(title=run.data.title, points=describe_points(run))
        if bench := brought.kept_bench:
            model, title = describe.model(bench.run), bench.run.data.title
            saved = f"{saved} {words.SAVED_CURVE.format(model=model, title=title)}"
        st.info(text.markdown(saved))
        st.button("Open it", type="primary", on_click=intake.accept, args=(desk, brought))
    else:
        st.error(text.markdown(words.REFUSED.format(problem=brought)))


def own_data(desk: Desk) -> None:
    intake = state.remember("intake", Intake)
    left, right = st.columns([2, 7], gap="medium")
    with left:
        _sources(intake)
    with right:
        if intake.brought:
            _brought(desk, intake)
        else:
            run = desk.experiment
            title = text.markdown(run.data.title)
            if run.edits:
                st.markdown(words.IN_USE_EDITED.format(len(run.edits), title=title))
            else:
                st.markdown(words.IN_USE.format(title=title))
            review.chart(desk, "in-use", run)


def built_in_sets(desk: Desk) -> None:
    if desk.experiment.data.key is None:
        state.visit().note_data_unseen()
    for key, (data, shows, source, licence) in catalog().items():
        in_use = desk.experiment.data.key == key
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            with st.container(gap=None, key=f"set-{key}"):
                points = describe_points(Experiment(data))
                st.markdown(words.BUILT_IN_SET.format(title=data.title, points=points, shows=shows))
                st.caption(words.CREDIT.format(source=text.markdown(source), licence=licence))
            st.button(
                "In use" if in_use else "Use",
                key=f"use-{key}",
                disabled=in_use,
                width=90,
                on_click=desk.use,
                args=(data,),
            )
