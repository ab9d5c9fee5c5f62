"""Every parameter's slope by formula and by nudging, with a link of the chain broken on request."""

import math
from html import escape

import streamlit as st

from core.gradient_check import Slope
from lab.runs.beyond.census import Checked, breakable, census, routes_through
from lab.runs.beyond.routes import names
from lab.runs.beyond.training import Training
from lab.runs.desk import Desk
from ui.panels.beyond import common, words
from ui.widgets import controls, verdicts
from ui.widgets import words as verdict_words


def _cell(name: str, slope: Slope) -> str:
    digits = max(4, min(slope.digits + 2, 8)) if slope.verdict == "disagrees" else 4
    both = [*verdicts.side_by_side(slope, digits)]
    if not math.isfinite(slope.measured):  # A cell has no room to say so in words.
        both[1] = verdicts.Digits("", "–")
    pair = (f"<span><mark>{same}</mark>{rest}</span>" for same, rest in both)
    label, why = verdict_words.VERDICTS[slope.verdict], verdict_words.REASONS[slope.verdict]
    sign = f'<i data-verdict="{slope.verdict}" role="img" aria-label="{label[2:]}">{label[0]}</i>'
    return (
        f'<li data-parameter="{name}" data-found="{slope.verdict}" title="{escape(why)}">'
        f"{sign}<b>{name}</b>{''.join(pair)}</li>"
    )


def _grid(run: Training, found: Checked) -> str:
    """A column for each kind of parameter, and so a row for each unit."""
    cells = list(map(_cell, names(run), found.slopes, strict=True))
    kinds = [cells[first : first + run.width] for first in range(0, len(cells) - 1, run.width)]
    kinds[-1].append(cells[-1])
    heads = '<li class="heads"><span>Formula</span><span>Measured</span></li>'
    lists = "".join(f"<ul>{heads}{''.join(kind)}</ul>" for kind in kinds)
    return (
        f'<div class="census" tabindex="0" role="group" aria-label="Every parameter">{lists}</div>'
    )


def _in_brief(run: Training, broken: str | None) -> str:
    cut = '<span data-verdict="disagrees" role="img" aria-label="broken">–✗→</span>'
    links = (
        f"<b>{node}</b>{cut if key == broken else '→'}" for node, key in words.IN_BRIEF[run.model]
    )
    return f'<p class="links">{"".join(links)}<b>loss</b></p>'


def _findings(run: Training, found: Checked, broken: str | None) -> None:
    failed = sum(slope.verdict == "disagrees" for slope in found.slopes)
    if broken and failed:
        caught = words.CAUGHT.format(failed, parameters=len(found.slopes))
        escaped = failed < routes_through(run, broken)
        st.markdown(f"{caught} {words.ON_THE_ROUTE[broken]} {words.SOME_HIDE if escaped else ''}")
    elif broken:
        st.markdown(words.HIDDEN)
    tallies = (
        f'<p><span data-verdict="{verdict}">{count}</span> {"" if broken else escape(why)}</p>'
        for verdict, count, why in verdicts.tally(found.slopes)
    )
    st.html(f'<div class="tallies" data-brief="{bool(broken)}">{"".join(tallies)}</div>')


def check(desk: Desk) -> None:
    if not common.can_show(desk):
        return
    run = desk.bench.run
    left, right = st.container(key="census-panel").columns([1, 2.3], gap="medium")
    with left:
        options = {"none": words.NOT_BROKEN} | {key: words.BREAKS[key] for key in breakable(run)}
        key = controls.pick(desk, "broken-link", "Break a link", options, menu=True)
        broken = None if key == "none" else key
        st.html(_in_brief(run, broken))
        found = census(run, common.weights(desk), broken)
        _findings(run, found, broken)
    with right:
        parameters = len(found.slopes)
        counted = words.COUNTED[found.points == run.trained]
        st.markdown(counted.format(parameters=parameters, **found._asdict()))
        st.html(_grid(run, found))
        st.caption(words.WHY_SO_MANY[found.nudging > 2 * parameters])
