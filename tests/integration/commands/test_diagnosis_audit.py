"""Audit 2,000 seeded diagnoses against an oracle that shares no code with the product."""

import pytest

from tests.helpers.diagnosis_audit import MODELS, audit_case

CASE_COUNT, CHUNK_SIZE, SAMPLE_SIZE = 2_000, 100, 10
#: Checking a fix costs a second run, so it is done in one cycle of the models out of this many.
FIX_STRIDE = 5
#: Each row: the seeds, and the minimum number of distinct verdicts among them.
CHUNKS = [
    pytest.param(range(SAMPLE_SIZE), 4, id="sample"),
    *(
        pytest.param(
            range(first, first + CHUNK_SIZE), 12, id=str(first), marks=pytest.mark.exhaustive
        )
        for first in range(0, CASE_COUNT, CHUNK_SIZE)
    ),
]


@pytest.mark.parametrize(("seeds", "min_kind_count"), CHUNKS)
def test_every_verdict_meets_its_definition(run_command, tmp_path, seeds, min_kind_count):
    results = {
        seed: audit_case(
            run_command, tmp_path, seed, check_fix=seed // len(MODELS) % FIX_STRIDE == 0
        )
        for seed in seeds
    }
    assert {seed: failure for seed, (_, _, failure) in results.items() if failure} == {}
    # A product that gave only the least specific verdicts would pass the assertion above.
    assert len({kind for _, kind, _ in results.values()}) >= min_kind_count
