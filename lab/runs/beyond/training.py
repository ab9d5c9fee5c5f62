"""A model beyond the line, its points and its method. Every way of making one passes this check."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.curves import ACTIVATIONS, LOG_LOSS, LOGISTIC, Activation, network, polynomial, terms
from core.descent import Path, walk
from core.losses import LOSSES, SQUARED, Loss, Objective, huber, penalised
from core.models import Model
from core.optimisers import Optimiser
from core.scaling import Scaling, standardize
from core.schedules import shuffled
from core.validate import Floats
from lab.numbers.checked import between, count, one_of
from lab.runs.beyond import words
from lab.runs.experiment import BATCH_COST, checked_method, stepper
from lab.runs.sample import Sample
from lab.runs.threshold import delta_about_a_curve

MODELS = ("network", "polynomial", "logistic")
#: How a network's weights begin.
STARTS = ("random", "equal", "zero")
EQUAL_WEIGHT = 0.5
LIMITS = {"degree": (1, 12), "units": (1, 16), "holdout": (0, 0.9), "penalty": (0, 100)}
#: A walk ends where its weights pass this size, while its losses still fit in a float.
RUNAWAY = 1e30
#: Sums at once whose tanh is worth keeping: fewer are as quick to redo, and more would hold memory.
REMEMBERED = range(400, 20_000)
#: Rows × their cost × steps that a run may take: a quarter of a second or so.
WORK = 36_000_000
#: So few rows stay in the processor's cache, and add little to what any step costs.
FEW_ROWS = 400
#: What a row costs each model at each step. A network pays it for each unit.
ROW_COST = {"network": 1, "polynomial": 2, "logistic": 3}
#: Playback and the history file score each step on at most this many points.
SCORED = 2_000


class Rows(NamedTuple):
    """Points as they were measured, and as the model sees them."""

    xs: Floats
    ys: Floats
    inputs: Floats
    targets: Floats

    def sampled(self, most: int = SCORED) -> Rows:
        """Evenly through the file, but at no fixed stride that a file's own rhythm could match."""
        if self.xs.size <= most:
            return self
        places = (np.arange(most) + np.random.RandomState(0).random(most)) * self.xs.size / most
        return Rows(*(column[places.astype(np.intp)] for column in self))


def held_out(rows: int, share: float) -> NDArray[np.intp]:
    """Which of a data set's rows are held out. A larger share holds the same ones, and more.

    Never the first or the last. In a sorted file they are its ends, beyond which any curve guesses.
    """
    inner = max(0, rows - 2) if share else 0
    return 1 + np.random.RandomState(0).permutation(inner)[: max(1, round(share * rows))]


def two_values(ys: Floats) -> tuple[float, float] | None:
    low, high = float(ys.min()), float(ys.max())
    return (low, high) if low < high and ((ys == low) | (ys == high)).all() else None


def _standardising(values: Floats) -> Scaling:
    _, mean, sd = standardize(values)
    return Scaling(mean, sd or abs(mean) or 1.0)


def _remembering(bend: Activation) -> Activation:
    """The backward pass asks for the outputs that the forward pass has just found.

    On most processors, tanh is half of a step's work.
    """
    last = np.empty(0), np.empty(0)

    def value(totals: Floats) -> Floats:
        nonlocal last
        if totals.size not in REMEMBERED:
            return bend.value(totals)
        seen, outputs = last  # As one, since a room's phones share a run.
        if seen.shape != totals.shape or (seen != totals).any():
            last = totals, (outputs := bend.value(totals))
        return outputs

    return bend._replace(value=value) if bend.value is np.tanh else bend


