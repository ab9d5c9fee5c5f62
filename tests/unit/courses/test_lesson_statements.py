"""Every numerical claim in the quiz and the lesson, run on the state that is shown with it."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from core import check_gradient, standardize
from core.chain import pulls
from lab.course.attempts import Attempt
from lab.course.facts import FACTS, fill
from lab.course.files import FILES, built_in
from lab.runs.convergence import steps_needed
from lab.runs.diagnosis import diagnose
from lab.runs.rates import race
from lab.slopes.formula import Formulas
from lab.slopes.mistakes import MISTAKES, descend_with_mistake

QUIZ = {question.id: question for question in built_in("question")}
SCENES = {scene.id: scene for scene in built_in("scene")}


def create_experiment(name):
    return (QUIZ | SCENES)[name].new_desk("test").experiment


def compute_losses(run, lr, steps):
    """Return the loss at each step, from a loop that shares no code with core/."""
    w, b, history = 0.0, 0.0, []
    for _ in range(steps + 1):
        error = w * run.z + b - run.points.ys
        history.append(np.mean(error**2))
        w, b = w - lr * np.mean(2 * error * run.z), b - lr * np.mean(2 * error)
    return np.array(history)


def test_standardization_changes_path_but_not_line():
    raw = create_experiment("why-standardise")
    _, xs, ys = raw.points
    scaled = replace(raw, standardised=True, lr=0.1)
    assert scaled.line_at() == pytest.approx(np.polyfit(xs, ys, 1))
    assert diagnose(raw).kind == "crawling"
    below, above = (
        compute_losses(raw, fraction * raw.bowl.limit, 1000) for fraction in (0.99, 1.01)
    )
    assert below[-1] < below[0] < above[-1]
    # After k steps, the gap to the best line has been multiplied by (I − lr·Hessian)^k.
    design = np.stack([xs, np.ones_like(xs)], axis=1)
    step = np.eye(2) - raw.lr * 2 * design.T @ design / xs.size
    distances = [
        np.sqrt(np.mean((design @ np.linalg.matrix_power(step, int(k)) @ raw.exact) ** 2))
        for k in (0.99 * steps_needed(raw), 1.01 * steps_needed(raw))
    ]
    assert distances[1] < 1e-4 * ys.std() < distances[0]


def test_large_learning_rate_multiplies_excess_loss():
    run = create_experiment("too-fast")
    excess = compute_losses(run, run.lr, run.steps) - run.bowl.floor
    assert excess[1:] / excess[:-1] == pytest.approx(float(FACTS["excess_factor"](run)))
    assert FACTS["limit"](run) == "1"


def test_descent_approaches_the_exact_line_from_above():
    run = create_experiment("why-descend")
    line, (squares,), *_ = np.polyfit(*run.points[1:], 1, full=True)
    assert run.line_at() == pytest.approx(line)
    assert min(run.path.losses) >= squares / run.size * (1 - 1e-12)
    assert FACTS["miss"](run) == f"{np.sqrt(squares / run.size):,.0f} €"


def test_w_over_sd_is_the_price_of_one_more_square_metre():
    run = create_experiment("w-over-sd")
    _, xs, ys = run.points
    assert run.at().w / standardize(xs).sd == pytest.approx(np.polyfit(xs, ys, 1)[0])
    assert run.at().b == pytest.approx(ys.mean())


def test_doubled_input_doubles_only_w_gradient():
    gradients = pulls(1.0, 0.0, np.array([3.0, 6.0]), np.array([1.0, 4.0]))
    assert (list(gradients.on_w), list(gradients.on_b)) == ([12, 24], [4, 4])


@pytest.mark.parametrize("key", ["two", "minus", "sum"])
def test_gradient_bugs_are_undetectable_at_minimum(key):
    run, faulty_formulas = (
        create_experiment("check-where"),
        Formulas(MISTAKES[key].dw, MISTAKES[key].db),
    )
    assert (
        check_gradient(*run.bowl.minimum, run.z, run.points.ys, faulty_formulas).verdict == "flat"
    )
    assert check_gradient(0, 0, run.z, run.points.ys, faulty_formulas).verdict == "disagrees"


def test_tiny_finite_difference_step_loses_digits():
    run = create_experiment("smaller-nudge")
    baseline, tiny = (check_gradient(0, 0, run.z, run.points.ys, h=h).dw for h in (1, 1e-9))
    assert baseline.digits > tiny.digits + 3


@pytest.mark.parametrize("question", QUIZ.values(), ids=QUIZ)
def test_question_has_proof_and_filled_placeholders(question):
    assert question.after
    for option in question.options:
        assert "{{" not in fill(option.why, create_experiment(question.id))


@pytest.mark.parametrize(
    ("scene", "kind"),
    [
        ("standardise", "converged"),
        ("rate-small", "on its way"),
        ("rate-half", "converged"),
        ("rate-high", "overshooting"),
        ("rate-one", "bouncing"),
        ("rate-over", "diverging"),
        ("raw-explodes", "diverging"),
        ("raw-crawls", "crawling"),
        ("price", "converged"),
    ],
)
def test_scene_diagnosis_matches_answer(scene, kind):
    assert diagnose(create_experiment(scene)).kind == kind


def test_learning_rate_claims():
    run = create_experiment("rate-one")
    assert compute_losses(run, 0.9, 30) == pytest.approx(compute_losses(run, 0.1, 30))
    assert compute_losses(run, 0.5, 1)[1] == pytest.approx(run.bowl.floor)
    assert compute_losses(run, 1, 11) == pytest.approx(run.path.losses[0])
    nudged = create_experiment("nudge")
    assert check_gradient(*nudged.start, nudged.z, nudged.points.ys).dw.measured < 0
    broken = create_experiment("break")
    assert np.all(np.diff(descend_with_mistake(broken, MISTAKES["minus"]).losses) > 0)


@cache
def render_scene_text(name):
    scene = SCENES[name]
    texts = (scene.question, scene.text, *(option.why for option in scene.options), scene.answer)
    return fill(" ".join(texts), Attempt.begin(scene, "test").home).replace("\xa0", " ")


@pytest.mark.parametrize(
    ("scene", "expected_fragments"),
    [
        ("predict", ["in week 4?", "predicts 9 cm"]),
        ("errors", ["6 cm − 8 cm makes −2"]),
        ("squares", ["2, 2, 0, −4", "(4 + 4 + 0 + 16) ÷ 4 = 6"]),
        ("by-hand", ["lowest is 1, at w = 2 and b = 1", "here, 1 cm"]),
        ("one-step", ["−17 for w, and −8 for b", "w = 0.85 and b = 0.4"]),
        ("race", ["At 0.238,"]),
        ("nudge", ["slope is −14"]),
        ("square", ["at −4", "rate is −8"]),
        ("chain", ["is −24"]),
        ("formula", ["are −7 and −3"]),
    ],
)
def test_plant_scenes_quote_expected_numbers(scene, expected_fragments):
    assert [text for text in expected_fragments if text not in render_scene_text(scene)] == []


@pytest.mark.parametrize("name", [name for name, scene in SCENES.items() if "hand" in scene.setup])
def test_fixed_line_equals_quoted_initial_parameters(name):
    workspace = SCENES[name].new_desk("test")
    assert "sliders" in SCENES[name].before or workspace.view.hand == workspace.experiment.start


def test_flats_scene_uses_best_learning_rate_of_race():
    winner = min(race(create_experiment("race")), key=lambda candidate: candidate.loss[-1])
    assert winner.lr == create_experiment("raw-explodes").lr


def test_sample_gradient_scene_has_two_equal_residuals():
    run = create_experiment("pulls")
    assert list(pulls(*run.start, run.z, run.points.ys).errors) == [0, 2, 2, 0]


@pytest.mark.parametrize(
    "word",
    [
        *("prediction", "x", "w", "b", "y", "error", "mean", "loss", "exact", "typical miss"),
        *("minimum", "bowl", "tangent", "slope", "learning rate", "step", "gradient", "limit"),
        *("error curve", "sd", "z", "standardising", "intercept", "R²", "outlier", "secant", "h"),
        *(
            "dw",
            "db",
            "parameters",
            "probing",
            "pass",
            "chain rule",
            "pull",
            "kink",
            "overshoot",
            "input",
        ),
        *("momentum", "velocity", "β", "optimiser", "Adam", "AdaGrad", "RMSProp", "batch", "epoch"),
        *("noise", "decay", "local minimum", "saddle"),
        *("network", "tanh", "weights", "backpropagation", "polynomial", "degree", "held out"),
        *("overfitting", "penalty", "logistic curve", "seed"),
    ],
)
def test_term_is_defined_in_bold_at_first_use(word):
    first = next(
        name for name in SCENES if re.search(rf"\b{word}(?!\w)", render_scene_text(name), re.I)
    )
    assert f"**{word}**" in render_scene_text(first), first


def test_title_reveals_no_more_of_answer_than_question():
    def find_stems(text):
        return {word[:5] for word in re.findall(r"[a-z]{4,}", text.lower())}

    for question in (
        gradients for kind in FILES for gradients in built_in(kind) if gradients.options
    ):
        run = Attempt.begin(question, "test").home
        (correct,) = [fill(f"{o.text} {o.why}", run) for o in question.options if o.right]
        incorrect = [option.text for option in question.options if not option.right]
        known = [question.question, question.text, "raw sizes pulls minimum", *incorrect]
        leaked = find_stems(question.title) & find_stems(correct)
        assert leaked <= find_stems(" ".join(known)), question.id


def test_price_scene_has_no_part_that_shows_slope_before_reveal():
    assert {"equation", "descent", "exact", "answer"}.isdisjoint(SCENES["price"].before)
