"""The explanation of each term on the dashboard has this run's numbers in the right fields."""

from dataclasses import replace

import pytest

from lab.runs.desk import Desk, View
from lab.runs.experiment import Experiment
from tests.helpers.dashboard import SMALL, make_dataset
from ui.board import words
from ui.board.terms import terms

#: After step 2: w = 3, b = 8.25, slope 1.5, intercept 2.25, and a loss of 12.5625.
RUN = Experiment(SMALL, lr=0.25, steps=3)
NAMES = {"x": "Length", "y": "Mass"}


def get_terms(step=2, **settings):
    return terms(Desk(replace(RUN, **settings)), step)


def test_terms_for_standardized_inputs():
    assert get_terms() == {
        "z": words.Z_IS.format(**NAMES, mean="4 m", sd="2 m"),
        "sd": words.SD_IS.format(**NAMES, sd="2 m"),
        "w": words.W_IS.format(**NAMES, w="3 kg", sd="2 m", slope="1.5 kg/m"),
        "b": words.B_IS.format(**NAMES, b="8.25 kg", mean="4 m", intercept="2.25 kg"),
        "slope": words.SLOPE_IS.format(**NAMES, slope="1.5 kg/m"),
        "intercept": words.INTERCEPT_IS[True].format(**NAMES, intercept="2.25 kg", b="8.25 kg"),
        "miss": words.MISS_IS[True].format(**NAMES, miss="3.544 kg"),
        "r2": words.R2_IS[True].format(**NAMES, r2=0.372),
        "loss": words.LOSS_IS.format(**NAMES, loss=RUN.scorer.name, step=2, now=12.6, best=4),
        "rate": words.RATE_IS[True].format(rate=0.25, limit=1),
        "optimiser": words.OPTIMISER_IS["plain"],
        "beta": words.BETA_IS,
        "batch": words.BATCH_IS,
        "seed": words.SEED_IS,
        "decay": words.DECAY_IS,
        "scorer": words.SCORER_IS["squared"],
        "delta": words.DELTA_IS.format(delta="0 kg"),
        "steps": words.STEPS_ARE,
        "descent": words.DESCENT_IS,
        "exact": words.EXACT_IS[True],
        "dw": words.DW_IS,
        "db": words.DB_IS,
        "check": words.CHECK_IS,
    }


def test_terms_for_raw_inputs():
    actual = get_terms(0, standardised=False, start=(7, 9))
    assert not actual.keys() & {"z", "sd"}
    assert actual["x"] == words.X_IS.format(x="Length (m)")
    assert actual["w"] == words.RAW_W_IS.format(**NAMES, slope="7 kg/m")
    assert actual["b"] == words.RAW_B_IS.format(**NAMES, intercept="9 kg")
    assert actual["intercept"] == words.INTERCEPT_IS[False].format(**NAMES, intercept="9 kg")


def test_manual_line_replaces_only_the_terms_of_the_equation():
    assert terms(Desk(RUN, View(hand=(3, 1))), 2) == get_terms() | {
        "w": words.W_IS.format(**NAMES, w="6 kg", sd="2 m", slope="3 kg/m"),
        "b": words.B_IS.format(**NAMES, b="13 kg", mean="4 m", intercept="1 kg"),
    }


def test_terms_for_constant_columns():
    actual = get_terms(data=make_dataset([2, 2], [5, 5]))
    assert actual["z"] == actual["sd"] == words.Z_IS_ZERO.format(x="x")
    assert (actual["w"], actual["r2"]) == (words.W_IS_IDLE.format(x="x"), words.NO_R2.format(y="y"))


def test_date_input_has_a_date_for_its_mean_and_days_for_its_standard_deviation():
    actual = get_terms(data=make_dataset([0, 20], [1, 2], "days since 2025-01-01"))
    assert actual["z"] == words.Z_IS.format(x="x", mean="11 Jan 2025", sd="10 days")
    assert "10 days" in actual["w"]
    assert "since" not in actual["w"]


def test_negative_r2_has_its_own_explanation():
    assert get_terms(0)["r2"] == words.R2_IS[False].format(**NAMES, r2="−6.05")
    level = get_terms(0, data=make_dataset([1, 3], [1, 3]), start=(0, 2))
    assert level["r2"] == words.R2_IS[True].format(y="y", r2=0)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"optimiser": "adam"}, words.RATE_IN_UNITS.format(rate=0.25, optimiser="Adam")),
        ({"optimiser": "momentum"}, words.RATE_IS[False].format(rate=0.25, limit=1.9)),
        ({"batch": 2}, words.RATE_WITHOUT_LIMIT.format(rate=0.25)),
    ],
    ids=["adaptive", "momentum", "batch"],
)
def test_learning_rate_explanation_depends_on_the_method(settings, expected):
    assert get_terms(**settings)["rate"] == expected


def test_terms_for_another_loss_and_optimizer():
    actual = get_terms(0, loss="huber", delta=1.5, optimiser="adam")
    assert actual["delta"] == words.DELTA_IS.format(delta="1.5 kg")
    assert actual["miss"] == words.MISS_IS[False].format(**NAMES, miss="11.87 kg")
    assert (actual["exact"], actual["scorer"]) == (words.EXACT_IS[False], words.SCORER_IS["huber"])
    assert actual["optimiser"] == words.OPTIMISER_IS["adam"]
