"""One user's input and history take a bounded amount of the server's memory."""

import gc

import pytest

from lab.datasets.catalog import builtin
from lab.datasets.dataset import MAX_ROWS, MAX_TEXT, Column, Dataset
from lab.runs.beyond.bench import Bench
from lab.runs.beyond.training import Training
from lab.runs.desk import Desk, View
from lab.runs.edits import MAX_EDITS
from lab.runs.experiment import Experiment
from lab.runs.history import UNDO_BYTES
from lab.runs.inbox import MAX_BATCH, Inbox
from lab.saving import document, link, words
from tests.helpers.format_fixtures import V1
from tests.helpers.json_mutations import replace_value
from tests.helpers.memory import measure_memory
from tests.helpers.sweeps import parametrize_size
from tests.helpers.workspaces import (
    make_random_dataset,
    make_random_edits,
    make_workspace,
    raises_message,
)
from ui.board.payload import payload

#: Characters that a browser stores for one origin.
BROWSER_QUOTA = 5 * 2**20


def test_largest_workspace_loads_from_a_file_and_from_a_tab():
    values, text = make_random_dataset(MAX_ROWS), "[," * (MAX_TEXT // 2)
    column = Column(text, text)
    dataset = Dataset(text, column, column, values.xs * 1e-7, values.ys * 1e-7)
    edits = [make_random_edits(MAX_EDITS, seed) for seed in range(3)]
    choices = {f"{index:02}": "[" * 98 for index in range(document.MAX_CHOICES)}
    view, model_workspace = (
        View(pinned=Experiment(dataset, edits[1])),
        Bench(Training(builtin(), edits[2])),
    )
    workspace = Desk(Experiment(dataset, edits[0]), view, choices, bench=model_workspace)
    data, work = (
        link.pack(document.data_to_json(dataset)),
        link.pack(document.work_to_json(workspace)),
    )
    assert len(data) + len(work) < BROWSER_QUOTA
    for loaded in (document.load(document.save(workspace)), link.from_parts(data, work)):
        assert (loaded.experiment, loaded.view) == (workspace.experiment, view)
        assert (loaded.choices, loaded.bench.run) == (choices, model_workspace.run)


@pytest.mark.parametrize(
    ("xs", "template"),
    [([0] * 5_000 + ["x" * 10_000], words.NOT_NUMBERS), ([[]] * 600_000, words.TOO_MANY_VALUES)],
    ids=["long string among zeros", "empty lists"],
)
def test_short_link_cannot_expand_in_memory(xs, template):
    saved = link.unpack(V1["links"]["own"])
    saved["data"]["xs"] = xs
    token = link.pack(saved)
    with measure_memory() as memory, raises_message(template):
        link.from_token(token)
    assert memory.peak_megabytes < 10


def test_decompression_stops_at_the_size_limit():
    token = link.pack(replace_value(link.unpack(V1["links"]["own"]), ("data",), " " * 15_000_000))
    with measure_memory() as memory, raises_message(words.SWOLLEN):
        link.unpack(token)
    assert memory.peak_megabytes < 10


def test_file_of_empty_lists_is_rejected_before_parsing():
    content = b'{"format":[' + b"[]," * 6_000_000 + b"[]]}"
    with measure_memory() as memory, raises_message(words.TOO_MANY_VALUES):
        document.load(content)
    assert memory.peak_megabytes < 1


@parametrize_size("edit_count", sample=6, full=100)
def test_editing_and_pinning_the_largest_table_retains_few_megabytes(edit_count):
    workspace = make_workspace(make_random_dataset(MAX_ROWS))
    with measure_memory() as memory:
        for row in range(edit_count):
            for edit in ({"row": row, "point": [0.5, row]}, {"pin": True}):
                workspace.apply(edit)
                payload(workspace, ["scatter"])
        gc.collect()
    assert memory.retained_megabytes < 10
    for _ in range(edit_count):
        workspace.undo()
    assert workspace.experiment.edits == ()


def test_history_of_large_tables_is_bounded_and_keeps_the_latest():
    workspace = make_workspace()
    with measure_memory() as memory:
        for seed in range(15):
            workspace.put(Experiment(make_random_dataset(MAX_ROWS, seed)))
    assert memory.retained_megabytes < 1.25 * UNDO_BYTES / 1e6
    workspace.undo()
    assert workspace.experiment.data == make_random_dataset(MAX_ROWS, 13)


@parametrize_size("state_count", sample=4, full=40)
def test_history_of_many_edits_is_bounded(state_count):
    workspace = make_workspace(edits=make_random_edits(MAX_EDITS))
    workspace.history.most_bytes = max_bytes = UNDO_BYTES * state_count // 40
    with measure_memory() as memory:
        for row in range(state_count * 2):
            workspace.apply({"row": row, "point": [5, 5]})
    assert memory.retained_megabytes < 1.25 * max_bytes / 1e6


def test_long_edit_queue_is_applied_in_batches():
    workspace, inbox, fingerprint = make_workspace(), Inbox(), builtin().fingerprint
    edits = [{"revision": n, "steps": n, "fingerprint": fingerprint} for n in range(1, 999)]
    for batch_count in (1, 2):
        inbox.receive({"client": "board", "edits": edits}, workspace)
        assert workspace.experiment.steps == inbox.revision == batch_count * MAX_BATCH
