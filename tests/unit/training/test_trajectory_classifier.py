"""Check seeded verdicts against a reference run that is longer, or lacks the named cause."""

import math
from collections import Counter

import numpy as np
import pytest

from core.optimisers import OPTIMISERS
from lab.datasets.dataset import Column, Dataset
from lab.runs import words
from lab.runs.diagnosis import diagnose
from lab.runs.experiment import Experiment
from lab.runs.trend import trend
from lab.runs.tuning import rate_range
from tests.helpers import reference_optimizers
from tests.helpers.diagnosis_templates import find_fields, parse_quantity
from tests.helpers.sweeps import sample_cases

CASE_COUNT, CHUNK_SIZE = 3000, 250
FIX_CASE_COUNT, FIX_CHUNK_SIZE = 600, 100
#: The convergence tolerance in sds of y, plus 1% for rounding differences between the two runs.
TOLERANCE = 1.01e-4


def generate_run(seed):
    rng = np.random.default_rng(seed)

    def choose_option(*options):
        return options[rng.integers(len(options))]

    unit = rng.normal(size=choose_option(5, 9, 21, 40))
    xs = (unit + choose_option(0, 1, 4)) * choose_option(0.1, 1, 30)
    ys = (2 * unit + choose_option(0, 5) + rng.standard_t(3, unit.size)) * choose_option(
        0.01, 1, 1e4
    )
    run = Experiment(
        Dataset("Seeded", Column("x"), Column("y"), xs, ys),
        standardised=choose_option(True, True, False),
        steps=choose_option(20, 60, 100, 250),
        loss=choose_option("squared", "squared", "absolute", "huber"),
        optimiser=choose_option(*OPTIMISERS),
        beta=choose_option(0.3, 0.8, 0.9, 0.97),
        batch=choose_option(None, None, None, 1, 4),
        seed=seed,
        decay=choose_option(0, 0, 0, 0.02, 2),
    )
    run = run.with_settings(lr=rate_range(run)[1] * 10 ** rng.uniform(choose_option(-2.5, -5), 0))
    return run.with_settings(batch=2) if run.is_taught_case else run


