"""One directed case for each verdict, sentence and fix of a line that is diagnosed by its path.

The audit's oracle checks that each verdict meets its definition and that each fix does as stated.
"""

import numpy as np
import pytest

from lab.runs import words
from lab.runs.diagnosis import diagnose
from lab.runs.experiment import METHOD
from lab.runs.fixes import for_any_other
from tests.helpers import diagnosis_checks as checks
from tests.helpers.diagnosis_audit import DEFAULTS, RecordedRun
from tests.helpers.diagnosis_cases import UNIT_DATA, make_experiment, parse_case, parse_table
from tests.helpers.diagnosis_templates import find_fields, parse_message, parse_quantity

#: Each row: the run | its kind | its templates | the settings its fix changes | the outcome.
CASES = """
flats optimiser=momentum steps=300 | converged | CONVERGED STAYS_TO_THE_END | |
flats optimiser=adam lr=10000 steps=250 | converged | CONVERGED STAYS_TO_THE_END MAY_LEAVE | |
plant optimiser=momentum loss=absolute decay=0.0005 lr=0.007 | converged
    | CONVERGED ANOTHER_BEST | |
flats optimiser=rmsprop steps=50 lr=10000 | passing | PASSING WILL_HOP | |
flats optimiser=momentum steps=195 | passing | PASSING TOO_LATE | steps | ARRIVES
plant optimiser=rmsprop standardised=false steps=300 lr=0.5 | left
    | LEFT WAS_THERE SIZE_SHRANK NOW_HOPS | decay | ARRIVES
plant optimiser=adam loss=absolute lr=0.3 | left | LEFT WAS_THERE CAME_BACK | steps | STOPS
plant optimiser=adam loss=absolute lr=0.3 steps=37 | left | LEFT WAS_THERE NOW_AWAY
    | decay | ARRIVES
plant optimiser=momentum lr=3 | diverging | DIVERGING MOMENTUM_OVER | lr steps | ARRIVES
plant optimiser=momentum lr=900 | diverging | DIVERGING MOMENTUM_OVER OVERFLOWED
    | lr steps | ARRIVES
plant optimiser=momentum lr=1.9 | bouncing | BOUNCING MOMENTUM_ON_THE_LIMIT | lr steps | ARRIVES
flats standardised=false batch=4 lr=0.0004 | diverging
    | DIVERGING LOSS_CLIMBED OVER_EVEN_THE_FULL_LIMIT | lr steps | ENDS
flats decay=0.001 lr=900 | diverging | DIVERGING OVERFLOWED BEGAN_OVER | lr steps | ARRIVES
flats batch=1 lr=0.6 | diverging | DIVERGING LOSS_CLIMBED BATCH_IS_STEEPER | lr steps | WANDERS
flats steps=50 decay=0.0005 lr=3 | climbed | CLIMBED LOSS_CLIMBED BEGAN_OVER | lr steps | ARRIVES
plant optimiser=adagrad steps=1 lr=50 | climbed | CLIMBED LOSS_CLIMBED OVERSHOT | lr steps | ARRIVES
flats batch=4 | hovering | HOVERING NOISE:False | decay steps | WANDERS
plant batch=1 decay=0.02 | hovering | HOVERING NOISE:True | decay steps | WANDERS
flats loss=absolute steps=300 lr=1000000 | hopping | HOPPING:False HOPS HOPS_BY_SIGN
    | lr decay steps | ENDS
plant optimiser=rmsprop loss=huber lr=2 | hopping | HOPPING:False HOPS HOPS_BY_SIZE
    | decay | ARRIVES
flats loss=huber lr=5 | hopping | HOPPING:False HOPS HOPS_BY_RATE | decay | ARRIVES
flats optimiser=adagrad loss=absolute standardised=false steps=20 batch=1 lr=10000 | hopping
    | HOPPING:True HOPS HOPS_BY_SIGN NOT_THE_BATCHES | standardised lr decay steps | WANDERS
flats optimiser=momentum | swinging | SWINGING SWINGS:True | steps | ARRIVES
flats optimiser=adam loss=huber lr=200000 | swinging | SWINGING SWINGS:False | decay steps | ARRIVES
study optimiser=adam steps=50 batch=4 decay=0.02 lr=100 | swinging
    | SWINGING SWINGS:False NOT_THE_BATCHES | steps | WANDERS
flats optimiser=momentum lr=1.89 | overshooting | OVERSHOOTING UNDER_THE_LIMIT | steps | ARRIVES
flats optimiser=adagrad standardised=false decay=0.02 lr=800000 | crawling
    | CRAWLING ALONG_THE_VALLEY | standardised lr | ARRIVES
study optimiser=adagrad standardised=false steps=50 lr=0.05 | slow | SLOW SLOW_BY_SIZE TO_GO
    | lr steps | ARRIVES
flats loss=absolute | slow | SLOW SLOW_BY_LOSS TO_GO | lr steps | ENDS
flats optimiser=adagrad lr=2000 steps=1000 | stuck | STUCK SHRUNK SHRUNK_BY_TOTAL | lr | ARRIVES
plant steps=300 batch=1 decay=2 lr=0.02 | stuck | STUCK SHRUNK SHRUNK_BY_DECAY
    | decay steps | WANDERS
plant standardised=false decay=0.02 lr=0.001 | stuck
    | STUCK NOW_AWAY FORECAST:False SHRUNK_BY_DECAY | decay steps | ENDS
flats steps=5 batch=4 decay=2 lr=0.002 | stuck | STUCK NOW_AWAY FORECAST:True SHRUNK_BY_DECAY
    | lr steps | WANDERS
flats optimiser=adagrad loss=huber steps=50 lr=40000 | on its way | ON_ITS_WAY NEARING
    | steps | ARRIVES
plant steps=5 decay=2 lr=2 | on its way | ON_ITS_WAY NEARING | steps | ARRIVES
study optimiser=rmsprop standardised=false lr=1 | on its way | ON_ITS_WAY NEARING | lr steps | ENDS
study optimiser=adam steps=0 | on its way | NOT_BEGUN STARTS_AWAY | lr steps | ARRIVES
study steps=5 batch=4 decay=0.0005 lr=0.0001 | short | SHORT NEARING | lr steps | WANDERS
outlier optimiser=adam steps=20 decay=2 lr=800000 | short | SHORT NEARING | steps | ARRIVES
flats optimiser=momentum lr=0.00001 | short | SHORT NEARING OVER_STEP_LIMIT | lr steps | ARRIVES
"""
ROWS = parse_table(CASES)


