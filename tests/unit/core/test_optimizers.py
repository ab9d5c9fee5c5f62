"""The optimizers, losses and schedules, against recorded PyTorch runs and SciPy."""

import json
import math
from itertools import cycle, islice, product
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize
from scipy.special import huber as scipy_huber

from core import check_gradient
from core.descent import walk
from core.losses import LOSSES, Objective, huber
from core.models import LINE
from core.optimisers import OPTIMISERS, momentum
from core.practice import BUMPS, SADDLE, TERRAINS
from core.schedules import points_read, shuffled
from tests.helpers.sweeps import sample_cases

#: Written by tests/helpers/record_pytorch.py.
TORCH = json.loads((Path(__file__).parents[2] / "fixtures" / "pytorch.json").read_text("utf-8"))


@pytest.mark.parametrize("record", TORCH["ends"], ids=lambda record: "{}-{}-{}".format(*record))
def test_final_parameters_and_loss_match_pytorch(record):
    optimizer_key, loss_key, is_scheduled, *expected = record
    z, ys = np.array(TORCH["z"]), np.array(TORCH["ys"])
    loss = huber(TORCH["delta"]) if loss_key == "huber" else LOSSES[loss_key]
    optimizer = (OPTIMISERS | {"momentum": momentum(TORCH["beta"])})[optimizer_key]
    batches = cycle(loss.objective(LINE, z[rows], ys[rows]) for rows in TORCH["batches"])
    arguments = loss.objective(LINE, z, ys), optimizer, TORCH["start"], TORCH["lr"], TORCH["steps"]
    path = walk(*arguments, TORCH["decay"], batches) if is_scheduled else walk(*arguments)
    assert [*path.parameters[-1], path.losses[-1]] == pytest.approx(expected, rel=1e-11)


def test_every_optimizer_and_loss_has_a_pytorch_record():
    assert {tuple(record[:2]) for record in TORCH["ends"]} == set(product(OPTIMISERS, LOSSES))


@pytest.mark.parametrize("optimizer", [*OPTIMISERS.values(), momentum(0)], ids=[*OPTIMISERS, "β=0"])
def test_optimizer_metadata_describes_its_updates(optimizer):
    update, state = optimizer.update(np.array([100.0]), optimizer.init(np.zeros(1)), 1)
    update_at_zero_gradient, _ = optimizer.update(np.zeros(1), state, 1)
    assert optimizer.adaptive == (update[0] != -100)
    assert optimizer.coasts == (update_at_zero_gradient[0] != 0)
    assert (optimizer.headroom is None) == optimizer.adaptive
    if optimizer.headroom:
        # On p², gradient descent is stable up to a learning rate of 1.
        objective = Objective(lambda p: p @ p, lambda p: 2 * p)
        stable, unstable = (
            walk(objective, optimizer, [1], factor * optimizer.headroom, 200).losses[-1]
            for factor in (0.99, 1.01)
        )
        assert stable < 1 < unstable


@pytest.mark.parametrize("key", LOSSES)
def test_loss_metadata_describes_its_values(key):
    loss, errors = LOSSES[key], np.array([1e-9, 2e-9])
    small, doubled = loss.value(errors, 0)
    assert doubled / small == pytest.approx(2**loss.power)
    assert loss.has_corners == (loss.slope(errors, 0)[0] > 0.5)


@pytest.mark.parametrize("seed", sample_cases(range(60), 10))
def test_huber_loss_matches_scipy_and_passes_the_gradient_check(seed):
    rng = np.random.default_rng(seed)
    scale = 10.0 ** rng.integers(-8, 9)
    z, ys, delta = rng.normal(size=9), scale * rng.normal(size=9), scale * rng.uniform(0.01, 2)
    ys[0] = delta  # At w = b = 0, this error is exactly on the threshold.
    assert huber(delta).value(0 * z, ys) == pytest.approx(scipy_huber(delta, ys), rel=1e-14, abs=0)
    assert check_gradient(0, 0, z, ys, loss=huber(delta)).verdict in ("agrees", "flat")
    unclipped = LOSSES["squared"].gradients
    assert check_gradient(scale, scale, z, ys, unclipped, huber(delta)).verdict == "disagrees"


def test_gradient_check_allows_for_truncation_error_at_the_huber_threshold():
    check = check_gradient(0, 0, [1, 2], [1, 0.25], loss=huber(1), h=0.1)
    assert abs(check.db.formula - check.db.measured) == pytest.approx(0.1 / 8)
    assert check.verdict == "noisy"


@pytest.mark.parametrize(("point_count", "batch_size"), [(40, 4), (41, 4), (7, 1), (7, 6)])
def test_each_epoch_reads_every_point_once_in_a_new_order(point_count, batch_size):
    batch_count = 3 * math.ceil(point_count / batch_size)
    batches = list(islice(shuffled(point_count, batch_size, 3), batch_count))
    epochs = np.concatenate(batches).reshape(3, point_count)
    assert (np.sort(epochs) == np.arange(point_count)).all()
    assert len({tuple(order) for order in epochs}) == 3
    expected = np.cumsum([0, *map(len, batches)])
    assert (points_read(point_count, batch_size, np.arange(expected.size)) == expected).all()


def test_seeded_shuffle_is_stable():
    """A shared link stores only the seed."""
    assert next(shuffled(10, 10, 0)).tolist() == [2, 8, 4, 9, 1, 6, 7, 3, 0, 5]
    assert next(shuffled(10, 10, 1)).tolist() == [2, 9, 6, 4, 0, 3, 1, 7, 8, 5]


@pytest.mark.parametrize("surface", TERRAINS.values(), ids=TERRAINS)
def test_synthetic_loss_has_the_declared_gradient_and_minima(surface):
    loss, gradient = surface.objective
    for parameters in np.random.default_rng(0).uniform(-6, 6, (30, 2)):
        assert gradient(parameters) == pytest.approx(approx_fprime(parameters, loss), abs=1e-5)
        assert loss(parameters) > 0
    assert {loss(np.array(minimum, float)) for minimum in surface.lowest} == {0}


def test_saddle_has_two_minima_and_a_stationary_origin():
    assert sorted(SADDLE.lowest) == [(-3, 0), (3, 0)]
    assert SADDLE.objective.gradient(np.zeros(2)).tolist() == [0, 0]


def test_bumps_have_eight_local_minima_besides_the_global_one():
    loss, gradient = BUMPS.objective
    starts = product([-6, -3, 0.2, 3, 6], repeat=2)
    minima = {tuple(minimize(loss, start, jac=gradient).x.round(2) + 0) for start in starts}
    assert len(minima - {(0, 0)}) == 8
