"""`fit` for the models beyond the line."""

import argparse
import math

from commands import words
from commands.progress import PatientTraining
from commands.results import (
    UNUSED,
    Json,
    Result,
    format_validation_accuracy,
    model_of,
    notes_on,
    options,
    said_of,
    table,
    with_fix_settings,
)
from core.validate import Floats
from lab.datasets.dataset import Dataset
from lab.numbers.formatting import number
from lab.runs import report
from lab.runs.beyond import describe, scores
from lab.runs.beyond import diagnosis as beyond
from lab.runs.beyond import words as curve_words
from lab.runs.beyond.best import best
from lab.runs.beyond.changes import begun, changed
from lab.runs.beyond.training import SETTINGS, Rows, Training
from lab.runs.beyond.trials import list_changes
from lab.runs.diagnosis import Diagnosis
from lab.runs.experiment import METHOD
from lab.runs.sample import Sample


def _answer(run: Training, parameters: Floats, rows: Rows) -> Json:
    _, miss, merit = (float(each[0]) for each in scores.score(run, parameters[None], rows))
    slope, intercept = scores.line_of(run, parameters) or (None, None)
    logistic, polynomial = run.model == "logistic", run.model == "polynomial"
    return {
        "slope": slope,
        "intercept": intercept,
        "miss": miss,
        "r2": None if logistic or math.isnan(merit) else merit,
        "accuracy": merit if logistic else None,
        "baseline_accuracy": scores.compute_baseline_accuracy(run, rows) if logistic else None,
        "coefficients": scores.coefficients(run, parameters) if polynomial else None,
    }


def _log_odds(run: Training) -> list[str]:
    if run.model != "logistic" or not run.levels:
        return []
    low, high = run.data.y.classes or map(number, run.levels)
    return [words.LOG_ODDS.format(y=run.data.y.name, low=low, high=high)]


def _build_diagnosis(run: Training) -> Diagnosis:
    """Diagnose `run`. The fix lists the rate and every other setting that its trial changed."""
    diagnosis = beyond.diagnose(run)
    trial = changed(run, diagnosis.fix.settings) if diagnosis.fix else run
    return with_fix_settings(diagnosis, {"lr": trial.lr} | list_changes(run, trial))


def of_a_curve(data: Dataset, arguments: argparse.Namespace) -> Result:
    given = options(arguments, SETTINGS)
    Training(data, **given)  # An option is checked even where it is of no use.
    usual = begun(
        Sample(data), **{k: v for k, v in given.items() if k not in UNUSED[given["model"]]}
    )
    run = PatientTraining(data, **{key: getattr(usual, key) for key in SETTINGS})
    if run.obstacle:
        raise ValueError(run.obstacle)
    ends = [run.path[-1], *([lowest] if run.on_bowl and (lowest := best(run)) is not None else [])]
    descent, *exact = answers = [_answer(run, at, run.training) for at in ends]
    misses = [scores.miss_of(run, at, run.testing) for at in ends] if run.testing else []
    holdout: Json | None = None
    if run.testing:
        validation = _answer(run, run.path[-1], run.testing)
        holdout = {
            "n": run.size - run.trained,
            "miss": misses[0],
            "exact_miss": misses[-1] if exact else None,
            "best_step": scores.record(run).stop,
            "accuracy": validation["accuracy"],
            "baseline_accuracy": validation["baseline_accuracy"],
        }
    above, below = said_of(holdout, run.trained)
    if exact and run.degree > 1:
        listed = ", ".join(map(repr, exact[0]["coefficients"]))
        below.append(words.IN_POWERS.format(coefficients=listed))
    model, logistic = report.capitalised(describe.model(run)), run.model == "logistic"
    if logistic:
        below.insert(0, curve_words.BASELINE_IS.format(outcome=describe.format_majority_class(run)))
    heads = [words.DESCENT.format(step=run.last), *[words.EXACT[True]] * len(exact)]
    unit = words.PER.format(x=data.per) if logistic else data.slope_unit
    return Result(
        model_of(run.model, run),
        descent,
        exact[0] if exact else None,
        run.last,
        holdout,
        {key: getattr(run, key) for key in ("lr", *METHOD)} | ({"loss": "log"} if logistic else {}),
        _build_diagnosis(run),
        _log_odds(run) + notes_on(run, arguments, run.size - run.trained),
        None,
        [
            words.RUN_OF_A_CURVE.format(run.steps, model=model, rate=number(run.lr)),
            words.BY_METHOD.format(method=describe.method(run)),
            *above,
        ],
        table(data, heads, answers, misses, unit) + format_validation_accuracy(holdout),
        below,
    )
