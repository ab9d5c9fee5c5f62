"""The experiment file: its round trip, its validation and its size limits."""

import json
from dataclasses import replace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from lab.datasets.catalog import builtin
from lab.datasets.dataset import Column, Dataset
from lab.runs.beyond.bench import Bench, Look
from lab.runs.beyond.training import Training
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from lab.saving import document, words
from lab.saving.document import JsonLimits
from tests.helpers.format_fixtures import FORMAT_DIRECTORY, read_fixture
from tests.helpers.json_mutations import DELETE, replace_value
from tests.helpers.workspaces import make_dataset, make_workspace, raises_message

LABELLED = Dataset(
    "año.csv", Column("=1+1", "m²"), Column("<b>", '"', ("no", "yes")), [0.1, -1e-9], [0, 1]
)
JSON_VALUES = st.recursive(
    st.none() | st.integers() | st.text('[]{},"\\é\n', max_size=6),
    lambda items: st.lists(items, max_size=4) | st.dictionaries(st.text('[,"', max_size=2), items),
    max_leaves=12,
)


@pytest.mark.parametrize("version", range(1, 6))
def test_saving_a_loaded_file_preserves_all_state(version):
    original = document.load((FORMAT_DIRECTORY / f"experiment-v{version}.json").read_bytes())
    reloaded = document.load(document.save(original))
    assert (reloaded.experiment, reloaded.view) == (original.experiment, original.view)
    assert reloaded.choices == original.choices
    assert (reloaded.kept_bench is None) == (version < 5)
    assert (reloaded.bench.run, reloaded.bench.look) == (original.bench.run, original.bench.look)


def test_latest_version_is_written_as_it_was_released():
    released = read_fixture("experiment-v5.json")
    assert json.loads(document.save(document.from_json(released))) == released


def test_user_data_is_saved_with_its_names_as_utf8():
    content = document.save(make_workspace(LABELLED))
    assert "año.csv".encode() in content
    assert json.loads(content)["data"] == {
        "title": "año.csv",
        "x": {"name": "=1+1", "unit": "m²"},
        "y": {"name": "<b>", "unit": '"', "classes": ["no", "yes"]},
        "xs": [0.1, -1e-9],
        "ys": [0, 1],
    }
    assert document.load(content).experiment.data == LABELLED


def test_model_on_user_data_stores_neither_data_nor_edits_twice():
    dataset, edits = make_dataset(), ((1, None),)
    model_workspace = Bench(Training(dataset, edits, units=3), Look(step=2))
    saved = json.loads(document.save(Desk(Experiment(dataset, edits), bench=model_workspace)))
    assert (saved["beyond"]["data"], saved["beyond"]["run"]["edits"]) == (None, [])
    loaded = document.from_json(saved).bench
    assert (loaded.run, loaded.look) == (model_workspace.run, model_workspace.look)


def test_unchanged_model_is_not_stored():
    workspace = make_workspace()
    assert workspace.bench.run.data.key == "bumps"
    assert document.to_json(workspace)["beyond"] is None


def test_known_dataset_replaces_the_data_field():
    saved = read_fixture("experiment-v2.json")
    workspace = document.from_json(saved, builtin("study"))
    assert workspace.experiment.data == workspace.view.pinned.data == builtin("study")


@pytest.mark.parametrize(
    ("path", "value", "template", "values"),
    [
        ((), [], words.NOT_OURS, {}),
        (("format",), "descent-lab hand-in", words.NOT_OURS, {}),
        (("version",), 6, words.OTHER_VERSION, {}),
        (("version",), 0, words.OTHER_VERSION, {}),
        (("version",), True, words.OTHER_VERSION, {}),
        (("version",), 5.0, words.OTHER_VERSION, {}),
        (("data",), DELETE, words.MISSING, {"what": words.THE_DATA}),
        (("run",), [], words.MISSING, {"what": words.THE_RUN}),
        (("view",), DELETE, words.MISSING, {"what": words.THE_VIEW}),
        (("view", "pinned"), 0, words.MISSING, {"what": words.THE_RUN}),
        (("view", "race"), 0, words.MISSING, {"what": words.THE_RACE}),
        (("beyond",), 0, words.MISSING, {"what": words.THE_BENCH}),
        (("beyond",), DELETE, words.NO_FIELD, {"name": "beyond"}),
        (("run",), {}, words.NO_FIELD, {"what": words.THE_RUN, "name": "edits"}),
        (("data", "title"), DELETE, words.NO_FIELD, {"what": words.THE_DATA, "name": "title"}),
        (("data", "x", "unit"), DELETE, words.NO_FIELD, {"what": words.A_COLUMN, "name": "unit"}),
        (("data", "xs", 0), "1", words.NOT_NUMBERS, {"what": "xs"}),
        (("data", "ys", 0), True, words.NOT_NUMBERS, {"what": "ys"}),
        (("data", "ys"), {}, words.NOT_NUMBERS, {"what": "ys"}),
        (("choices",), [], words.TOO_MANY_CHOICES, {"most": 100}),
        (("choices", "name"), "two\nlines", words.NOT_A_CHOICE, {}),
    ],
    ids=lambda value: "/".join(map(str, value)) if isinstance(value, tuple) else "",
)
def test_invalid_field_is_named_in_the_error(path, value, template, values):
    saved = json.loads(document.save(make_workspace(LABELLED)))
    with raises_message(template, **values):
        document.from_json(replace_value(saved, path, value))


