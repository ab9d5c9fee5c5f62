"""All that a board is sent of a run beyond the line. ui/web/types.d.ts gives its shape."""

from collections.abc import Collection
from dataclasses import asdict
from typing import Any

from core.curves import ACTIVATIONS
from lab.numbers.formatting import number
from lab.runs import drawing, report
from lab.runs.beyond import changes, describe, scores
from lab.runs.beyond import words as curve_words
from lab.runs.beyond.bench import LOOK_OPTIONS
from lab.runs.beyond.census import census
from lab.runs.beyond.film import film
from lab.runs.beyond.training import LIMITS, SCORED, SETTINGS, Training
from lab.runs.desk import Desk
from lab.slopes import words as places
from ui.board import common, words
from ui.board.terms import method_terms
from ui.widgets import verdicts


def name(desk: Desk) -> str:
    """Its edits are numbered apart from the line's."""
    return f"{desk.name}-beyond"


def run_name(run: Training) -> str:
    """Tells the board which run a diagnosis is of."""
    return str(hash(run))


def _terms(run: Training) -> dict[str, str]:
    y, logistic = run.data.y.name, run.model == "logistic"
    loss = "" if run.obstacle else run.scorer.name
    return method_terms(run) | {
        "model": words.MODEL_IS[run.model],
        "units": words.UNITS_ARE,
        "degree": words.DEGREE_IS,
        "activation": words.ACTIVATION_IS,
        "seed": words.NETWORK_SEED_IS if run.model == "network" else words.SEED_IS,
        "weights": words.WEIGHTS_ARE,
        "holdout": words.HOLDOUT_IS,
        "penalty": words.PENALTY_IS,
        "rate": words.CURVE_RATE_IS.format(rate=number(run.lr)),
        "steps": words.CURVE_STEPS_ARE,
        "loss": words.CURVE_LOSS_IS[logistic].format(y=y, loss=loss),
        "miss": words.CURVE_MISS_IS.format(y=y),
        "merit": words.MERIT_IS[logistic].format(y=y),
        "training": words.TRAINING_IS,
        "exact": words.BEST_CURVE_IS[not logistic] + words.UNDER_THE_PENALTY * bool(run.penalty),
        "check": words.EVERY_CHECK_IS,
    }


def _tallies(run: Training, step: int) -> dict[str, Any]:
    """How many parameters get each verdict, at the start and at the step on show."""
    rows = []
    for place, at in (places.START, 0), (places.STEP.format(step=step), step):
        found = census(run, run.path[at])
        rows.append({"place": place, "counts": verdicts.tally(found.slopes)})
    passes = words.PASSES[found.points == run.trained].format(**found._asdict())
    return {"rows": tuple(rows), "passes": passes}


def _odds(run: Training, step: int) -> str:
    if run.model != "logistic" or not (line := scores.line_of(run, run.path[step])):
        return ""
    slope, intercept = map(number, line)
    return words.ODDS.format(slope=slope, per=run.data.per, intercept=intercept)


def _report(run: Training, step: int, parts: Collection[str]) -> dict[str, Any]:
    told = {"terms": _terms(run), "working": (), "name": run_name(run)}
    if run.obstacle:
        return told
    if run.model == "logistic":
        baseline = curve_words.BASELINE_IS.format(outcome=describe.format_majority_class(run))
        told["terms"] = _terms(run) | {"baseline": baseline}
    return told | {
        "run": describe.at_step(run, step),
        "tallies": _tallies(run, step) if "check" in parts else None,
        "odds": _odds(run, step),
    }


def _about(desk: Desk, drawn: int) -> dict[str, Any]:
    run = desk.bench.run
    about = common.about(run, drawn, None if desk.experiment.data.key else desk.experiment) | {
        "size": run.trained
    }
    if run.obstacle:
        return about | {"labels": {"loss": ""}, "bestName": "", "footnote": ""}
    made_of = words.PARAMETERS.format(parameters=run.path.shape[1], method=describe.method(run))
    sampled = max(run.trained, run.size - run.trained) > SCORED
    scored_sets = [rows for rows in (run.training, run.testing) if rows and run.model == "logistic"]
    return about | {
        "labels": {"loss": report.loss_label(run), "sampled": words.SAMPLED_LOSS * sampled},
        "bestName": words.BEST_LINE[run.on_bowl],
        "footnote": made_of,
        "baselines": [scores.compute_baseline_accuracy(run, rows) for rows in scored_sets],
        "outcome": (run.data.y.classes or tuple(map(number, run.levels or (0, 1))))[1],
    }


def payload(desk: Desk, parts: Collection[str]) -> dict[str, Any]:
    bench, run = desk.bench, desk.bench.run
    rows = drawing.drawn_rows(run)
    settings = {key: getattr(run, key) for key in SETTINGS}
    of_the_line = {"hand": None, "predict": None, "race": None, "pinned": None, "count": "steps"}
    return {
        "parts": ["beyond", *parts],
        "about": _about(desk, rows.size),
        "limits": common.LIMITS | LIMITS,
        "viewOptions": LOOK_OPTIONS,
        "state": common.points(run, rows) | settings | asdict(bench.look) | of_the_line,
        "method": common.method(None if changes.is_usual(run) else changes.usual_method(run))
        | {"activation": {key: bend.name for key, bend in ACTIVATIONS.items()}},
        "picture": None,
        "overlay": None,
        "views": {"film": film(run, bench.step)},
        "previewed": False,
        "report": _report(run, bench.step, parts),
        "shortage": run.obstacle,
        "canUndo": bool(bench.history.past),
        "canRedo": bool(bench.history.future),
    }
