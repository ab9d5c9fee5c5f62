"""`fit` for the line."""

import argparse
import math
from dataclasses import replace

import numpy as np

from commands import LINE_STEPS, words
from commands.progress import PatientExperiment
from commands.results import (
    Json,
    Result,
    model_of,
    notes_on,
    options,
    said_of,
    table,
    with_fix_settings,
)
from core.models import line
from core.validate import Floats
from lab.datasets.dataset import Dataset
from lab.numbers.checked import between
from lab.numbers.formatting import number
from lab.runs import report
from lab.runs.beyond import words as beyond_words
from lab.runs.beyond.training import LIMITS, held_out
from lab.runs.diagnosis import diagnose, shortage
from lab.runs.experiment import METHOD, Experiment
from lab.runs.tuning import retuned, working


@np.errstate(all="ignore")
def _line_held_out(run: Experiment, xs: Floats, ys: Floats) -> Json:
    def miss(slope: float, intercept: float) -> float:
        return math.sqrt(np.mean((line(slope, intercept, xs) - ys) ** 2))

    lines = map(run.line_at, range(run.path.steps + 1))
    losses = [run.scorer.value(line(*fit, xs), ys).mean() for fit in lines]
    return {
        "n": xs.size,
        "miss": miss(*run.line_at()),
        "exact_miss": miss(*run.scaling.line(*run.best)),
        "best_step": int(np.nan_to_num(losses, nan=np.inf).argmin()),
        "accuracy": None,
        "baseline_accuracy": None,
    }


def of_the_line(data: Dataset, arguments: argparse.Namespace) -> Result:
    share = between(beyond_words.THE_HOLDOUT, arguments.holdout or 0, *LIMITS["holdout"])
    held = held_out(data.xs.size, share)
    given: Json = {"steps": LINE_STEPS} | options(arguments, ("lr", "steps", *METHOD))
    kept = (
        replace(data, xs=np.delete(data.xs, held), ys=np.delete(data.ys, held)) if share else data
    )
    run: Experiment = PatientExperiment(kept, (), not arguments.raw, **given)
    asked = run.lr
    if "lr" not in given and not run.is_taught_case:
        run = working(run) if run.on_bowl and run.optimiser == "plain" else retuned(run)
    notes = [words.CHOSEN_RATE] * (run.lr != asked) + [words.MISS_BY_SQUARES] * (not run.on_bowl)
    descent, exact = report.descent_answer(run)._asdict(), report.exact_answer(run)._asdict()
    holdout = _line_held_out(run, data.xs[held], data.ys[held]) if held.size else None
    above, below = said_of(holdout, run.size)
    settings = words.RUN_STANDARDISED if run.standardised else words.RUN_RAW
    method = (
        [] if run.is_taught_case else [words.BY_METHOD.format(method=report.describe_method(run))]
    )
    heads = [words.DESCENT.format(step=run.path.steps), words.EXACT[run.on_bowl]]
    misses = [holdout["miss"], holdout["exact_miss"]] if holdout else []
    diagnosis = diagnose(run)
    if diagnosis.fix:  # Without --lr, the next run would choose a different rate from the trial's.
        diagnosis = with_fix_settings(diagnosis, {"lr": diagnosis.fix.settings.get("lr", run.lr)})
    return Result(
        model_of("line"),
        descent,
        exact,
        run.path.steps,
        holdout,
        {key: getattr(run, key) for key in ("lr", *METHOD)},
        diagnosis,
        notes + notes_on(run, arguments, held.size),
        shortage(run),
        [settings.format(run.steps, rate=number(run.lr)), *method, *above],
        table(data, heads, [descent, exact], misses, data.slope_unit),
        below,
    )
