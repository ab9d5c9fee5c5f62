"""Generate seeded runs, get their diagnoses from the product, and check them with the oracle."""

import io
import json

import numpy as np

from lab.runs.beyond.diagnosis import diagnose as diagnose_curve
from lab.saving import curve_export, document, export
from tests.helpers import diagnosis_checks as checks
from tests.helpers.diagnosis_oracle import ReferenceRun, select_validation_rows
from tests.helpers.server import ROOT

OPTIMISERS = ("plain", "momentum", "adagrad", "rmsprop", "adam")
REGRESSION_SETS = ("flats", "outlier", "plant", "study", "engel", "penguins", "bumps", "bumps")
#: Case `seed` has model `seed % len(MODELS)`.
MODELS = ("line",) * 4 + ("polynomial",) * 3 + ("logistic",) * 2 + ("network",)
DEFAULTS = {
    "standardised": True,
    "start": [0, 0],
    "degree": 1,
    "units": 1,
    "activation": "tanh",
    "weights": "random",
    "holdout": 0,
    "penalty": 0,
}
METHOD_KEYS = ("lr", "steps", "loss", "optimiser", "beta", "batch", "seed", "decay", "delta")
CURVE_KEYS = ("model", "degree", "units", "activation", "weights", "holdout", "penalty")


def load_builtin(name):
    return np.loadtxt(ROOT / "data" / "sets" / f"{name}.csv", delimiter=",", skiprows=1).T


def choose_option(rng, *options):
    return options[rng.integers(len(options))]


def generate_table(rng, model):
    is_logistic = model == "logistic"
    if rng.random() < 0.35:
        names = ("gentoo", "gentoo", "exam") if is_logistic else REGRESSION_SETS
        return load_builtin(choose_option(rng, *names))
    is_large = rng.random() < (0.06 if is_logistic else 0.02)
    row_count = (
        choose_option(rng, 2_500, 6_000) if is_large else choose_option(rng, 5, 10, 10, 25, 60, 200)
    )
    unit = rng.uniform(-2, 2, row_count) if rng.random() < 0.7 else rng.normal(size=row_count)
    xs = (unit + choose_option(rng, 0, 1, 4)) * choose_option(rng, 0.1, 1, 30)
    if is_logistic:
        scores = unit + choose_option(rng, 0, 0.3, 1, 1, 3) * rng.logistic(size=row_count)
        positive_share = 0.002 if is_large else choose_option(rng, 0.5, 0.5, 0.3, 0.05)
        return xs, 1.0 * (scores > np.quantile(scores, 1 - positive_share))
    signal = choose_option(rng, unit, unit, unit**2, np.sin(3 * unit), np.abs(unit), 0 * unit)
    noise = choose_option(rng, 0.02, 0.3, 1) * rng.standard_t(choose_option(rng, 2, 30), row_count)
    return xs, (signal + noise + choose_option(rng, 0, 5)) * choose_option(rng, 0.01, 1, 1e4)


def generate_rate(rng, xs, ys, settings):
    """Return a rate from far too small to too large for the method in `settings`."""
    rate = 10 ** rng.uniform(choose_option(rng, -1.5, -1.5, -4), 0.4)
    if settings["model"] == "line":
        is_adaptive = settings["optimiser"] not in ("plain", "momentum")
        rate *= ys.std() if is_adaptive or settings["loss"] == "absolute" else 1
        rate /= 1 if settings["standardised"] or is_adaptive else 1 + np.mean(xs**2)
    elif settings["model"] == "logistic":
        rate *= choose_option(rng, 1, 10)
    return float(f"{rate:.1e}")


def generate_case(seed):
    """Return the xs, the ys and the settings of case `seed`. A missing `lr` is the default."""
    rng, model = np.random.default_rng(seed), MODELS[seed % len(MODELS)]
    xs, ys = generate_table(rng, model)
    settings = {
        "model": model,
        "optimiser": choose_option(rng, *OPTIMISERS, *(["adam"] if model == "network" else [])),
        "beta": choose_option(rng, 0.5, 0.9, 0.9, 0.97),
        "steps": choose_option(rng, 0, 3, *[20, 60, 60, 150, 150, 300, 300, 300] * 3, 1000, 1000),
        "batch": choose_option(rng, None, None, None, None, 1, 4, 32),
        "seed": seed,
        "decay": choose_option(rng, 0, 0, 0, 0, 0, 0, 0, 0.003, 0.05, 1),
        "holdout": choose_option(rng, 0, 0, 0.2, 0.3, 0.5, 0.7),
    }
    training_ys = ys[~select_validation_rows(xs.size, settings["holdout"])]
    if not np.ptp(training_ys):
        settings["holdout"] = 0
    if model != "logistic":
        settings["loss"] = choose_option(rng, "squared", "squared", "squared", "absolute", "huber")
    if model == "line":
        settings["standardised"] = choose_option(rng, True, True, False)
    else:
        settings["penalty"] = choose_option(rng, 0, 0, 0, 0, 0.001, 0.3)
    if model == "polynomial":
        settings["degree"] = choose_option(rng, 1, 2, 3, 4, 6, 9, 12)
    if model == "network":
        settings["units"] = choose_option(rng, 1, 2, 4, 8, 16)
        settings["activation"] = choose_option(rng, "tanh", "relu")
        settings["weights"] = choose_option(rng, *["random"] * 14, "equal", "zero")
    if rng.random() < 0.65 or settings.get("weights", "random") != "random":
        settings["lr"] = generate_rate(rng, xs, ys, settings)
    return xs, ys, settings