def build_reference(run):
    """Return the oracle for `run`, on its recorded path, because rounding can change a replay."""
    settings = {key: getattr(run, key) for key in (*METHOD, "lr", "steps", "standardised")}
    reference = RecordedRun(run.data.xs, run.data.ys, DEFAULTS | settings | {"model": "line"})
    reference.path = run.path.parameters
    if run.loss == "absolute":  # Several lines can tie. test_best_line.py checks this one.
        reference.optimum = np.array(run.best)
    return reference


def find_first_stay(reference):
    is_inside = reference.gaps <= reference.tolerance
    return int(np.argmax(np.convolve(is_inside, np.ones(11))[10:] == 11))


def compute_quoted_values(reference):
    """Return the true value of each template field that the audit does not check."""
    gaps, path, step_count = reference.gaps, reference.path, len(reference.path) - 1
    moves = reference.measure_distances(np.diff(path, axis=0, append=path[-1:]))
    late_move = checks.select_late(moves[:-1]).mean() if step_count else 0
    first_stay = find_first_stay(reference)
    last_stay = np.flatnonzero(gaps > reference.tolerance)[-1] + 1
    limit = 2 / reference.curvatures[-1] * (1 + reference.beta * (reference.optimiser != "plain"))
    bias_move = abs(path[-1, 1] - path[max(0, step_count - 1), 1])
    exact = {
        "WILL_HOP.step TOO_LATE.step CAME_BACK.step": last_stay,
        "WAS_THERE.step": first_stay,
        "WAS_THERE.furthest": first_stay + gaps[first_stay:].argmax(),
        "OVERFLOWED.step NEARING.n LOSS_CLIMBED.n NOT_THE_BATCHES.step": step_count,
        "FORECAST.step OVER_STEP_LIMIT.steps": 10_000,
    }
    three_digits = {
        "MOMENTUM_OVER.limit BEGAN_OVER.limit BATCH_IS_STEEPER.limit": limit,
        "OVER_EVEN_THE_FULL_LIMIT.limit": limit,
        "MOMENTUM_OVER.times": reference.lr / limit,
        "LOSS_CLIMBED.then": reference.costs[0],
        "LOSS_CLIMBED.now": reference.costs[-1],
    }
    two_digits = {
        "WAS_THERE.gap": gaps[first_stay:].max(),
        "HOPS.hop NOW_HOPS.hop SHRUNK.last": late_move,
        "SHRUNK.first": moves[0],
        "SHRUNK.gap": gaps[-1],
        "SWINGS.gap": checks.select_late(gaps).max(),
        "TO_GO.moved": bias_move,
        "TO_GO.left": abs(path[-1, 1] - reference.optimum[1]),
    }
    return {
        field: pytest.approx(value, rel=tolerance)
        for group, tolerance in ((exact, 0), (three_digits, 0.005), (two_digits, 0.05))
        for fields, value in group.items()
        for field in fields.split()
    }


