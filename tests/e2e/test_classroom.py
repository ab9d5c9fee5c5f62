"""A teacher runs a class with phones, and recovers it after a server restart."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

from lab.room.rounds import Stage
from tests.helpers import classroom
from tests.helpers.classroom import SCENES
from tests.helpers.classroom_page import (
    PHONE,
    download_results,
    end_class,
    expect_bar_counts,
    expect_connection,
    expect_counts,
    start_class,
)
from tests.helpers.server import Server
from tests.helpers.tcp_proxy import TcpProxy
from ui.room import words

CLASS_STORE = "descent-lab.class.v1"
#: The bean plant's weeks and heights.
XS, YS = np.arange(4), np.array([2, 2, 4, 8])


def expect_text_on_all(visitors, text):
    for visitor in visitors:
        visitor.expect_text(text)
        visitor.wait_until_idle()


def expect_answer_marks(teacher, kind, count):
    expect(teacher.page.locator(f"[data-crowd={kind}] path")).to_have_count(count)


def test_teacher_runs_class_from_vote_to_export(open_app):
    teacher = open_app("lesson?scene=w-and-b")
    code = start_class(teacher)
    first, second = phones = [open_app(f"lesson?room={room}", **PHONE) for room in (code, "oops")]
    second.page.get_by_label("Class code").fill(code.lower())
    second.click("Join")
    second.page.wait_for_url(f"**/lesson?room={code}")

    for phone, option in ((first, "w"), (second, "w"), (first, "b")):
        phone.click_label(option)
    expect_counts(teacher, answered=2, joined=2)
    expect_bar_counts(teacher, [])
    teacher.click("Reveal")
    expect_bar_counts(teacher, [1, 1])
    first.expect_text(SCENES["w-and-b"].options[1].why)

    teacher.select_combobox_option("Scene", "5 of 17: Fit by hand")
    expect_text_on_all(phones, SCENES["by-hand"].question)
    first.drag(first.page.locator(".grip.own").first, 0, -40)
    second.fill_input("Type w", "0.5")
    expect_counts(teacher, answered=2)
    expect_answer_marks(teacher, "lines", 2)
    expect_answer_marks(teacher, "dots", 2)
    teacher.click("Reveal")
    expect_answer_marks(teacher, "paths", 2)

    teacher.select_combobox_option("Scene", "11 of 17: Your own rate")
    expect_text_on_all(phones, words.ASKS["rate"])
    first.fill_input("Type a rate", "3")
    second.fill_input("Type a rate", "0.1")
    expect_counts(teacher, answered=2)
    teacher.click("Reveal")
    expect_answer_marks(teacher, "curves", 2)
    second.expect_text(words.YOUR_PLACE["rate"].format(rate=0.1, loss=1.001, place=1, total=2))
    scripts = first.page.evaluate("performance.getEntriesByType('resource').map((r) => r.name)")
    assert [url for url in scripts if "plotly" in url.lower()] == []

    end_class(teacher)
    expect_text_on_all(phones, words.ENDED)
    rows = download_results(teacher)
    assert [row["kind"] for row in rows] == [*np.repeat(["vote", "line", "rate"], 2), "joined"]
    assert [row["count"] for row in rows] == [*"111111", "2"]
    assert [row["rate"] for row in rows[4:6]] == ["0.1", "3"]
    for row in rows[2:4]:
        residuals = float(row["slope"]) * XS + float(row["intercept"]) - YS
        assert float(row["loss"]) == pytest.approx(np.mean(residuals**2))


@pytest.mark.slow
def test_class_recovers_from_server_restart(open_app):
    with Server() as server:
        teacher = open_app("lesson?scene=w-and-b", server=server)
        code = start_class(teacher)
        phone = open_app(f"lesson?room={code}", server=server, **PHONE)
        phone.click_label("w")
        expect_counts(teacher, answered=1)

        # The teacher's record has the first vote. Only the phone's receipt has the change.
        teacher_url = teacher.page.url
        teacher.page.goto("about:blank")
        phone.click_label("b")
        server.stop()
        expect_connection(phone, is_connected=False)
        server.start()
        phone.expect_text(words.AWAY.format(code=code))

        teacher.open(teacher_url)
        phone.expect_text(words.IS_IN["vote"])
        expect(phone.page.get_by_role("radio", name="b", exact=True)).to_be_checked()
        expect_counts(teacher, room=code, answered=1, joined=1)
        teacher.click("Reveal")
        expect_bar_counts(teacher, [0, 1])
        phone.expect_text(SCENES["w-and-b"].options[1].why)


@pytest.mark.exhaustive
def test_open_pages_catch_up_after_lost_connection_and_restart(open_app):
    with Server() as server, TcpProxy(server) as proxy:
        teacher = open_app("lesson?scene=w-and-b", server=server)
        phone = open_app(f"lesson?room={start_class(teacher)}", server=proxy, **PHONE)
        phone.click_label("b")
        proxy.drop_connections()
        expect_connection(phone, is_connected=False)
        teacher.click("Reveal")
        proxy.accept_connections()
        phone.expect_text(SCENES["w-and-b"].options[1].why)

        server.stop()
        expect_connection(teacher, is_connected=False)
        server.start()
        expect_connection(teacher, is_connected=True)
        expect_counts(teacher, answered=1)
        teacher.click("Next")
        phone.expect_text(SCENES["errors"].options[0].text)


@pytest.mark.exhaustive
def test_largest_legacy_record_migrates_within_storage_quota(open_app):
    record, scene = classroom.build_legacy_record(["line"]), SCENES["by-hand"]
    # The class resumes on its last round. A 201st round would replace the oldest.
    record["head"]["scene"] = scene.id
    list(record.values())[-1].update(scene=scene.id, signature=Stage(scene).signature)
    with Server() as server:
        teacher = open_app("teach", server=server)
        teacher.set_storage("localStorage", {CLASS_STORE: classroom.serialize_record(record)})
        teacher.open(f"{server.url}/lesson?teach={classroom.CODE}&projector=1")
        end_class(teacher)
        teacher.page.goto("about:blank")
        server.stop()
        server.start()

        teacher.open(f"{server.url}/teach")
        teacher.open_tab("A class")
        teacher.click("Start a class")
        label = teacher.page.get_by_role("button", name=f"Class {classroom.CODE}").inner_text()
        rows = download_results(teacher, label)
        answer_count = sum(int(row["count"]) for row in rows if row["kind"] == "line")
        assert answer_count == classroom.DEVICE_COUNT * classroom.ROUND_COUNT
        teacher.click("Delete them, and start")
        stored = json.loads(teacher.page.evaluate("key => localStorage[key]", CLASS_STORE))
        assert len([name for name in stored if name.startswith("round-") and stored[name]]) == 1
