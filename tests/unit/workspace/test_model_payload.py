"""The data that Python sends to the nonlinear models' dashboard."""

from dataclasses import fields, replace

import pytest

from lab.datasets.catalog import builtin
from lab.numbers.formatting import number
from lab.runs import report
from lab.runs.beyond import changes, describe
from lab.runs.beyond import words as model_words
from lab.runs.beyond.bench import Bench, Look
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from lab.slopes import words as step_words
from tests.helpers.dashboard import (
    EMPTY,
    SMALL,
    apply_model_edits,
    make_model_run,
    make_random_dataset,
    make_workspace,
)
from tests.helpers.reference_models import make_training_config
from ui.board import bench, words
from ui.board.parts import BEYOND
from ui.widgets import words as verdict_words

NETWORK = make_model_run(SMALL, units=2, steps=5)
POLYNOMIAL = make_model_run(SMALL, model="polynomial", degree=1, steps=200)
LOGISTIC = make_training_config("gentoo", holdout=0.3, steps=5)


def build_payload(run, parts=BEYOND, **look):
    return bench.payload(Desk(Experiment(builtin()), bench=Bench(run, Look(**look))), parts)


def test_state_has_every_setting_and_no_playground_option():
    look = {"step": 2, "log": False, "method": True, "enlarged": "curve"}
    actual = build_payload(NETWORK, ["scatter"], **look)
    state = actual["state"]
    assert [point["y"] for point in state.pop("points")] == [5, 9, 13, 17]
    settings = {field.name: getattr(NETWORK, field.name) for field in fields(NETWORK)[2:]}
    unused = dict.fromkeys(("hand", "predict", "race", "pinned", "rest"))
    assert state == settings | look | unused | {"count": "steps", "nextId": 4}
    assert (actual["parts"], actual["viewOptions"]) == (["beyond", "scatter"], tuple(look))
    assert (actual["picture"], actual["overlay"], actual["previewed"]) == (None, None, False)
    assert (actual["limits"]["units"], actual["limits"]["steps"]) == ((1, 16), 10_000)
    assert actual["method"]["activation"] == {"tanh": "tanh", "relu": "ReLU"}
    assert actual["views"]["film"].frames[2].curve.size == 241
    assert actual["report"]["run"] == describe.at_step(NETWORK, 2)
    assert (actual["report"]["tallies"], actual["report"]["odds"]) == (None, "")


def test_default_method_is_offered_only_when_it_is_not_in_use():
    assert build_payload(NETWORK)["method"]["usual"] is None
    run = replace(NETWORK, optimiser="plain", weights="zero")
    assert changes.changed(run, build_payload(run)["method"]["usual"]) == NETWORK


def test_history_flags_and_data_menu_follow_the_workspace():
    workspace = apply_model_edits(make_workspace(SMALL), {"steps": 1})
    actual = bench.payload(workspace, [])
    assert (actual["canUndo"], actual["canRedo"], actual["about"]["sets"][0][0]) == (
        True,
        False,
        "",
    )
    actual = bench.payload(apply_model_edits(workspace, {"action": "undo"}), [])
    assert (actual["canUndo"], actual["canRedo"]) == (False, True)
    assert build_payload(NETWORK)["about"]["sets"][0][0] == "flats"


def test_run_name_identifies_the_run():
    runs = NETWORK, NETWORK.bare(), replace(NETWORK, seed=1), NETWORK.with_point(0, None)
    first, same, *others = (build_payload(run, [])["report"]["name"] for run in runs)
    assert first == same not in others


def test_description_counts_parameters_and_training_rows():
    about = build_payload(replace(NETWORK, holdout=0.25))["about"]
    method = describe.method(NETWORK)
    assert about["footnote"] == words.PARAMETERS.format(parameters=7, method=method)
    assert about["labels"] == {"loss": report.loss_label(NETWORK), "sampled": ""}
    assert (about["size"], about["baselines"]) == (3, [])
    assert about["bestName"] == words.BEST_LINE[False]
    assert build_payload(POLYNOMIAL)["about"]["bestName"] == words.BEST_LINE[True]


@pytest.mark.parametrize(
    ("row_count", "holdout", "is_sampled"),
    [(2000, 0, False), (2001, 0, True), (3000, 0.5, False), (3000, 0.9, True)],
)
def test_loss_is_labelled_as_sampled_above_2000_rows_in_either_set(row_count, holdout, is_sampled):
    run = make_model_run(make_random_dataset(row_count), units=1, steps=0, holdout=holdout)
    assert build_payload(run, [])["about"]["labels"]["sampled"] == words.SAMPLED_LOSS * is_sampled


