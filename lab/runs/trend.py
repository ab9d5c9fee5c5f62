"""What a path shows, for a run whose outcome no formula gives. docs/methods.md lists the tests."""

import math
from typing import Literal, NamedTuple

import numpy as np

from core.schedules import decayed
from core.validate import Floats
from lab.runs.convergence import SAME_LOSS, SAME_RATE, gaps, in_valley, since, tolerance
from lab.runs.experiment import Experiment
from lab.runs.forecast import can_forecast, classify_stall, forecast_stall_gap

Trend = Literal[
    "converged", "passing", "left", "diverging", "bouncing", "climbed", "hovering", "hopping",
    "swinging", "overshooting", "crawling", "slow", "stuck", "on its way", "short",
]  # fmt: skip

#: A run may only be crossing the best line, so it must be seen to stay for this many steps.
STAYING = 10
#: Having stayed, it has left if it gets this many times further off than counts as there.
LEAVING = 10
#: A run that ends this many times further off than it began, and still gains, is diverging.
RUNAWAY = 1_000
#: Fewer steps than this show no pattern.
TELLING = 8
#: A run circles the bottom if the average of its late lines has only this share of their excess
#: loss, or less; and its net move is at most this share of the way that it went.
CENTRED, WINDING = 0.8, 0.5
#: From one quarter of a run to the next, hops are steady if they keep the first share of their
#: length; and a noisy run is still falling if it keeps less than the second of its excess loss.
STEADY, STILL_FALLING = 0.8, 0.1
#: A run that turns back on this share of its steps is hopping, whatever its velocity.
TURNING_BACK = 0.7
#: A run is slow if it would need this many more steps at its present pace.
PATIENCE = 1_000
#: A run in batches is compared with at most this many steps on every point.
TWIN_STEPS = 1_000
#: Steps have shrunk if they are this many times shorter than the first.
SHRUNK = 10


class Stay(NamedTuple):
    """The first step of each of these stretches on a best line, if there is one."""

    #: The first that lasts STAYING steps, and the one that lasts to the end.
    first: int | None
    last: int | None
    #: The step at which it was furthest off after the first, if that was far enough to have left.
    left: int | None


def stay(apart: Floats, near: float) -> Stay:
    inside = apart <= near
    count = np.cumsum(np.append(0, inside))
    lasting = np.flatnonzero(count[STAYING + 1 :] - count[: -STAYING - 1] > STAYING)
    if not lasting.size:
        return Stay(None, since(inside), None)
    first = int(lasting[0])
    furthest = first + int(apart[first:].argmax())
    return Stay(first, since(inside), furthest if apart[furthest] > LEAVING * near else None)


def arrival(apart: Floats, near: float, *, noisy: bool) -> int | None:
    """The step from which a run stays there. One that leaves again, or is noisy, need not last."""
    first, last, left = stay(apart, near)
    if left or noisy:
        return first
    return last if last is not None and apart.size - last > STAYING else first


