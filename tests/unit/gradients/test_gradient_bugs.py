"""Identifying the bug in a gradient formula from its values."""

from itertools import product

import numpy as np
import pytest

from core import check_gradient
from lab.datasets.catalog import catalog
from lab.runs.experiment import Experiment
from lab.slopes import words
from lab.slopes.formula import Formulas
from lab.slopes.mistakes import MISTAKES, RIGHT
from lab.slopes.naming import lookalikes, name_mistake
from tests.helpers.gradient_cases import FLATS, PLANT, create_experiment
from tests.helpers.sweeps import sample_cases

ONE_POINT = create_experiment([3], [5])
SIGN_BUGS = ("minus", "conventions")


def create_buggy_gradient(key):
    """Return the bug as a student would code it, independently of `MISTAKES`."""

    def compute_gradient(w, b, x, y):
        e = y - (w * x + b)
        dw, db = -2 * np.mean(e * x), -2 * np.mean(e)
        return {
            "minus": (2 * np.mean(e * x), 2 * np.mean(e)),
            "two": (-np.mean(e * x), -np.mean(e)),
            "sum": (-2 * np.sum(e * x), -2 * np.sum(e)),
            "input": (db, db),
            "swap": (db, dw),
            "conventions": (-2 * np.mean(-e * x), -2 * np.mean(-e)),
        }[key]

    return compute_gradient


def quote_label(account):
    return words.QUOTED.format(label=account.label)


@pytest.mark.parametrize(
    ("is_standardized", "x_scale", "y_scale"),
    sample_cases(
        product([True, False], [1e-9, 1e-3, 1, 1e4, 1e9], [1e-9, 1, 1e9]),
        2,
        required=[(False, 1e-9, 1e9), (False, 1e9, 1e-9), (True, 1, 1)],
    ),
)
def test_every_bug_is_identified_at_any_scale(is_standardized, x_scale, y_scale):
    rng = np.random.default_rng(5)
    for size, noise, offset in [(3, 1, 0), (25, 0, 2), (200, 0.3, 2000)]:
        unscaled = rng.normal(size=size)
        ys = (2 * unscaled + 5 + noise * rng.normal(size=size)) * y_scale
        experiment = create_experiment(
            (unscaled + offset) * x_scale, ys, standardised=is_standardized
        )
        assert name_mistake(Formulas(*RIGHT), experiment) == (True, (), words.NO_MISTAKE)
        for key, bug in MISTAKES.items():
            expected = SIGN_BUGS if key in SIGN_BUGS else (key,)
            for gradient in (create_buggy_gradient(key), Formulas(bug.dw, bug.db)):
                assert name_mistake(gradient, experiment)[:2] == (False, expected)


def test_message_for_a_single_bug_has_its_label_and_symptom():
    for key, account in {
        "two": words.TWO,
        "sum": words.SUM,
        "input": words.INPUT,
        "swap": words.SWAP,
    }.items():
        expected = (
            f"{words.BOTH_LOOK_LIKE.one.format(first=quote_label(account))} {account.symptom}"
        )
        assert name_mistake(create_buggy_gradient(key), PLANT).text == expected


def test_message_for_indistinguishable_bugs_names_both():
    either = words.BOTH_LOOK_LIKE.either.format(
        first=quote_label(words.MINUS), last=quote_label(words.CONVENTIONS)
    )
    expected = f"{either} {words.MINUS.symptom} {words.ALIKE}"
    assert name_mistake(create_buggy_gradient("minus"), PLANT).text == expected
    assert lookalikes("conventions", PLANT) == (False, SIGN_BUGS, expected)


def test_message_for_combined_bugs_lists_them_all():
    assert name_mistake(Formulas("sum(e*x)", "sum(e)"), PLANT).text == (
        words.BOTH_LOOK_LIKE.together.format(
            slips=3,
            first=f"{quote_label(words.MINUS)}, {quote_label(words.TWO)}",
            last=quote_label(words.SUM),
        )
    )


def test_message_says_when_only_other_data_reveals_the_bug():
    hidden = words.HIDDEN_LOOKS_LIKE.one.format(first=quote_label(words.SUM))
    finding = name_mistake(create_buggy_gradient("sum"), ONE_POINT)
    assert finding.text == f"{hidden} {words.SUM.symptom}"


def test_bug_in_one_derivative_is_attributed_to_it():
    assert name_mistake(Formulas("-2*mean(e*x)", "-mean(e)"), FLATS) == (
        False,
        ("two",),
        f"{words.IS_RIGHT.format(name='dw')} "
        f"{words.ONE_LOOKS_LIKE.one.format(name='db', first=quote_label(words.TWO))} "
        f"{words.TWO.symptom}",
    )


def test_different_bugs_in_each_derivative_are_both_identified_and_are_not_a_swap():
    assert name_mistake(Formulas("2*mean(error)", "mean(error)"), PLANT).suspects == (
        "input",
        "two",
    )


@pytest.mark.parametrize(
    ("dw", "ratio"),
    [
        ("3*mean(e*x)", "−1.5"),
        ("2.000246*mean(error*x)", "1.000123"),
        ("1.00001*mean(error*x)", "0.5"),
        ("0", None),
        ("-2*mean(e*x)+1000", None),
        ("-2*mean(e*x)+1", None),
        ("-2*mean(e)*mean(x)", None),
    ],
)
def test_unknown_bug_is_reported_with_its_ratio_if_that_is_constant(dw, ratio):
    sentences = [words.UNKNOWN.format(name="dw"), words.IS_RIGHT.format(name="db")]
    if ratio:
        sentences.insert(1, words.STEADY_RATIO.format(ratio=ratio))
    assert name_mistake(Formulas(dw, RIGHT[1]), FLATS) == (False, (), " ".join(sentences))


