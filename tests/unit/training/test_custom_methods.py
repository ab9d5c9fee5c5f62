"""An optimizer or a loss that is only added to the registry can be trained, diagnosed and saved."""

import numpy as np
import pytest

from lab.runs import words
from lab.runs.desk import Desk
from lab.runs.diagnosis import diagnose
from lab.saving import document
from tests.helpers.custom_optimizer_and_loss import compute_reference_path
from tests.helpers.diagnosis_cases import make_experiment
from tests.helpers.diagnosis_templates import parse_message

pytestmark = pytest.mark.usefixtures("custom_methods")


@pytest.mark.parametrize(
    ("settings", "kind", "templates"),
    [
        ({"lr": 1.5, "steps": 200}, "converged", "CONVERGED STAYS_TO_THE_END"),
        ({"lr": 2, "steps": 9}, "climbed", "CLIMBED LOSS_CLIMBED OVERSHOT"),
        ({"lr": 900}, "diverging", "DIVERGING OVERFLOWED OVERSHOT"),
    ],
)
def test_diagnosis_claims_no_stability_limit_and_fix_converges(settings, kind, templates):
    run = make_experiment(optimiser="heavy-ball", **settings)
    diagnosis = diagnose(run)
    assert diagnosis.kind == kind
    parse_message(diagnosis.text, templates, words)
    fixed = run.with_settings(**diagnosis.fix.settings) if diagnosis.fix else run
    assert diagnose(fixed).kind == "converged"


def test_path_and_convergence_step_match_reference_loop():
    run = make_experiment(loss="lopsided", optimiser="heavy-ball", lr=0.01, steps=400)
    path = compute_reference_path(run.z, run.points.ys, 0.01, 2000)
    is_outside = np.hypot(*(path - path[-1]).T) > 1e-4 * run.points.ys.std()
    assert run.path.parameters == pytest.approx(path[:401])
    assert diagnose(run).headline == words.CONVERGED.format(step=np.flatnonzero(is_outside)[-1] + 1)


def test_document_stores_custom_method_and_rejects_unknown_one():
    workspace = Desk(make_experiment(loss="lopsided", optimiser="heavy-ball"))
    content = document.save(workspace)
    assert document.load(content).experiment == workspace.experiment
    with pytest.raises(ValueError, match=rf"{words.THE_OPTIMISER}.*plain, .*, heavy-ball"):
        document.load(content.replace(b"heavy-ball", b"newton"))