def lately(steps: int) -> slice:
    """A run's last quarter, with an even number of places so that both sides of a hop count."""
    return slice(steps + 1 - 2 * max(2, steps // 8), steps + 1)


def late_gap(run: Experiment) -> float:
    """How far from a best line a run typically is by its end."""
    apart = gaps(run)
    return float(np.mean(apart[lately(run.path.steps)] if run.path.steps >= TELLING else apart[-1]))


def winds(moves: Floats) -> bool:
    """Whether these moves, one to a row, mostly undo each other."""
    return math.hypot(*moves.sum(axis=0)) < WINDING * float(np.hypot(*moves.T).sum())


def line_moves(run: Experiment, moves: Floats) -> Floats:
    """Changes in w and b as a tilt and a lift. A row's length is how far the predictions move."""
    ws, bs = moves.T
    return np.column_stack([run.bowl.sd_z * ws, run.bowl.mean_z * ws + bs])


def hops(run: Experiment) -> Floats:
    """How far each step moves the line."""
    return np.asarray(np.hypot(*line_moves(run, run.path.updates[:-1]).T))


def shrinks(run: Experiment) -> bool:
    """Whether the method itself shortens its steps as it goes."""
    return run.decay > 0 or run.optimiser == "adagrad"


def will_hop(run: Experiment) -> bool:
    """RMSProp ends up half its rate either side of the bottom, which may be too far to count."""
    half = decayed(run.lr, run.decay, run.path.steps) / 2
    return run.optimiser == "rmsprop" and math.hypot(
        *line_moves(run, np.array([[half, half]]))[0]
    ) > tolerance(run)


def _excess(run: Experiment, places: Floats, losses: Floats) -> float:
    """The mean loss above the lowest. On the bowl, without a subtraction that would cancel it."""
    return float(np.mean(run.bowl.excess(*places.T) if run.on_bowl else losses - run.floor))


def _crawls(run: Experiment, before: Floats, now: Floats) -> bool:
    """Whether what is left of the way is mostly along a valley, and has not halved."""
    (_, earlier), (across, along) = (
        [
            abs(float(np.dot(axis[:2], place - run.best))) * math.sqrt(axis.curvature)
            for axis in run.bowl.directions()
        ]
        for place in (before, now)
    )
    return in_valley(run) and along > 2 * across and along > earlier / 2


def _noise_did_it(run: Experiment) -> bool:
    """If the same run on every point goes to and fro as far, the rate is at fault."""
    steps = min(run.path.steps, TWIN_STEPS)
    twin = run.with_settings(batch=None, steps=steps)
    if twin.path.steps < steps:
        return False
    wild = winds(line_moves(twin, twin.path.updates[steps // 2 : -1]))
    return not (wild and late_gap(twin) > late_gap(run) / 2)


def _circling(run: Experiment, moves: Floats, kept: float) -> Trend:
    """A run that goes to and fro, and whose excess loss has kept this share."""
    if run.batch and _noise_did_it(run):
        return "hovering" if kept > STILL_FALLING else "on its way"
    turns_back = np.mean(np.sum(moves[1:] * moves[:-1], axis=1) < 0) > TURNING_BACK
    if run.stepper.coasts and not turns_back:
        return "swinging"
    if run.limit:
        return "overshooting"
    earlier, later = (np.hypot(*half.T).mean() for half in np.array_split(moves, 2))
    if later > (STEADY / 2 if shrinks(run) else STEADY) * earlier:
        return "hopping"
    return "on its way" if kept < STEADY else "short"


def late_pattern(run: Experiment, apart: Floats) -> Trend:
    path, now = run.path, lately(run.path.steps)
    length = now.stop - now.start
    before = slice(now.start - length, now.start)
    excess, earlier = (_excess(run, path.parameters[at], path.losses[at]) for at in (now, before))
    middle = path.parameters[now].mean(axis=0)
    centred = _excess(run, middle, np.array(run.objective.loss(middle))) <= CENTRED * excess
    if not centred and _crawls(run, path.parameters[before].mean(axis=0), middle):
        return "crawling"
    moves = line_moves(run, path.updates[before.start : -1])
    slow = apart[now].mean() > PATIENCE * (apart[before].mean() - apart[now].mean()) / length
    if winds(moves) and (centred or slow):
        return _circling(run, moves, excess / earlier if earlier else math.inf)
    lengths = hops(run)
    first, last = lengths[0], lengths[-length:].mean()
    # A run that has been nearer is only turning round, at the end of a swing.
    if apart[-1] <= 1.1 * apart.min() and (slow or apart[-1] > PATIENCE * last):
        if shrinks(run) and first > SHRUNK * last and PATIENCE * first > apart[0]:
            return "stuck"
        bounded = run.stepper.adaptive or not run.on_bowl
        if bounded and apart[-1] > PATIENCE * last and apart[0] > PATIENCE / SHRUNK * first:
            return "slow"
    return "on its way" if excess <= earlier or apart[-1] <= apart[now].min() else "short"


@np.errstate(all="ignore")
def classify_path(run: Experiment) -> Trend:
    """Classify the recorded path alone, without a forecast of later steps."""
    path, apart = run.path, gaps(run)
    if path.steps < run.affordable_steps:
        return "diverging"
    there = stay(apart, tolerance(run))
    if there.last == 0:
        return "converged"
    if run.limit and (over := run.lr / run.limit) >= 1 - SAME_RATE:
        return "diverging" if over > 1 + SAME_RATE else "bouncing"
    if there.left and not run.limit:
        return "left"
    if there.last is not None:
        if path.steps - there.last >= STAYING:
            return "passing" if will_hop(run) else "converged"
        pattern = late_pattern(run, apart) if path.steps >= TELLING else "passing"
        return pattern if pattern in ("hopping", "hovering") else "passing"
    unbounded = run.on_bowl and not run.stepper.adaptive
    worse = path.losses[-1] > path.losses[0] * (1 + SAME_LOSS)
    if path.steps < TELLING:
        return "climbed" if worse else "on its way"
    if unbounded and not run.limit and worse and apart[-1] > max(apart[0], run.spread):
        far = RUNAWAY * max(apart[0], run.spread, apart[: path.steps // 2].max() / RUNAWAY)
        return "diverging" if apart[-1] > far and not run.decay else "climbed"
    return late_pattern(run, apart)


def trend(run: Experiment, *, allow_forecast: bool = True) -> Trend:
    """Classify `run`. With a decay, the forecast decides between "on its way" and "stuck"."""
    kind = classify_path(run)
    if kind not in ("on its way", "stuck") or not run.decay or not run.path.steps:
        return kind
    if not (allow_forecast and can_forecast(run)):
        return "short" if kind == "on its way" else kind
    return "on its way" if forecast_stall_gap(run) is None else classify_stall(run.decay)