@pytest.mark.parametrize(
    ("case", "kind", "templates", "fix_keys", "outcome"), ROWS, ids=[row[0] for row in ROWS]
)
@np.errstate(all="ignore")
def test_verdict_message_and_fix(case, kind, templates, fix_keys, outcome):
    data, settings = parse_case(case)
    run = make_experiment(data, **settings)
    diagnosis, reference = diagnose(run), build_reference(run)
    assert diagnosis.kind == kind
    checks.check_verdict(reference, {"kind": kind, "text": diagnosis.text})
    quoted = parse_message(diagnosis.text, templates, words)
    expected = compute_quoted_values(reference)
    for field in quoted.keys() & expected.keys():
        assert parse_quantity(quoted[field]) == expected[field], field
    assert quoted.get("TO_GO.name", "b") == "b"

    assert bool(diagnosis.fix) == bool(fix_keys)
    if fix := diagnosis.fix:
        changed_keys = {key for key, value in fix.settings.items() if value != getattr(run, key)}
        assert changed_keys == set(fix_keys.split())
        check_fix(run, fix, outcome)


def check_fix(run, fix, outcome):
    promised = parse_message(fix.tried, f"TRIED_{outcome}", words)
    before, after = build_reference(run), build_reference(run.with_settings(**fix.settings))
    checks.check_quoted_numbers(after, fix.tried)
    if outcome == "STOPS":
        assert after.steps == find_first_stay(before) + 10
    elif outcome == "ARRIVES":
        min_steps = parse_quantity(promised["TRIED_ARRIVES.step"]) + 10
        is_unchanged = run.steps >= min_steps
        assert after.steps == (run.steps if is_unchanged else min_steps // 10 * 10 + 10)
    else:
        assert 3 * checks.select_late(after.gaps).mean() < checks.select_late(before.gaps).mean()
        trial_steps = 1000 if run.loss == "absolute" else min(max(3 * run.steps, 300), 1000)
        assert after.steps == trial_steps
    if after.decay > before.decay:
        # The rate falls to a thirtieth in 300 steps, or in 1,000 for a run that left.
        assert after.decay == (0.1 if "lr" in fix.settings else 0.03)


def test_start_at_optimum_has_converged_without_fix():
    diagnosis = diagnose(make_experiment(UNIT_DATA, optimiser="momentum"))
    assert parse_message(diagnosis.text, "CONVERGED STARTS_THERE", words) == {"CONVERGED.step": "0"}
    assert diagnosis.fix is None


def test_slow_run_names_parameter_with_largest_effect_on_predictions():
    # w is nearer to its optimum than b, but the inputs multiply it by 4.
    data = [-4, -4, 4, 4], [-1, 1, -1, 1]
    run = make_experiment(data, standardised=False, optimiser="adam", start=(5000, 15_000))
    assert find_fields(words.TO_GO, diagnose(run).text) == {
        "name": "w",
        "moved": "0.1",
        "left": "5,000",
    }


def test_fix_label_lists_each_change_in_order():
    data, settings = parse_case("flats loss=absolute standardised=false lr=10000 steps=20")
    fix = for_any_other(make_experiment(data, **settings), "hopping")
    parts = [
        words.STANDARDISE,
        words.USE_DECAY.format(decay=0.1),
        words.USE_RATE.format(rate=f"{fix.settings['lr']:,.0f}"),
        words.RUN_STEPS.format(1000),
    ]
    assert fix.label == ", ".join(parts).capitalize()


def test_fix_label_names_removed_decay():
    fix = diagnose(make_experiment(decay=1, lr=0.05, steps=200)).fix
    assert (fix.label, fix.settings) == (words.NO_DECAY.capitalize(), {"lr": 0.05, "decay": 0})


def test_fix_removes_batches_if_no_other_change_arrives():
    run = make_experiment("study", batch=2, lr=0.1)
    fix = for_any_other(run, "passing")
    assert fix.settings["batch"] is None
    assert fix.label.lower().startswith(words.NO_BATCHES)
    assert diagnose(run.with_settings(**fix.settings)).kind == "converged"


def test_no_fix_if_standardizing_moves_start_out_of_range():
    data = [-1e40, 1e40], [0, 1]
    run = make_experiment(data, standardised=False, loss="absolute", start=(1e100, 0), steps=10)
    assert for_any_other(run, "hopping") is None


def test_run_over_row_budget_is_truncated_with_note():
    data = np.random.default_rng(0).normal(size=(2, 50_000))
    run = make_experiment(data, batch=40_000, steps=10_000, lr=0.1)
    assert run.path.steps == 20_000_000 // (3 * 40_000) == 166
    assert diagnose(run).text.endswith(words.SHORTENED.format(steps=166, asked=10_000))
    assert run.as_taught().affordable_steps == 10_000
