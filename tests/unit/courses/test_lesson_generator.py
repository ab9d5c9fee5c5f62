"""Each scene that "Teach with this data" offers is checked with an independent loop."""

import numpy as np
import pytest

from lab.course import any_data, course_file, words
from lab.course.facts import fill
from lab.datasets.catalog import builtin, catalog
from lab.datasets.dataset import Column, Dataset
from lab.runs.experiment import Experiment
from lab.runs.sample import Sample
from tests.helpers.sweeps import sample_cases


def create_sample(xs, ys):
    return Sample(Dataset("Mine", Column("a", "u"), Column("b", "v"), np.array(xs), np.array(ys)))


def generate_sample(seed):
    rng = np.random.default_rng(seed)
    size = rng.choice([3, 8, 40, 300])
    xs = 10 ** rng.uniform(-3, 4) * (rng.normal(size=size) + rng.choice([0, 2, 20]))
    signal = rng.choice([-1, 0, 1, 1]) * (xs - xs.mean()) / xs.std() + rng.choice([0, 5])
    return create_sample(
        xs, 10 ** rng.uniform(-3, 5) * (signal + rng.choice([1e-4, 0.3, 2]) * rng.normal(size=size))
    )


def predict_each_step(run, lr=None, steps=None, beta=0.0, sign=1):
    """Return the predictions at each step."""
    xs, ys = run.points.xs, run.points.ys
    z = (xs - xs.mean()) / xs.std() if run.standardised else xs
    design, parameters, velocity, predictions = (
        np.stack([z, np.ones_like(z)], 1),
        np.zeros(2),
        0.0,
        [],
    )
    for _ in range((steps or run.steps) + 1):
        predictions.append(design @ parameters)
        velocity = beta * velocity + sign * 2 * design.T @ (predictions[-1] - ys) / ys.size
        parameters = parameters - (lr or run.lr) * velocity
    return np.array(predictions)


def compute_losses(run, **settings):
    return np.mean((predict_each_step(run, **settings) - run.points.ys) ** 2, axis=1)


def predict_least_squares(run):
    xs, ys = run.points.xs, run.points.ys
    z = (xs - xs.mean()) / xs.std()
    return np.polyval(np.polyfit(z, ys, 1), z)


def compute_distances(run, **settings):
    """Return each step's RMS distance from the best line, in sds of y."""
    return (
        np.sqrt(
            np.mean((predict_each_step(run, **settings) - predict_least_squares(run)) ** 2, axis=1)
        )
        / run.points.ys.std()
    )


def has_residuals(run):
    return np.std(predict_least_squares(run) - run.points.ys) > 0.01 * run.points.ys.std()


def has_slope(run):
    return np.std(predict_least_squares(run)) > 0.01 * run.points.ys.std()


def is_momentum_faster(run):
    step_count = np.flatnonzero(compute_distances(run, beta=run.beta) > 1e-4).max() + 1
    return step_count < run.steps and compute_distances(run, steps=2 * step_count)[-1] > 1e-4


CHECKS = {
    "by-hand": lambda run: has_residuals(run) and has_slope(run),
    "one-step": lambda run: 0.01 < compute_distances(run)[1] < compute_distances(run)[0],
    "many-steps": lambda run: compute_distances(run)[-1] < 1e-4 < compute_distances(run)[0],
    "own-rate": lambda run: (
        compute_distances(run, lr=0.5)[1]
        < 1e-9
        < compute_distances(run, lr=1)[-1]
        < compute_distances(run, lr=1.1)[-1]
        and compute_distances(run, lr=1) == pytest.approx(compute_distances(run)[0])
    ),
    "raw-explodes": lambda run: compute_losses(run)[-1] > 2 * compute_losses(run)[0],
    "raw-crawls": lambda run: (
        compute_losses(run)[100] - compute_losses(run)[-1] < 0.011 * compute_losses(run)[0]
        and compute_distances(run)[-1] > 0.01
    ),
    "real-units": lambda run: compute_distances(run)[-1] < 1e-4,
    "outlier": lambda run: run.size <= 100,
    "break": lambda run: (np.diff(compute_losses(run, sign=-1)) > 0).all(),
    "minimum": has_residuals,
    "momentum": is_momentum_faster,
    "batches": has_residuals,
}


def check_offer(points):
    """Assert that each scene offered for `points` is true, and return the offer."""
    offer = any_data.offer(points)
    for scene in course_file.read(course_file.save(offer.course), "a.toml", None).scenes:
        run = scene.new_desk("test").experiment
        assert run.points.ys.tolist() == points.points.ys.tolist()
        assert CHECKS.get(scene.id, bool)(run), scene.id
        texts = [scene.question, scene.text, scene.answer, *(o.why for o in scene.options)]
        assert not {"range", "nan", "infinitely"} & {*fill(" ".join(texts), run).split()}
    return offer