@dataclass(frozen=True)
class Training(Sample):
    model: str = MODELS[0]
    degree: int = 6
    units: int = 8
    activation: str = "tanh"
    weights: str = STARTS[0]
    #: The share of the rows that descent never reads.
    holdout: float = 0.0
    penalty: float = 0.0
    # The rest are as in an Experiment. The seed also draws a network's first weights.
    lr: float = 0.05
    steps: int = 1_000
    loss: str = "squared"
    optimiser: str = "adam"
    beta: float = 0.9
    batch: int | None = None
    seed: int = 0
    decay: float = 0.0
    delta: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        one_of(words.THE_MODEL, self.model, MODELS)
        one_of(words.THE_ACTIVATION, self.activation, ACTIVATIONS)
        one_of(words.THE_WEIGHTS, self.weights, STARTS)
        count(words.THE_DEGREE, self.degree, *LIMITS["degree"])
        count(words.THE_UNITS, self.units, *LIMITS["units"])
        vars(self)["holdout"] = between(words.THE_HOLDOUT, self.holdout, *LIMITS["holdout"])
        vars(self)["penalty"] = between(words.THE_PENALTY, self.penalty, *LIMITS["penalty"])
        vars(self).update(checked_method(vars(self), self.trained, self._usual_delta))
        if self.model == "logistic":  # It has a loss of its own.
            vars(self).update(loss=Training.loss, delta=None)

    def _usual_delta(self) -> float:
        return delta_about_a_curve(*(column[~self.held] for column in self.points[1:]))

    @cached_property
    def held(self) -> NDArray[np.bool_]:
        """For each point. It goes by a row's id, so no edit moves a point between the two sets."""
        return np.isin(self.points.ids, held_out(self.data.xs.size, self.holdout), kind="table")

    @property
    def trained(self) -> int:
        """How many points descent reads."""
        return self.size - int(self.held.sum()) if self.holdout else self.size

    @cached_property
    def levels(self) -> tuple[float, float] | None:
        """y's two values, if it has just two. The logistic curve is the chance of the higher."""
        return two_values(self.points.ys) if self.size else None

    @cached_property
    def obstacle(self) -> str | None:
        """Why there is nothing to train, if there is not."""
        data = self.data
        if not self.trained:
            return (words.ALL_HELD_OUT if self.size else words.NO_POINTS).format(nouns=data.nouns)
        if self.model != "logistic" or (two_values(self.points.ys[~self.held]) and self.levels):
            return None
        many = np.ptp(self.points.ys) and not self.levels
        return (words.MANY_VALUES if many else words.ONE_CLASS).format(y=data.y.name)

    # Everything from here needs a run with no obstacle.

    @cached_property
    def x_scale(self) -> Scaling:
        """A polynomial's z is within ±1 at every point, since its terms are tame only there."""
        xs = self.points.xs
        if self.model == "polynomial" and (half := float(np.ptp(xs)) / 2):
            return Scaling(float(xs.min()) + half, half)
        return _standardising(xs[~self.held])

    @cached_property
    def y_scale(self) -> Scaling:
        if self.model == "logistic" and self.levels:
            return Scaling(self.levels[0], self.levels[1] - self.levels[0])
        return _standardising(self.points.ys[~self.held])

    def inputs(self, xs: Floats) -> Floats:
        z = (xs - self.x_scale.mean) / self.x_scale.sd
        return z if self.model == "network" else terms(z, self.width)

    @property
    def width(self) -> int:
        """How many units or terms it adds up."""
        return {"network": self.units, "polynomial": self.degree}.get(self.model, 1)

    def rows(self, which: NDArray[np.bool_] | slice) -> Rows:
        xs, ys = self.points.xs[which], self.points.ys[which]
        return Rows(xs, ys, self.inputs(xs), (ys - self.y_scale.mean) / self.y_scale.sd)

    @cached_property
    def training(self) -> Rows:
        return self.rows(~self.held)

    @cached_property
    def testing(self) -> Rows | None:
        return self.rows(self.held) if self.held.any() else None

    @cached_property
    def formula(self) -> Model:
        if self.model != "network":
            return LOGISTIC if self.model == "logistic" else polynomial(self.degree)
        drawn = network(self.units, _remembering(ACTIVATIONS[self.activation]), self.seed)
        alike = (EQUAL_WEIGHT if self.weights == "equal" else 0.0,) * (3 * self.units) + (0.0,)
        return drawn if self.weights == "random" else drawn._replace(start=alike)

    @cached_property
    def scorer(self) -> Loss:
        """Of the scaled points."""
        if self.model == "logistic":
            return LOG_LOSS
        return LOSSES[self.loss] if self.delta is None else huber(self.delta / self.y_scale.sd)

    @property
    def stepper(self) -> Optimiser:
        return stepper(self.optimiser, self.beta)

    @property
    def is_a_weight(self) -> Floats:
        """1 or 0, for each parameter. The rest are biases, which only shift a curve."""
        layers = (1, 0, 1) if self.model == "network" else (1,)
        return np.append(np.repeat(layers, self.width), 0.0)

    @cached_property
    def strengths(self) -> Floats:
        """The penalty on each parameter."""
        return self.penalty * self.is_a_weight

    def objective(self, inputs: Floats, targets: Floats) -> Objective:
        plain = self.scorer.objective(self.formula, inputs, targets)
        return penalised(plain, self.strengths) if self.penalty else plain

    @property
    def on_bowl(self) -> bool:
        """A polynomial's squared error is a bowl, as a line's is."""
        return self.model == "polynomial" and self.scorer is SQUARED

    @cached_property
    def products(self) -> Floats:
        """The mean product of each pair of terms. Not for a network."""
        return np.asarray(self.training.inputs.T @ self.training.inputs / self.trained)

    def build_full_objective(self) -> Objective:
        """On a bowl, sums that are taken once give the gradient without reading a point."""
        _, _, inputs, targets = self.training
        whole = self.objective(inputs, targets)
        if not self.on_bowl or self.trained <= SCORED:
            return whole
        bend = 2 * (self.products + np.diag(self.strengths))
        pull = 2 * targets @ inputs / self.trained
        return whole._replace(gradient=lambda at: bend @ at - pull)

    @property
    def step_cost(self) -> int:
        each = ROW_COST[self.model] * (self.units if self.model == "network" else 1)
        if self.batch:
            return self.batch * (each + BATCH_COST)
        return 0 if self.on_bowl else max(0, self.trained - FEW_ROWS) * each

    @property
    def affordable_steps(self) -> int:
        return min(self.steps, WORK // (self.step_cost or 1))

    def batches(self) -> Iterator[NDArray[np.intp]]:
        """Each step's rows, as positions among the training points."""
        return shuffled(self.trained, self.batch or self.trained, self.seed)

    def walk(self, objective: Objective, steps: int) -> Path:
        _, _, inputs, targets = self.training
        each = (self.objective(inputs[rows], targets[rows]) for rows in self.batches())
        start, batches = self.formula.start, each if self.batch else None
        return walk(objective, self.stepper, start, self.lr, steps, self.decay, batches)

    @cached_property
    def path(self) -> Floats:
        """The parameters at the start, and after each step. scores.py finds the losses at once."""
        watched = self.build_full_objective()._replace(
            loss=lambda at: 0 if at @ at < RUNAWAY**2 else math.inf
        )
        return self.walk(watched, self.affordable_steps).parameters

    @property
    def last(self) -> int:
        """Steps taken: fewer than were asked for, if it ran away or was shortened."""
        return len(self.path) - 1


SETTINGS = tuple(field.name for field in fields(Training))[2:]
