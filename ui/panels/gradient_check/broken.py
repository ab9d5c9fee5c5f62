"""Wrong formulas: a listed mistake, the learner's own, or a hidden one to be named."""

import random
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import streamlit as st

from core.descent import Path
from core.losses import LOSSES
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from lab.runs.report import loss_label
from lab.slopes import mistakes, typeset
from lab.slopes.formula import MAX_LENGTH, Formulas
from lab.slopes.mistakes import MISTAKES
from lab.slopes.naming import lookalikes, name_mistake
from lab.slopes.spellings import FormulaError
from ui.panels.gradient_check import checks, words
from ui.shell import palette, state, stored_entries, text
from ui.widgets import controls, figures

LABELS = {key: mistake.account.label for key, mistake in MISTAKES.items()}
#: Those that this page teaches the formulas of.
TYPED_LOSSES = {key: LOSSES[key].name.capitalize() for key in ("squared", "absolute")}
PLACES = ("start", "far", "minimum")
#: Enough corners for a smooth curve, however many steps there are.
CURVE_POINTS = 400


def _named(experiment: Experiment, *formulas: str) -> list[str]:
    """With the input called what the other panels call it."""
    return [formula.replace("*x", f"*{experiment.input_name}") for formula in formulas]


def _descent(desk: Desk, experiment: Experiment, path: Path, label: str, asked: int) -> None:
    figure = figures.new("Step", loss_label(experiment), log_y=True)
    for run, name, colour, dash in (
        (experiment.path, "Right formula", palette.DESCENT, "solid"),
        (path, label, palette.OWN, "dashdot"),
    ):
        steps = np.unique(np.linspace(0, min(run.steps, asked), CURVE_POINTS).round().astype(int))
        losses = figures.loggable(run.losses[steps], run.losses[0])
        figure.add_trace(figures.line(steps, losses, name, colour, dash))
    ending = mistakes.outcome(experiment, path, asked)
    figures.show(desk, "broken", figure, words.LOSS_CHART.format(ending=ending))
    st.markdown(f"**{ending}** {mistakes.rate_warning(experiment)}")


def break_it(desk: Desk) -> None:
    experiment = desk.experiment.as_taught()
    left, right = st.columns([6, 5], gap="medium")
    with left:
        key = controls.pick(desk, "mistake", "Mistake", LABELS, menu=True)
        mistake, finding = MISTAKES[key], lookalikes(key, experiment)
        dw, db = _named(experiment, mistake.dw, mistake.db)
        st.markdown(words.BROKEN.format(dw=dw, db=db))
        checks.table(experiment, checks.presets(desk, *PLACES), Formulas(mistake.dw, mistake.db))
        st.caption(words.SIGNS)
    with right:
        path = mistakes.descend_with_mistake(experiment, mistake)
        _descent(desk, experiment, path, "Broken formula", experiment.steps)
        st.markdown(finding.text if finding.right else mistakes.consequence(experiment, mistake))


def _formula_boxes(experiment: Experiment) -> dict[str, str]:
    # Not among the desk's choices: a link should not carry, or replace, what someone typed.
    kept, typed = stored_entries.entries("formulas"), {}

    def store(name: str, formula: str) -> None:
        kept.put(name, formula[: 2 * MAX_LENGTH])  # Enough of a long one to shorten it.

    rights = _named(experiment, *mistakes.RIGHT)
    for name, right, column in zip(("dw", "db"), rights, st.columns(2), strict=True):
        held = kept.values.get(name)
        typed[name] = held if isinstance(held, str) else right
        column.text_input(name, **state.bind(f"typed-{name}", typed[name], partial(store, name)))
    return typed


def _understood(formulas: Formulas) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="understood"):
        st.caption("Read as", width="content")
        for name, tree in formulas.trees.items():
            st.markdown(f"${name} = {typeset.tex(tree)}$", width="content")
        if formulas.m:
            st.caption(words.M_MEANS[tuple(dict.fromkeys(formulas.m.values()))], width="content")


def type_your_own(desk: Desk) -> None:
    experiment = desk.experiment.as_taught()
    left, right = st.columns([6, 5], gap="medium")
    with left:
        typed = _formula_boxes(experiment)
        st.caption(words.NAMES)
    with right:
        loss = controls.pick(desk, "loss", "These are the slopes of", TYPED_LOSSES)
    # The minimum among the presets, and the run beside them, are those of the experiment's loss.
    own_loss = loss == experiment.loss
    visited = checks.presets(desk, *(PLACES if own_loss else ("start", "near", "far")))
    try:
        formulas = Formulas(**typed)
        _, w, b = checks.presets(desk, "far")[0]
        formulas.require_finite(w, b, experiment.z, experiment.points.ys)
    except FormulaError as problem:
        left.error(text.markdown(str(problem)))
        return
    finding = name_mistake(formulas, experiment, loss)
    with left:
        _understood(formulas)
        (st.success if finding.right else st.warning)(finding.text)
        checks.table(experiment, visited, formulas, loss)
    with right:
        if not own_loss:
            st.markdown(words.SEE_ABSOLUTE)
            return
        steps = mistakes.affordable_steps(experiment, formulas)
        path = mistakes.descend_with_formulas(experiment, formulas)
        _descent(desk, experiment, path, "Yours", steps)
        if steps < experiment.steps:
            st.caption(words.SHORTENED.format(steps))


@dataclass
class Mystery:
    key: str = field(default_factory=lambda: random.choice(list(MISTAKES)))
    guess: str | None = None

    def renew(self) -> None:
        self.key, self.guess = random.choice([key for key in MISTAKES if key != self.key]), None


def mystery(desk: Desk) -> None:
    experiment, case = desk.experiment, state.remember("mystery", Mystery)
    hidden = MISTAKES[case.key]
    formulas = Formulas(hidden.dw, hidden.db)
    left, right = st.columns([6, 5], gap="medium")
    with left:
        st.markdown(words.HIDDEN.format(experiment.size))
        checks.table(experiment, checks.presets(desk, "start", "near", "far", "minimum"), formulas)
    with right:
        guess = state.bind_options(
            "guess", LABELS, case.guess, lambda value: setattr(case, "guess", value)
        )
        st.radio(words.WHICH, format_func=LABELS.__getitem__, **guess)
        finding = lookalikes(case.key, experiment)
        if finding.right:
            st.info(words.CANNOT_BE_SEEN.format(finding=finding.text))
        elif case.guess in finding.suspects:
            dw, db = _named(experiment, hidden.dw, hidden.db)
            st.success(words.FOUND.format(dw=dw, db=db, finding=finding.text))
        elif case.guess:
            st.error(words.NOT_THAT.format(symptom=MISTAKES[case.guess].account.symptom))
        st.button("New mystery", on_click=case.renew)
