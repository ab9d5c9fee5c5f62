"""The three descents as one loop, with the ways in which each part of it is miswritten."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from core.validate import Floats
from lab.challenges.results import Result
from lab.challenges.slips import formulas
from lab.challenges.slips.choices import RIGHT, Recipe, Slips, way
from lab.challenges.slips.formulas import INPUTS, ORDERS, SLOPE_TABLES, Table

NONE: Slips = frozenset()

COUNTS: Table = {
    RIGHT: lambda steps, n: steps,
    "step-short": lambda steps, n: steps - 1,
    "step-over": lambda steps, n: steps + 1,
    "one-step": lambda steps, n: min(steps, 1),
    "steps-are-points": lambda steps, n: n,
}
EPOCHS: Table = {
    RIGHT: COUNTS[RIGHT],
    "epoch-short": COUNTS["step-short"],
    "epoch-over": COUNTS["step-over"],
    "one-epoch": COUNTS["one-step"],
    "epoch-restarts": COUNTS[RIGHT],
}
#: From w and b, the slopes, lr and n: the next w and b.
MOVES: Table = {
    RIGHT: lambda at, g, lr, n: at - lr * g,
    "no-rate": lambda at, g, lr, n: at - g,
    "no-rate-on-w": lambda at, g, lr, n: at - g * (1, lr),
    "no-rate-on-b": lambda at, g, lr, n: at - g * (lr, 1),
    "rate-twice": lambda at, g, lr, n: at - lr * lr * g,
    "over-rate": lambda at, g, lr, n: at - g / lr,
    "w-still": lambda at, g, lr, n: at - g * (0, lr),
    "b-still": lambda at, g, lr, n: at - g * (lr, 0),
    "both-still": lambda at, g, lr, n: at,
    "replaced": lambda at, g, lr, n: -lr * g,
    "replaced:unsigned": lambda at, g, lr, n: lr * g,
    "truncated": lambda at, g, lr, n: np.trunc(at - lr * g),
    "move-reversed": lambda at, g, lr, n: lr * g - at,
    "move-brackets": lambda at, g, lr, n: (at - lr) * g,
    "move-brackets:rate": lambda at, g, lr, n: lr * (at - g),
}
#: The loop itself reads these.
LOOPS = dict.fromkeys(
    (
        *(RIGHT, "w-first", "b-first", "stale", "restarts", "moves-after-loop"),
        *("accumulates", "accumulates:divided", "accumulates:doubled", "accumulates:plain"),
        *("each-point", "each-point:divided", "moves-in-sum", "moves-in-sum:undivided"),
    )
)
#: From the loss at the start and after each step.
RECORDS: Table = {
    RIGHT: lambda losses: losses[1:],
    "history-early": lambda losses: losses[:-1],
    "history-long": lambda losses: losses,
    "history-short": lambda losses: losses[1:-1],
    "history-short:first": lambda losses: losses[2:],
    "history-last": lambda losses: losses[-1:],
    "history-empty": lambda losses: [],
    "history-stale": lambda losses: losses[:1] * (len(losses) - 1),
    "history-reversed": lambda losses: losses[:0:-1],
    "history-sparse": lambda losses: losses[1::10],
    "history-sparse:100": lambda losses: losses[1::100],
}
#: The slips of `formulas.loss` that a history is tried with.
LOSSES = {
    RIGHT: NONE,
    "history-halved": frozenset({"loss-halved"}),
    "history-summed": frozenset({"sum"}),
    "history-rooted": frozenset({"loss-rooted"}),
    "history-crossed": frozenset({"w-b-crossed"}),
}
#: From the last velocity, the slopes and β: the velocity, and what the step follows.
VELOCITIES: Table = {
    RIGHT: lambda v, g, beta: (beta * v + g,) * 2,
    "velocity-averaged": lambda v, g, beta: (beta * v + (1 - beta) * g,) * 2,
    "velocity-unused": lambda v, g, beta: (v, g),
    "velocity-old": lambda v, g, beta: (beta * v + g, v),
    "velocity-undamped": lambda v, g, beta: (v + g,) * 2,
    "beta-on-slope": lambda v, g, beta: (v + beta * g,) * 2,
    "beta-on-slope:both": lambda v, g, beta: (beta * (v + g),) * 2,
    "velocity-of-slope": lambda v, g, beta: (g, beta * v + g),
    "nesterov": lambda v, g, beta: (beta * v + g, beta * (beta * v + g) + g),
}
#: From n and the size, each batch's rows.
DEALS: Table = {
    RIGHT: lambda n, size: [slice(at, at + size) for at in range(0, n, size)],
    "drops-last": lambda n, size: [slice(at, at + size) for at in range(0, n - size + 1, size)],
    "whole-each-batch": lambda n, size: [slice(n) for _ in range(0, n, size)],
    "whole-each-epoch": lambda n, size: [slice(n)],
    "first-batch": lambda n, size: [slice(size)],
    "first-batch:each": lambda n, size: [slice(size) for _ in range(0, n, size)],
    "last-batch": lambda n, size: [slice((n - 1) // size * size, n)],
    "overlapping": lambda n, size: [slice(at, at + size) for at in range(n)],
    "overlapping:few": lambda n, size: [slice(at, at + size) for at in range(-(-n // size))],
}
#: From a batch's length, the size and n: what its sum is divided by.
DIVISORS: Table = {
    RIGHT: lambda length, size, n: length,
    "over-size": lambda length, size, n: size,
    "over-all": lambda length, size, n: n,
}
BATCH_RECORDS = dict.fromkeys((RIGHT, "history-each-batch", "history-of-batch"))


def _sweep(slips: Slips, at: Floats, z: Floats, ys: Floats, lr: float) -> Floats:
    """One step that is taken inside the loop over the points."""
    total, divided = np.zeros(2), bool(slips & {"each-point:divided", "moves-in-sum"})
    for row in range(len(z)):
        own = formulas.slopes(slips, at[0], at[1], z[row : row + 1], ys[row : row + 1])
        total = own + (total if slips & {"moves-in-sum", "moves-in-sum:undivided"} else 0)
        at = way(MOVES, slips)(at, total / len(z) if divided else total, lr, len(z))
    return at


def _places(
    slips: Slips, z: Floats, ys: Floats, lr: float, steps: int, beta: float, size: int, at: Floats
) -> Iterator[tuple[Floats, slice]]:
    """Where each step ends, and the rows that it read."""
    n, move, loop = len(z), way(MOVES, slips), next(iter(slips & LOOPS.keys()), RIGHT)
    start, velocity, last = at, np.zeros(2), np.zeros(2)
    # What is left of the last slopes, if their sums are not begun afresh.
    carried = {"accumulates": 1, "accumulates:divided": 1 / n, "accumulates:doubled": 2 / n}
    carried["accumulates:plain"] = -2 / n

    def slopes(place: Floats, rows: slice) -> Floats:
        share = len(z[rows]) / way(DIVISORS, slips)(len(z[rows]), size, n)
        return float(share) * formulas.slopes(slips, place[0], place[1], z[rows], ys[rows])

    for step in range(steps):
        at = start if "epoch-restarts" in slips else at
        if not (batches := way(DEALS, slips)(n, size)):
            yield at, slice(None)
        for rows in batches:
            at = start if loop == "restarts" else at
            if loop.startswith(("each-point", "moves-in-sum")):
                at = _sweep(slips, at, z[rows], ys[rows], lr)
            elif loop != "moves-after-loop" or step == steps - 1:
                g = slopes(start if loop == "stale" else at, rows)
                g = last = g + carried.get(loop, 0) * last
                if loop in ("w-first", "b-first"):
                    first = np.array([loop == "w-first", loop == "b-first"])
                    ahead = np.where(first, move(at, g + beta * velocity, lr, n), at)
                    g = np.where(first, g, slopes(ahead, rows))
                velocity, heading = way(VELOCITIES, slips)(velocity, g, beta)
                at = move(at, heading, lr, n)
            yield at, rows


def run(
    slips: Slips,
    z: Floats,
    ys: Floats,
    lr: float,
    steps: int,
    beta: float = 0.0,
    size: int | None = None,
    start: Any = (0.0, 0.0),
) -> Result:
    z, size, at = way(INPUTS, slips)(z), size or len(z), np.array(start, dtype=float)
    places = list(
        _places(slips, z, ys, lr, way(COUNTS | EPOCHS, slips)(steps, len(z)), beta, size, at)
    )
    each = 1 if "history-each-batch" in slips else len(way(DEALS, slips)(len(z), size)) or 1
    losses = []
    for (w, b), rows in [(at, slice(None)), *places[each - 1 :: each]]:
        read = rows if "history-of-batch" in slips else slice(None)
        losses.append(formulas.loss(way(LOSSES, slips), w, b, z[read], ys[read]))
    end = places[-1][0] if places else at
    return dict(zip(way(ORDERS, slips), end, strict=True)) | {
        "history": way(RECORDS, slips)(losses)
    }


def _batches(slips: Slips, z: Floats, ys: Floats, lr: float, epochs: int, size: int) -> Result:
    return run(slips, z, ys, lr, epochs, size=size)


#: From w = 0, b = 0, these slips only keep a parameter still, which is what the learner is told.
STILL = ("no-y", "dw-times-w", "dw-times-w:both", "db-times-b")
SLOPES = [{key: None for key in table if key not in STILL} for table in SLOPE_TABLES]
SHARED = (MOVES, RECORDS, ORDERS)
SIMPLE_SLOPES = (formulas.TWOS, formulas.SIGNS, {RIGHT: None, "sum": None})
UPDATE_ORDERS = dict.fromkeys((RIGHT, "w-first", "b-first", "stale"))
RECIPES = {
    "descend": Recipe(run, (COUNTS, *SHARED, LOOPS, LOSSES, INPUTS, *SLOPES), main=("w", "b")),
    "descend_momentum": Recipe(
        run, (COUNTS, *SHARED, VELOCITIES, UPDATE_ORDERS, *SIMPLE_SLOPES), main=("w", "b")
    ),
    "descend_batches": Recipe(
        _batches,
        (EPOCHS, *SHARED, DEALS, DIVISORS, BATCH_RECORDS, UPDATE_ORDERS, *SIMPLE_SLOPES),
        main=("w", "b"),
    ),
}