def test_bug_that_standardization_hides_is_reported():
    dw = "-2*mean((y-w*x+b)*x)"
    sentences = [words.FAILS_ELSEWHERE.format(name="dw"), words.IS_RIGHT.format(name="db")]
    hidden = name_mistake(Formulas(dw, RIGHT[1]), FLATS)
    assert hidden == (False, (), " ".join([*sentences, words.STANDARDISING_HIDES]))
    assert name_mistake(Formulas(dw, "-2*mean(y-w*x+b)"), FLATS).text.startswith(sentences[0])
    centered = create_experiment([-1, 0, 1], [3, 4, 9])
    assert name_mistake(Formulas(dw, RIGHT[1]), centered).text == " ".join(sentences)


@pytest.mark.parametrize("is_standardized", [True, False])
@pytest.mark.parametrize("xs", [[2019, 2020, 2023], [5, 5, 5], [0, 0, 0], [1e9, 1e9 + 1, 1e9 + 7]])
def test_correct_formula_passes_on_offset_and_constant_inputs(xs, is_standardized):
    experiment = create_experiment(xs, [3, 4, 9], standardised=is_standardized)
    for dw in (RIGHT[0], "2*(w*mean(x^2) + b*mean(x) - mean(x*y))"):
        text = name_mistake(Formulas(dw, RIGHT[1]), experiment).text
        assert words.FAILS_ELSEWHERE.format(name="dw") not in text


def test_formula_is_checked_against_the_given_loss():
    formulas = Formulas("-mean(sign(e)*x)", "mean(sign(error))")
    assert name_mistake(formulas, FLATS, "absolute").right
    assert not name_mistake(formulas, FLATS).right
    halved = Formulas("mean(sign(error)*x)/2", "mean(sign(error))/2")
    assert name_mistake(halved, FLATS, "absolute")[:2] == (False, ())


@pytest.mark.parametrize(
    ("dw", "db", "keys"),
    [
        ("mean(e*x)", "mean(e)", ("minus", "two")),
        ("-sum(e*x)", "-sum(e)", ("two", "sum")),
        ("2*sum(e*x)", "2*sum(e)", ("minus", "sum")),
        ("-mean(e)", "-mean(e)", ("two", "input")),
        ("2*mean(e)", "2*mean(e*x)", ("minus", "swap")),
        ("sum(e*x)", "sum(e)", ("minus", "two", "sum")),
        ("sum(e)", "sum(e*x)", ("minus", "two", "sum", "swap")),
        ("mean(e*x)", "-2*mean(e)", ("minus", "two")),
    ],
)
def test_combined_bugs_are_all_identified(dw, db, keys):
    for experiment in (FLATS, create_experiment([1, 3], [2, 7]), ONE_POINT):
        finding = name_mistake(Formulas(dw, db), experiment)
        assert finding.suspects == keys
        assert all(MISTAKES[key].account.label in finding.text for key in keys)


@pytest.mark.parametrize("is_standardized", [True, False])
@pytest.mark.parametrize(
    ("xs", "ys"), [([3], [5]), ([1, 1, 1], [1, 2, 6]), ([1, 2, 4], [0, 0, 0]), ([1, 2], [3, 5])]
)
def test_degenerate_data_never_passes_an_incorrect_formula(xs, ys, is_standardized):
    experiment = create_experiment(xs, ys, standardised=is_standardized)
    assert name_mistake(Formulas(*RIGHT), experiment).right
    for key in MISTAKES:
        assert key in name_mistake(create_buggy_gradient(key), experiment).suspects
    for dw in ("0", "-2*mean(e)*mean(x)", "-2*mean(e*abs(x))", "-2*mean(e*x^3)"):
        assert not name_mistake(Formulas(dw, RIGHT[1]), experiment).right


def test_there_is_no_verdict_if_no_derivative_can_be_measured():
    # Beside inputs of 1e15, every error is within rounding error of a nondifferentiable point.
    experiment = create_experiment([1e15, 1e15 + 1], [0, 1], standardised=False)
    assert name_mistake(Formulas(*RIGHT), experiment, "absolute") == (False, (), words.NO_VERDICT)


def test_lookalikes_use_only_the_experiment_data():
    assert lookalikes("sum", ONE_POINT) == (True, (), words.HIDES)
    assert lookalikes("sum", FLATS).suspects == ("sum",)


@pytest.mark.parametrize("is_standardized", [True, False])
def test_rounding_error_never_causes_disagreement_at_the_minimum(is_standardized):
    xs = np.random.default_rng(0).normal(1e6, 1e3, 50_000)
    large_dataset = create_experiment(xs, 3 * xs + 1).data
    for data in (*(entry.data for entry in catalog().values()), large_dataset):
        experiment = Experiment(data, standardised=is_standardized)
        arguments = (*experiment.bowl.minimum, experiment.z, experiment.points.ys)
        for key in MISTAKES:
            assert check_gradient(*arguments, create_buggy_gradient(key)).verdict == "flat"
        biased = Formulas(RIGHT[0], "-2*mean(e) + mean(y)/10^6")
        assert check_gradient(*arguments, biased).verdict == "disagrees"
