"""Record PyTorch runs in tests/fixtures/pytorch.json. Requires `torch`; the tests do not."""

import json
from itertools import product
from pathlib import Path

import torch

Z, YS = [-1.5, -0.25, 0.5, 1.0, 2.25], [-2.0, 0.75, 1.5, 9.0, 5.5]
#: The row indices of each step, repeated cyclically.
BATCHES = [[0, 3], [4, 1], [2]]
START, LR, STEPS, BETA, DECAY, DELTA = [0.5, -1.0], 0.15, 25, 0.8, 0.1, 1.5
OPTIMIZERS = {
    "plain": lambda parameters: torch.optim.SGD(parameters, LR),
    "momentum": lambda parameters: torch.optim.SGD(parameters, LR, momentum=BETA),
    "adagrad": lambda parameters: torch.optim.Adagrad(parameters, LR, eps=1e-8),
    "rmsprop": lambda parameters: torch.optim.RMSprop(parameters, LR),
    "adam": lambda parameters: torch.optim.Adam(parameters, LR),
}
LOSSES = {
    "squared": torch.nn.MSELoss(),
    "absolute": torch.nn.L1Loss(),
    "huber": torch.nn.HuberLoss(delta=DELTA),
}


def record_run(optimizer_key, loss_key, is_scheduled):
    """Return the arguments, then the final w, b and loss. A schedule adds batches and decay."""
    z, ys, parameters = (torch.tensor(values, dtype=torch.float64) for values in (Z, YS, START))
    optimizer = OPTIMIZERS[optimizer_key]([parameters.requires_grad_()])
    scheduler = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: 1 / (1 + is_scheduled * DECAY * step)
    )

    def compute_loss(rows=slice(None)):
        return LOSSES[loss_key](parameters[0] * z[rows] + parameters[1], ys[rows])

    for step in range(STEPS):
        optimizer.zero_grad()
        compute_loss(BATCHES[step % len(BATCHES)] if is_scheduled else slice(None)).backward()
        optimizer.step()
        scheduler.step()
    return [optimizer_key, loss_key, is_scheduled, *parameters.tolist(), compute_loss().item()]


if __name__ == "__main__":
    settings = {"z": Z, "ys": YS, "batches": BATCHES, "start": START, "lr": LR, "steps": STEPS}
    settings |= {"beta": BETA, "decay": DECAY, "delta": DELTA, "torch": torch.__version__}
    results = [record_run(*case) for case in product(OPTIMIZERS, LOSSES, (False, True))]
    path = Path(__file__).parents[1] / "fixtures" / "pytorch.json"
    path.write_text(json.dumps(settings | {"ends": results}) + "\n", encoding="utf-8")
