"""The numbers that a question's text quotes in double braces."""

import numpy as np
import pytest

from lab.course import facts, words
from lab.datasets.catalog import builtin
from lab.datasets.dataset import Column, Dataset
from lab.runs.diagnosis import diagnose
from lab.runs.experiment import Experiment
from tests.helpers.reference_models import Oracle, make_training_config

XS, YS = np.array([1.0, 2, 4, 9]), np.array([3.0, 1, 8, 14])
DATA = Dataset("Test", Column("a*", "s"), Column("b", "m"), XS, YS)
RUN = Experiment(DATA, lr=0.2, steps=2, start=(1, 3), beta=0.7)


def parse_number(name, run):
    """Return the number and the unit that the placeholder `name` gives for `run`."""
    number, *unit = facts.fill(f"{{{{{name}}}}}", run).replace("−", "-").replace(",", "").split()
    return pytest.approx(float(number), rel=2e-3), "".join(unit)


def compute_expected_values():
    z, start = (XS - XS.mean()) / XS.std(), np.array(RUN.start)
    residuals, best = np.polyval(start, z) - YS, np.polyfit(z, YS, 1)
    gradient = 2 * np.mean([residuals * z, residuals], axis=1)
    # On standardized inputs, each step multiplies the distance from the minimum by 1 − 2·lr.
    w, b = best + 0.6**2 * (start - best)
    slope, intercept = np.polyfit(XS, YS, 1)
    min_loss = np.mean((np.polyval(best, z) - YS) ** 2)
    unitless = {"points": 4, "rate": 0.2, "limit": 1, "plain_limit": 1, "beta": 0.7, "batch": 4}
    unitless |= {"decay": 0, "excess_factor": 0.36, "w": w, "b": b, "best_loss": min_loss}
    unitless |= {"exact_w": best[0], "exact_b": best[1], "start_w": 1, "start_b": 3}
    unitless |= {"dw": gradient[0], "db": gradient[1], "start_loss": np.mean(residuals**2)}
    unitless |= {"first_w": 1 - 0.2 * gradient[0], "first_b": 3 - 0.2 * gradient[1]}
    unitless |= {"last_error": residuals[-1], "last_rate": 2 * residuals[-1]}
    unitless |= {"last_pull": 2 * residuals[-1] * z[-1]}
    in_meters = {"intercept": intercept, "miss": min_loss**0.5, "last_y": 14}
    in_meters |= {"descent_intercept": b - w * XS.mean() / XS.std(), "last_prediction": z[-1] + 3}
    in_meters |= {"next_prediction": (10 - XS.mean()) / XS.std() + 3}
    by_unit = {
        "": unitless,
        "m": in_meters,
        "s": {"mean": 4, "sd": XS.std(), "last_x": 9, "next_x": 10},
        "m/s": {"slope": slope, "squared_slope": slope, "descent_slope": w / XS.std()},
    }
    return {name: (values[name], unit) for unit, values in by_unit.items() for name in values}


def test_line_placeholders_match_numpy():
    expected = compute_expected_values()
    assert {name: parse_number(name, RUN) for name in expected} == expected
    assert facts.fill("{{ diagnosis }}", RUN) == diagnose(RUN).text


def test_method_placeholders_follow_settings():
    run = RUN.with_settings(batch=2, decay=0.5, loss="absolute", lr=5)
    assert facts.fill("{{batch}} {{decay}} {{plain_limit}}", run) == "2 0.5 1"
    assert parse_number("squared_slope", run)[0] == np.polyfit(XS, YS, 1)[0]
    mean_absolute_error = np.mean(abs((XS - XS.mean()) / XS.std() + 3 - YS))
    assert parse_number("start_loss", run)[0] == mean_absolute_error
    assert facts.fill("{{steps_needed}}", RUN.with_settings(lr=2)) == words.ENDLESS


def test_model_placeholders_match_reference():
    run = make_training_config(units=3, degree=5, penalty=0.01, lr=0.3, holdout=0.75, steps=30)
    oracle = Oracle(run)
    path, validation_count = oracle.compute_path(), run.held.sum()
    validation = [oracle.compute_rmse(parameters, True) for parameters in path]
    expected = {"points": run.held.size, "held_points": validation_count, "rate": 0.3, "units": 3}
    expected |= {"degree": 5, "penalty": 0.01, "parameters": 10, "passes": 20}
    expected |= {"miss": oracle.compute_rmse(path[-1]), "held_miss": validation[-1]}
    expected |= {"best_stop": np.argmin(validation), "best_held_miss": min(validation)}
    assert 0 < expected["best_stop"] < 30
    for name, value in expected.items():
        facts.check(f"{{{{{name}}}}}", run)
        assert parse_number(name, run)[0] == value, name


def test_values_are_quoted_only_outside_math_and_code():
    text = "{{x_name}} ${{x_name}}$ `{{x_name}}` $$\n{{x_name}}$$ {{y_name}}"
    assert facts.fill(text, RUN, "<{}>".format) == "<a*> $a*$ `a*` $$\na*$$ <b>"


@pytest.mark.parametrize("text", [r"$\frac{{w}^2}{sd}$ and `{rate}`", "the set {1, 2}"])
def test_other_braces_are_accepted_unchanged(text):
    facts.check(text, RUN)
    assert facts.fill(text, RUN) == text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{{slop}}", words.NO_FACT_BUT.format(name="slop", near="slope")),
        ("{{zzz}}", words.NO_FACT.format(name="zzz", known=", ".join(facts.FACTS))),
        ("{slope}", words.NEARLY_A_FACT.format(written="{slope}", name="slope")),
        ("{{slope}", words.NEARLY_A_FACT.format(written="{{slope}", name="slope")),
        ("{{steps needed}}", "{{steps_needed}}"),
        ("{{z z}}", words.NOT_A_FACT.format(written="{{z z}}", known=", ".join(facts.FACTS))),
        ("a zzz}}", words.NOT_A_FACT.format(written="zzz}}", known=", ".join(facts.FACTS))),
    ],
    ids=range(7),
)
def test_malformed_placeholder_is_rejected(text, message):
    with pytest.raises(ValueError) as error:
        facts.check(text, RUN)
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("limit", {"optimiser": "adam"}),
        *((name, {"batch": 2}) for name in ("arrival", "steps_needed", "excess_factor")),
        *((name, {"loss": "absolute"}) for name in ("loss_sum", "last_rate", "last_pull")),
    ],
)
def test_placeholder_requires_suitable_method(name, settings):
    run = RUN.with_settings(steps=50)
    facts.check(f"{{{{{name}}}}}", run)
    with pytest.raises(ValueError, match=words.NOT_FOR_THIS_RUN.format(name=name)):
        facts.check(f"{{{{{name}}}}}", run.with_settings(**settings))


def test_steps_needed_requires_convergence():
    with pytest.raises(ValueError) as error:
        facts.check("{{steps_needed}}", RUN.with_settings(lr=2))
    assert str(error.value) == words.NEVER_ARRIVES


@pytest.mark.parametrize("name", ["held_miss", "best_stop", "best_held_miss"])
def test_validation_placeholder_requires_holdout(name):
    with pytest.raises(ValueError, match=name):
        facts.check(f"{{{{{name}}}}}", make_training_config())


@pytest.mark.parametrize("text", ["{{errors}}", "{{loss_sum}}"])
def test_list_placeholder_allows_ten_points(text):
    removals = tuple((row, None) for row in range(30))
    facts.check(text, Experiment(builtin(), removals))
    with pytest.raises(ValueError, match=" 10"):
        facts.check(text, Experiment(builtin(), removals[:-1]))