def load_document(xs, ys, settings):
    """Load the run of `settings` from a version 5 experiment document."""
    stored = json.loads(
        (ROOT / "tests" / "fixtures" / "formats" / "experiment-v5.json").read_text("utf-8")
    )
    is_line = settings["model"] == "line"
    if is_line:  # A stored line has no validation split.
        is_training = ~select_validation_rows(xs.size, settings["holdout"])
        xs, ys = xs[is_training], ys[is_training]
    columns = {name: {"name": name, "unit": ""} for name in "xy"}
    stored["data"] = {"title": "Audit", **columns, "xs": xs.tolist(), "ys": ys.tolist()}
    stored["view"] |= dict.fromkeys(("step", "pinned", "race"))
    stored["run"]["edits"] = []
    stored["beyond"] |= {"data": None}
    keys = (*METHOD_KEYS, *(("standardised", "start") if is_line else CURVE_KEYS))
    run = (stored if is_line else stored["beyond"])["run"]
    run |= {"edits": []} | {key: settings[key] for key in keys}
    run["loss"] = run["loss"].replace("log", "squared")
    workspace = document.load(json.dumps(stored).encode())
    return workspace.experiment if is_line else workspace.bench.run


class RecordedRun(ReferenceRun):
    """A reference run whose path can be replaced by the one in the product's history file.

    RMSProp, Adam and non-smooth losses amplify rounding, so a replay can end elsewhere.
    """

    def load_history(self):
        run, is_line = load_document(self.xs, self.ys, self.settings), self.model == "line"
        content = (export if is_line else curve_export).history_csv(run)
        table = np.genfromtxt(io.BytesIO(content), delimiter=",", skip_header=1, ndmin=2)
        self.path = table[:, 1:3] if is_line else table[:, -self.ridge.size :]
        return self

    def load_trial(self, changes):
        return RecordedRun(self.xs, self.ys, self.settings | changes).load_history()


def run_fit(run_command, file, settings, row_count):
    flags = [] if settings.get("standardised", True) else ["--raw"]
    for key, value in settings.items():
        if key not in ("standardised", "weights"):
            flags += [f"--{key}", row_count if value is None else value]
    exit_code, output, errors = run_command("fit", file, "--x", 1, "--y", 2, "--json", *flags)
    assert exit_code == 0, errors
    return json.loads(output)


def run_case(run_command, file, xs, ys, settings):
    """Return the reference run and the product's diagnosis, from `fit` if flags can set it up."""
    if settings.get("weights", "random") != "random":
        run = RecordedRun(xs, ys, DEFAULTS | {"delta": None} | settings)
        product_run = load_document(xs, ys, run.settings)
        run = RecordedRun(xs, ys, run.settings | {"delta": product_run.delta}).load_history()
        diagnosis = diagnose_curve(product_run)
        return run, {"kind": diagnosis.kind, "text": diagnosis.text}
    report = run_fit(run_command, file, settings, xs.size)
    assert report["n"] == xs.size
    model = {key: value for key, value in report["model"].items() if value is not None}
    run = RecordedRun(xs, ys, DEFAULTS | settings | model | report["method"])
    if run.model == "line" and run.loss == "absolute":
        # Several lines can tie, so gaps are from the reported one once it is shown to be optimal.
        exact_ys = report["exact"]["slope"] * xs + report["exact"]["intercept"]
        reported_optimum = np.linalg.lstsq(run.design, exact_ys)[0]
        lowest_cost = run.compute_cost(run.optimum) + 1e-7 * ys.std()
        assert run.compute_cost(reported_optimum) <= lowest_cost, "the best line is not optimal"
        run.optimum = reported_optimum
    is_reproducible = run.optimiser in ("plain", "momentum") and run.is_quadratic
    if not is_reproducible or report["descent"]["steps"] < run.steps:
        run.load_history()
    rmse, reported = run.compute_rmse(run.path[-1])[0], report["descent"]["miss"]
    if reported is not None and rmse < 1e100:
        assert np.isclose(rmse, reported, atol=1e-9 * ys.std()), "the RMSE is not the path's"
    return run, report["diagnosis"]


@np.errstate(all="ignore")
def audit_case(run_command, directory, seed, *, check_fix):
    """Return the model and the diagnosis kind of case `seed`, and why that is false, or None."""
    xs, ys, settings = generate_case(seed)
    file = directory / "table.csv"
    np.savetxt(file, np.column_stack([xs, ys]), "%.17e", ",", header="x,y", comments="")
    run, diagnosis = run_case(run_command, file, xs, ys, settings)
    try:
        checks.check_verdict(run, diagnosis)
        if check_fix and (fix := diagnosis.get("fix")):
            trial, _ = run_case(run_command, file, xs, ys, settings | fix["settings"])
            checks.check_quoted_numbers(trial, fix["tried"])
            checks.check_cause(run, diagnosis, trial)
    except AssertionError as error:
        return run.model, diagnosis["kind"], f"{error}: {diagnosis} for {run.settings}"
    return run.model, diagnosis["kind"], None
