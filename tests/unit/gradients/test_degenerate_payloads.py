"""The dashboard's payload for degenerate data."""

import re
from itertools import product

import pytest

from lab.runs import words as run_words
from lab.runs.desk import Desk
from tests.helpers.gradient_cases import (
    DEGENERATE_POINTS,
    FLATS,
    INVALID_NUMBER,
    create_experiment,
)
from ui.board import words as board_words
from ui.board.payload import payload

parametrize_data = pytest.mark.parametrize(
    ("name", "is_standardized"), list(product(DEGENERATE_POINTS, [True, False]))
)


@parametrize_data
def test_rounding_error_in_the_exact_fit_is_reported_as_zero(name, is_standardized):
    experiment = create_experiment(*DEGENERATE_POINTS[name], standardised=is_standardized, lr=0.01)
    exact = payload(Desk(experiment))["picture"].best
    values = exact.loss, exact.slope, exact.intercept, exact.miss
    assert all(value == 0 or abs(value) > 1e-6 for value in values)
    assert (exact.miss == 0) == (name != "equal x")


@parametrize_data
@pytest.mark.parametrize("manual_fit", [None, [0.5, 1]])
def test_every_tooltip_has_valid_numbers(name, is_standardized, manual_fit):
    settings = {"standardised": is_standardized, "lr": 0.01, "steps": 0}
    workspace = Desk(create_experiment(*DEGENERATE_POINTS[name], **settings))
    workspace.apply({"hand": manual_fit})
    tooltips = payload(workspace)["report"]["terms"]
    assert {"w", "b", "loss", "r2", *(("z", "sd") if is_standardized else "x")} <= set(tooltips)
    assert not re.search(INVALID_NUMBER, " ".join(tooltips.values()))
    if is_standardized and not workspace.experiment.has_slope:
        assert board_words.W_IS_IDLE.format(x="x") in tooltips["w"]


@pytest.mark.parametrize("loss", ["squared", "absolute"])
def test_empty_dataset_has_a_reason_and_no_run(loss):
    experiment = create_experiment([1], [2], loss=loss).with_point(0, None)
    data = payload(Desk(experiment))
    assert (data["picture"], data["report"]) == (None, None)
    assert data["shortage"] == run_words.NO_POINTS.format(nouns=experiment.data.nouns)


@pytest.mark.parametrize(
    ("settings", "is_too_high"),
    [({"lr": 1.5}, True), ({"lr": 1}, True), ({"standardised": False}, True), ({"lr": 0.9}, False)],
)
def test_diagnosis_cites_the_learning_rate_only_when_it_is_too_high(settings, is_too_high):
    diagnosis = payload(Desk(FLATS.with_settings(**settings)))["report"]["diagnosis"]
    assert (board_words.RATE_AT_FAULT in diagnosis.detail) == is_too_high
