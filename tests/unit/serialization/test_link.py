"""Tokens in URLs, and the names and parts of a workspace in a tab's storage."""

import base64
import json
import re
import zlib

import pytest

from lab.saving import document, link, words
from tests.helpers.format_fixtures import V1
from tests.helpers.workspaces import (
    make_dataset,
    make_random_dataset,
    make_workspace,
    raises_message,
)


def encode_base64(content):
    return base64.urlsafe_b64encode(content).decode().rstrip("=")


@pytest.mark.parametrize("length", range(60, 63))
def test_token_is_compact_json_in_zlib_and_unpadded_url_safe_base64(length):
    value = {"xs": make_random_dataset(length).xs.tolist()}
    token = link.pack(value)
    assert re.fullmatch(r"[\w-]+", token, re.ASCII)
    content = zlib.decompress(base64.urlsafe_b64decode(token + "=="))
    assert (json.loads(content), b" " in content) == (value, False)
    assert link.unpack(token) == value


def test_truncated_token_is_rejected_and_altered_token_never_opens_as_another_workspace():
    token = V1["links"]["edited"]
    expected = document.save(link.from_token(token))
    for index in range(len(token)):
        with raises_message(words.DAMAGED):
            link.from_token(token[:index])
        try:
            altered = link.from_token(token[:index] + "A" + token[index + 1 :])
        except ValueError:
            continue
        assert document.save(altered) == expected


@pytest.mark.parametrize(
    "packed",
    [None, 5, "é", encode_base64(zlib.compress(b"{}") + b"extra"), "...." + link.pack({})],
    ids=["null", "number", "not ASCII", "trailing data", "not base64"],
)
def test_malformed_token_is_rejected(packed):
    with raises_message(words.DAMAGED):
        link.unpack(packed)


def test_unpacked_size_must_be_under_2_megabytes():
    assert link.unpack(encode_base64(zlib.compress(b"1".ljust(1_999_999)))) == 1
    with raises_message(words.SWOLLEN):
        link.unpack(encode_base64(zlib.compress(b"1".ljust(2_000_000))))


def test_unpack_applies_the_given_limits():
    token = link.pack([[1]])
    assert link.unpack(token, len(token)) == [[1]]
    with raises_message(words.DAMAGED):
        link.unpack(token, len(token) - 1)
    with raises_message(words.TOO_MANY_VALUES):
        link.unpack(token, limits=document.JsonLimits(1, 0))


def test_token_is_limited_to_6000_characters():
    assert link.fitting("A" * 6000) == "A" * 6000
    with raises_message(words.TOO_LONG, most=6000):
        link.from_token("A" * 6001)


def test_workspace_has_a_token_only_if_it_fits(monkeypatch):
    workspace = make_workspace(make_dataset(), lr=0.3)
    token = link.to_token(workspace)
    assert link.from_token(token).experiment == workspace.experiment
    monkeypatch.setattr(link, "MAX_LINK", len(token))
    assert link.to_token(workspace) == token
    monkeypatch.setattr(link, "MAX_LINK", len(token) - 1)
    assert link.to_token(workspace) is None


@pytest.mark.parametrize(("row_count", "has_token"), [(6000, True), (6001, False)])
def test_user_data_over_6000_rows_has_no_token_however_well_it_compresses(row_count, has_token):
    dataset = document.data_from_json(
        document.data_to_json(make_dataset()) | {"xs": [1] * row_count, "ys": [2] * row_count}
    )
    assert (link.to_token(make_workspace(dataset)) is not None) == has_token


def test_tab_name_distinguishes_data_and_settings():
    dataset = make_dataset()
    workspaces = make_workspace(dataset), make_workspace(dataset, lr=0.3), make_workspace()
    names = [link.tab_name(workspace) for workspace in workspaces]
    # The last part depends on the data too, so it does not disclose well-known settings.
    assert len({name.split("-")[2] for name in names}) == 3
    assert all(map(link.in_tab, names))
    assert [link.names_data(name, dataset) for name in names] == [True, True, False]
    assert link.tab_name(document.load(document.save(workspaces[1]))) == names[1]


def test_only_a_complete_tab_name_refers_to_tab_storage():
    name = f"tab-{'0a' * 8}-{'9f' * 6}"
    assert link.in_tab(name) and link.in_tab("tab")
    for token in (None, 5, "", "table", name[:-1], f"{name}0", f"x{name}", name.replace("f", "g")):
        assert not link.in_tab(token), token


def test_workspace_loads_from_packed_or_already_loaded_data():
    workspace = make_workspace(make_dataset(), lr=0.3)
    dataset, work = workspace.experiment.data, link.pack(document.work_to_json(workspace))
    for data in (dataset, link.pack(document.data_to_json(dataset))):
        assert link.from_parts(data, work).experiment == workspace.experiment
    for parts in ((None, work), (dataset, None), (dataset, link.pack([]))):
        with raises_message(words.DAMAGED):
            link.from_parts(*parts)
