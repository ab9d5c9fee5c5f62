"""The parameters of the lowest loss, for the two models whose loss has one bottom."""

import numpy as np

from core.curves import chance, terms
from core.validate import Floats
from lab.runs.beyond.scores import Residuals
from lab.runs.beyond.training import LIMITS, Rows, Training
from lab.runs.convergence import CLOSE_ENOUGH

#: Newton's method doubles its digits at each step, once it is near.
NEWTON_STEPS, SETTLED = 100, 1e-10
#: A step that does not lower the loss is halved, at most so many times.
HALVINGS = 30
MAX_DEGREE = int(LIMITS["degree"][1])


def least_squares(rows: Rows, strengths: Floats) -> Floats:
    """A penalty counts as one more point for each weight. Of fits that tie, it is the least."""
    inputs = np.vstack([rows.inputs, np.diag(np.sqrt(strengths * rows.xs.size))])
    return np.asarray(np.linalg.lstsq(inputs, np.append(rows.targets, 0 * strengths))[0], float)


def _factorise_polynomials(run: Training) -> tuple[Floats, Floats]:
    """Return the terms of every row up to MAX_DEGREE, and R of the training [terms, targets] QR."""
    design = terms((run.points.xs - run.x_scale.mean) / run.x_scale.sd, MAX_DEGREE)
    augmented = np.column_stack([design[~run.held], run.training.targets])
    return design, np.asarray(np.linalg.qr(augmented, mode="r"))


def compute_degree_residuals(run: Training, degree: int) -> Residuals:
    """Return the residuals of the least-squares polynomial of `degree`, with the run's penalty."""
    # The designs are nested, so one factorisation reduces the fit of each degree to a few rows.
    design, reduced = run.once("polynomial QR", lambda: _factorise_polynomials(run))
    columns = [*range(degree), MAX_DEGREE]
    ridge = np.sqrt(run.penalty * run.trained) * np.eye(degree, degree + 1)
    weights = np.zeros(MAX_DEGREE + 1)
    weights[columns] = np.linalg.lstsq(
        np.vstack([reduced[:, columns], ridge]), np.append(reduced[:, -1], np.zeros(degree))
    )[0]
    residuals = design @ weights - (run.points.ys - run.y_scale.mean) / run.y_scale.sd
    return Residuals(residuals[~run.held], residuals[run.held])


def cut(run: Training) -> tuple[float, float] | None:
    """The xs between which one cut parts the training points' two classes, if one does."""
    xs, _, _, targets = run.training
    zeros, ones = xs[targets == 0], xs[targets == 1]
    for left, right in ((zeros, ones), (ones, zeros)):
        if left.max() <= right.min() and left.min() < right.max():
            return float(left.max()), float(right.min())
    return None


def _newton(run: Training) -> Floats:
    _, _, inputs, targets = run.training
    objective, at = run.objective(inputs, targets), np.zeros(2)
    loss = objective.loss(at)
    for _ in range(NEWTON_STEPS):
        scores = inputs @ at
        bend = (inputs.T * chance(scores) * chance(-scores)) @ inputs / run.trained
        step = np.linalg.lstsq(bend + 2 * np.diag(run.strengths), objective.gradient(at))[0]
        if np.abs(step).max() <= SETTLED * max(1, np.abs(at).max()):
            break
        for _ in range(HALVINGS):
            if (lower := objective.loss(at - step)) <= loss * (1 + SETTLED):
                break
            step = step / 2
        at, loss = at - step, lower
    return at


def best(run: Training) -> Floats | None:
    """None if there is no lowest loss, or no way to know it."""
    if run.on_bowl:
        return run.once("best", lambda: least_squares(run.training, run.strengths))
    if run.model == "logistic" and (run.penalty or not cut(run)):
        return run.once("best", lambda: _newton(run))
    return None


@np.errstate(all="ignore")
def gaps(run: Training, lowest: Floats) -> Floats:
    """At each step, the typical gap between descent's predictions and the best's, as scaled."""
    apart = run.path - lowest
    return np.asarray(np.sqrt(np.abs(np.vecdot(apart @ run.products, apart))))


def compute_tolerance(run: Training, lowest: Floats) -> float:
    """Return the largest gap from `lowest` that counts as converged: in log-odds, if logistic."""
    return CLOSE_ENOUGH * (max(1.0, float(np.abs(lowest).max())) if run.model == "logistic" else 1)
