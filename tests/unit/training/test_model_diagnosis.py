"""One directed case for each verdict, sentence and fix of the nonlinear models' diagnosis.

The audit's oracle checks that each verdict meets its definition and that each fix does as stated.
"""

import json
import re
from itertools import product

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from core.losses import LOSSES
from core.optimisers import OPTIMISERS
from lab.runs import words as run_words
from lab.runs.beyond import words
from lab.runs.beyond.changes import changed
from lab.runs.beyond.diagnosis import diagnose
from lab.runs.beyond.film import film
from lab.runs.beyond.training import SETTINGS
from tests.helpers import diagnosis_checks as checks
from tests.helpers.diagnosis_audit import DEFAULTS, RecordedRun
from tests.helpers.diagnosis_cases import parse_case, parse_table
from tests.helpers.diagnosis_templates import find_fields, parse_message, parse_quantity
from tests.helpers.reference_models import Oracle, make_training_config
from tests.helpers.sweeps import sample_cases
from ui.shell.component import as_json

TABLES = {
    "band": (np.arange(60.0), np.abs(np.arange(60) - 30) < 12),
    "parabola": (np.arange(7.0), (np.arange(7.0) - 2.6) ** 2),
}
#: Each row: the run | its kind | its templates | the settings of its fix | the fix's template.
#: A run with a degree is a polynomial.
CASES = """
bumps steps=0 | not begun | NOT_BEGUN NO_STEPS | |
bumps degree=2 steps=30 lr=30 | diverging | DIVERGING OVER_THE_LIMIT | lr | TRIED:False
flats steps=5 units=4 lr=30 batch=2 penalty=0.01 | diverging | DIVERGING EXPLODED | lr | TRIED:False
outlier steps=100 units=1 optimiser=plain lr=3 | diverging | DIVERGING RAN_AWAY | lr | TRIED:False
exam steps=5 optimiser=adam decay=0.05 | separable | SEPARABLE CUT_BETWEEN | penalty | HAS_MINIMUM
exam steps=100 optimiser=adagrad holdout=0.5 lr=30 | separable | SEPARABLE CUT_BETWEEN | penalty
    | IT_CONVERGES
bumps weights=zero steps=50 | identical units | IDENTICAL:True ALL_ZERO | weights | TRIED:False
bumps weights=equal units=7 steps=50 | identical units | IDENTICAL:True ALL_ALIKE | weights
    | TRIED:False
flats weights=zero units=1 steps=50 | dead units | IDENTICAL:False ALL_ZERO | weights | TRIED:False
flats steps=30 units=16 optimiser=adagrad lr=30 | dead units | DEAD_UNITS DEAD:tanh
    | lr | TRIED:False
bumps activation=relu lr=1 seed=1 | dead units | DEAD_UNITS DEAD:relu | lr | TRIED:False
study steps=30 units=2 optimiser=rmsprop holdout=0.8 | overfitting
    | OVERFITTING GENERALISATION_GAP SIMPLER_FIT:steps | steps | STOPPED
study steps=100 units=2 optimiser=adagrad holdout=0.8 | overfitting
    | OVERFITTING GENERALISATION_GAP SIMPLER_FIT:penalty | penalty | TRIED:True
flats degree=9 steps=30 holdout=0.5 | overfitting
    | OVERFITTING GENERALISATION_GAP SIMPLER_FIT:degree | degree | TRIED:True
study degree=6 steps=200 optimiser=plain holdout=0.3 | overfitting
    | OVERFITTING GENERALISATION_GAP SIMPLER_FIT:degree TOO_FEW_HELD_OUT:True | degree | TRIED:True
outlier degree=2 steps=200 optimiser=rmsprop | left | LEFT WAS_THERE GAP:True | optimiser
    | IT_CONVERGES
bumps degree=9 steps=30 holdout=0.3 | on its way | ON_ITS_WAY SWINGING | steps | TRIED:True
outlier degree=9 steps=5 holdout=0.8 | restrained | RESTRAINED CLOSER_BUT_WORSE | |
study degree=2 steps=100 holdout=0.8 decay=0.05 penalty=0.3 | restrained
    | RESTRAINED CLOSER_BUT_WORSE | |
bumps degree=9 steps=200 holdout=0.3 batch=2 | restrained | RESTRAINED CLOSER_BUT_WORSE | |
flats steps=5 units=16 decay=0.0001 | restless | RESTLESS JUMPS | |
outlier degree=9 steps=5 holdout=0.5 lr=0.3 batch=2 | restless | RESTLESS JUMPS SETTLES_WITH:lr | lr
    | TRIED:True
study degree=3 steps=200 optimiser=plain holdout=0.3 batch=2 | restless
    | RESTLESS JUMPS SETTLES_WITH:decay TOO_FEW_HELD_OUT:False | decay | TRIED:True
flats degree=3 steps=100 lr=0.3 batch=8 loss=absolute | restless | RESTLESS JUMPS SETTLES_WITH:batch
    | batch | TRIED:False
gentoo steps=200 optimiser=plain batch=2 | restless | RESTLESS JUMPS SETTLES_AFTER | batch
    | TRIED:False
flats degree=2 steps=100 holdout=0.3 penalty=0.3 | held back | HELD_BACK TOO_HEAVY | penalty
    | TRIED:True
bumps degree=3 steps=5 optimiser=adagrad holdout=0.5 lr=0.3 | too simple
    | TOO_SIMPLE:True NO_SUCH_SHAPE:polynomial | degree | TRIED:True
parabola degree=1 steps=300 | too simple | TOO_SIMPLE:True NO_SUCH_SHAPE:polynomial | degree
    | TRIED:False
band steps=200 | too simple | TOO_SIMPLE:True NO_SUCH_SHAPE:logistic | model | TRIED:False
bumps degree=3 steps=100 optimiser=plain lr=0.01 loss=absolute | too simple
    | TOO_SIMPLE:False NO_SUCH_SHAPE:unknown | degree | TRIED:False
bumps steps=30 units=1 activation=relu | too simple
    | TOO_SIMPLE:False TOO_FEW_UNITS NOR_OTHER_SEEDS | units | TRIED:False
study steps=30 units=2 optimiser=rmsprop lr=1 | stuck | STUCK:False THROWN | lr | TRIED:False
study steps=100 units=2 optimiser=adagrad decay=0.05 | stuck | STUCK:True ANOTHER_START | seed
    | TRIED:False
bumps steps=30 decay=5 activation=relu | stuck | STUCK:False DECAYED | decay | TRIED:False
bumps steps=20 | on its way | ON_ITS_WAY NOT_YET | steps | TRIED:False
flats degree=6 steps=100 holdout=0.8 lr=0.0001 loss=absolute | on its way | ON_ITS_WAY NOT_YET | lr
    | TRIED:True
bumps degree=2 steps=30 optimiser=adam holdout=0.3 decay=0.0001 penalty=0.3 | poor fit
    | POOR_FIT NOTHING_HELPED | |
bumps degree=2 steps=30 optimiser=plain penalty=0.3 | converged
    | CONVERGED AS_THE_PENALISED HOLD_SOME_OUT | |
study degree=9 steps=200 optimiser=rmsprop | converged
    | CONVERGED AS_THE_BEST:True COULD_MEMORISE | |
study degree=9 steps=200 holdout=0.8 | converged
    | CONVERGED AS_THE_BEST:True ON_HELD_OUT ONE_POINT_DOMINATES | |
flats degree=1 steps=200 optimiser=plain holdout=0.3 | converged
    | CONVERGED AS_THE_BEST:True ON_HELD_OUT | |
gentoo steps=300 | converged | CONVERGED AS_THE_BEST:False HOLD_SOME_OUT | |
gentoo steps=200 holdout=0.5 lr=3 | passing | PASSING TOO_LATE | |
outlier degree=1 steps=30 optimiser=adagrad batch=2 | hovering | HOVERING GAP:True NOISE_OF_BATCHES
    | batch | IT_GETS_CLOSER
bumps degree=6 steps=100 optimiser=rmsprop holdout=0.3 | on its way
    | ON_ITS_WAY GAP:True NONE_CLOSER | |
gentoo steps=100 optimiser=plain holdout=0.5 lr=3 decay=0.05 penalty=0.01 | on its way
    | ON_ITS_WAY GAP:False | decay | IT_CONVERGES
flats degree=9 steps=200 holdout=0.3 lr=0.0001 | short | SHORT GAP:True OVER_STEP_LIMIT | lr
    | IT_CONVERGES
bumps degree=1 steps=5 lr=0.3 penalty=0.01 | short | SHORT GAP:True | steps | IT_CONVERGES
flats degree=2 steps=100 optimiser=plain lr=0.0001 decay=0.0001 | short
    | SHORT GAP:True FORECAST:False | lr | IT_CONVERGES
flats degree=6 steps=30 batch=2 decay=5 | stuck | STALLED GAP:True FORECAST:True | decay
    | IT_GETS_CLOSER
study degree=9 steps=5 optimiser=adam holdout=0.3 loss=absolute | learning
    | STILL_LEARNING NO_KNOWN_BEST:False ON_HELD_OUT | |
study steps=100 units=4 loss=absolute | learning
    | STILL_LEARNING NO_KNOWN_BEST:True COULD_MEMORISE | |
outlier steps=5 units=1 loss=absolute | levelled | LEVELLED NO_KNOWN_BEST:True HOLD_SOME_OUT | |
plant steps=1000 | levelled | THROUGH_THEM_ALL COULD_MEMORISE | |
"""
ROWS = parse_table(CASES)


