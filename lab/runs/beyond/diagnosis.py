"""Why a run beyond the line went as it did. Only what it, or a trial, has shown is said."""

from itertools import chain

import numpy as np

from lab.runs import report
from lab.runs import words as run_words
from lab.runs.beyond import describe, signs, trials, words
from lab.runs.beyond.best import best, cut, gaps
from lab.runs.beyond.changes import limit
from lab.runs.beyond.overfitting import (
    add_validation_size_note,
    diagnose_overfitting,
    has_generalisation_gap,
)
from lab.runs.beyond.progress import diagnose_progress, diagnose_restrained, diagnose_unsettled
from lab.runs.beyond.scores import (
    compute_cost,
    compute_final_residuals,
    compute_residuals,
    compute_rms,
    losses,
)
from lab.runs.beyond.training import Training
from lab.runs.beyond.trials import Trial, Trials
from lab.runs.diagnosis import Diagnosis
from lab.runs.drawing import written_x
from lab.runs.fixes import Fix

#: A trial does better if its loss is at most this share of the run's.
BETTER = 0.8
#: So near the best, whatever pattern the best misses, descent misses too.
NEARLY_THERE = 0.05
#: With this share of its units dead, that is what ails a network.
MANY_DEAD = 0.25
#: A curve that misses by this share of y's spread is through its points, as far as can be seen.
THROUGH = 1e-3
#: Holding rows out is suggested above this many training rows.
MIN_ROWS_TO_SPLIT = 6
TWO_VALUED_SET = "gentoo"


def _fix(trial: Trial | None, tried: str | None = None) -> Fix | None:
    return trial.fix(tried) if trial else None


def _diverging(run: Training, tried: Trials) -> Diagnosis | None:
    if not signs.diverges(run):
        return None
    if most := limit(run):
        times, most_written = report.times_the_limit(run.lr, most)
        detail = words.OVER_THE_LIMIT.format(times=times, limit=most_written)
    else:
        detail = words.RAN_AWAY.format(step=run.last) if signs.overflowed(run) else words.EXPLODED
    fix = _fix(trials.find_stable_trial(tried, lambda other: not signs.is_restless(other)))
    return Diagnosis("diverging", words.DIVERGING, detail, fix)


def _separable(run: Training, tried: Trials) -> Diagnosis | None:
    if run.model != "logistic" or run.penalty or not (between := cut(run)):
        return None
    low, high = (written_x(run, x) for x in between)
    said = words.CUT_AT if between[0] == between[1] else words.CUT_BETWEEN
    trial = tried.first(
        trials.heavier(run), lambda other: signs.find_convergence_step(other) is not None
    )
    fix = _fix(trial, words.IT_CONVERGES) or _fix(next(iter(tried.made), None), words.HAS_MINIMUM)
    return Diagnosis("separable", words.SEPARABLE, said.format(low=low, high=high), fix)


def _identical(run: Training, tried: Trials) -> Diagnosis | None:
    if not signs.units_are_identical(run):
        return None
    detail = words.ALL_ZERO if run.weights == "zero" else words.ALL_ALIKE.format(units=run.units)
    reached = compute_cost(run, -1)
    trial = tried.first(trials.other_starts(run), lambda other: compute_cost(other, -1) < reached)
    kind = "identical units" if run.units > 1 else "dead units"
    return Diagnosis(kind, words.IDENTICAL[run.units > 1], detail, _fix(trial))


def _is_better(run: Training, other: Training) -> bool:
    """Return whether `other` has a lower training RMSE than `run`, and a clearly lower loss."""
    now, then = (compute_rms(compute_final_residuals(r).training) ** 2 for r in (run, other))
    if then < now and (run.model == "logistic") == (other.model == "logistic"):
        now, then = (losses(r, r.path[-1:], r.training)[0] for r in (run, other))
    return bool(then < BETTER * now)


def _identify_cause(run: Training, trial: Trial, seed_count: int) -> tuple[str, str, str]:
    """Return the kind, headline and detail that the better `trial` supports.

    `seed_count` is the number of other seeds that were tried and still left a pattern.
    """
    cause, has_optimum, miss = next(iter(trial.edit)), best(run) is not None, describe.miss(run)
    if cause == "penalty":
        return "held back", words.HELD_BACK, words.TOO_HEAVY
    if cause in ("degree", "model"):
        detail = words.NO_SUCH_SHAPE[run.model if has_optimum else "unknown"]
        return "too simple", words.TOO_SIMPLE[has_optimum], detail.format(degree=run.degree)
    if cause == "units":
        others = words.NOR_OTHER_SEEDS.format(seed_count) if seed_count else ""
        detail = f"{words.TOO_FEW_UNITS.format(run.units)} {others}".strip()
        return "too simple", words.TOO_SIMPLE[False], detail
    stuck = words.STUCK[signs.is_falling(run)]
    is_restart, is_slower = cause in ("seed", "weights"), cause == "lr" and trial.run.lr < run.lr
    if is_restart or is_slower:
        dead, dead_in_trial = (len(signs.dead_units(r, r.path[-1])) for r in (run, trial.run))
        if dead >= MANY_DEAD * run.units and dead_in_trial < dead:
            detail = words.DEAD[run.activation].format(dead, units=run.units)
            return "dead units", words.DEAD_UNITS, detail
        return "stuck", stuck, words.ANOTHER_START.format(miss=miss) if is_restart else words.THROWN
    if cause == "decay":
        return "stuck", words.STUCK[False], words.DECAYED.format(miss=miss)
    # Batches are tried only as a way to afford the steps that were cut.
    if cause in ("steps", "batch") or (not run.decay and signs.is_falling(run, share=0)):
        return "on its way", words.ON_ITS_WAY, words.NOT_YET.format(miss=miss)
    return "stuck", stuck, words.OTHER_METHOD.format(miss=miss)


