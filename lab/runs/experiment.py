"""An experiment: data, edits and settings. Every way of making one passes this validator."""

import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.bowl import Bowl, Parameters
from core.descent import Path, walk
from core.losses import LOSSES, SQUARED, Loss, Objective, huber
from core.models import LINE, line
from core.optimisers import OPTIMISERS, Optimiser, momentum
from core.scaling import Line, Scaling, standardize
from core.schedules import points_read, shuffled
from core.validate import Floats, whole
from lab.numbers.checked import between, flag, one_of, pair
from lab.numbers.formatting import rounded
from lab.runs import words
from lab.runs.best_line import best_line
from lab.runs.edits import Point
from lab.runs.sample import Sample
from lab.runs.threshold import usual_delta

DEFAULT_LR = 0.1
DEFAULT_STEPS = 100
MAX_STEPS = 10_000
#: Low enough for the largest raw input a data set may hold.
SMALLEST_LR = 1e-110
#: High enough for a rate that is in the parameters' own units, as Adam's is.
LARGEST_LR = 1e110
#: The values that a method's own settings may take.
RANGES = {"beta": (0, 0.999), "decay": (0, 10), "delta": (1e-110, 1e110)}
LARGEST_SEED = 2**32 - 1
#: The settings that make up a method, and those that change only the path.
METHOD = ("loss", "optimiser", "beta", "batch", "seed", "decay", "delta")
PATH_ONLY = {"lr", "steps", "start", "optimiser", "beta", "batch", "seed", "decay"}
#: Leaves room for the steepest line through any data, and keeps the loss at the start finite.
LARGEST_PARAMETER = 1e103
#: What storing a point and working out its error can lose, as a share of the numbers in it.
GRAIN = 32 * sys.float_info.epsilon
#: Past this share of y's spread, a miss is reported even where x's last digit could explain it.
NEGLIGIBLE = 1e-9
#: Rows × steps that a run without the shortcut may read: a few tenths of a second at most.
ROW_STEPS = 20_000_000
#: A row in a batch costs as much as this many, since it is shuffled and fetched too.
BATCH_COST = 3
#: A step on few rows costs about as much as this many rows more.
STEP_OVERHEAD = 5_000


def checked_batch(batch: object) -> int | None:
    if batch is None or (type(batch) is int and batch > 0):
        return batch
    raise ValueError(words.NOT_A_BATCH)


def checked_method(
    given: Mapping[str, Any], points: int, usual_delta: Callable[[], float]
) -> dict[str, Any]:
    """The rate and the method, clean, for a run on so many points. It checks the steps too."""
    lr = between(words.THE_RATE, given["lr"], SMALLEST_LR, LARGEST_LR)
    whole(words.THE_STEPS, given["steps"], MAX_STEPS)
    whole(words.THE_SEED, given["seed"], LARGEST_SEED)
    one_of(words.THE_OPTIMISER, given["optimiser"], OPTIMISERS)
    needs_delta = one_of(words.THE_LOSS, given["loss"], LOSSES) == "huber"
    batch, delta = checked_batch(given["batch"]), given["delta"]
    if delta is None and needs_delta:
        delta = float(np.clip(usual_delta() if points else 1.0, *RANGES["delta"]))
    if delta is not None:
        delta = between(words.THE_DELTA, delta, *RANGES["delta"])
    return {
        "lr": lr,
        "beta": between(words.THE_BETA, given["beta"], *RANGES["beta"]),
        "decay": between(words.THE_DECAY, given["decay"], *RANGES["decay"]),
        "batch": batch if batch and batch < points else None,
        "delta": delta if needs_delta else None,
    }


def stepper(optimiser: str, beta: float) -> Optimiser:
    return momentum(beta) if optimiser == "momentum" else OPTIMISERS[optimiser]