def load_case(case):
    data, options = parse_case(case)
    model = {"model": "polynomial"} if "degree" in options else {}
    return make_training_config(TABLES.get(data, data), **model | options)


def build_reference(run):
    """Return the oracle for `run`, on its recorded path, because rounding can change a replay."""
    options = DEFAULTS | {key: getattr(run, key) for key in SETTINGS}
    reference = RecordedRun(run.data.xs, run.data.ys, options)
    reference.path = run.path
    return reference


def compute_rmse(run):
    """Return the training RMSE and the validation RMSE at the end of `run`."""
    return build_reference(run).compute_rmse(run.path[-1])


def check_quoted_settings(quoted, reference):
    """Check the template fields that the audit does not."""
    expected = {
        "RAN_AWAY.step": len(reference.path) - 1,
        "ALL_ALIKE.units": reference.units,
        "DEAD.units": reference.units,
        "NO_SUCH_SHAPE.degree": reference.degree,
        "TOO_FEW_HELD_OUT.n": reference.is_validation.sum(),
        "NOR_OTHER_SEEDS.n": 3,
        "FORECAST.step": 10_000,
    }
    if "OVER_THE_LIMIT.limit" in quoted:
        expected["OVER_THE_LIMIT.times"] = reference.rate_over_limit
        expected["OVER_THE_LIMIT.limit"] = reference.lr / reference.rate_over_limit
    if "TOO_LATE.step" in quoted:
        expected["TOO_LATE.step"] = np.flatnonzero(reference.gaps > reference.tolerance)[-1] + 1
    if "WAS_THERE.step" in quoted:
        expected["WAS_THERE.step"] = np.argmax(reference.gaps <= reference.tolerance)
    for field in quoted.keys() & expected.keys():
        assert parse_quantity(quoted[field]) == pytest.approx(expected[field], rel=0.004), field


