"""A change to a run, with the method and rate that suit it. Whatever someone chose stays."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from lab.numbers.formatting import rounded
from lab.runs.beyond.routes import links
from lab.runs.beyond.training import SCORED, SETTINGS, Training, two_values
from lab.runs.experiment import SMALLEST_LR
from lab.runs.sample import Sample

#: These need no tuning to the data, since points are scaled and a step is about the rate.
ADAPTIVE_RATES = {"adam": 0.05, "rmsprop": 0.01, "adagrad": 0.3}
OTHER_ADAPTIVE_RATE = 0.01
#: A network's loss grows steeper as it learns, and a loss with corners never flattens out.
NETWORK_CAUTION, CORNER_CAUTION = 0.3, 0.05
#: A network reads large data in batches, with a decay that calms their noise.
LARGE_DATA = {"batch": 256, "decay": 0.005}


def usual_method(run: Training) -> dict[str, Any]:
    """Adam for a network. Where the loss has one bottom, momentum, which stays once it is there."""
    network = run.model == "network"
    method = {key: getattr(Training, key) for key in ("loss", "beta", "batch", "decay", "weights")}
    method["optimiser"] = "adam" if network else "momentum"
    return method | LARGE_DATA if network and run.trained > SCORED else method


def is_usual(run: Training) -> bool:
    return all(getattr(run, key) == value for key, value in usual_method(run).items())


def _curvature(run: Training) -> float:
    """How fast the slope can change, the steepest way: at the start, for a network."""
    rows = run.training.sampled()
    if run.model == "network":
        rates = links(run, np.array(run.formula.start), rows).to_prediction
        products = rates @ rates.T / rows.xs.size
    else:
        rates, products = rows.inputs.T, run.products
    bend = 0.25 if run.model == "logistic" else 2
    steepest = np.linalg.eigvalsh(bend * products + 2 * np.diag(run.strengths))[-1]
    one_point = bend * (rates * rates).sum(axis=0).max() / run.batch if run.batch else 0
    return float(steepest + one_point)


def limit(run: Training) -> float | None:
    """The rate above which the run diverges, where there is one such rate."""
    headroom = run.stepper.headroom
    known = headroom and run.on_bowl and not (run.batch or run.decay)
    return 2 * headroom / _curvature(run) if known and headroom else None


def usual_rate(run: Training) -> float:
    if run.stepper.adaptive or run.obstacle:
        return ADAPTIVE_RATES.get(run.optimiser, OTHER_ADAPTIVE_RATE)
    rate = 1 / _curvature(run)
    if run.optimiser == "momentum":
        rate *= (1 - run.beta) if run.batch else NETWORK_CAUTION if run.model == "network" else 1
    rate *= CORNER_CAUTION if run.scorer.has_corners else 1
    return max(rounded(rate, 1), SMALLEST_LR)


def begun(points: Sample, **settings: Any) -> Training:
    """A run on these points, with the usual for whatever is not given."""
    if "model" not in settings and points.size and two_values(points.points.ys):
        settings["model"] = "logistic"
    bare = Training(points.data, points.edits, **settings)
    run = replace(bare, **usual_method(bare) | settings)
    return run if "lr" in settings else replace(run, lr=usual_rate(run))


def moved(run: Training, points: Sample) -> Training:
    """To other data, by the same model if it suits them. The rate and δ are chosen anew."""
    usual = usual_method(run)
    kept = {key: getattr(run, key) for key in SETTINGS if key not in ("lr", "delta")}
    kept = {key: value for key, value in kept.items() if key not in usual or usual[key] != value}
    if run.model == "logistic" or (points.size and two_values(points.points.ys)):
        del kept["model"]
    return begun(points, **kept)


def changed(run: Training, edit: Mapping[str, Any]) -> Training:
    settings = {key: edit[key] for key in SETTINGS if key in edit}
    after = replace(run, **settings) if settings else run
    if after.model != run.model:
        before, usual = usual_method(run), usual_method(after)
        follow = {key: usual[key] for key in usual if getattr(run, key) == before[key]}
        after = replace(after, **follow | settings)
    another = (after.model, after.optimiser) != (run.model, run.optimiser)
    if "lr" not in settings and after != run and (another or run.lr == usual_rate(run)):
        after = replace(after, lr=usual_rate(after))
    if "row" in edit:
        after = after.with_point(edit["row"], edit.get("point"))
        if edit.get("point") and (levels := _snapped_to(run)):
            x, y = edit["point"]
            after = after.with_point(edit["row"], (x, levels[y > sum(levels) / 2]))
    return run if after == run else after


def _snapped_to(run: Training) -> tuple[float, float] | None:
    """A yes or a no can be moved only to a yes or a no."""
    if run.data.y.classes:
        return 0.0, 1.0
    return (run.levels or two_values(run.data.ys)) if run.model == "logistic" else None
