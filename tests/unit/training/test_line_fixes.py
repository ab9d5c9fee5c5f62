"""The order in which fixes of a line's run are tried, and the criteria for offering one."""

import numpy as np
import pytest

from lab.runs import fixes, words
from tests.helpers.diagnosis_cases import make_experiment, make_scripted_experiment, parse_case


# Each candidate is given by the settings that it changes. "tune" is a search for the rate.
@pytest.mark.parametrize(
    ("options", "kind", "expected"),
    [
        ("optimiser=adam", "slow", "tune"),
        *(("optimiser=adam", kind, "longer | tune") for kind in ("on its way", "passing", "short")),
        ("optimiser=adam steps=300", "on its way", "tune"),
        ("optimiser=momentum", "overshooting", "longer | tune"),
        ("optimiser=momentum", "swinging", "longer | tune"),
        ("optimiser=adam", "swinging", "longer | decay | decay tune | tune"),
        ("optimiser=adam", "hopping", "decay | decay tune | tune"),
        ("batch=4", "hovering", "decay | decay tune | tune | batch tune"),
        ("decay=1", "stuck", "decay | tune | decay tune"),
        ("optimiser=adagrad", "stuck", "tune"),
        ("optimiser=adam standardised=false", "crawling", "standardised tune | tune"),
        ("optimiser=adam standardised=false", "slow", "tune | standardised tune"),
        ("loss=absolute", "climbed", "standardised decay tune | tune"),
        *(("loss=absolute steps=300", kind, "tune") for kind in ("passing", "slow", "stuck")),
    ],
)
def test_candidate_order(monkeypatch, options, kind, expected):
    monkeypatch.setattr(fixes, "starting_rate", lambda trial: trial.steps)
    run = make_experiment(**parse_case(f"plant {options}")[1])
    *candidates, last_resort = fixes._options(run, kind, 300)
    names = [" ".join(candidate).replace("lr", "tune") or "longer" for candidate in candidates]
    assert " | ".join(names) == expected
    decay = 0 if run.optimiser == "momentum" else max(0.1, run.decay)
    assert last_resort == {"standardised": True, "start": (0, 0), "decay": decay, "lr": 300}


def make_path(*segments, **settings):
    """Return an Adam run whose gap is constant in each (gap, step count) of `segments`."""
    biases = np.repeat(*zip(*segments, strict=True))
    return make_scripted_experiment(biases, **{"optimiser": "adam"} | settings)


def describe_arrival(steps, arrival_step):
    return steps, words.TRIED_ARRIVES.format(step=arrival_step)


@pytest.mark.parametrize(
    ("trial", "expected"),
    [
        (make_path((9, 10), (0, 91)), describe_arrival(20, 10)),
        (make_path((9, 11), (0, 90)), describe_arrival(30, 11)),
        (make_path((9, 89), (0, 12)), describe_arrival(100, 89)),
        (make_path((9, 90), (0, 11)), None),
        (make_path((9, 10), (0, 40), (1, 1), (0, 50)), None),
        (
            make_path((9, 10), (0, 40), (1, 1), (0, 50), optimiser="momentum"),
            describe_arrival(20, 10),
        ),
        (make_path((9, 10), (0, 91), optimiser="momentum", lr=5), None),
        (make_path((9, 10), (0.001, 91)), None),
    ],
)
def test_trial_must_stay_converged_for_ten_steps(trial, expected):
    assert fixes._outcome(make_path((9, 21)), trial, must_arrive=True) == expected


@pytest.mark.parametrize(
    ("run", "initial_gap", "final_gap", "is_offered"),
    [
        (make_path((3, 21)), 90, 0.99, True),
        (make_path((3, 21)), 90, 1.01, False),
        # After a run that diverged, the trial must also end far closer than it started.
        (make_path((1e6, 21)), 9, 0.99, True),
        (make_path((1e6, 21)), 9, 1.01, False),
        (make_path((1e6, 21)), 0.5, 0.11, True),
        (make_path((9, 20), (0.4, 1)), 90, 0.5, False),
    ],
)
def test_unconverged_trial_must_end_three_times_closer(run, initial_gap, final_gap, is_offered):
    trial = make_path((initial_gap, 1), (final_gap, 100))
    expected = (100, words.TRIED_ENDS.format(gap=final_gap)) if is_offered else None
    assert fixes._outcome(run, trial, must_arrive=False) == expected


@pytest.mark.parametrize(
    ("late_gap", "decay", "expected"),
    [(0.31, 0, {"decay": 0.03}), (0.29, 0, {"steps": 15}), (0.31, 0.03, {"steps": 15})],
)
def test_run_that_left_gets_decay_only_if_three_times_closer(late_gap, decay, expected):
    # The trial barely moves from its start, so its gap stays 0.1.
    run = make_path((1, 5), (0, 11), (late_gap, 20), start=(0, 0.1), lr=1e-9, decay=decay)
    assert fixes.for_any_other(run, "left").settings == expected


@pytest.mark.parametrize(("trial_count", "is_found"), [(1, False), (2, True)])
def test_search_ends_when_row_budget_is_spent(monkeypatch, trial_count, is_found):
    monkeypatch.setattr(fixes, "ROW_STEPS", trial_count * 300 * 5000)
    run = make_experiment(optimiser="momentum", lr=1e-6)
    assert (fixes.for_any_other(run, "short") is not None) == is_found