@pytest.mark.parametrize(
    ("case", "kind", "templates", "fix_keys", "outcome"), ROWS, ids=[row[0] for row in ROWS]
)
@np.errstate(all="ignore")
def test_verdict_message_and_fix(case, kind, templates, fix_keys, outcome):
    run = load_case(case)
    diagnosis, reference = diagnose(run), build_reference(run)
    verdict = {"kind": diagnosis.kind, "text": diagnosis.text}
    assert diagnosis.kind == kind
    checks.check_verdict(reference, verdict)
    check_quoted_settings(parse_message(diagnosis.text, templates, words, run_words), reference)

    assert list(diagnosis.fix.settings if diagnosis.fix else ()) == fix_keys.split()
    if fix := diagnosis.fix:
        parse_message(fix.tried, outcome, words)
        trial = changed(run, fix.settings)
        checks.check_quoted_numbers(build_reference(trial), fix.tried)
        checks.check_cause(reference, verdict, build_reference(trial))
        if kind not in ("separable", "restless"):
            index = kind == "overfitting"
            assert compute_rmse(trial)[index] < compute_rmse(run)[index]


@pytest.mark.parametrize(
    "case",
    sample_cases(
        ["bumps degree=12 holdout=0.8", "bumps units=16 holdout=0.75"],
        0,
        ["bumps degree=12 holdout=0.8"],
    ),
)
def test_fix_removes_overfitting(case):
    run = load_case(case)
    trial = changed(run, diagnose(run).fix.settings)
    assert diagnose(run).kind == "overfitting" != diagnose(trial).kind
    (training, validation), (trial_training, trial_validation) = map(compute_rmse, (run, trial))
    assert trial_validation < 0.75 * validation and trial_training > training


