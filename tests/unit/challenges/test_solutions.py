"""Model-written solutions in students' styles. Those in `class` are blind to the grader."""

import pytest

from lab.challenges.slips.causes import CAUSES
from tests.helpers.challenges import SOLUTION_DIRECTORY, grade_in_harness, grade_with_fallback
from tests.helpers.sweeps import sample_cases

EXPECTED_CAUSES = {
    "db_has_x": {"gradients": "db-with-z"},
    "early_stop": {"descend": "stops-early"},
    "gradient_at_start": {"descend": "stale"},
    "min_max": {"standardize": "min-max"},
    "missing_brackets": {"mse": "b-flipped", "gradients": "b-flipped"},
    "not_simultaneous_b_first": {"descend": "b-first"},
    "over_sum_x": {"gradients": "over-sum-z"},
    "random_start": {"descend": "another-start"},
    "theta0_first": {
        "gradients": "slopes-swapped",
        "closed_form": "w-b-swapped",
        "descend": "w-b-swapped",
    },
}
INCORRECT_CLASS_PATHS = sorted(SOLUTION_DIRECTORY.glob("class/fail_*.py"))


def find_own_failures(path, grade=grade_with_fallback):
    verdicts = grade(path.read_text("utf-8")).verdicts.values()
    return [verdict for verdict in verdicts if verdict.status == "failed" and not verdict.because]


@pytest.mark.parametrize(
    "path", sorted(SOLUTION_DIRECTORY.rglob("pass_*.py")), ids=lambda path: path.stem
)
def test_correct_solution_passes(path):
    assert grade_with_fallback(path.read_text("utf-8")).passed == 4


@pytest.mark.parametrize("name", EXPECTED_CAUSES)
def test_incorrect_solution_gets_its_cause(name):
    failures = find_own_failures(SOLUTION_DIRECTORY / f"fail_{name}.py", grade_in_harness)
    assert {verdict.function: verdict.causes for verdict in failures} == {
        function: (CAUSES[key],) for function, key in EXPECTED_CAUSES[name].items()
    }


@pytest.mark.parametrize("path", sample_cases(INCORRECT_CLASS_PATHS, 8), ids=lambda path: path.stem)
def test_class_solution_fails_in_labelled_function(path):
    (failure,) = find_own_failures(path)
    assert path.read_text("utf-8").startswith(f"# {failure.function}:")


@pytest.mark.exhaustive
def test_three_quarters_of_class_failures_get_a_cause():
    explained = [path for path in INCORRECT_CLASS_PATHS if find_own_failures(path)[0].causes]
    assert len(explained) >= 0.75 * len(INCORRECT_CLASS_PATHS) == 30