def test_choices_are_limited_in_count_length_and_type():
    largest = {f"{index:02}": "x" * 98 for index in range(100)}
    for choices in (largest, {"flag": True, "row": 3, "rate": 0.5}):
        assert document.checked_choices(choices) == choices
    with raises_message(words.TOO_MANY_CHOICES):
        document.checked_choices(largest | {"extra": 1})
    with raises_message(words.NOT_A_CHOICE):
        document.checked_choices({"00": "x" * 99})
    for choice in (None, [], float("nan")):
        with pytest.raises(ValueError, match=words.A_CHOICE):
            document.checked_choices({"name": choice})


def count_json_tokens(value):
    """Return the number of containers in `value`, and of commas between their items."""
    if not isinstance(value, list | dict):
        return 0, 0
    counts = map(count_json_tokens, value.values() if isinstance(value, dict) else value)
    return tuple(map(sum, zip((1, max(0, len(value) - 1)), *counts, strict=True)))


@given(JSON_VALUES)
@example([{"a": "[,"}, {"b": '\\"', "c": "\\"}, []])
@example({"a": "{", "b": "{", "c": ","})
@example([[], {}, 1])
@example("[")
def test_limits_count_exactly_the_containers_and_commas_outside_strings(value):
    content = json.dumps(value, ensure_ascii=False).encode()
    container_count, comma_count = count_json_tokens(value)
    assert not document.exceeds_limits(content, JsonLimits(container_count, comma_count))
    if container_count:
        assert document.exceeds_limits(content, JsonLimits(container_count - 1, comma_count + 9))
    if comma_count:
        assert document.exceeds_limits(content, JsonLimits(container_count + 9, comma_count - 1))


def test_scan_stops_after_more_strings_than_valid_json_could_have():
    assert not document.exceeds_limits(b'"[,"' * 7, JsonLimits(1, 2))
    assert document.exceeds_limits(b'"[,"' * 8, JsonLimits(1, 2))


def test_unterminated_string_is_scanned_as_one_token():
    assert not document.exceeds_limits(b'["' + b"[," * 10, JsonLimits(1, 0))


def test_default_limits_are_14_000_containers_and_226_000_values():
    for token, limit in ((b"[", 14_000), (b",", 226_000)):
        assert not document.exceeds_limits(token * limit)
        assert document.exceeds_limits(token * (limit + 1))


def test_parser_applies_the_given_limits_and_accepts_a_byte_order_mark():
    assert document.parse(b"\xef\xbb\xbf[[1]]", JsonLimits(2, 0)) == [[1]]
    with raises_message(words.TOO_MANY_VALUES, rows=100_000, edits=2_000):
        document.parse(b"[[1]]", JsonLimits(1, 0))


@pytest.mark.parametrize(
    "content",
    [b'{"format":', b'"\xff"', "[1]".encode("utf-16"), b"[" * 149_000],
    ids=["truncated", "not UTF-8", "UTF-16", "deeply nested"],
)
def test_malformed_json_is_rejected(content):
    with raises_message(words.NOT_JSON):
        document.parse(content, document.COLLECTION_LIMITS)


def test_file_size_limit_is_20_megabytes():
    content = document.save(make_workspace(lr=0.3)).ljust(20_000_000)
    assert document.load(content).experiment == replace(Experiment(builtin()), lr=0.3)
    with raises_message(words.TOO_LARGE, megabytes=20):
        document.load(content + b" ")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b'{"format":"descent-lab"', True),
        (b'\xef\xbb\xbf \n{ "version": 1, "format" : "descent-lab"}', True),
        (b'{"format": "descent-lab hand-in"}', False),
        (b'{"x": [1, 2], "y": [3, 4]}', False),
        (b'[{"format": "descent-lab"}]', False),
    ],
)
def test_experiment_file_is_distinguished_from_a_json_table(content, expected):
    assert document.resembles(content) is expected
