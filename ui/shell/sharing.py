"""A link and a QR code that hold what the page shows. The server keeps no copy."""

import secrets
from collections.abc import Callable
from urllib.parse import quote, urlencode, urlsplit

import segno
import streamlit as st

from lab.challenges.syllabus import syllabus
from lab.runs.desk import Desk
from lab.saving import document, link
from ui.shell import component, state, text, words
from ui.shell.visit import Visit

#: A longer link makes a code too fine for a phone to read from across a room.
MAX_QR = 1_000
THIS_MACHINE = ("localhost", "127.0.0.1", "::1", "0.0.0.0")


def app_url() -> str:
    address = urlsplit(st.context.url or "")
    path = address.path.rstrip("/").removesuffix(f"/{state.visit().page}")
    prefix = st.get_option("server.baseUrlPath").strip("/")
    if not path.endswith(prefix):  # Framed by its own site, Streamlit reports the outer page.
        path = f"/{prefix}"
    # Community Cloud frames the app at /~/+/, which is not the address to hand out.
    return f"{address.scheme}://{address.netloc}{path.removesuffix('/~/+')}"


def _link(desk: Desk) -> str | None:
    """None if the desk does not fit in a link."""
    visit = state.visit()
    token = visit.stage.token if visit.stage else link.to_token(desk)
    if token is None or len(token) > link.MAX_LINK:
        return None
    params = {"scene": visit.scene, "stage": token} if visit.stage else {"s": token}
    if visit.stage and not (visit.stage.changes or visit.stage.revealed):
        del params["stage"]
    return f"{app_url()}/{visit.page}?{urlencode(params)}"


def _holds(visit: Visit) -> str:
    if visit.stage:
        return words.HOLDS_SCENE
    if not visit.shown.experiment:
        return words.HOLDS_PLACE
    return words.HOLDS_PAGE


def room_link(code: str, page: str = "lesson") -> str:
    return f"{app_url()}/{page}?room={code}"


def _is_local(url: str) -> bool:
    return urlsplit(url).hostname in THIS_MACHINE


def qr_code(url: str) -> None:
    image = segno.make(url, error="l", micro=False).svg_data_uri(light="#fff", omitsize=True)
    local = " local" * _is_local(url)
    st.html(f'<img class="qr{local}" alt="{words.QR_CODE}" src="{image}">')


def say_if_local(url: str) -> None:
    if _is_local(url):
        st.caption(words.LOCAL)


def _offer(url: str, *, wrap: bool = False) -> None:
    with st.container(key="link-wrapped" if wrap else "link"):
        st.code(url, language=None, wrap_lines=wrap)
    if len(url) <= MAX_QR:
        qr_code(url)
    if not (wrap and state.visit().teach):  # A class's invitation has said it.
        say_if_local(url)


def consents(desk: Desk) -> bool:
    """Own data enters a link only on request."""
    data = desk.experiment.data
    if data.key:
        return True
    st.markdown(words.HOLDS_OWN_DATA.format(title=text.markdown(data.title)))
    return st.checkbox("Put my data in the link", key=f"consent-{data.fingerprint}")


def download(label: str, name: str, make: Callable[[], bytes | str]) -> None:
    st.download_button(label, make, name, on_click="ignore")


def download_latest(label: str, name: str, make: Callable[[], bytes]) -> None:
    """For a text that a rerun may change under the click, which would lose Streamlit's own file."""
    key = f"file-{label}"
    made: dict[str, str] = state.remember(f"made-{key}", dict)
    if st.button(label, key=f"get-{key}"):
        made.update(id=secrets.token_hex(4), name=name, content=make().decode())
    if made:
        with st.container(key=f"unseen-{key}", width="content"):
            component.mount("download", key, made, made.clear)


def experiment_file(desk: Desk) -> None:
    download("Experiment (JSON)", "experiment.json", lambda: document.save(desk))


def page_link() -> None:
    visit = state.visit()
    if (code := visit.room or visit.teach) and visit.page == "lesson":
        st.markdown(words.HOLDS_ROOM)
        _offer(room_link(code))
        return
    if visit.stage and visit.own_course and visit.stage.question.course:
        st.markdown(words.OWN_SCENE)
        return
    try:
        desk = visit.stage.desk if visit.stage else visit.shown.of(visit.desk)
    except ValueError:
        st.markdown(words.PINNED_DIFFERS)
        return
    if (url := _link(desk)) is None:
        st.markdown(words.TOO_MUCH)
        experiment_file(desk)
        return
    if not (visit.stage or consents(desk)):
        return
    st.markdown(_holds(visit))
    _offer(url)
    if len(url) > MAX_QR:
        st.markdown(words.NO_QR_CODE)
        experiment_file(desk)


def handout(_desk: Desk) -> None:
    """For the end of a class: the way to the challenges, with nobody's data in it."""
    code = state.visit().teach
    url = room_link(code, "challenges") if code else f"{app_url()}/challenges"
    if not (code or state.visit().projector):  # A lone learner has no phone to send it to.
        four = syllabus().challenges
        for place, challenge in zip(st.columns(len(four), border=True), four, strict=True):
            place.markdown(f"**{challenge.title}**\n\n{challenge.task}")
        with st.container(key="onward"):
            st.page_link("pages/challenges.py", label=words.TO_THE_CHALLENGES)
        return
    st.markdown(words.HANDOUT.format(url=quote(url, safe=":/%[]?=")))
    _offer(url, wrap=True)