def test_logistic_overfitting_is_fixed_by_penalty():
    # Four training rows are almost separable, and the validation rows are noise.
    xs = np.array([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13.0])
    ys = np.array([0, 1, 1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 0, 1.0])
    is_validation = make_training_config((xs, ys), holdout=0.55).held
    xs[~is_validation], ys[~is_validation] = [0, 3, 6.4, 6.6, 10, 13], [0, 0, 1, 0, 1, 1]
    run = make_training_config((xs, ys), holdout=0.55, steps=200)
    diagnosis = diagnose(run)
    assert (diagnosis.kind, diagnosis.fix.settings) == ("overfitting", {"penalty": 0.1})
    checks.check_verdict(build_reference(run), {"kind": "overfitting", "text": diagnosis.text})


@pytest.mark.parametrize(
    ("xs", "ys", "detail"),
    [
        ([1, 2, 3, 4], [0, 0, 1, 1], words.CUT_BETWEEN.format(low=2, high=3)),
        ([1, 2, 3, 4], [5, 5, 5, -5], words.CUT_BETWEEN.format(low=3, high=4)),
        ([1, 2, 2, 4], [0, 0, 1, 1], words.CUT_AT.format(low=2)),
    ],
    ids=["rising", "falling", "tie"],
)
def test_separable_classes_report_boundary_and_converge_with_penalty(xs, ys, detail):
    run = make_training_config((xs, ys), steps=400)
    diagnosis = diagnose(run)
    assert (diagnosis.kind, diagnosis.detail) == ("separable", detail)
    assert diagnose(changed(run, diagnosis.fix.settings)).kind == "converged"


@pytest.mark.parametrize(
    ("xs", "templates"),
    [
        ([1, 2], "COULD_MEMORISE"),
        ([1, 2, 3], ""),
        ([1, 2, 3, 4, 5, 6], ""),
        ([1, 2, 3, 4, 5, 6, 7], "HOLD_SOME_OUT"),
        ([2, 2, 2], "ONE_INPUT"),
    ],
)
def test_advice_without_validation_set_depends_on_row_count(xs, templates):
    run = make_training_config(
        (xs, np.add(xs, range(len(xs)))), model="polynomial", degree=1, optimiser="plain", steps=100
    )
    parse_message(diagnose(run).detail, f"AS_THE_BEST:True {templates}", words)


@pytest.mark.parametrize("data", [([1, 2, 3, 4], [0, 1, 0, 1]), ([2, 2, 2, 2], [0, 1, 1, 1])])
def test_overlapping_classes_converge(data):
    assert diagnose(make_training_config(data, steps=300)).kind == "converged"


@pytest.mark.parametrize(
    ("data", "holdout", "model"),
    sample_cases(
        product(
            ["bumps", "engel", "outlier", "gentoo"], [0.3, 0.6, 0.9], ["network", "polynomial"]
        ),
        2,
    ),
)
def test_applying_fixes_repeatedly_terminates(data, holdout, model):
    runs = [make_training_config(data, model=model, holdout=holdout)]
    while fix := diagnose(runs[-1]).fix:
        runs.append(changed(runs[-1], fix.settings))
        assert runs[-1] not in runs[:-1] and len(runs) < 7, [diagnose(run).kind for run in runs]


