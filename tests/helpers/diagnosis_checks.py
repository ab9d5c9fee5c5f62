"""Assertions that hold a diagnosis to its definition in docs/, with no product imports.

Each `check_*` function takes a `ReferenceRun` and the `diagnosis` object of `fit --json`.
"""

import re

import numpy as np

from tests.helpers.diagnosis_oracle import compute_rms

#: The relative allowance at a threshold, for rounding differences between the implementations.
MARGIN = 1.02
SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-", ",")
NUMBER = r"([\d,]*\.?\d+(?:×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?)"
CURED_BY = {
    "held back": {"penalty"},
    "too simple": {"degree", "units", "model"},
    "dead units": {"seed", "weights", "lr"},
}
#: How a sentence about a trial that settles names each setting.
SETTING_PHRASES = {
    "lr": " rate ",
    "decay": " decay ",
    "batch": "batches|every point",
    "steps": "take ",
}


def find_number(pattern, text):
    """Return the number at the `#` of `pattern` in `text`, or None if there is no match."""
    match = re.search(pattern.replace("#", NUMBER), text)
    return match and float(match[1].translate(SUPERSCRIPTS).replace("×10", "e"))


def check_quoted(pattern, text, compute_expected, run, relative=0.006):
    if (quoted := find_number(pattern, text)) is not None:
        expected = compute_expected()
        is_close = abs(quoted - expected) <= relative * expected + 1e-7 * run.ys.std()
        assert is_close, f"'{pattern}' quotes {quoted}, expected {expected}"


