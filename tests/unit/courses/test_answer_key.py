"""Compute each question's correct option independently of the answer key."""

import numpy as np
import pytest

from lab.course.files import FILES, built_in
from tests.helpers import reference_answers as reference

QUESTIONS = [(kind, q) for kind in FILES for q in built_in(kind) if q.options]


#: By id: returns the start of the correct option's text, or a false value if the claim fails.
SOLVERS = {
    "network": lambda run: (
        reference.compute_network_rmse(run.training_config)[0, -1] < 0.3 * run.y.std() and "Yes"
    ),
    "backpropagation": reference.check_chain_rule_product,
    "every-weight": reference.check_missing_tanh_derivative,
    "polynomial": reference.check_degree_monotonicity,
    "held-out": reference.check_overfitting,
    "penalty": reference.check_penalty_effect,
    "yes-or-no": reference.check_no_closed_form,
    "another-seed": reference.check_seed_dependence,
    "zigzag": reference.check_oscillation,
    "momentum": lambda run: (
        5 * reference.count_steps_to_converge(run)
        < reference.count_steps_to_converge(run, optimiser="plain")
        and "Much sooner"
    ),
    "round-bowl": lambda run: (
        reference.count_steps_to_converge(run)
        < reference.count_steps_to_converge(run, optimiser="momentum")
        and "Plain"
    ),
    "adam": reference.classify_adam_progress,
    "batches": lambda run: (
        0.02 < reference.compute_optimizer_distances(run, 3000)[-500:].mean() < 0.2
        and "It gets near"
    ),
    "points-read": reference.find_cheaper_batch_size,
    "decay": lambda run: (
        3 * reference.compute_optimizer_distances(run)[-50:].mean()
        < reference.compute_optimizer_distances(run, decay=0)[-50:].mean()
        and "It ends closer"
    ),
    "other-loss": reference.compare_outlier_sensitivity,
    "bumps": lambda run: reference.classify_stationary_point(run) == "local minimum" and "No",
    "saddle": lambda run: reference.classify_stationary_point(run) == "saddle" and "Not always",
    "momentum-limit": lambda run: (
        reference.count_steps_to_converge(run) < run.experiment.steps and "It swings"
    ),
    "adam-stays": lambda run: (
        reference.compute_optimizer_distances(run)[500]
        < 1e-6
        < 0.01
        < reference.compute_optimizer_distances(run)[500:].max()
        and "No"
    ),
    "batch-limit": lambda run: (
        reference.compute_optimizer_distances(run, batch=None)[-1]
        < 1
        < reference.compute_optimizer_distances(run)[-1] / 1e4
        and "No"
    ),
    "rmsprop-hops": reference.check_rmsprop_oscillation,
    "w-and-b": reference.find_slope_parameter,
    "errors": lambda run: (
        "Negative" if run.compute_residuals(run.experiment.start)[-1] < 0 else "Positive"
    ),
    "squares": reference.check_residuals_cancel,
    **dict.fromkeys(["slope", "nudge"], reference.find_descent_direction),
    "many-steps": lambda run: reference.is_step_length_decreasing(run) and "They get shorter",
    "race": reference.find_best_learning_rate,
    "standardise": reference.classify_convergence,
    "one-way": lambda run: reference.is_forward_difference_biased(run) and "Only nearly",
    "week-zero": lambda run: (
        run.compute_residuals((9, 1))[0] == run.compute_residuals((1, 1))[0] != 0 and "No"
    ),
    "square": lambda _: (
        all(((x + 0.5) ** 2 - (x - 0.5) ** 2) == 2 * x for x in (-4, 1, 9)) and "About 2"
    ),
    "formula": reference.find_gradient_reduction,
    "halved": lambda run: reference.is_loss_decreasing(run, 0.5) and "No",
    "tiny-nudge": lambda run: reference.is_rounding_dominant(run) and "Not when",
    "corners": lambda _: reference.estimate_abs_derivatives() == [-1, -1, 1, 1] and "Not where",
    "cost": reference.count_passes_per_million,
    "pulls": lambda run: (
        reference.estimate_sample_gradient(run.x.max())[0]
        > reference.estimate_sample_gradient(run.x.min())[0]
        and "The larger"
    ),
    "check": lambda run: reference.is_gradient_exact(run) and "Everywhere",
    "three-places": lambda run: reference.is_gradient_exact(run) and "At all three",
    "break": lambda run: (
        all(np.diff(list(map(run.compute_loss, run.descend(-1)))) > 0) and "It climbs"
    ),
    "minimum": lambda run: reference.is_stationary_with_residuals(run) and "The pulls cancel",
    "at-the-minimum": lambda run: (
        reference.is_stationary_with_residuals(run) and "Both zero, because the points' pulls"
    ),
    **dict.fromkeys(
        ["rate-small", "rate-high", "rate-one", "rate-over", "raw-explodes"],
        reference.classify_convergence,
    ),
    "rate-half": lambda run: run.compute_distances()[1] < 1e-9 and "One",
    "raw-crawls": lambda run: "Yes" if run.compute_distances()[-1] < 0.01 else "No",
    "why-standardise": lambda run: reference.is_conditioning_improved(run) and "One learning rate",
    "too-fast": lambda run: reference.is_first_step_overshoot(run) and "Each step overshoots",
    # The one answer that cannot be computed: this rules out the other two.
    "why-descend": lambda run: reference.is_bounded_by_min_loss(run) and "Most models",
    "w-over-sd": reference.classify_w_over_sd,
    "chain": lambda _: (
        list(reference.estimate_sample_gradient(6) / reference.estimate_sample_gradient(3))
        == [2, 1]
        and "The second pulls twice"
    ),
    "check-where": lambda run: reference.is_halving_hidden_at_minimum(run) and "Very little",
    "smaller-nudge": lambda run: reference.is_rounding_dominant(run) and "No: rounding",
    "drop-the-minus": lambda run: (
        np.isclose(reference.compute_sign_error_ratio(run), -1) and "Same size, opposite"
    ),
    "absolute-error": lambda _: (
        reference.estimate_abs_derivatives() == [-1, -1, 1, 1] and "2·error becomes ±1"
    ),
}


@pytest.mark.parametrize(
    ("kind", "question"), QUESTIONS, ids=[f"{kind}-{question.id}" for kind, question in QUESTIONS]
)
def test_key_marks_true_option(kind, question):
    prefix = SOLVERS[question.id.removeprefix("quiz-")](reference.ReferenceRun(question))
    assert prefix
    expected = [option.text.startswith(prefix) for option in question.options]
    assert [option.right for option in question.options] == expected
