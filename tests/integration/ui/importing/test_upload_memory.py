"""The server-wide memory limit for uploads under preview."""

import runpy
from types import SimpleNamespace
from unittest.mock import Mock, call

import pytest
from streamlit.runtime.caching.cache_resource_api import clear_session_cache
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager

from lab.tables.offer import Offer
from tests.helpers.data_page import (
    accept_points,
    format_errors,
    get_errors,
    get_plotted_points,
    paste_text,
    upload_file,
)
from ui.panels.data import words
from ui.shell import uploads

#: About 400 kB before it is read and after, because of its long comment.
LARGE_TABLE = "1,2\n3,5\n# " + "c" * 200_000


@pytest.fixture
def small_limits(monkeypatch):
    """One `LARGE_TABLE` counts as large, and two exceed the limit."""
    monkeypatch.setattr(uploads, "SMALL", 300_000)
    monkeypatch.setattr(uploads, "MOST_BYTES", 500_000)


def test_limit_is_read_from_environment(monkeypatch):
    monkeypatch.delenv("DESCENT_LAB_UPLOAD_MB", raising=False)
    assert runpy.run_path(uploads.__file__)["MOST_BYTES"] == 200_000_000
    monkeypatch.setenv("DESCENT_LAB_UPLOAD_MB", "8")
    assert runpy.run_path(uploads.__file__)["MOST_BYTES"] == 8_000_000


@pytest.mark.parametrize(("libc", "expected"), [("glibc", [call(-3, 2_000_000)]), ("", [])])
def test_large_claim_sets_mmap_threshold_on_glibc_only(server, monkeypatch, libc, expected):
    library = Mock()
    monkeypatch.setattr(uploads, "platform", SimpleNamespace(libc_ver=lambda: (libc, "")))
    monkeypatch.setattr(uploads, "ctypes", SimpleNamespace(CDLL=lambda _: library))
    uploads._return_large_blocks.cache_clear()
    uploads.claim(1_000_000)
    uploads.leave()
    assert library.mallopt.call_args_list == expected


def test_claims_are_summed_across_sessions(server, monkeypatch):
    monkeypatch.setattr(uploads, "MOST_BYTES", 5_000_000)
    sessions = server.tabs = [SimpleNamespace() for _ in range(3)]
    released = []

    def reserve_bytes(index, size):
        server.running_tab = sessions[index]
        return uploads.claim(size, lambda: released.append(index))

    assert reserve_bytes(0, 3_000_000)
    assert reserve_bytes(0, 4_000_000)  # Replaces the session's previous claim.
    assert not reserve_bytes(1, 1_000_001)
    uploads.leave()
    assert reserve_bytes(1, 1_000_000)
    assert not reserve_bytes(2, 1_000_000)
    assert reserve_bytes(2, 999_999)
    uploads.leave()
    assert released == []
    server.running_tab = sessions[0]
    uploads.leave()
    uploads.leave()
    assert released == [0]
    assert reserve_bytes(2, 4_000_000)


@pytest.mark.parametrize(
    "release",
    [
        lambda tab: accept_points(tab, 2),
        lambda tab: tab.click("Discard"),
        lambda tab: clear_session_cache(str(id(tab))),
    ],
    ids=["accept", "discard", "disconnect"],
)
def test_large_upload_blocks_another_until_released(server, small_limits, release):
    first, second = (upload_file(server.open("data"), LARGE_TABLE) for _ in range(2))
    assert (get_errors(first), get_errors(second)) == ([], format_errors(words.NO_ROOM))
    offer = first.app.session_state["intake"].brought
    release(first)
    assert offer.content == ""
    assert get_plotted_points(upload_file(second, LARGE_TABLE)) == [(1, 2), (3, 5)]


def test_size_is_checked_again_after_reading(tab, small_limits):
    assert get_errors(upload_file(tab, "1,2\n" * 3000)) == format_errors(words.NO_ROOM)


def test_page_switch_releases_only_large_input(tab, small_limits):
    paste_text(tab, "7,1\n9,5").navigate_to("challenges").navigate_to("data")
    assert (tab.app.text_area[0].value, get_plotted_points(tab)) == ("7,1\n9,5", [(7, 1), (9, 5)])
    assert paste_text(tab, LARGE_TABLE).app.text_area[0].value == LARGE_TABLE
    tab.navigate_to("challenges").navigate_to("data")
    assert (tab.app.text_area[0].value, get_errors(tab)) == ("", format_errors(words.LET_GO))


def test_only_large_files_and_workbooks_are_read_under_lock(tab, small_limits, monkeypatch):
    lock_states, work = [], Offer.work

    def record_lock_state(offer, progress):
        lock_states.append(uploads.turn.locked())
        work(offer, progress)

    monkeypatch.setattr(Offer, "work", record_lock_state)
    for content in ("1,2\n3,5", LARGE_TABLE, b"PK\x03\x04"):
        upload_file(tab, content).run()
    assert lock_states == [False, True, True]


def test_offer_is_released_if_session_ends_while_reading(tab, small_limits, monkeypatch):
    offers, work = [], Offer.work

    def leave_while_reading(offer, progress):
        offers.append(offer)
        uploads.leave()
        work(offer, progress)

    monkeypatch.setattr(Offer, "work", leave_while_reading)
    assert get_errors(upload_file(tab, LARGE_TABLE)) == format_errors(words.LET_GO)
    assert [offer.outcome for offer in offers] == [None]


def test_streamlit_copy_of_upload_is_removed(tab, monkeypatch):
    session_ids = []
    monkeypatch.setattr(
        MemoryUploadedFileManager,
        "remove_session_files",
        lambda _, session_id: session_ids.append(session_id),
    )
    upload_file(tab, "1,2\n3,5")
    assert session_ids == ["test session id"]


def test_uploader_keys_are_unique():
    assert len({uploads.new_key() for _ in range(5)}) == 5
