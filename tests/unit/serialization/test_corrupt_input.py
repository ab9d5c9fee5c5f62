"""Corrupt input gives a usable workspace or a short error, in bounded memory."""

import base64
import json
import zlib

from hypothesis import given
from hypothesis import strategies as st

from lab.course.attempts import Attempt
from lab.course.files import built_in
from lab.datasets.catalog import builtin
from lab.runs.inbox import Inbox, held
from lab.saving import document, link
from tests.helpers.format_fixtures import V1, read_fixture
from tests.helpers.json_mutations import SMALL_VALUES, generate_json_mutations
from tests.helpers.memory import measure_memory
from tests.helpers.workspaces import make_workspace
from ui.board.payload import payload
from ui.shell.component import as_json

MAX_PEAK_MEGABYTES = 20
MAX_MESSAGE_LENGTH = 300
DOCUMENTS = [
    *map(link.unpack, V1["links"].values()),
    *(read_fixture(f"experiment-v{version}.json") for version in (2, 4, 5)),
]
EDITS = [
    {"fingerprint": builtin().fingerprint, "revision": 1, **edit}
    for edit in (
        {"lr": 0.3, "steps": 5, "standardised": False, "start": [1, 2]},
        {"row": 3, "point": [50, 1e5]},
        {"row": 40, "point": None},
        {"pin": True, "step": 2, "hand": [1, 2], "residuals": True, "log": False},
        {"loss": "absolute", "optimiser": "plain"},
        {"action": "undo"},
        {"action": "reset"},
    )
]


def assert_usable(workspace):
    json.dumps(as_json(payload(workspace)), allow_nan=False)
    assert document.load(document.save(workspace)).experiment == workspace.experiment


def assert_loads_or_is_rejected(load, *arguments):
    with measure_memory() as memory:
        try:
            result = load(*arguments)
        except ValueError as error:
            result = str(error)
    assert memory.peak_megabytes < MAX_PEAK_MEGABYTES
    if isinstance(result, str):
        assert result.endswith(".") and len(result) < MAX_MESSAGE_LENGTH
    else:
        assert_usable(result)


@given(generate_json_mutations(*DOCUMENTS))
def test_corrupt_link(content):
    assert_loads_or_is_rejected(link.from_token, link.pack(content))


@given(generate_json_mutations(*DOCUMENTS[::-1]))
def test_corrupt_file(content):
    assert_loads_or_is_rejected(document.load, json.dumps(content).encode())


@given(
    st.sampled_from([json.dumps(content).encode() for content in DOCUMENTS]),
    st.integers(0, 400),
    st.integers(0, 2),
    st.sampled_from([b"[", b"9", b"-", b"\xff", b"{", b"0,"]),
    st.sampled_from([0, 1, 5_000, 900_000]),
)
def test_link_with_spliced_bytes(content, index, deleted_count, inserted, repeat_count):
    content = content[:index] + inserted * repeat_count + content[index + deleted_count :]
    token = base64.urlsafe_b64encode(zlib.compress(content)).decode().rstrip("=")
    assert_loads_or_is_rejected(link.from_token, token)


@given(st.data(), st.sampled_from(["data", "work"]))
def test_corrupt_tab_storage(data, part):
    packed = generate_json_mutations(link.unpack(V1["tab"][part])).map(link.pack)
    parts = V1["tab"] | {part: data.draw(packed | st.sampled_from(SMALL_VALUES))}
    assert_loads_or_is_rejected(link.from_parts, parts["data"], parts["work"])


@given(st.data(), st.sampled_from([scene.id for scene in built_in("scene")]))
def test_corrupt_attempt_record_raises_no_error(data, scene_id):
    attempt = Attempt.begin(next(s for s in built_in("scene") if s.id == scene_id), "scene")
    saved = json.loads(document.save(attempt.desk))
    record = {
        "answer": "Up",
        "revealed": True,
        "desk": link.pack(data.draw(generate_json_mutations(saved))),
    }
    attempt.restore(data.draw(st.just(record) | generate_json_mutations(record)))
    assert_usable(attempt.desk)


@given(st.lists(generate_json_mutations(*EDITS), min_size=1, max_size=3))
def test_corrupt_edits_raise_no_error(edits):
    workspace = make_workspace()
    for edit in edits:
        Inbox().receive({"client": "board", "edits": [edit]}, workspace)
    assert_usable(workspace)


@given(
    generate_json_mutations({"client": "board", "edits": EDITS[:1]}).filter(
        lambda m: isinstance(m, dict)
    )
)
def test_corrupt_edit_message_raises_no_error(message):
    workspace = make_workspace()
    Inbox().receive(message, workspace)
    assert_usable(workspace)


@given(generate_json_mutations(*EDITS))
def test_corrupt_preview_request_raises_no_error(edit):
    workspace = make_workspace()
    assert_usable(held(edit, workspace) or workspace)
    assert workspace.experiment == make_workspace().experiment
