"""Diagnose a run that has not settled, or that has not reached its known optimum."""

from collections.abc import Iterable
from itertools import chain

import numpy as np

from core.validate import Floats
from lab.runs import words as run_words
from lab.runs.beyond import describe, signs, trials, words
from lab.runs.beyond.best import best, compute_tolerance, gaps
from lab.runs.beyond.changes import usual_method
from lab.runs.beyond.scores import compute_cost, compute_final_residuals, compute_rms, errors
from lab.runs.beyond.training import Training
from lab.runs.beyond.trials import Edit, Trials
from lab.runs.diagnosis import Diagnosis
from lab.runs.experiment import MAX_STEPS
from lab.runs.fixes import CLOSER, Fix
from lab.runs.forecast import (
    MAX_FORECAST_ROWS,
    Optimum,
    classify_stall,
    exceeds_step_limit,
    simulate_stall,
)


def diagnose_restrained(run: Training, tried: Trials) -> Diagnosis | None:
    """Return the diagnosis if a trial lowered the training error but raised the held-out error."""

    def compute_training_rmse(other: Training) -> float:
        return compute_rms(compute_final_residuals(other).training)

    closer = (t for t in tried.rash if compute_training_rmse(t.run) < compute_training_rmse(run))
    if not (trial := next(closer, None)):
        return None
    change = trials.label(trial.edit, trial.run)
    now, then = (describe.miss(r, held=True) for r in (run, trial.run))
    detail = words.CLOSER_BUT_WORSE.format(change=change, now=now, then=then)
    return Diagnosis("restrained", words.RESTRAINED, detail)


def _describe_gap(run: Training, lowest: Floats) -> str:
    return words.GAP[run.on_bowl].format(gap=describe.format_gap(run, run.path[-1], lowest))


def _find_closer_fix(tried: Trials, edits: Iterable[Edit], lowest: Floats) -> Fix | None:
    """Return the first of `edits` that converges, or else that divides the gap by CLOSER."""

    def measure_gap(run: Training) -> float:
        return compute_rms(compute_final_residuals(run).training - optimal_errors)

    optimal_errors, fix = errors(tried.run, lowest, tried.run.training), None
    for trial in tried.prudent(edits):
        if signs.find_convergence_step(trial.run) is not None:
            return trial.fix(words.IT_CONVERGES)
        if not fix and CLOSER * measure_gap(trial.run) < measure_gap(tried.run):
            gap = describe.format_gap(trial.run, trial.run.path[-1], lowest)
            fix = trial.fix(words.IT_GETS_CLOSER.format(gap=gap))
    return fix


def _list_settling_edits(run: Training) -> Iterable[Edit]:
    """List the edits that stop an oscillation. At a fixed rate, RMSProp and Adam may never stop."""
    optimiser = [{"optimiser": usual_method(run)["optimiser"]}] * (not run.batch)
    return chain(optimiser, trials.calmer(run))


def _diagnose_stall(run: Training, lowest: Floats) -> Diagnosis | None:
    """Return the diagnosis, without a fix, unless `run` is forecast to reach `lowest` in time."""
    detail = _describe_gap(run, lowest)
    can_simulate = run.on_bowl or run.trained <= MAX_FORECAST_ROWS
    metric = np.asarray(np.linalg.qr(run.training.inputs, mode="r")) / np.sqrt(run.trained)
    hessian = 2 * (run.products + np.diag(run.strengths)) if run.on_bowl else None
    optimum = Optimum(lowest, metric, compute_tolerance(run, lowest), hessian)
    objective = run.build_full_objective()
    if not run.decay:
        if not exceeds_step_limit(run, objective, run.path, optimum, can_simulate=can_simulate):
            return None
        forecast = run_words.OVER_STEP_LIMIT.format(steps=MAX_STEPS)
        return Diagnosis("short", words.SHORT, f"{detail} {forecast}")
    if not can_simulate:
        return Diagnosis("short", words.SHORT, detail)
    final = simulate_stall(run, objective, run.formula.start, optimum)
    if final is None:
        return None
    forecast = run_words.FORECAST[bool(run.batch)].format(
        step=MAX_STEPS, gap=describe.format_gap(run, final, lowest)
    )
    kind = classify_stall(run.decay)
    return Diagnosis(
        kind, words.STALLED if kind == "stuck" else words.SHORT, f"{detail} {forecast}"
    )


