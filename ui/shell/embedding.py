"""Choose the parts of a page for a slide, and get the iframe that shows them."""

from urllib.parse import quote, urlencode

import streamlit as st

from lab.course import parts
from lab.runs.desk import Desk
from lab.saving import link
from lab.saving.shown import Shown
from ui.shell import sharing, state, words
from ui.shell.visit import OnShow

WIDTH, HEIGHT = 760, 480
#: In the `show` parameter, this says that the run is the one beyond the line.
BEYOND = "beyond"
CHARTS = (
    *("scatter", "curve", "contours", "side", "surface", "rates"),
    *("network", "slope", "race", "methods"),
)
EXTRAS = (
    *("descent", "exact", "equation", "pieces", "rate", "steps", "sliders", "playback"),
    *("history", "standings"),
)
CARDS = ("answer", "diagnosis", "check")
#: More would not fit.
MOST_CHARTS = 2
#: What a page with every control starts from.
USUAL = ("scatter", "curve", "descent", "exact", "rate", "playback")
USUAL_RACE = ("methods", "standings", "descent", "playback")
#: Offered only where the page shows them.
SPECIAL = ("slope", "race", "methods", "standings", "sliders")


def on_show() -> OnShow:
    """On a page with no charts, the playground's."""
    return state.visit().on_show or OnShow(state.visit().desk, USUAL)


def _offered(view: OnShow, among: tuple[str, ...]) -> list[str]:
    if "methods" in view.names:
        return [name for name in among if name in USUAL_RACE]
    known = set(parts.showable(beyond=view.beyond)) - ({*SPECIAL} - {*view.names})
    return [name for name in among if name in known]


def _chosen(view: OnShow) -> list[str]:
    """A panel goes whole."""
    if {*view.names} & {*parts.PANELS, *parts.BENCH_PANELS}:
        return list(view.names)
    usual = USUAL if "tools" in view.names else view.names
    usual = USUAL_RACE if "methods" in view.names else usual

    def choose(label: str, among: tuple[str, ...], most: int | None = None) -> list[str]:
        if not (offered := _offered(view, among)):
            return []
        chosen = st.pills(
            label,
            offered,
            selection_mode="multi",
            default=[name for name in offered if name in usual][:most],
            format_func=parts.label,
            key="-".join(["embed", label, view.desk.name, *view.names]),
        )
        if most and len(chosen) > most:
            st.warning(words.NO_ROOM.format(most))
        return chosen

    charts, extras = choose("Charts", CHARTS, MOST_CHARTS), choose("With", EXTRAS)
    card = choose("Card", CARDS, 1)
    if not charts:
        st.warning(words.CHOOSE_A_CHART)
    if not 0 < len(charts) <= MOST_CHARTS or len(card) > 1:
        return []
    return [*charts, *extras, *card, *(name for name in view.names if name in parts.HAND_MARKS)]


def _packed(view: OnShow, names: list[str]) -> Desk:
    """Only what those parts need."""
    board = not {*names} & {*parts.PANELS}
    known = frozenset() if board and not view.beyond else frozenset(view.desk.choices)
    if view.desk is state.visit().desk:
        known &= state.visit().shown.choices
    desk = Shown(view=board, choices=known, bench=view.beyond).of(view.desk)
    desk.apply({"enlarged": None, "method": False})
    return desk


def offer(view: OnShow) -> str | None:
    """The controls, and the code to copy. Returns the address that it embeds."""
    if "handout" in view.names:
        st.markdown(words.NOTHING_TO_EMBED)
        return None
    if not (names := _chosen(view)):
        return None
    try:
        desk = _packed(view, names)
    except ValueError:
        st.markdown(words.PINNED_DIFFERS)
        return None
    if (token := link.to_token(desk)) is None:
        st.markdown(words.TOO_MUCH_TO_EMBED)
        return None
    if not sharing.consents(desk):
        return None
    show = ",".join([BEYOND] * view.beyond + names)
    query = urlencode({"embed": "true", "show": show, "s": token}, safe=",")
    url = f"{quote(sharing.app_url(), safe=':/%[]')}/embed?{query}"
    size = f'width="{WIDTH}" height="{HEIGHT}" style="border:0" title="{words.NAME}"'
    with st.container(key="link"):
        st.code(f'<iframe src="{url}" {size}></iframe>', language=None)
    st.caption(words.EMBED_IS_LIVE.format(url=url))
    sharing.say_if_local(url)
    return url


def wanted() -> tuple[list[str], bool]:
    """What the address asks to be shown, and whether it is beyond the line."""
    named = (state.visit().embedded or "").split(",")
    known = parts.showable(beyond=(beyond := BEYOND in named))
    return [name for name in known if name in named and name != "handout"] or list(USUAL), beyond
