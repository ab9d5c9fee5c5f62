"""Keep users' words as words, wherever they are shown."""

import html
import re

from lab.numbers.formatting import PLAIN_DIGITS


def markdown(words: str) -> str:
    """For Streamlit's Markdown: no emphasis, links, maths, colours, icons or HTML."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(words.split()))
    # Streamlit finds addresses, :codes: and arrows after unescaping. A word joiner hides them.
    return re.sub(r"(\\[:@]|www|\\[-<>](?=\\[-=>]))", "\\1\u2060", escaped, flags=re.IGNORECASE)


def tex(written: str) -> str:
    """A written number, or the sign before one, for a typeset formula."""
    mantissa, _, power = written.partition("×10")
    text = mantissa.replace("−", "-").replace(",", "{,}").replace(" ", r"\ ")
    text = text.replace("≈", r"\approx")
    return rf"{text}\times10^{{{power.translate(PLAIN_DIGITS)}}}" if power else text


def plotly(words: str) -> str:
    """For a Plotly label, which reads a subset of HTML, and %{…} in a hover template."""
    escaped = html.escape(" ".join(words.split()), quote=False)
    return escaped.replace("$", "&#36;").replace("%", "&#37;")


def authored(written: str) -> str:
    """A course's own Markdown, less what could fetch something: images and diagrams.

    Streamlit itself shows HTML as text, and follows no link to a script.
    """
    return re.sub(r"!(?=\[)|(?i:mer(?=maid))|&(?=#)", "\\g<0>\u2060", written)
