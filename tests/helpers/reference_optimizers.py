"""Reference optimizers, written from their published rules with no product imports."""

import numpy as np


def get_inputs(run):
    _, xs, ys = run.points
    return (xs - xs.mean()) / xs.std() if run.standardised else xs, ys


def generate_batches(size, batch, seed):
    rng = np.random.RandomState(seed)
    while True:
        yield from np.split(rng.permutation(size), range(batch, size, batch))


@np.errstate(all="ignore")
def compute_path(run, steps=None, **changes):
    """Return (w, b) parameters each step of `run`, with the settings in `changes` replaced."""
    settings = {key: getattr(run, key) for key in ("lr", "batch", "decay", "beta", "optimiser")}
    settings |= changes
    z, ys = get_inputs(run)
    design = np.column_stack([z, np.ones_like(z)])
    batches = settings["batch"] and generate_batches(z.size, settings["batch"], run.seed)

    def gradient(parameters):
        rows = next(batches) if batches else slice(None)
        errors = design[rows] @ parameters - ys[rows]
        if run.loss == "huber":
            errors = np.where(abs(errors) <= run.delta, errors, run.delta * np.sign(errors))
        else:
            errors = 2 * errors if run.loss == "squared" else np.sign(errors)
        return errors @ design[rows] / errors.size

    return run_optimizer(gradient, run.start, settings, run.steps if steps is None else steps)


def run_optimizer(gradient, start, settings, steps):
    """Return the parameters parameters each step of the optimizer that `settings` describes."""
    parameters, m, v, path = np.array(start), 0, 0, [start]
    for t in range(1, steps + 1):
        g = gradient(parameters)
        match settings["optimiser"]:
            case "momentum":
                g = m = settings["beta"] * m + g
            case "adagrad" | "rmsprop":
                v = v + g * g if settings["optimiser"] == "adagrad" else 0.99 * v + 0.01 * g * g
                g = g / (v**0.5 + 1e-8)
            case "adam":
                m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g * g
                g = m / (1 - 0.9**t) / ((v / (1 - 0.999**t)) ** 0.5 + 1e-8)
        parameters = parameters - settings["lr"] / (1 + settings["decay"] * (t - 1)) * g
        path.append(parameters)
    return np.array(path)


@np.errstate(all="ignore")
def compute_losses(run, path):
    z, ys = get_inputs(run)
    errors = abs(np.outer(path[:, 0], z) + path[:, 1:] - ys)
    if run.loss == "huber":
        errors = np.where(
            errors <= run.delta, errors * errors / 2, run.delta * (errors - run.delta / 2)
        )
    return np.nan_to_num(
        (errors * errors if run.loss == "squared" else errors).mean(axis=1), nan=np.inf
    )


@np.errstate(all="ignore")
def compute_gaps(run, path):
    """Return the RMS distance from `run.best`, in sds of y. SciPy checks that optimum."""
    z, ys = get_inputs(run)
    offsets = path - run.best
    distances = (
        np.sqrt(np.mean((np.outer(offsets[:, 0], z) + offsets[:, 1:]) ** 2, axis=1)) / ys.std()
    )
    is_tied = (run.loss != "squared") & (compute_losses(run, path) <= run.floor * (1 + 1e-9))
    return np.where(is_tied, 0, np.nan_to_num(distances, nan=np.inf))