def test_gradient_check_is_tallied_at_the_start_and_the_displayed_step():
    tallies = build_payload(replace(POLYNOMIAL, optimiser="plain", lr=0.5), step=9)["report"]
    start, current = tallies["tallies"]["rows"]
    assert (start["place"], current["place"]) == (step_words.START, step_words.STEP.format(step=9))
    assert [count[:2] for count in current["counts"]] == [
        ("flat", verdict_words.TALLIES["flat"].format(2))
    ]
    assert "agrees" in [verdict for verdict, _, _ in start["counts"]]
    assert tallies["tallies"]["passes"] == words.PASSES[True].format(nudging=4, formula=1)
    assert tallies["odds"] == ""
    large = make_model_run(make_random_dataset(500), units=1, steps=1)
    expected = words.PASSES[False].format(points=400, nudging=8, formula=1)
    assert build_payload(large)["report"]["tallies"]["passes"] == expected


def test_logistic_model_has_log_odds_baselines_and_an_outcome():
    run, data = LOGISTIC, LOGISTIC.data
    actual = build_payload(run, step=3)
    (w, b), xs = run.path[3], data.xs[~run.held]
    slope, intercept = number(w / xs.std()), number(b - w * xs.mean() / xs.std())
    expected = words.ODDS.format(slope=slope, per=data.per, intercept=intercept)
    assert actual["report"]["odds"] == expected
    expected = [1 - data.ys[rows].mean() for rows in (~run.held, run.held)]
    assert actual["about"]["baselines"] == pytest.approx(expected)
    assert actual["about"]["outcome"] == data.y.classes[1]
    baseline = model_words.BASELINE_IS.format(outcome=data.y.classes[0])
    assert actual["report"]["terms"]["baseline"] == baseline
    about = build_payload(make_training_config(([1, 2, 3], [20, 10, 20]), steps=1))["about"]
    assert (about["outcome"], about["baselines"]) == ("20", [pytest.approx(2 / 3)])


def test_terms_depend_on_the_model():
    network, penalized, logistic = (
        build_payload(run, [])["report"]["terms"]
        for run in (NETWORK, replace(POLYNOMIAL, penalty=1), LOGISTIC)
    )
    expected = {
        "model": words.MODEL_IS["network"],
        "units": words.UNITS_ARE,
        "degree": words.DEGREE_IS,
        "activation": words.ACTIVATION_IS,
        "seed": words.NETWORK_SEED_IS,
        "weights": words.WEIGHTS_ARE,
        "holdout": words.HOLDOUT_IS,
        "penalty": words.PENALTY_IS,
        "rate": words.CURVE_RATE_IS.format(rate=0.05),
        "steps": words.CURVE_STEPS_ARE,
        "loss": words.CURVE_LOSS_IS[False].format(y="Mass", loss=NETWORK.scorer.name),
        "miss": words.CURVE_MISS_IS.format(y="Mass"),
        "merit": words.MERIT_IS[False].format(y="Mass"),
        "training": words.TRAINING_IS,
        "check": words.EVERY_CHECK_IS,
        "optimiser": words.OPTIMISER_IS["adam"],
    }
    assert {key: network[key] for key in expected} == expected
    assert "baseline" not in network
    assert penalized["exact"] == words.BEST_CURVE_IS[True] + words.UNDER_THE_PENALTY
    assert (penalized["seed"], penalized["model"]) == (words.SEED_IS, words.MODEL_IS["polynomial"])
    assert logistic["exact"] == words.BEST_CURVE_IS[False]
    assert (logistic["loss"], logistic["merit"]) == (
        words.CURVE_LOSS_IS[True],
        words.MERIT_IS[True],
    )


@pytest.mark.parametrize(
    "run", [changes.begun(EMPTY), replace(NETWORK, model="logistic")], ids=["empty", "not binary"]
)
def test_untrainable_run_has_a_message_and_no_results(run):
    actual = build_payload(run)
    assert actual["shortage"] == run.obstacle is not None
    assert (actual["views"], actual["about"]["footnote"]) == ({"film": None}, "")
    assert actual["report"].keys() == {"terms", "working", "name"}
