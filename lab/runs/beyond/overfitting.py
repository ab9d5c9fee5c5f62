"""Detect overfitting by comparing a run with lower-capacity fits on the held-out rows."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from lab.numbers.formatting import number
from lab.runs.beyond import describe, signs, trials, words
from lab.runs.beyond.best import MAX_DEGREE, best, compute_degree_residuals
from lab.runs.beyond.changes import changed
from lab.runs.beyond.scores import (
    Residuals,
    compute_final_residuals,
    compute_residuals,
    compute_rms,
    record,
)
from lab.runs.beyond.training import Training
from lab.runs.beyond.trials import Edit, Trial, Trials
from lab.runs.diagnosis import Diagnosis
from lab.runs.fixes import Fix

#: A generalisation gap is a validation MSE above this multiple of the training MSE.
GAP_RATIO = 1.5
#: Retraining a network is slow, so it needs a gap this wide or a validation error that has risen.
WIDE_GAP_RATIO = 4
#: A scaled validation MSE below this cannot be seen in the chart.
MIN_VALIDATION_MSE = 1e-6
#: A simpler fit must have at most this fraction of the run's validation MSE.
MAX_MSE_RATIO = 0.8
#: The same fraction, for a polynomial that can interpolate its training rows.
MAX_INTERPOLATING_MSE_RATIO = 0.95
#: A generalisation gap on fewer validation rows is reported as weak evidence.
MIN_CONCLUSIVE_ROWS = 5
#: Each penalty costs a network a full run.
NETWORK_PENALTY_COUNT = 2


class SimplerFit(NamedTuple):
    #: The one setting that differs from the run's.
    edit: Edit
    residuals: Residuals
    #: The run that produced `residuals`, unless they are of an exact fit or an earlier step.
    trial: Trial | None = None


def has_generalisation_gap(run: Training, dropped_count: int, ratio: float = GAP_RATIO) -> bool:
    """Return whether the gap remains without the `dropped_count` largest validation errors."""
    training, validation = compute_final_residuals(run)
    retained = np.sort(np.abs(validation))[: validation.size - dropped_count]
    return compute_rms(retained) ** 2 > max(ratio * compute_rms(training) ** 2, MIN_VALIDATION_MSE)


def _can_interpolate(run: Training) -> bool:
    """Return whether `run` is a polynomial with a parameter for each training row."""
    return run.model == "polynomial" and run.degree + 1 >= run.trained


def add_validation_size_note(run: Training, diagnosis: Diagnosis) -> Diagnosis:
    """Append a note to `diagnosis` if a generalisation gap rests on too few validation rows."""
    row_count = run.size - run.trained
    if row_count >= MIN_CONCLUSIVE_ROWS or not has_generalisation_gap(run, 0):
        return diagnosis
    note = words.TOO_FEW_HELD_OUT[diagnosis.kind == "overfitting"].format(row_count)
    return diagnosis._replace(detail=f"{diagnosis.detail} {note}")


@np.errstate(all="ignore")
def _has_lower_validation_error(run: Training, fit: Residuals) -> bool:
    """Return whether `fit` trades training error for a clearly lower validation error.

    Unless `run` can interpolate, the advantage must remain without the row that adds most to it.
    """
    final = compute_final_residuals(run)
    ratio, dropped_count = (
        (MAX_INTERPOLATING_MSE_RATIO, 0) if _can_interpolate(run) else (MAX_MSE_RATIO, 1)
    )
    margins = np.sort(ratio * final.validation**2 - fit.validation**2)
    is_better = margins[: margins.size - dropped_count].sum() > 0
    return bool(is_better and compute_rms(fit.training) > compute_rms(final.training))


def _list_simpler_fits(run: Training, tried: Trials) -> Iterator[SimplerFit]:
    if run.model == "polynomial":
        for degree in range(1, run.degree):
            yield SimplerFit({"degree": degree}, compute_degree_residuals(run, degree))
    elif run.model == "logistic":
        for edit in trials.heavier(run):
            if (optimum := best(changed(run, edit))) is not None:
                yield SimplerFit(edit, compute_residuals(run, optimum))
    else:
        stop = record(run).stop or 0
        yield (early := SimplerFit({"steps": stop}, compute_residuals(run, run.path[stop])))
        has_risen = _has_lower_validation_error(run, early.residuals)
        if has_risen or has_generalisation_gap(run, 1, WIDE_GAP_RATIO):
            penalties = islice(trials.heavier(run), NETWORK_PENALTY_COUNT)
            for trial in tried.each([*penalties, {"units": max(1, run.units // 2)}]):
                yield SimplerFit(trial.edit, compute_final_residuals(trial.run), trial)


def _is_higher_degree_better(run: Training, fit: SimplerFit) -> bool:
    """Return whether a higher degree than the run's has a lower validation error than `fit`."""
    higher = range(run.degree + 1, MAX_DEGREE + 1) if run.model == "polynomial" else ()
    errors = (compute_rms(compute_degree_residuals(run, degree).validation) for degree in higher)
    return any(error < compute_rms(fit.residuals.validation) for error in errors)


def _make_fix(run: Training, tried: Trials, fit: SimplerFit) -> Fix | None:
    if fit.trial:
        return fit.trial.fix()
    if "steps" in fit.edit:
        stop = fit.edit["steps"]
        stopped = words.STOPPED.format(held=describe.miss(run, stop, held=True))
        return Fix(words.STOP_AT.format(step=stop), fit.edit, stopped) if stop else None
    current = trials.held_out_miss(run)
    trial = tried.first([fit.edit], lambda other: trials.held_out_miss(other) < current)
    return trial.fix() if trial else None


def diagnose_overfitting(run: Training, tried: Trials) -> Diagnosis | None:
    """Return the diagnosis if a lower-capacity fit predicts the held-out rows clearly better."""
    # A polynomial that can interpolate its training rows needs no further evidence of capacity.
    can_interpolate = _can_interpolate(run)
    if not run.testing or not has_generalisation_gap(run, 0 if can_interpolate else 1):
        return None
    if run.model != "polynomial" and signs.misses_a_pattern(run):
        return None
    fits = _list_simpler_fits(run, tried)
    better = (fit for fit in fits if _has_lower_validation_error(run, fit.residuals))
    fit = min(better, key=lambda fit: compute_rms(fit.residuals.validation), default=None)
    if fit is None or (not can_interpolate and _is_higher_degree_better(run, fit)):
        return None
    setting, value = next(iter(fit.edit.items()))
    gap = words.GENERALISATION_GAP.format(
        miss=describe.miss(run), held=describe.miss(run, held=True)
    )
    evidence = words.SIMPLER_FIT[setting].format(
        value=number(value), held=describe.format_rmse(run, fit.residuals.validation)
    )
    return Diagnosis(
        "overfitting", words.OVERFITTING, f"{gap} {evidence}", _make_fix(run, tried, fit)
    )
