"""All that the board draws of a run beyond the line: its curve, at some of its steps."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.curves import ACTIVATIONS, layers
from core.validate import Floats
from lab.runs.beyond import scores, signs
from lab.runs.beyond.best import best
from lab.runs.beyond.changes import limit, usual_rate
from lab.runs.beyond.routes import names, sums
from lab.runs.beyond.training import Rows, Training
from lab.runs.drawing import drawn_rows

#: Playback has every step up to this one, and then steps this many times further on each time.
EVERY_STEP, THINNING = 8, 1.2
#: The places across the chart: of a curve and of its parts, for the step on show and for playback.
SHARP, ROUGH = (241, 97), (73, 25)
#: A curve's heights go as whole numbers, with this many from the chart's middle to its edge.
CURVE_STEPS, PART_STEPS = 2048, 100
#: The chart reaches beyond the points by these shares of their width and height.
MARGINS = 0.04, 0.12


class Frame(NamedTuple):
    curve: NDArray[np.int16]
    #: What each unit or term adds, one after another.
    parts: NDArray[Any]
    parameters: NDArray[np.float32]
    #: The loss, the typical miss and the merit: on the training points, then on the held-out ones.
    scores: Floats
    dead: list[int]


class Best(NamedTuple):
    curve: NDArray[np.int16]
    scores: Floats


class Film(NamedTuple):
    model: str
    width: int
    step: Floats
    frames: tuple[Frame, ...]
    #: The chart's window. Curves span its x, and their heights are shares of its y.
    x: tuple[float, float]
    y: tuple[float, float]
    #: A part's heights are shares of this.
    part_reach: float
    scales: tuple[int, int]
    names: list[str]
    best: Best | None
    losses: dict[str, Any]
    #: The ids of the drawn points that are held out.
    held: list[int]
    limit: float | None
    rates: tuple[float, float]


def _window(loaded: Floats, edited: Floats, margin: float) -> tuple[float, float]:
    low, high = float(min(loaded.min(), edited.min())), float(max(loaded.max(), edited.max()))
    room = margin * (high - low) or abs(high) / 2 or 1.0
    return low - room, high + room


def _whole_numbers(shares: Floats, steps: int, kind: Any) -> NDArray[Any]:
    most = np.iinfo(kind).max
    return np.asarray(np.nan_to_num(shares * steps).clip(-most, most).round().astype(kind).ravel())


def _parts(run: Training, parameters: Floats, across: Rows) -> Floats:
    """In y's units. With a constant, they add up to the curve."""
    if run.model == "network":
        outputs = ACTIVATIONS[run.activation].value(sums(parameters, across))
        return layers(parameters)[2] * outputs * run.y_scale.sd
    terms = run.degree if run.model == "polynomial" else 0
    return (parameters * across.inputs).T[:terms] * run.y_scale.sd


def _scores(run: Training, parameters: Floats, *, sampled: bool) -> Floats:
    sets = [rows.sampled() if sampled else rows for rows in (run.training, run.testing) if rows]
    return np.vstack([scores.score(run, parameters, rows) for rows in sets]).T


def _steps(last: int, shown: int, *, whole: bool) -> list[int]:
    marks = math.ceil(math.log(max(last / EVERY_STEP, 1), THINNING)) + 1
    later = np.geomspace(EVERY_STEP, max(last, EVERY_STEP), marks).round().astype(int).tolist()
    return sorted(
        {0, shown, last, *(s for s in (*range(EVERY_STEP), *later) if whole and s < last)}
    )


@np.errstate(all="ignore")
def film(run: Training, shown: int, *, whole: bool = True) -> Film | None:
    """None if there is nothing to train. Unless `whole`, just its ends and the step on show."""
    if run.obstacle:
        return None
    ids, xs, ys = run.points
    x, y = _window(run.data.xs, xs, MARGINS[0]), _window(run.data.ys, ys, MARGINS[1])
    across = {
        size: Rows(grid := np.linspace(*x, size), grid, run.inputs(grid), 0 * grid)
        for size in {*SHARP, *ROUGH}
    }

    def curve(parameters: Floats, size: int) -> NDArray[np.int16]:
        height = scores.curve(run, parameters, across[size].inputs)
        return _whole_numbers((2 * height - sum(y)) / (y[1] - y[0]), CURVE_STEPS, np.int16)

    # By the parts among the points: beyond them, a polynomial's shoot off.
    among = run.training.sampled(SHARP[1])
    tallest = [np.abs(_parts(run, run.path[at], among)).max(initial=0) for at in (shown, -1)]
    reach = float(np.clip(np.nan_to_num(max(tallest)), (y[1] - y[0]) / 20, 20 * (y[1] - y[0])))
    steps = _steps(run.last, shown, whole=whole)
    numbers = _scores(run, run.path[steps], sampled=True)
    numbers[steps.index(shown)] = _scores(run, run.path[[shown]], sampled=False)

    def frame(step: int, scored: Floats) -> Frame:
        at, sizes = run.path[step], SHARP if step == shown else ROUGH
        shares = _parts(run, at, across[sizes[1]]) / reach
        dead = signs.dead_units(run, at) if step == shown else []
        parts = _whole_numbers(shares, PART_STEPS, np.int8)
        return Frame(curve(at, sizes[0]), parts, at.astype(np.float32), scored, dead)

    lowest, record, drawn = best(run), scores.record(run), drawn_rows(run)
    usual = usual_rate(run)
    return Film(
        run.model,
        run.width,
        np.array(steps, float),
        tuple(map(frame, steps, numbers, strict=True)),
        x,
        y,
        reach,
        (CURVE_STEPS, PART_STEPS),
        names(run),
        None
        if lowest is None
        else Best(curve(lowest, SHARP[0]), _scores(run, lowest[None], sampled=False)[0]),
        {key: getattr(record, key) for key in ("step", "training", "held", "stop")},
        ids[drawn][run.held[drawn]].tolist(),
        limit(run),
        (min(usual / 100, 1e-4), max(30 * usual, 10)),
    )
