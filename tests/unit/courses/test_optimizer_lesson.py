"""Claims in lesson 3 and its quiz questions, other than the answers in test_answer_key.py."""

import numpy as np
import pytest

from lab.course.facts import fill
from lab.course.files import built_in
from lab.runs.race.picture import heat
from lab.runs.updates import written_updates
from tests.helpers import reference_optimizers

QUESTIONS = {q.id: q for q in (*built_in("scene"), *built_in("question"))}


def create_experiment(name):
    return QUESTIONS[name].new_desk("test").experiment


def count_steps_to_converge(run, steps=None, **changes):
    return (
        np.flatnonzero(
            reference_optimizers.compute_gaps(
                run, reference_optimizers.compute_path(run, steps, **changes)
            )
            > 1e-4
        )[-1]
        + 1
    )


def test_zigzag_and_momentum_share_nearly_unstable_learning_rate():
    plain, momentum = create_experiment("zigzag"), create_experiment("momentum")
    assert (
        reference_optimizers.compute_gaps(
            plain, reference_optimizers.compute_path(plain, lr=1.1 * plain.lr)
        )[-1]
        > 1e6
    )
    assert (momentum.lr, momentum.start) == (plain.lr, plain.start)
    quoted = fill("{{arrival}} {{plain_steps}}", momentum).split()
    assert list(map(int, quoted)) == [
        count_steps_to_converge(momentum),
        round(count_steps_to_converge(plain), -1),
    ]


def test_velocity_scene_has_momentum_and_uphill_step():
    run = create_experiment("velocity")
    assert not any("× 0 +" in equation for equation in written_updates(run, 3)[0].sums)
    path = reference_optimizers.compute_path(run)
    downhill = [
        reference_optimizers.compute_path(run.with_settings(start=tuple(parameters)), 1)[1]
        - parameters
        for parameters in path[:-1]
    ]
    assert (np.sum(np.diff(path, axis=0) * downhill, axis=1) < 0).any()


def test_momentum_approaches_first_on_standardized_data():
    run = create_experiment("round-bowl")
    is_near = [
        reference_optimizers.compute_gaps(run, reference_optimizers.compute_path(run, optimiser=o))
        < 0.5
        for o in ("momentum", "plain")
    ]
    assert is_near[0].argmax() < is_near[1].argmax()


def test_adam_converges_with_large_learning_rate():
    run = create_experiment("adam")
    assert (
        reference_optimizers.compute_gaps(run, reference_optimizers.compute_path(run, lr=5000))[-1]
        < 0.05
    )


def test_fastest_optimizer_depends_on_scaling():
    workspace, step_counts = QUESTIONS["five-optimisers"].new_desk("test"), []
    for edit in ({}, {"standardised": True}):
        workspace.apply(edit)
        workspace.apply({"race": {"best": True}})
        step_counts.append(
            [r.arrival for r in heat(workspace.view.race, workspace.experiment, None).runners]
        )
    raw_steps, standardized_steps = step_counts
    assert raw_steps[0] > 2 * min(raw_steps)
    assert standardized_steps[0] == 1


def test_batch_gradients_average_to_full_gradient_and_gap_matches():
    run = create_experiment("batches")
    batch_iterator = reference_optimizers.generate_batches(run.size, run.batch, 0)
    batches = [next(batch_iterator) for _ in range(run.size // run.batch)]
    gradients = [run.scorer.gradients(1, 2, run.z[rows], run.points.ys[rows]) for rows in batches]
    assert np.mean(gradients, axis=0) == pytest.approx(run.bowl.gradient(1, 2))
    distance = (
        reference_optimizers.compute_gaps(run, reference_optimizers.compute_path(run))[-24:].mean()
        * run.points.ys.std()
    )
    assert float(fill("{{gap}}", run).strip(" €").replace(",", "")) == pytest.approx(
        distance, rel=0.02
    )


def test_fast_decay_stalls_and_text_describes_second_run():
    workspace = QUESTIONS["decay"].new_desk("test")
    run = workspace.experiment
    assert (
        reference_optimizers.compute_gaps(
            run, reference_optimizers.compute_path(run, decay=20 * run.decay)
        )[-1]
        > 1
    )
    assert workspace.view.race.racers[1].on(run, run.steps) == run


def test_huber_slope_is_between_squared_and_absolute():
    run = create_experiment("other-loss")
    slopes = [run.with_settings(loss=loss).best.w for loss in ("squared", "huber", "absolute")]
    assert slopes == sorted(slopes)


@pytest.mark.parametrize(
    ("name", "start", "endings"),
    [
        ("bumps", None, ["Stuck in a local minimum", "Arrived"]),
        ("bumps", (3, 3), ["Stuck in a local minimum"] * 2),
        ("saddle", (0.1, 3.5), ["Arrived"]),
    ],
)
def test_initial_parameters_determine_outcome(name, start, endings):
    workspace = QUESTIONS[name].new_desk("test")
    workspace.apply({"race": {"start": start} if start else {}})
    assert [
        r.ending for r in heat(workspace.view.race, workspace.experiment, None).runners
    ] == endings


def test_momentum_quotes_stability_limit_and_step_count():
    run = create_experiment("momentum-limit")
    assert (
        fill("{{plain_limit}} {{limit}} {{arrival}}", run)
        == f"1 1.9 {count_steps_to_converge(run)}"
    )
