"""An optimizer and a loss that the product does not have, as one record each.

Run as a program, this is the `streamlit` command with those two added.
"""

import numpy as np

from core.losses import LOSSES, Loss
from core.optimisers import OPTIMISERS, Optimiser


def _update_heavy_ball(gradient, velocity, lr):
    velocity = 0.8 * velocity + gradient
    return -lr * velocity, velocity


HEAVY_BALL = Optimiser("a heavy ball", np.zeros_like, _update_heavy_ball)
#: Predicting too little costs four times as much as predicting too much.
LOPSIDED = Loss(
    "lopsided error",
    value=lambda prediction, y: np.where(prediction < y, 4, 1) * (prediction - y) ** 2,
    slope=lambda prediction, y: np.where(prediction < y, 8, 2) * (prediction - y),
    power=2,
)


def register_methods(set_item):
    set_item(OPTIMISERS, "heavy-ball", HEAVY_BALL)
    set_item(LOSSES, "lopsided", LOPSIDED)


def compute_reference_path(z, ys, lr, steps):
    """Return (w, b) parameters each step of that optimizer on that loss, with no product code."""
    parameters, velocity, path = np.zeros(2), np.zeros(2), []
    for _ in range(steps + 1):
        path.append(parameters)
        error = parameters[0] * z + parameters[1] - ys
        derivatives = 2 * error + 6 * np.minimum(error, 0)
        velocity = 0.8 * velocity + [derivatives @ z / z.size, derivatives.mean()]
        parameters = parameters - lr * velocity
    return np.array(path)


if __name__ == "__main__":
    from streamlit.web import cli

    register_methods(dict.__setitem__)
    cli.main(prog_name="streamlit")
