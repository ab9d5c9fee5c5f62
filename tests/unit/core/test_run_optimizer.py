"""`walk` runs any model, loss and optimizer, and records each step."""

import ast
import math
import sys

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from core import descend, gradients, mse
from core.bowl import Bowl
from core.descent import plain_loop, walk
from core.losses import ABSOLUTE, LOSSES, SQUARED
from core.models import LINE, Model
from core.optimisers import PLAIN, momentum
from tests.helpers.custom_optimizer_and_loss import HEAVY_BALL, LOPSIDED, compute_reference_path
from tests.helpers.server import ROOT
from tests.helpers.sweeps import sample_cases

PARABOLA = Model(
    (0.0, 0.0, 0.0),
    predict=np.polyval,
    backward=lambda _, z, derivatives: derivatives @ np.vander(z, 3) / z.size,
)


def generate_points(seed):
    rng = np.random.default_rng(seed)
    z = rng.normal(0.3, 1, 25)
    return z, 3 * z - z * z + rng.normal(5, 1, 25)


@pytest.mark.parametrize("seed", sample_cases(range(10), 3))
def test_plain_loop_descend_and_walk_agree(seed):
    z, ys = generate_points(seed)
    w, b, history = plain_loop(z, ys, 0.05, 30)
    expected = pytest.approx([w, b, *history], rel=1e-12)
    assert history[-1] < history[0] / 2
    assert np.hstack(descend(z, ys, 0.05, 30)) == expected
    for objective in (Bowl.of(z, ys).objective(), SQUARED.objective(LINE, z, ys)):
        path = walk(objective, PLAIN, LINE.start, 0.05, 30)
        assert [*path.parameters[-1], *path.losses[1:]] == expected


def test_standalone_functions_match_the_squared_loss_record():
    z, ys = generate_points(0)
    assert SQUARED.gradients(2, -1, z, ys) == gradients(2, -1, z, ys) != (0, 0)
    assert SQUARED.objective(LINE, z, ys).loss(np.array([2, -1])) == mse(2, -1, z, ys) > 0


@pytest.mark.parametrize("loss", [*LOSSES.values(), LOPSIDED], ids=lambda loss: loss.name)
@pytest.mark.parametrize("model", [LINE, PARABOLA], ids=["line", "parabola"])
def test_gradient_matches_finite_differences_for_any_model_and_loss(model, loss):
    objective = loss.objective(model, *generate_points(1))
    parameters = np.random.default_rng(2).normal(size=len(model.start))
    expected = approx_fprime(parameters, objective.loss)
    assert objective.gradient(parameters) == pytest.approx(expected, rel=1e-5)


def test_custom_model_converges_to_its_least_squares_fit():
    z, ys = generate_points(3)
    path = walk(SQUARED.objective(PARABOLA, z, ys), HEAVY_BALL, PARABOLA.start, 0.02, 600)
    assert path.parameters[-1] == pytest.approx(np.polyfit(z, ys, 2))


def test_custom_optimizer_and_loss_match_a_reference_loop():
    z, ys = generate_points(4)
    path = walk(LOPSIDED.objective(LINE, z, ys), HEAVY_BALL, LINE.start, 0.01, 40)
    assert path.parameters == pytest.approx(compute_reference_path(z, ys, 0.01, 40))


def test_path_records_gradient_update_and_optimizer_state_at_each_step():
    objective = ABSOLUTE.objective(LINE, np.array([1.0, 3.0]), np.array([1.0, 9.0]))
    path = walk(objective, momentum(0.5), LINE.start, 0.5, 2)
    assert path.steps == 2
    assert path.parameters.tolist() == [[0, 0], [1, 0.5], [2, 0.75]]
    assert path.losses.tolist() == [5, 3, 2]
    assert path.gradients.tolist() == [[-2, -1], [-1, 0], [-1, 0]]
    assert path.updates.tolist() == [[1, 0.5], [1, 0.25], [1, 0.125]]
    assert np.array_equal(path.memories, [[0, 0], [-2, -1], [-2, -0.5], [-2, -0.25]])


def test_overflow_ends_walk_and_descend_at_the_same_step():
    z, ys = generate_points(5)
    path = walk(Bowl.of(z, ys).objective(), PLAIN, LINE.start, 50, 1000)
    assert 50 < path.steps < 100
    assert path.losses[1:].tolist() == descend(z, ys, 50, 1000).history


def test_initial_parameters_are_recorded_even_if_their_loss_overflows():
    path = walk(SQUARED.objective(LINE, *generate_points(5)), PLAIN, (1e200, 0), 0.1, 5)
    assert (path.parameters.tolist(), path.losses.tolist()) == ([[1e200, 0]], [math.inf])


def test_core_is_short_and_imports_only_numpy():
    sources = [path.read_text("utf-8") for path in (ROOT / "core").rglob("*.py")]
    assert 0 < sum(source.count("\n") for source in sources) < 1300
    imported = {
        name.partition(".")[0]
        for node in ast.walk(ast.parse("\n".join(sources)))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for name in ([node.module] if hasattr(node, "module") else [a.name for a in node.names])
    }
    assert imported - sys.stdlib_module_names == {"core", "numpy"}