def select_late(values):
    return values[-max(4, len(values) // 4) :]


def measure_straightness(run, path):
    """Return the net move of the predictions in the second half, divided by its path length."""
    ws, bs = np.diff(path[len(path) // 2 :], axis=0).T
    moves = np.outer(ws, reference_optimizers.get_inputs(run)[0]) + bs[:, None]
    return np.linalg.norm(moves.sum(axis=0)) / np.linalg.norm(moves, axis=1).sum()


def is_stalled_by_decay(run):
    """Return whether the full-batch run of 10,000 steps never arrives, and less decay ends closer.

    A decay can help within the run's own steps and still prevent its arrival.
    """

    def compute_gaps(decay):
        return reference_optimizers.compute_gaps(
            run, reference_optimizers.compute_path(run, 10_000, batch=None, decay=decay)
        )

    gaps = compute_gaps(run.decay)
    final_gaps = (compute_gaps(run.decay * factor)[-1] for factor in (0, 0.01, 0.1))
    return gaps.min() > TOLERANCE and any(gap < gaps[-1] / 2 for gap in final_gaps)


def is_verdict_confirmed(kind, run):
    """Return whether a reference run of four times the length confirms the verdict `kind`."""
    step_count = run.steps
    longer = reference_optimizers.compute_path(run, 4 * step_count)
    gaps, losses = (
        reference_optimizers.compute_gaps(run, longer),
        reference_optimizers.compute_losses(run, longer),
    )
    recorded_gaps, is_oscillating = (
        gaps[: step_count + 1],
        measure_straightness(run, longer[: step_count + 1]) < 0.6,
    )
    has_converged = select_late(gaps).max() <= TOLERANCE
    if run.optimiser == "rmsprop" and recorded_gaps.min() < 1e-12:
        return kind != "converged" or has_converged  # Rounding decides when it leaves the optimum.
    match kind:
        case "converged":
            return recorded_gaps[-10:].max() <= TOLERANCE and (
                run.optimiser == "adam" or select_late(gaps).max() < 2 * TOLERANCE
            )
        case "passing":
            return recorded_gaps[-1] <= TOLERANCE
        case "left":
            stayed = np.convolve(recorded_gaps <= TOLERANCE, np.ones(11), "valid") == 11
            return stayed.any() and recorded_gaps[stayed.argmax() :].max() > 2 * TOLERANCE
        case "diverging":
            return gaps[-1] > recorded_gaps[-1] or gaps[-1] == np.inf
        case "climbed":
            return losses[step_count] > losses[0]
        case "hovering":  # The full-batch run ends closer, or does not oscillate.
            full_batch_path = reference_optimizers.compute_path(run, batch=None)
            closer = (
                select_late(reference_optimizers.compute_gaps(run, full_batch_path)).mean()
                < 0.8 * select_late(recorded_gaps).mean()
            )
            return (
                is_oscillating
                and not has_converged
                and (closer or measure_straightness(run, full_batch_path) > 0.4)
            )
        case "hopping":
            return is_oscillating and (
                not has_converged or run.decay > 0 or run.optimiser == "adagrad"
            )
        case "swinging" | "overshooting":
            return is_oscillating and (
                run.limit is None or select_late(gaps).max() < select_late(recorded_gaps).max()
            )
        case "crawling":
            return (
                not run.standardised
                and gaps[step_count : step_count + step_count // 4].max() > TOLERANCE
            )
        case "slow":
            faster_gaps = reference_optimizers.compute_gaps(
                run, reference_optimizers.compute_path(run, lr=3 * run.lr)
            )
            return (
                gaps[: step_count + 200].min() > TOLERANCE and faster_gaps[-1] < recorded_gaps[-1]
            )
        case "stuck":
            without_shrinkage = {"decay": 0} if run.decay else {"optimiser": "rmsprop"}
            is_closer = (
                reference_optimizers.compute_gaps(
                    run, reference_optimizers.compute_path(run, **without_shrinkage)
                ).min()
                < recorded_gaps[-1]
            )
            return gaps.min() > TOLERANCE and (is_closer or is_stalled_by_decay(run))
        case "on its way":
            return (
                losses[step_count + 1 :].min() < losses[step_count]
                and recorded_gaps[-1] > TOLERANCE / 1.02
            )
        case "short":
            return recorded_gaps[-1] > TOLERANCE


def parametrize_seeds(sample_size, case_count, chunk_size):
    """Parametrize `seeds` with the first `sample_size`, and each chunk under -m exhaustive."""
    chunks = [
        pytest.param(range(first, first + chunk_size), id=str(first), marks=pytest.mark.exhaustive)
        for first in range(0, case_count, chunk_size)
    ]
    return pytest.mark.parametrize(
        "seeds", [pytest.param(range(sample_size), id="sample"), *chunks]
    )


@parametrize_seeds(25, CASE_COUNT, CHUNK_SIZE)
def test_verdicts_match_reference_runs(seeds):
    runs = map(generate_run, seeds)
    with np.errstate(all="ignore"):
        unconfirmed = {
            run.seed: kind for run in runs if not is_verdict_confirmed(kind := trend(run), run)
        }
    # These three verdicts share continuous boundaries, so a borderline run can be on either side.
    assert set(unconfirmed.values()) <= {"on its way", "swinging", "hovering"}, unconfirmed
    assert len(unconfirmed) <= math.ceil(3 * len(seeds) / CHUNK_SIZE), unconfirmed


@pytest.mark.exhaustive
def test_seeds_cover_common_verdicts_and_few_are_unclassified():
    counts = Counter(trend(generate_run(seed)) for seed in range(CASE_COUNT))
    common = "converged left diverging climbed hovering hopping swinging crawling slow stuck"
    assert min(counts[kind] for kind in common.split()) >= 5
    assert counts["short"] < CASE_COUNT / 50


@parametrize_seeds(12, FIX_CASE_COUNT, FIX_CHUNK_SIZE)
def test_fixes_give_promised_outcome(seeds):
    fix_count = 0
    for run in map(generate_run, seeds):
        diagnosis = diagnose(run)
        if not diagnosis.fix:
            continue
        fix_count += 1
        fixed = run.with_settings(**diagnosis.fix.settings)
        before, after = (
            reference_optimizers.compute_gaps(one, reference_optimizers.compute_path(one))
            for one in (run, fixed)
        )
        if arrival := find_fields(words.TRIED_ARRIVES, diagnosis.fix.tried):
            assert after[int(parse_quantity(arrival["step"])) :].max() <= TOLERANCE, run.seed
        elif diagnosis.fix.tried == words.TRIED_STOPS:
            assert after[-1] <= TOLERANCE, run.seed
        else:
            assert 1.5 * select_late(after).mean() < select_late(before).mean(), run.seed
    assert fix_count > 0.7 * len(seeds)


@pytest.mark.parametrize("seed", sample_cases(range(40), 3))
def test_momentum_diverges_only_over_stability_limit(seed):
    data = generate_run(seed)
    run = Experiment(data.data, (), data.standardised, optimiser="momentum", beta=data.beta)
    under, over = (
        reference_optimizers.compute_gaps(
            run, reference_optimizers.compute_path(run, 1500, lr=run.limit * k)
        )
        for k in (0.99, 1.01)
    )
    assert under[-1] < under[0] < over[-1] / 1000
    assert diagnose(run.with_settings(lr=run.limit)).kind == "bouncing"