@dataclass(frozen=True)
class Experiment(Sample):
    standardised: bool = True
    lr: float = DEFAULT_LR
    steps: int = DEFAULT_STEPS
    #: The first w and b.
    start: Point = (LINE.start[0], LINE.start[1])
    #: Keys of LOSSES and OPTIMISERS.
    loss: str = "squared"
    optimiser: str = "plain"
    #: Momentum's alone.
    beta: float = 0.9
    #: The points that a step reads, if fewer than all; and the seed of their shuffles.
    batch: int | None = None
    seed: int = 0
    decay: float = 0.0
    #: Huber's alone. If it is not given, it is taken from the points, and then stays as it is.
    delta: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        flag(words.STANDARDISING, self.standardised)
        object.__setattr__(self, "start", pair(words.THE_START, self.start, LARGEST_PARAMETER))
        vars(self).update(checked_method(vars(self), self.size, self._usual_delta))

    def _usual_delta(self) -> float:
        return usual_delta(*self.points[1:], self.spread)

    @property
    def scorer(self) -> Loss:
        """The loss's record."""
        return LOSSES[self.loss] if self.delta is None else huber(self.delta)

    @property
    def stepper(self) -> Optimiser:
        """The optimiser's record."""
        return stepper(self.optimiser, self.beta)

    @property
    def labels(self) -> dict[str, str]:
        """Axis labels for w and b, with their units."""
        return self.data.parameter_labels(self.standardised)

    @property
    def input_name(self) -> str:
        """What w multiplies."""
        return "z" if self.standardised else "x"

    @property
    def on_bowl(self) -> bool:
        """Whether the five-sum shortcut gives this loss."""
        return LOSSES[self.loss] is SQUARED

    @property
    def is_taught_case(self) -> bool:
        """Plain descent on squared error, whose limit and outcome are known without running it."""
        return self.on_bowl and self.optimiser == "plain" and not (self.batch or self.decay)

    def as_taught(self) -> Experiment:
        """For a page that is about that case. Another method's rate may be far over its limit."""
        if self.is_taught_case:
            return self
        taught = replace(self, **{key: getattr(Experiment, key) for key in METHOD})
        if self.size and self.lr >= self.bowl.limit:
            return taught.with_settings(lr=rounded(DEFAULT_LR * self.bowl.limit, 1))
        return taught

    # Everything from here to `line_at` needs at least one point.

    @cached_property
    def raw_bowl(self) -> Bowl:
        return Bowl.of(self.points.xs, self.points.ys)

    @cached_property
    def bowl(self) -> Bowl:
        return self.raw_bowl.standardised() if self.standardised else self.raw_bowl

    @property
    def scaling(self) -> Scaling:
        return Scaling(self.raw_bowl.mean_z, self.raw_bowl.sd_z) if self.standardised else Scaling()

    @cached_property
    def z(self) -> Floats:
        return standardize(self.points.xs).z if self.standardised else self.points.xs

    @property
    def limit(self) -> float | None:
        """The rate above which the run diverges, where there is one such rate."""
        headroom = self.stepper.headroom
        known = self.on_bowl and not (self.batch or self.decay)
        return headroom * self.bowl.limit if known and headroom else None

    @property
    def exact(self) -> Line:
        """The least-squares line, in the data's own units."""
        return Line(*self.raw_bowl.minimum)

    @property
    def has_slope(self) -> bool:
        """Whether the inputs vary, so that a slope can be learned."""
        return self.raw_bowl.sd_z > 0

    @property
    def spread(self) -> float:
        """A size along y for a picture to go by, even where y never varies."""
        return self.bowl.sd_y or abs(self.bowl.mean_y) or 1.0

    @cached_property
    def grain(self) -> float:
        """A distance along y that rounding alone can make. Anything smaller is shown as zero."""
        _, xs, ys = self.points
        from_x = GRAIN * abs(self.exact.slope) * float(np.abs(xs).max())
        return GRAIN * float(np.abs(ys).max()) + min(from_x, NEGLIGIBLE * self.raw_bowl.sd_y)

    @property
    def objective(self) -> Objective:
        objective = self._objective(self.bowl, self.standardised)
        if not (self.on_bowl and self.stepper.adaptive):
            return objective
        return objective._replace(gradient=lambda at: objective.gradient(at) + self.residue)

    @cached_property
    def residue(self) -> Floats:
        """The slopes that rounding leaves at the bowl's minimum.

        The shortcut's are exactly 0 there. That would hold still an optimiser which divides by the
        slopes' size, though on the points themselves, as in exact arithmetic, it leaves again.
        """
        return np.array(SQUARED.gradients(*self.bowl.minimum, self.z, self.points.ys))

    def loss_of(self, fit: Line) -> float:
        """The loss of a line that is given in the data's own units."""
        return self._objective(self.raw_bowl, standardised=False).loss(np.array(fit))

    def _objective(self, bowl: Bowl, standardised: bool) -> Objective:
        if self.on_bowl:
            return bowl.objective()
        _, xs, ys = self.points
        return self.scorer.objective(LINE, self.z if standardised else xs, ys)

    @cached_property
    def best(self) -> Parameters:
        """The w and b of the lowest loss."""
        return (
            self.bowl.minimum if self.on_bowl else best_line(self.objective, self.bowl, self.size)
        )

    @cached_property
    def floor(self) -> float:
        """That loss."""
        return self.bowl.floor if self.on_bowl else self.objective.loss(np.array(self.best))

    @property
    def around_best(self) -> Bowl:
        """The bowl, moved so that its `excess` is a line's mean squared gap from the best."""
        if self.on_bowl:
            return self.bowl
        return self.bowl._replace(best_w=self.best.w, mean_y=line(*self.best, self.bowl.mean_z))

    def cost_with(self, batch: int | None) -> int:
        """A step's, in rows. Off the bowl, its loss needs every point, whatever the batch."""
        dealt = batch if batch and batch < self.size else 0
        return (0 if self.on_bowl else self.size) + BATCH_COST * dealt

    @property
    def step_cost(self) -> int:
        return self.cost_with(self.batch)

    @property
    def affordable_steps(self) -> int:
        return min(self.steps, ROW_STEPS // (self.step_cost or 1))

    def batches(self) -> Iterator[NDArray[np.intp]]:
        """Each step's rows, as positions among the points."""
        return shuffled(self.size, self.batch or self.size, self.seed)

    def points_read(self, steps: Any) -> Any:
        return points_read(self.size, self.batch or self.size, steps)

    def batch_objectives(self, z: Floats, ys: Floats) -> Iterator[Objective] | None:
        objective = self.scorer.objective
        each = (objective(LINE, z[rows], ys[rows]) for rows in self.batches())
        return each if self.batch else None

    def walk(self, objective: Objective, steps: int) -> Path:
        """This experiment's method, start and rate, on any objective."""
        batches = self.batch_objectives(self.z, self.points.ys) if self.batch else None
        return walk(objective, self.stepper, self.start, self.lr, steps, self.decay, batches)

    @cached_property
    def path(self) -> Path:
        return self.walk(self.objective, self.affordable_steps)

    def at(self, step: int = -1) -> Parameters:
        """Where descent stood after a step, by default the last."""
        return Parameters(*self.path.parameters[step].tolist())

    def line_at(self, step: int = -1) -> Line:
        """The same, in the data's own units."""
        return self.scaling.line(*self.at(step))

    def with_settings(self, **settings: Any) -> Experiment:
        """Change settings. Switching the scaling keeps the start on the same line."""
        changed = replace(self, **settings)
        if changed.standardised != self.standardised and "start" not in settings and self.size:
            start = changed.scaling.parameters(self.scaling.line(*self.start))
            return replace(changed, start=start)
        if settings.keys() <= PATH_ONLY:
            # Only the path and the forecast depend on these, and a held slider changes one often.
            worked_out = vars(self).keys() - vars(changed).keys() - {"path", "forecast"}
            vars(changed).update({name: vars(self)[name] for name in worked_out})
        return changed