def _poor_fit(run: Training, tried: Trials) -> Diagnosis:
    """The cause is whichever change takes the pattern away or, failing that, does better."""
    there, falling = best(run) is not None, signs.is_falling(run)
    ways = chain(
        trials.lighter(run),
        () if there else trials.onward(run),
        trials.other_starts(run),
        trials.larger(run),
        trials.longer(run) if falling and not there else (),
    )
    chosen, seed_count = None, 0
    for trial in tried.prudent(ways):
        has_pattern = signs.misses_a_pattern(trial.run)
        seed_count += has_pattern and "seed" in trial.edit
        if _is_better(run, trial.run):
            if not has_pattern:
                chosen = trial
                break
            chosen = chosen or trial
    if chosen:
        return Diagnosis(*_identify_cause(run, chosen, seed_count), chosen.fix())
    detail = words.NOTHING_HELPED.format(len(tried.made), miss=describe.miss(run))
    untried = words.NOTHING_TRIED.format(miss=describe.miss(run))
    return diagnose_restrained(run, tried) or Diagnosis(
        "poor fit", words.POOR_FIT, detail if tried.made else untried
    )


def _unseen(run: Training) -> str:
    """What is known of points that it has not seen."""
    if run.testing:
        squares = compute_final_residuals(run).validation ** 2
        detail = words.ON_HELD_OUT.format(held=describe.miss(run, held=True))
        is_dominated = (
            has_generalisation_gap(run, 0) and 2 * squares.max() > squares.sum() > squares.max()
        )
        return f"{detail} {words.ONE_POINT_DOMINATES}" if is_dominated else detail
    xs = run.training.xs
    if not np.ptp(xs):
        return words.ONE_INPUT.format(x=run.data.x.name)
    if xs.size <= run.path.shape[1] and np.unique(xs).size == xs.size:
        return words.COULD_MEMORISE
    return words.HOLD_SOME_OUT if xs.size > MIN_ROWS_TO_SPLIT else ""


def _is_underfitting(run: Training) -> bool:
    """Return whether the errors have a pattern, which a known optimum nearby leaves too."""
    if (lowest := best(run)) is None:
        return signs.misses_a_pattern(run)
    return (
        gaps(run, lowest)[-1] <= NEARLY_THERE
        and signs.misses_a_pattern(run)
        and signs.misses_a_pattern(run, compute_residuals(run, lowest))
    )


def _calm(run: Training, tried: Trials) -> Diagnosis:
    lowest, step = best(run), signs.find_convergence_step(run)
    if _is_underfitting(run):
        found = _poor_fit(run, tried)
        if found.kind != "poor fit" or step is None:
            return found
    if step is not None:
        said = words.AS_THE_PENALISED if run.penalty else words.AS_THE_BEST[run.on_bowl]
        detail = f"{said} {_unseen(run)}".strip()
        return Diagnosis("converged", words.CONVERGED.format(step=step), detail)
    if lowest is not None:
        return diagnose_progress(run, tried, lowest)
    if np.abs(compute_final_residuals(run).training).max() < THROUGH:
        return Diagnosis("levelled", words.THROUGH_THEM_ALL, _unseen(run))
    detail = f"{words.NO_KNOWN_BEST[run.model == 'network']} {_unseen(run)}".strip()
    if signs.is_falling(run):
        return Diagnosis("learning", words.STILL_LEARNING.format(miss=describe.miss(run)), detail)
    return Diagnosis("levelled", words.LEVELLED.format(miss=describe.miss(run)), detail)


def _diagnose(run: Training) -> Diagnosis:
    if run.obstacle:
        other = Fix(words.USE_TWO_VALUED, {"data": TWO_VALUED_SET, "model": "logistic"})
        wrong_data = run.size and run.model == "logistic" and not run.levels
        return Diagnosis(
            "none", words.NOTHING_TO_TRAIN, run.obstacle, other if wrong_data else None
        )
    if not run.steps:
        return Diagnosis("not begun", words.NOT_BEGUN, words.NO_STEPS)
    tried = Trials(run)
    tests = (_diverging, _separable, _identical, diagnose_overfitting, diagnose_unsettled)
    found = next(filter(None, (test(run, tried) for test in tests)), None) or _calm(run, tried)
    if found.kind != "diverging":
        found = add_validation_size_note(run, found)
    if run.last == run.affordable_steps < run.steps:
        cut_short = run_words.SHORTENED.format(steps=run.last, asked=run.steps)
        return found._replace(detail=f"{found.detail} {cut_short}")
    return found


def diagnose(run: Training) -> Diagnosis:
    """It can take as long as several runs."""
    return run.once("diagnosis", lambda: _diagnose(run))
