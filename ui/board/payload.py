"""All that a board is sent. ui/web/types.d.ts gives its shape."""

from collections.abc import Collection
from dataclasses import asdict
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.bowl import Bowl
from core.gradient_check import Check, check_gradient
from lab.numbers.formatting import number
from lab.runs import drawing, report
from lab.runs import words as run_words
from lab.runs.desk import SETTINGS, VIEW_OPTIONS, Desk
from lab.runs.diagnosis import Diagnosis, diagnose, shortage
from lab.runs.experiment import (
    Experiment,
)
from lab.runs.sliders import rulers
from lab.runs.updates import written_updates
from lab.slopes import words as places
from ui.board import common, words
from ui.board.parts import PLAYGROUND, drawn, views
from ui.board.terms import terms
from ui.widgets import verdicts


def _pinned(pinned: Experiment, experiment: Experiment) -> dict[str, Any]:
    moved = pinned.edits != experiment.edits
    optimiser = report.name_optimiser(pinned.optimiser, pinned.beta)
    batch = run_words.BATCH.format(batch=pinned.batch) if pinned.batch else words.NO_BATCH
    decay = run_words.DECAY.format(decay=number(pinned.decay)) if pinned.decay else words.NO_DECAY
    said = {
        words.PINNED.format(rate=number(pinned.lr)): True,
        optimiser: optimiser != report.name_optimiser(experiment.optimiser, experiment.beta),
        report.name_loss(pinned): (pinned.loss, pinned.delta)
        != (experiment.loss, experiment.delta),
        batch: pinned.batch != experiment.batch,
        words.SEED.format(seed=pinned.seed): pinned.batch and pinned.seed != experiment.seed,
        decay: pinned.decay != experiment.decay,
        words.RAW: not pinned.standardised,
        words.OTHER_POINTS: moved,
    }
    return {"label": report.those_that_hold(said), "moved": moved}


def _state(desk: Desk, rows: NDArray[np.intp]) -> dict[str, Any]:
    """What the visitor can edit. Rows that are not drawn go as five sums, for the preview."""
    experiment, pinned = desk.experiment, desk.view.pinned
    state = common.points(experiment, rows)
    if state["rest"]:
        state["rest"]["bowl"] = Bowl.of(*(np.delete(axis, rows) for axis in experiment.points[1:]))
    return state | {
        **{key: getattr(experiment, key) for key in SETTINGS},
        **{key: getattr(desk.view, key) for key in VIEW_OPTIONS},
        "hand": desk.view.hand and list(desk.view.hand),
        "race": desk.view.race and asdict(desk.view.race),
        "pinned": pinned and _pinned(pinned, experiment),
    }


def _checks(experiment: Experiment, step: int) -> tuple[dict[str, Any], ...]:
    """Each is of the gradient that steers the next step: with batches, that step's batch's."""

    def check(at: int) -> Check:
        rows = next(islice(experiment.batches(), at, None)) if experiment.batch else slice(None)
        z, ys = experiment.z[rows], experiment.points.ys[rows]
        return check_gradient(*experiment.at(at), z, ys, loss=experiment.scorer)

    visited = (places.START, 0), (places.STEP.format(step=step), step)
    return tuple(verdicts.summary(name, check(at)) for name, at in visited)


def _diagnosis(experiment: Experiment, checks: tuple[dict[str, Any], ...]) -> Diagnosis:
    found, seen = diagnose(experiment), {check["verdict"] for check in checks}
    over_the_limit = experiment.is_taught_case and found.kind in ("diverging", "bouncing")
    if over_the_limit and "agrees" in seen and "disagrees" not in seen:
        return found._replace(detail=f"{found.detail} {words.RATE_AT_FAULT}")
    return found


def _predicted(desk: Desk) -> dict[str, str] | None:
    """The data's ends and, if it stands for a date or a time, the x that is asked about."""
    run, x = desk.experiment, desk.view.predict
    if x is None:
        return None
    low, high = (drawing.written_x(run, float(end(run.points.xs))) for end in (np.min, np.max))
    return {
        "low": low,
        "high": high,
        "when": drawing.written_x(run, x) if run.data.x.timeline else "",
    }


def _report(desk: Desk, parts: Collection[str]) -> dict[str, Any] | None:
    if not desk.experiment.size or "methods" in parts:
        return None
    experiment, step = desk.experiment, desk.step
    checks = _checks(experiment, step) if "check" in parts else ()
    return {
        "working": tuple(written_updates(experiment, step)),
        "run": report.describe_run(experiment, step),
        "diagnosis": _diagnosis(experiment, checks) if "diagnosis" in parts else None,
        "checks": checks,
        "formulas": (
            *verdicts.formulas(experiment),
            *[words.OVER_THE_BATCH] * bool(experiment.batch),
        ),
        "terms": terms(desk, step if "descent" in parts else 0),
        "rulers": rulers(experiment, desk.view.hand),
        "predicted": _predicted(desk),
    }


def _about(desk: Desk, drawn: int) -> dict[str, Any]:
    experiment, data = desk.experiment, desk.experiment.data
    return common.about(experiment, drawn, own.experiment if (own := desk.own) else None) | {
        "slopeUnit": data.slope_unit,
        "labels": {**experiment.labels, "loss": report.loss_label(experiment)},
        "bestName": words.BEST_LINE[experiment.on_bowl],
        "squares": experiment.on_bowl,
        "footnote": words.B_OR_INTERCEPT[experiment.standardised].format(x=data.x.name)
        if experiment.on_bowl
        else words.MISS_BY_SQUARES,
    }


def payload(desk: Desk, parts: Collection[str] = PLAYGROUND) -> dict[str, Any]:
    rows = drawing.drawn_rows(desk.experiment)
    usual = {key: getattr(Experiment, key) for key in ("optimiser", "loss", "batch", "decay")}
    return {
        "parts": list(parts),
        "about": _about(desk, rows.size),
        "limits": common.LIMITS,
        "viewOptions": (*VIEW_OPTIONS, "pin"),
        "state": _state(desk, rows),
        "method": common.method(None if desk.experiment.is_taught_case else usual),
        "picture": drawn(desk, parts),
        "views": views(desk, parts),
        "previewed": desk.experiment.is_taught_case and "methods" not in parts,
        "report": _report(desk, parts),
        "shortage": shortage(desk.experiment),
        "canUndo": desk.can_undo,
        "canRedo": desk.can_redo,
    }