@pytest.mark.parametrize("name", sample_cases([*catalog(), *range(40)], 2, ["flats"]))
def test_offered_scenes_are_true(name):
    check_offer(Sample(builtin(name)) if isinstance(name, str) else generate_sample(name))


def test_study_data_supports_every_scene():
    course, omitted = check_offer(Sample(builtin("study")))
    assert (omitted, course.data) == ([], None)
    assert {*CHECKS} <= {scene.id for scene in course.scenes}
    assert [scene.lesson[0] for scene in course.scenes] == [*"1" * 11, *"2" * 5, *"3" * 2]
    setups = {scene.id: scene.setup for scene in course.scenes}
    xs, ys = builtin("study").xs, builtin("study").ys
    assert setups["predict"]["hand"] == pytest.approx(np.polyfit(xs, ys, 1))
    assert setups["predict"]["predict"] == sorted(xs)[xs.size // 2]
    assert setups["by-hand"]["hand"] == pytest.approx([0, ys.mean()])
    design = np.array([xs, np.ones_like(xs)])
    max_stable = xs.size / np.linalg.eigvalsh(design @ design.T).max()
    assert setups["raw-crawls"]["lr"] == float(f"{0.45 * max_stable:.1g}")
    assert setups["momentum"]["lr"] == float(f"{0.9 * max_stable:.2g}")


def test_omitted_scene_names_first_false_claim():
    _, omitted = check_offer(create_sample([-1.0, 0, 1], [1.0, 3, 5]))
    expected = {"Raw inputs": "explodes", "A small rate": "crawls", "Momentum": "sooner"}
    expected |= dict.fromkeys(["Fit by hand", "At the minimum", "A few at a time"], "misses")
    assert dict(omitted) == {title: words.UNTRUE[claim] for title, claim in expected.items()}


@pytest.mark.parametrize("claim", ["misses", "tilted", "lifted"])
@pytest.mark.parametrize("fraction", [0.019, 0.021])
def test_effect_must_exceed_two_percent_of_y_sd(claim, fraction):
    xs, noise = np.array([-1.0, -1, 1, 1]), np.array([-1.0, 1, -1, 1])
    ys = {"misses": xs + fraction * noise, "tilted": noise - fraction * xs, "lifted": xs - fraction}
    run = Experiment(create_sample(10 * xs, 7 * ys[claim]).data)
    assert any_data.CLAIMS[claim](run) == (fraction > 0.02)


@pytest.mark.parametrize("row_count", [100, 101])
def test_outlier_scene_needs_at_most_100_points(row_count):
    run = Experiment(create_sample(np.arange(row_count, dtype=float), np.ones(row_count)).data)
    assert any_data.CLAIMS["few"](run) == (row_count == 100)


@pytest.mark.parametrize(
    ("claim", "settings"),
    [
        ("crawls", {"standardised": False, "lr": 1e-7}),
        ("crawls", {"standardised": False, "lr": 0.1}),
        ("sooner", {"optimiser": "momentum", "steps": 300}),
        ("sooner", {"optimiser": "momentum", "steps": 3}),
        ("hovers", {}),
        ("arrives", {"steps": 3}),
    ],
)
def test_claim_is_false_for_other_behavior(claim, settings):
    assert not any_data.CLAIMS[claim](Experiment(builtin("flats"), **settings))


@pytest.mark.parametrize(
    ("xs", "ys"), [([1.0, 2], [1.0, 2]), ([1.0, 1, 1], [1.0, 2, 3]), ([1.0, 2, 3], [4.0, 4, 4])]
)
def test_degenerate_data_is_rejected(xs, ys):
    with pytest.raises(ValueError, match=words.TOO_FEW_TO_TEACH):
        any_data.offer(create_sample(xs, ys))


def test_centered_date_series():
    days = Column("date", "days since 2024-01-01")
    data = Dataset("a.csv", days, Column("b"), np.array([0.0, 10, 20]), np.array([-4.2, 0.3, 3.9]))
    course, omitted = any_data.offer(Sample(data))
    assert (course.title, "One step" in dict(omitted)) == ("a", True)
    text = fill("{{mean}}; {{sd}}", course.scenes[0].new_desk("test").experiment)
    assert text.split() == ["11", "Jan", "2024;", "8.165", "days"]
