"""A file's own lines with what each was taken as, and the controls that correct that."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape

import streamlit as st

from lab.tables import account, codes
from lab.tables.account import Account
from lab.tables.cells import tidy
from lab.tables.offer import Offer
from ui.panels.data import words
from ui.shell import state, text

PAGE = 100
SHOWN_LETTERS = 160
GUESS = "guess"
LOOKS = {
    account.HEADER: "names",
    account.UNITS: "names",
    account.DATA: "used",
    account.ASKED: "asked",
}


@dataclass
class Paging:
    view: str = "outline"
    page: int = 0


def _line_box(offer: Offer, option: str, label: str, guess: int | None, hint: str) -> None:
    def store(typed: str) -> None:
        digits = (
            "0"
            if typed.strip().lower() == "none"
            else re.sub(r"[\s,.](?=\d{3}\b)", "", typed).strip()
        )
        if re.fullmatch(r"[0-9]{0,9}", digits):
            offer.change(option, int(digits) if digits else None)
        else:
            st.toast(text.markdown(words.NOT_A_LINE.format(typed=tidy(typed))))

    current = getattr(offer.options, option)
    box = state.bind(f"read-{option}", "" if current is None else str(current), store)
    found = "" if guess is None else words.FOUND.format(value=guess)
    st.text_input(label, placeholder=found, help=hint, **box)


def _menu(
    offer: Offer, option: str, label: str, names: Mapping[str, str], found: str | None
) -> None:
    current = getattr(offer.options, option)
    guess = words.FOUND.format(value=found) if found and not current else words.AUTOMATIC
    names = {GUESS: guess, **names}
    shown = {name: value for value, name in names.items()}

    def store(name: str) -> None:
        offer.change(option, None if shown.get(name, GUESS) == GUESS else shown[name])

    st.selectbox(
        label, **state.bind_options(f"read-{option}", shown, names[current or GUESS], store)
    )


def corrections(offer: Offer) -> None:
    if offer.source and offer.source.refusal:
        return
    read, origin = offer.table and account.summary(offer.table), offer.source
    with (
        st.expander("Change how it is read", key="corrections"),
        st.container(horizontal=True, key="reading-options"),
    ):
        _line_box(
            offer, "header_line", "Header line", read and read.header_line, words.HEADER_LINE_HELP
        )
        _line_box(offer, "last_line", "Last line", read and read.last_line, words.LAST_LINE_HELP)
        if not (origin and origin.celled):
            names = words.SEPARATORS
            found = offer.table and offer.table.pattern.grid.separator
            _menu(offer, "separator", "Separator", names, found and names.get(found, found))
        _menu(offer, "decimal", "Decimal mark", words.DECIMAL_MARKS, None)
        box = state.bind(
            "read-missing",
            " ".join(offer.options.missing),
            lambda typed: offer.change("missing", codes.listed(typed)),
        )
        st.text_input(
            "Missing-value code",
            placeholder="Such as -999",
            help=words.MISSING_HELP,
            **box,
        )
        if "x" in offer.columns and offer.columns["x"].sort == "date":
            _menu(offer, "date_order", "Date order", words.DATE_ORDERS, None)
        if isinstance(offer.content, bytes) and not offer.is_workbook:
            names = {name: f"{script} ({name})" for name, script in words.ENCODINGS.items()}
            _menu(offer, "encoding", "Encoding", names, origin and origin.encoding)


def _taken(offer: Offer, lines: Account, line: int) -> str:
    """The cells that say what the line gave."""
    role, table = lines.roles[line], offer.table
    if role == account.SKIPPED:
        return f'<td colspan="2" class="why">{escape(lines.reasons[line])}</td>'
    cells: Sequence[str] = ()
    if table and table.header and role in (account.HEADER, account.UNITS):
        cells = table.header.names if role == account.HEADER else table.header.units
    elif (
        table
        and role in (account.DATA, account.ASKED)
        and not isinstance(row := table.pattern.row(line), str)
    ):
        cells = row
    places = (offer.columns[axis].at if axis in offer.columns else len(cells) for axis in "xy")
    return "".join(
        f"<td>{escape(tidy(cells[at])[:30]) if at < len(cells) else ''}</td>" for at in places
    )


def _fold(lines: Account, hidden: Sequence[int]) -> str:
    roles = set(lines.roles[list(hidden)].tolist())
    what = words.ROLES[roles.pop()] if len(roles) == 1 else ""
    more = words.MORE_LINES.format(len(hidden))
    return f'<tr class="fold"><td>⋮</td><td>{what}</td><td colspan="3">{more}</td></tr>'


def _row(offer: Offer, lines: Account, line: int, written: str) -> str:
    role = int(lines.roles[line])
    shown = "".join(c if c.isprintable() or c.isspace() else "�" for c in written[:SHOWN_LETTERS])
    shown += "…" * (len(written) > SHOWN_LETTERS)
    return (
        f'<tr class="{LOOKS.get(role, "unused")}"><td>{line + 1:,}</td>'
        f"<td>{words.ROLES[role]}</td>{_taken(offer, lines, line)}"
        f'<td class="written">{escape(shown)}</td></tr>'
    )


def _page(paging: Paging, listed: list[int]) -> list[int]:
    last = max(0, len(listed) - 1) // PAGE
    page = paging.page = min(paging.page, last)
    if last:
        for label, to, name in (
            ("«", 0, "first"),
            ("‹", page - 1, "previous"),
            ("›", page + 1, "next"),
            ("»", last, "last"),
        ):
            st.button(
                label,
                f"page-{name}",
                words.TURN_TO[name],
                setattr,
                (paging, "page", to),
                disabled=to == page or not 0 <= to <= last,
            )
        st.caption(words.PAGE.format(page=page + 1, pages=last + 1), width="content")
    return listed[page * PAGE : (page + 1) * PAGE]


def show(offer: Offer, paging: Paging) -> None:
    if not offer.source or not (lines := offer.account) or not (filled := lines.filled):
        return
    unused = lines.unused
    views = {"outline": "Outline", "all": "All lines"}
    if unused and offer.table:
        views["unused"] = words.UNUSED_VIEW.format(lines=len(unused))
    view = paging.view if paging.view in views else "outline"

    def store(name: str) -> None:
        paging.view, paging.page = next((v for v in views if views[v] == name), "outline"), 0

    with st.container(
        horizontal=True, vertical_alignment="center", gap="xxsmall", key="unlabelled-lines"
    ):
        chosen = state.bind_selection("lines-view", views[view], store)
        st.segmented_control("Lines to show", list(views.values()), required=True, **chosen)
        entries = (
            lines.outline()
            if view == "outline"
            else _page(paging, unused if view == "unused" else filled)
        )
    head = "".join(f'<th scope="col">{name}</th>' for name in words.HEADINGS)
    written = offer.source.lines
    body = "".join(
        _row(offer, lines, at, written[at]) if isinstance(at, int) else _fold(lines, at)
        for at in entries
    )
    # A new key starts each page at its top.
    with st.container(key=f"lines-{view}-{paging.page}"):
        st.html(
            f'<div class="sheet" tabindex="0" role="group" aria-label="{escape(words.FILE_LINES)}">'
            f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
        )
