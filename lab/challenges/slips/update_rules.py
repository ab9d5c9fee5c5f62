"""Update rules of other optimisers, which learners put in `descend` instead of the plain step."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np

from core.validate import Floats
from lab.challenges.slips import formulas

#: The values of a rule's hyperparameter that are tried. Learners choose round numbers.
HYPERPARAMETERS = (
    *(0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5),
    *(0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99, 0.995, 0.999),
)
#: The usual defaults of Adam and RMSProp.
ADAM_BETA2, EPSILON = 0.999, 1e-8

#: Maps the gradients so far, shape (t, 2), the parameters (w, b) and the hyperparameter to the
#: vector that is multiplied by the learning rate and subtracted.
UpdateRule = Callable[[Floats, Floats, float], Floats]


def _sum_decayed(values: Floats, beta: float) -> Floats:
    """Return the final v of the recurrence v = beta * v + value over the rows of `values`."""
    return np.asarray(beta ** np.arange(len(values))[::-1] @ values)


def _compute_average(values: Floats, beta: float) -> Floats:
    """Return the bias-corrected exponential moving average of the rows of `values`."""
    return (1 - beta) * _sum_decayed(values, beta) / (1 - beta ** len(values))


#: The variants of each cause in data/slips.toml.
UPDATE_RULES: dict[str, tuple[UpdateRule, ...]] = {
    "momentum": (
        lambda g, theta, beta: _sum_decayed(g, beta),
        lambda g, theta, beta: (1 - beta) * _sum_decayed(g, beta),
        lambda g, theta, beta: _compute_average(g, beta),
        lambda g, theta, beta: g[-1] + beta * _sum_decayed(g, beta),
    ),
    "rate-decay": (
        lambda g, theta, decay: g[-1] * decay ** (len(g) - 1),
        lambda g, theta, decay: g[-1] * decay ** len(g),
        lambda g, theta, decay: g[-1] / (1 + decay * (len(g) - 1)),
        lambda g, theta, decay: g[-1] / (1 + decay * len(g)),
        lambda g, theta, _: g[-1] / len(g),
        lambda g, theta, _: g[-1] / len(g) ** 0.5,
    ),
    "weight-decay": (
        lambda g, theta, alpha: g[-1] + alpha * theta * (1, 0),
        lambda g, theta, alpha: g[-1] + alpha * theta * (2, 0),
        lambda g, theta, alpha: g[-1] + alpha * theta,
    ),
    "adaptive-rate": (
        lambda g, theta, beta: (
            _compute_average(g, beta) / (_compute_average(g**2, ADAM_BETA2) ** 0.5 + EPSILON)
        ),
        lambda g, theta, beta: g[-1] / (((1 - beta) * _sum_decayed(g**2, beta)) ** 0.5 + EPSILON),
        lambda g, theta, _: g[-1] / (_sum_decayed(g**2, 1) ** 0.5 + EPSILON),
    ),
}


def iterate_variants(cause: str) -> Iterator[tuple[UpdateRule, float]]:
    return ((rule, value) for rule in UPDATE_RULES[cause] for value in HYPERPARAMETERS)


@lru_cache(maxsize=4096)
def run_update_rule(
    rule: UpdateRule,
    hyperparameter: float,
    z: tuple[float, ...],
    ys: tuple[float, ...],
    lr: float,
    steps: int,
) -> list[float]:
    """Return [w, b] after `steps` steps of `rule` from w = 0, b = 0."""
    points = np.array(z), np.array(ys)
    theta, gradients = np.zeros(2), np.zeros((steps, 2))
    for step in range(steps):
        gradients[step] = formulas.slopes(frozenset(), theta[0], theta[1], *points)
        theta = theta - lr * rule(gradients[: step + 1], theta, hyperparameter)
    return [*map(float, theta)]
