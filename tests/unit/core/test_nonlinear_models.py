"""The polynomial, logistic and network models, against autograd and exact arithmetic."""

from decimal import Decimal, localcontext

import autograd.numpy as anp
import numpy as np
import pytest
from autograd import grad
from scipy.special import expit

from core.curves import ACTIVATIONS, LOG_LOSS, LOGISTIC, chance, network, polynomial, terms
from core.losses import SQUARED, penalised


def test_polynomial_features_are_chebyshev_terms_then_a_constant():
    z = np.linspace(-1, 1, 9)
    assert np.allclose(terms(z, 3).T, [z, 2 * z**2 - 1, 4 * z**3 - 3 * z, z**0])
    assert np.abs(terms(z, 12)).max() == pytest.approx(1)


def test_polynomial_gradient_matches_autograd():
    z, ys, weights = np.array([-1, 0.2, 0.7, 1]), np.array([3.0, 1, -2, 5]), np.array([2.0, -1, 4])

    def compute_loss(p):
        return anp.mean((p[0] * z + p[1] * (2 * z**2 - 1) + p[2] - ys) ** 2)

    objective = SQUARED.objective(polynomial(2), terms(z, 2), ys)
    assert objective.loss(weights) == pytest.approx(compute_loss(weights))
    assert objective.gradient(weights) == pytest.approx(grad(compute_loss)(weights))
    assert (polynomial(2).start, LOGISTIC.start) == ((0, 0, 0), (0, 0))


@pytest.mark.parametrize("score", [-1e300, -800, -40, -1, 0, 1e-20, 3, 40, 800, 1e300])
@pytest.mark.parametrize("y", [0, 1])
def test_log_loss_keeps_precision_and_never_overflows(score, y):
    negative_margin = score if y == 0 else -score
    if abs(score) > 1e3:
        loss, derivative = max(negative_margin, 0), float(negative_margin > 0)
    else:
        with localcontext(prec=500):
            odds = Decimal(negative_margin).exp()
            loss, derivative = float((1 + odds).ln()), float(odds / (1 + odds))
    scores, ys = np.array([float(score)]), np.array([float(y)])
    assert LOG_LOSS.value(scores, ys) == pytest.approx(loss, rel=1e-14, abs=0)
    assert LOG_LOSS.slope(scores, ys) == pytest.approx((1 - 2 * y) * derivative, rel=1e-14, abs=0)
    assert chance(scores) == pytest.approx(expit(scores), rel=1e-14, abs=0)


@pytest.mark.parametrize(
    ("unit_count", "activation"), [(1, "tanh"), (5, "tanh"), (16, "tanh"), (5, "relu")]
)
def test_network_matches_autograd_and_predicts_for_a_parameter_batch(unit_count, activation):
    rng = np.random.default_rng(unit_count)
    z, ys = rng.normal(size=(2, 7))
    batch, strengths = rng.normal(size=(4, 3 * unit_count + 1)), rng.random(3 * unit_count + 1)
    activate = anp.tanh if activation == "tanh" else lambda total: total * (total > 0)

    def predict(p):
        w, b, v = anp.reshape(p[:-1], (3, -1))
        return p[-1] + sum(v[j] * activate(w[j] * z + b[j]) for j in range(unit_count))

    def compute_loss(p):
        return anp.mean((predict(p) - ys) ** 2) + anp.sum(strengths * p * p)

    model = network(unit_count, ACTIVATIONS[activation], 0)
    objective = penalised(SQUARED.objective(model, z, ys), strengths)
    assert np.allclose(model.predict(batch, z), [predict(p) for p in batch], rtol=1e-12)
    assert objective.loss(batch[0]) == pytest.approx(compute_loss(batch[0]), rel=1e-12)
    assert np.allclose(objective.gradient(batch[0]), grad(compute_loss)(batch[0]), rtol=1e-11)
    assert ACTIVATIONS[activation].has_corners == (activation == "relu")


def test_seeded_initialization_is_stable_and_extends_with_more_units():
    two_units, three_units = (network(count, ACTIVATIONS["tanh"], 0).start for count in (2, 3))
    assert two_units == pytest.approx(
        (1.764052, 2.240893, -0.705898, -4.184998, 0.489369, -0.488639, 0), abs=1e-6
    )
    assert three_units[:2] == two_units[:2]
    assert network(2, ACTIVATIONS["tanh"], 1).start[0] == pytest.approx(1.624345)