@pytest.mark.parametrize(
    "data", sample_cases(["flats", "penguins", "engel", "study", "plant", "bumps"], 0, ["bumps"])
)
def test_default_network_is_not_faulted_or_called_optimal(data):
    run = make_training_config(data)
    diagnosis, interpolates = diagnose(run), Oracle(run).compute_rmse(run.path[-1]) < 1e-3
    assert diagnosis.kind in ("learning", "levelled")
    assert (words.COULD_MEMORISE if interpolates else words.NO_KNOWN_BEST[True]) in diagnosis.detail


def test_invalid_data_is_reported_and_two_class_data_is_offered():
    run = make_training_config("flats", model="logistic")
    diagnosis = diagnose(run)
    assert (diagnosis.kind, diagnosis.detail) == ("none", run.obstacle)
    assert diagnosis.fix.settings == {"data": "gentoo", "model": "logistic"}
    empty = make_training_config(([1], [1])).with_point(0, None)
    assert (diagnose(empty).kind, diagnose(empty).fix) == ("none", None)


def test_run_over_work_budget_is_truncated_with_note(monkeypatch):
    monkeypatch.setattr("lab.runs.beyond.training.WORK", 20 * 8 * (1 + 3))
    diagnosis = diagnose(make_training_config("flats", units=1, batch=8))
    assert find_fields(run_words.SHORTENED, diagnosis.detail) == {"steps": "20", "asked": "1,000"}


EXTREME_DATA = [
    ([3], [4]),
    ([1, 2], [0, 1]),
    ([2, 2, 2], [1, 5, 9]),
    ([1, 2, 3], [0, 0, 0]),
    ([1e-49, 2e-49, 5e-49, 1e50], [1e50, -1e50, 0, 1e-40]),
    ([1e15, 1e15 + 2, 1e15 + 4, 1e15 + 6], [1e-45, 3e-45, 2e-45, 1e49]),
]
OPTION_VALUES = {
    "model": ["network", "polynomial", "logistic"],
    "units": [1, 3, 16],
    "degree": [1, 4, 12],
    "activation": ["tanh", "relu"],
    "weights": ["random", "equal", "zero"],
    "holdout": [0, 0.3, 0.9],
    "penalty": [0, 0.01, 100],
    "steps": [7, 0, 1, 150],
    "loss": list(LOSSES),
    "optimiser": list(OPTIMISERS),
    "batch": [None, 1],
}


@settings(max_examples=settings().max_examples // 2)
@given(
    st.sampled_from([*EXTREME_DATA, *TABLES.values(), "bumps", "exam", "plant", "outlier"]),
    st.fixed_dictionaries({key: st.sampled_from(values) for key, values in OPTION_VALUES.items()}),
    st.sampled_from([1, 1e-9, 30, 1e60]),
)
@example(EXTREME_DATA[-2], {"model": "polynomial", "holdout": 0.3, "steps": 7}, 1e60)
@example(EXTREME_DATA[-1], {"steps": 7}, 1)
def test_any_run_has_finite_frames_and_well_formed_diagnosis(data, options, rate_factor):
    run = make_training_config(data, **options)
    run = changed(run, {"lr": run.lr * rate_factor} if run.lr > 1e-90 else {})
    diagnosis = diagnose(run)
    json.dumps(as_json(film(run, 0)), allow_nan=False)
    messages = [diagnosis.text, *(diagnosis.fix[::2] if diagnosis.fix else ())]
    assert not re.search(r"\b(nan|inf|None)\b|[{}]", " ".join(messages))
    assert diagnosis.kind != "converged" or run.model != "network"
    if diagnosis.fix and diagnosis.kind != "none":
        assert diagnose(changed(run, diagnosis.fix.settings)).kind != "diverging"