def select_late(values):
    return values[-2 * max(2, (len(values) - 1) // 8) :]


def measure_straightness(run):
    """Return the net move of the second half of `run`, divided by its path length."""
    moves = np.diff(run.path[len(run.path) // 2 - 1 :], axis=0)
    return run.measure_distances(moves.sum(axis=0)) / run.measure_distances(moves).sum()


def check_quoted_numbers(run, text):
    """Check each gap and RMSE that a verdict or a fix quotes about `run`."""
    training_rmse, validation_rmse = run.compute_rmse(run.path[-1])
    for pattern in ("miss (?:of|is) #", "(?:misses|training points) by #", "Tried: misses #"):
        check_quoted(pattern, text, lambda: training_rmse, run)
    for pattern in ("held-out points by #", "held out, #", "held-out miss from #"):
        check_quoted(pattern, text, lambda: validation_rmse, run)
    for pattern in ("(?:line is|still|now|starts|typically) # from", "ends # away"):
        check_quoted(pattern, text, run.measure_final_gap, run, 0.06)
    check_quoted("wanders about #", text, lambda: select_late(run.gaps).mean(), run, 0.06)
    if (step := find_number("(?:onverged|arrives) at step #", text)) is not None:
        step = int(step)
        assert run.gaps[step:].max() <= MARGIN * run.tolerance, "outside after its arrival step"
        assert not step or run.gaps[step - 1] > run.tolerance / MARGIN, "arrived earlier"
    if "it converges" in text or "before it leaves" in text:
        assert run.gaps[-11:].max() <= MARGIN * run.tolerance, "the fix does not converge"


def check_divergence(run, kind):
    ratio, first, last = run.rate_over_limit, run.compute_cost(run.path[0]), run.costs[-1]
    if ratio is not None and abs(ratio - 1) > 1e-6:
        assert (kind == "diverging") == (ratio > 1), f"the rate is {ratio} times the limit"
    elif kind in ("diverging", "climbed"):
        assert last > (100 if kind == "diverging" else 1) * first, "the cost has not grown"
    elif run.model != "line":
        assert last < 102 * first + 0.01 or last < run.costs[run.steps // 2], "it diverges"


def check_arrival(run, kind):
    """Check the verdicts that compare `run` with its known optimum, in both directions."""
    is_inside, is_outside = run.gaps <= run.tolerance / MARGIN, run.gaps > run.tolerance * MARGIN
    is_plain_line = run.model == "line" and run.optimiser == "plain" and run.rate_over_limit
    window = 1 if is_plain_line else 11
    if kind in ("converged", "passing"):
        assert not is_outside[-window if kind == "converged" else -1 :].any(), "it ends outside"
    if is_inside[-window:].all() and run.steps >= window:
        allowed = {"converged", "overfitting", "too simple", "held back", "restrained"}
        if run.model == "line":
            allowed = {"converged", "overshooting" if is_plain_line else "left"}
            allowed |= {"passing"} if run.optimiser == "rmsprop" else set()
        assert kind in allowed, "it has converged"
    if kind in ("on its way", "short", "stuck", "slow", "crawling", "restless"):
        assert not is_inside[-1], "it ends inside"

    def has_left(inside, factor):
        starts = np.flatnonzero(np.convolve(inside, np.ones(11))[10:] == 11)
        return starts.size and run.gaps[starts[0] :].max() > factor * run.tolerance

    if kind == "left":
        assert has_left(~is_outside, 10 / MARGIN), "it never arrived, or never left"
    elif is_outside[-1] and has_left(is_inside, 10 * MARGIN) and not run.rate_over_limit:
        assert kind in ("overfitting", "diverging"), "it arrived and left"


def check_forecast(run, kind, text):
    """Run the method to the step limit, to see whether it arrives."""
    is_too_slow = "will not arrive" in text
    if is_too_slow and kind == "on its way":
        assert "At this rate it needs" in text, "it is both on its way and too slow"
    is_on_its_way = kind == "on its way" and not is_too_slow
    if not run.steps or not (is_on_its_way or is_too_slow or (run.decay and kind == "stuck")):
        return
    is_estimated = not run.is_quadratic and run.is_training.sum() > 2_000
    if is_on_its_way and not run.decay and (is_estimated or "swing back" in text):
        return
    longest = run.run_until_arrival()
    gaps = longest.measure_distances(longest.path - run.optimum)
    last_move = longest.measure_distances(longest.path[-1] - longest.path[-2])
    if is_on_its_way:
        is_tied = run.compute_cost(longest.path[-1]) <= run.compute_cost(run.optimum) * (1 + 1e-8)
        has_arrived = gaps.min() <= MARGIN * run.tolerance or gaps[-1] < 20 * last_move
        assert has_arrived or is_tied, "it never arrives"
    else:
        assert gaps.min() > run.tolerance / MARGIN, "it arrives"
        check_quoted("10,000 it is #", text, longest.measure_final_gap, run, 0.06)


def check_motion(run, kind, text):
    """Check what a verdict says about how a run with a known optimum moves."""
    late_count = len(select_late(run.gaps))
    late, earlier = run.gaps[-late_count:], run.gaps[-2 * late_count : -late_count]
    if kind == "hovering":
        assert run.batch, "there are no batches"
    if kind in ("hovering", "hopping", "swinging") or "to and fro" in text:
        assert measure_straightness(run) < 0.75, "it moves in one direction"
    if kind == "hovering" and "batch pulls" in text and run.steps <= 1000:
        full_batch = run.load_trial({"batch": None})
        full_batch.optimum = run.optimum
        is_nearer = min(select_late(full_batch.gaps).mean(), full_batch.gaps[-1]) < 0.8 * late.max()
        assert is_nearer or measure_straightness(full_batch) > 0.3, "batches are not the cause"
    if kind == "swinging":
        assert run.optimiser in ("momentum", "adam"), "it has no velocity"
    if kind == "overshooting":
        assert run.rate_over_limit < 1, "the rate is over the limit"
        assert run.optimiser != "plain" or run.rate_over_limit > 0.5, "it does not overshoot"
    if kind == "crawling":
        assert run.curvatures[-1] > 25 * run.curvatures[0], "there is no valley"
    if kind == "slow":
        last_move = run.measure_distances(np.diff(run.path[-late_count - 1 :], axis=0)).mean()
        assert run.gaps[-1] * MARGIN > 1000 * last_move, "it needs under 1,000 more steps"
    if kind == "stuck":
        assert run.decay or run.optimiser == "adagrad", "its rate does not shrink"
    if kind == "on its way" and run.steps and "swing back" not in text:
        if run.steps < 8:
            is_nearer = run.costs[-1] <= run.costs[0] or run.gaps[-1] < run.gaps[-2]
        else:
            costs = run.costs[-2 * late_count :].reshape(2, -1).mean(axis=1)
            is_nearer = (
                late.mean() < earlier.mean()
                or costs[1] <= costs[0]
                or late.argmin() == late_count - 1
            )
        assert is_nearer, "it is not getting nearer"


def check_cost_trend(run, kind, text):
    """Check what a verdict beyond the line says about the cost, using every step's."""
    costs, late = run.costs, run.costs[3 * run.steps // 4 :]
    threshold = 0.1 * costs.min() + 1e-3
    if kind == "restless" and "to and fro" not in text:
        rise = max(costs[-1] - costs.min(), 2 * (late - np.minimum.accumulate(late)).max())
        assert rise * MARGIN > threshold, "the cost falls steadily"
    if kind in ("learning", "levelled"):
        quarters = costs[np.arange(4) * run.steps // 4]
        assert costs[-1] < MARGIN * (1.1 * quarters.min() + 1e-3), "the cost has climbed"
        if "passes through" in text:
            errors = run.compute_errors(run.path[-1])[run.is_training]
            assert np.abs(errors).max() < 1.1e-3 * run.y_scale, "it misses a training point"
        elif late[0] > 1e-6 and abs(late[-1] / late[0] - 0.98) > 1e-4:
            assert (kind == "learning") == (late[-1] < 0.98 * late[0]), "the wrong trend"


def can_interpolate(run):
    return run.model == "polynomial" and run.degree + 1 >= run.is_training.sum()


def check_validation_size_note(run, text):
    training_rmse, validation_rmse = run.compute_rmse(run.path[-1])
    row_count, has_note = run.is_validation.sum(), "held out: too few" in text
    if not 0 < row_count < 5:
        assert not has_note, "the held-out rows are not few"
        return
    ratio = validation_rmse**2 / max(1.5 * training_rmse**2, 1e-6 * run.y_scale**2)
    assert ratio * MARGIN > 1 if has_note else ratio < MARGIN, "the note on few held-out rows"


def has_lower_validation_error(run, simpler_errors, margin):
    """Return whether the overfitting criteria hold, by deleting each validation row in turn."""
    squares = run.compute_errors(run.path[-1]) ** 2
    ours, theirs = squares[run.is_validation], simpler_errors[run.is_validation] ** 2
    training_mse = squares[run.is_training].mean()
    interpolates = can_interpolate(run)
    if ours.size < 2 and not interpolates:
        return False
    if compute_rms(simpler_errors[run.is_training]) ** 2 * margin < training_mse:
        return False
    ratio = 0.95 if interpolates else 0.8
    floor = max(1.5 * training_mse, 1e-6 * run.y_scale**2)
    subsets = [[]] if interpolates else range(ours.size)
    return all(
        np.delete(ours, row).mean() * margin > floor
        and np.delete(theirs, row).mean() < ratio * margin * np.delete(ours, row).mean()
        for row in (np.array(rows, int) for rows in subsets)
    )


def compute_exact_errors(run, **changes):
    other = run.replace(**changes)
    is_logistic = run.model == "logistic"
    return other.compute_errors(other.optimum if is_logistic else other.solve_least_squares())


def compute_named_errors(run, text):
    """Return the errors of the simpler fit that an overfitting verdict names."""
    if (step := find_number("(?:At|Since) step #", text)) is not None:
        return run.compute_errors(run.path[int(step)])
    if units := find_number("units cut to #", text):
        changes = {"units": int(units)}
    elif degree := find_number("of degree #", text):
        changes = {"degree": int(degree)}
    else:
        changes = {"penalty": find_number("penalty of #", text)}
    assert None not in changes.values(), "it names no simpler fit"
    if run.model != "network":
        return compute_exact_errors(run, **changes)
    trial = run.load_trial(changes)
    return trial.compute_errors(trial.path[-1])


def has_pattern(run, errors, threshold):
    """Return whether the training errors of neighbouring rows correlate above `threshold`."""
    xs, errors = run.xs[run.is_training], errors[run.is_training]
    ordered = errors[np.lexsort((np.random.RandomState(0).random(xs.size), xs))]
    correlation = ordered[1:] @ ordered[:-1] / (ordered @ ordered)
    is_visible = compute_rms(errors) > 0.05 * run.y_scale * threshold
    return is_visible and correlation > threshold * max(0.2, 2.5 / np.sqrt(xs.size))


def check_overfitting(run, kind, text):
    def compute_validation_rmse(errors):
        return compute_rms(errors[run.is_validation])

    if kind == "overfitting":
        errors = compute_named_errors(run, text)
        assert has_lower_validation_error(run, errors, MARGIN), (
            "the simpler fit is not robustly better"
        )
        check_quoted("by only #", text, lambda: compute_validation_rmse(errors), run)
    elif run.holdout and run.model == "polynomial":
        fits = [compute_exact_errors(run, degree=degree) for degree in range(1, 13)]
        higher = min(map(compute_validation_rmse, fits[run.degree :]), default=np.inf)
        assert not any(
            has_lower_validation_error(run, errors, 1 / MARGIN)
            and (can_interpolate(run) or compute_validation_rmse(errors) * MARGIN < higher)
            for errors in fits[: run.degree - 1]
        ), "it overfits"
    elif run.holdout and kind in ("converged", "learning", "levelled"):
        if run.model == "logistic":
            penalties = [penalty for penalty in (1e-4, 1e-3, 0.01, 0.1) if penalty > run.penalty]
            fits = [compute_exact_errors(run, penalty=penalty) for penalty in penalties]
        else:
            fits = [min(map(run.compute_errors, run.path), key=compute_validation_rmse)]
        # The network's best stop goes by its own loss, which is the RMSE's only if it is squared.
        if run.loss in ("squared", "log"):
            assert not any(has_lower_validation_error(run, fit, 1 / MARGIN) for fit in fits), (
                "it overfits"
            )


def count_dead_units(run):
    rates = run.compute_activations(run.path[-1], run.z[run.is_training])[1]
    return (rates.max(axis=0) < 1e-3).sum()


def check_cause(run, diagnosis, trial):
    """Check that `trial`, the run with the fix applied, supports the cause that is named."""
    kind, text = diagnosis["kind"], diagnosis["text"]
    changed = {key for key, value in trial.settings.items() if value != run.settings[key]}
    if kind in CURED_BY and "weight at 0" not in text:
        assert changed & CURED_BY[kind], f"the trial changed only {changed}"
        rmse, trial_rmse = (each.compute_rmse(each.path[-1])[0] for each in (run, trial))
        assert trial_rmse < rmse, "the trial fits no better"
        if kind == "dead units":
            assert count_dead_units(trial) < count_dead_units(run), "the trial revives no unit"
    if "it settles" in text.lower():
        named = {key for key, phrase in SETTING_PHRASES.items() if re.search(phrase, text)}
        assert changed == named, f"the sentence names {named}, but the trial changed {changed}"
    if "lower rate it settles" in text:
        assert trial.lr < run.lr and trial.costs[-1] <= MARGIN * run.costs[-1], "no calmer"
    if "swing back" in text:
        assert trial.steps > run.steps and trial.costs[-1] <= run.costs[-1], "no recovery"


def check_curve(run, kind, text):
    check_validation_size_note(run, text)
    if run.model == "logistic":
        assert (kind == "separable") == (run.is_separable and not run.penalty), "separability"
    is_symmetric = run.model == "network" and run.weights != "random" and run.units > 1
    if kind == "identical units" or is_symmetric:
        spread = np.ptp(run.path[-1, :-1].reshape(3, -1), axis=1).max()
        assert (kind == "identical units") == (spread < 1e-5), "the units' symmetry"
    if kind in ("separable", "identical units") or "weight at 0" in text:
        return
    if kind == "dead units":
        assert count_dead_units(run) == find_number("# units? of", text) >= run.units / 4, "count"
    if "Even the" in text or "even the best" in text:
        assert run.compute_rmse(run.optimum)[0] > 0.049 * run.y_scale, "the optimum fits"
    if kind in ("learning", "levelled"):
        assert not has_pattern(run, run.compute_errors(run.path[-1]), MARGIN), "it underfits"
    if kind == "restrained":
        assert find_number("miss from .+? to #", text) >= find_number("miss from #", text), (
            "no worse"
        )
    check_overfitting(run, kind, text)
    check_cost_trend(run, kind, text)


def check_verdict(run, diagnosis):
    """Raise an AssertionError unless `diagnosis` is true of `run`."""
    kind, text = diagnosis["kind"], diagnosis["text"]
    assert (kind == "not begun") == (run.model != "line" and not run.steps), "the step count"
    if kind == "not begun":
        return
    if len(run.path) <= run.steps:
        assert kind == "diverging", "it overflowed"
        return
    check_divergence(run, kind)
    if kind in ("diverging", "bouncing"):
        return
    if run.model != "line":
        check_curve(run, kind, text)
    if run.optimum is None:
        assert kind not in ("converged", "passing", "left", "hovering"), "no optimum is known"
    else:
        check_arrival(run, kind)
        check_motion(run, kind, text)
        check_forecast(run, kind, text)
    check_quoted_numbers(run, text)