def diagnose_unsettled(run: Training, tried: Trials) -> Diagnosis | None:
    """Return the diagnosis if `run` left its optimum, or its cost jumps or has climbed."""
    lowest, stay = best(run), signs.find_stay(run)
    if stay.last is not None:
        return None
    if lowest is not None and stay.left:
        detail = f"{words.WAS_THERE.format(step=stay.first)} {_describe_gap(run, lowest)}"
        fix = _find_closer_fix(tried, _list_settling_edits(run), lowest)
        return Diagnosis("left", run_words.LEFT, detail, fix)
    if not signs.is_restless(run):
        return None
    if run.last < Training.steps and run.stepper.coasts and not run.decay:
        # Momentum may only have carried it past the minimum.
        longer = next(tried.prudent([{"steps": Training.steps}]), None)
        if longer and _has_settled(longer.run, run):
            return Diagnosis("on its way", words.ON_ITS_WAY, words.SWINGING, longer.fix())
        if restrained := diagnose_restrained(run, tried):
            return restrained
    trial = trials.find_stable_trial(tried, lambda other: _has_settled(other, run))
    if not trial:
        return Diagnosis("restless", words.RESTLESS, words.JUMPS)
    changes = trials.list_changes(run, trial.run)
    if len(changes) == 1:
        cause = words.SETTLES_WITH[next(iter(changes))]
    else:
        cause = words.SETTLES_AFTER.format(changes=trials.describe_edit(changes, trial.run))
    return Diagnosis("restless", words.RESTLESS, f"{words.JUMPS} {cause}", trial.fix())


def _has_settled(trial: Training, run: Training) -> bool:
    return compute_cost(trial, -1) <= compute_cost(run, -1) and not signs.is_restless(trial)


def _is_calmer_without_batches(tried: Trials, lowest: Floats) -> bool:
    """Return whether the full-batch run does not oscillate, or ends at under half the gap."""

    def is_calmer(trial: Training) -> bool:
        is_nearer = 2 * gaps(trial, lowest)[-1] < gaps(tried.run, lowest)[-1]
        return is_nearer or not signs.is_oscillating(trial, lowest)

    return tried.first([{"batch": None, "lr": tried.run.lr}], is_calmer) is not None


def diagnose_progress(run: Training, tried: Trials, lowest: Floats) -> Diagnosis:
    """Diagnose a run that has not converged to its known optimum `lowest`."""
    if (step := signs.find_stay(run).last) is not None:
        return Diagnosis("passing", words.PASSING, run_words.TOO_LATE.format(step=step))
    is_oscillating, detail = signs.is_oscillating(run, lowest), _describe_gap(run, lowest)
    if is_oscillating:
        is_noise = bool(run.batch) and _is_calmer_without_batches(tried, lowest)
        detail = f"{detail} {words.NOISE_OF_BATCHES if is_noise else words.OSCILLATES}"
    edits = (
        _list_settling_edits(run)
        if is_oscillating
        else chain(trials.onward(run), trials.longer(run))
    )
    fix = _find_closer_fix(tried, edits, lowest)
    if not fix and (restrained := diagnose_restrained(run, tried)):
        return restrained
    if is_oscillating and run.batch:
        return Diagnosis("hovering", words.HOVERING, detail, fix)
    if is_oscillating:
        return Diagnosis("restless", words.RESTLESS, detail, fix)
    if not signs.is_approaching(run, lowest):
        return Diagnosis("short", words.SHORT, detail, fix)
    diagnosis = _diagnose_stall(run, lowest) or Diagnosis("on its way", words.ON_ITS_WAY, detail)
    if tried.made and not (fix or tried.rash):
        return diagnosis._replace(detail=f"{diagnosis.detail} {words.NONE_CLOSER}")
    return diagnosis._replace(fix=fix)
