"""What each symbol and term on the board means, with this run's numbers."""

import numpy as np

from core.scaling import Line
from lab.numbers.formatting import append_unit, number, quantity
from lab.runs import report
from lab.runs.beyond.training import Training
from lab.runs.desk import Desk
from lab.runs.drawing import written_x
from lab.runs.experiment import Experiment
from lab.slopes.written_facts import format_slope
from ui.board import words


def _inputs(run: Experiment) -> dict[str, str]:
    x, raw = run.data.x, run.raw_bowl
    if not run.standardised:
        return {"x": words.X_IS.format(x=x.label)}
    if not run.has_slope:
        return dict.fromkeys(("z", "sd"), words.Z_IS_ZERO.format(x=x.name))
    mean, sd = written_x(run, raw.mean_z), quantity(raw.sd_z, x.span_unit)
    return {
        "z": words.Z_IS.format(x=x.name, mean=mean, sd=sd),
        "sd": words.SD_IS.format(x=x.name, sd=sd),
    }


def _parameters(run: Experiment, w: float, b: float, fit: Line) -> dict[str, str]:
    data, raw = run.data, run.raw_bowl
    x, y = data.x.name, data.y.name
    slope, intercept = (
        quantity(fit.slope, data.slope_unit),
        quantity(fit.intercept, data.y.unit),
    )
    if not run.standardised:
        return {
            "w": words.RAW_W_IS.format(x=x, y=y, slope=slope),
            "b": words.RAW_B_IS.format(x=x, y=y, intercept=intercept),
        }
    texts = format_slope(run, w, fit.slope)
    tilt, sd = append_unit(texts["w"], data.y.unit), append_unit(texts["sd"], data.x.span_unit)
    slope = append_unit(texts["slope"], data.slope_unit)
    mean, height = written_x(run, raw.mean_z), quantity(b, data.y.unit)
    return {
        "w": words.W_IS.format(x=x, w=tilt, sd=sd, slope=slope)
        if run.has_slope
        else words.W_IS_IDLE.format(x=x),
        "b": words.B_IS.format(x=x, y=y, b=height, mean=mean, intercept=intercept),
    }


def _r2(run: Experiment, r2: float | None) -> str:
    if r2 is None:
        return words.NO_R2.format(y=run.data.y.name)
    return words.R2_IS[r2 >= 0].format(y=run.data.y.name, r2=number(round(r2, 3), 3))


def _rate(run: Experiment) -> str:
    rate = number(run.lr)
    if run.stepper.adaptive:
        return words.RATE_IN_UNITS.format(rate=rate, optimiser=run.stepper.name)
    if run.limit is None:
        return words.RATE_WITHOUT_LIMIT.format(rate=rate)
    return words.RATE_IS[run.is_taught_case].format(rate=rate, limit=number(run.limit, 3))


def method_terms(run: Experiment | Training) -> dict[str, str]:
    delta = quantity(run.delta or 0, run.data.y.unit)
    return {
        "optimiser": words.OPTIMISER_IS.get(run.optimiser, words.ANY_OPTIMISER),
        "beta": words.BETA_IS,
        "batch": words.BATCH_IS,
        "seed": words.SEED_IS,
        "decay": words.DECAY_IS,
        "scorer": words.SCORER_IS.get(run.loss, words.ANY_LOSS),
        "delta": words.DELTA_IS.format(delta=delta),
    }


def terms(desk: Desk, step: int) -> dict[str, str]:
    """w and b are the equation's. The rest are descent's, at this step."""
    run, hand = desk.experiment, desk.view.hand
    data, descent = run.data, report.descent_answer(run, step)
    x, y = data.x.name, data.y.name
    w, b = run.at(step)
    if hand:
        in_equation = _parameters(run, *run.scaling.parameters(hand), hand)
    else:
        in_equation = _parameters(run, w, b, Line(descent.slope, descent.intercept))
    intercept, height = quantity(descent.intercept, data.y.unit), quantity(b, data.y.unit)
    now, best = report.shown_losses(run, np.array([run.path.losses[step], run.floor])).tolist()
    return {
        **_inputs(run),
        **in_equation,
        "slope": words.SLOPE_IS.format(x=x, y=y, slope=quantity(descent.slope, data.slope_unit)),
        "intercept": words.INTERCEPT_IS[run.standardised].format(
            x=x, y=y, intercept=intercept, b=height
        ),
        "miss": words.MISS_IS[run.on_bowl].format(y=y, miss=quantity(descent.miss, data.y.unit)),
        "r2": _r2(run, descent.r2),
        "loss": words.LOSS_IS.format(
            y=y, loss=run.scorer.name, step=step, now=number(now, 3), best=number(best, 3)
        ),
        "rate": _rate(run),
        **method_terms(run),
        "steps": words.STEPS_ARE,
        "descent": words.DESCENT_IS,
        "exact": words.EXACT_IS[run.on_bowl],
        "dw": words.DW_IS,
        "db": words.DB_IS,
        "check": words.CHECK_IS,
    }
