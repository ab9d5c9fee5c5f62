"""Journey: a student leaves a shared computer clean, and the teacher's course stays."""

import json

import pytest
from playwright.sync_api import expect

from lab.challenges.syllabus import syllabus
from lab.datasets.catalog import builtin
from tests.helpers.format_fixtures import V1, read_fixture
from tests.helpers.page_object import AppPage
from ui.shell import words

TEACHER_STORAGE = {"descent-lab.course.v1": '{"used":false}', "descent-lab.class.v1": "{}"}


def read_storage(app):
    items = app.page.evaluate("({ ...localStorage, ...sessionStorage })")
    return {key: value for key, value in items.items() if key.startswith("descent-lab.")}


@pytest.mark.slow
def test_clearing_removes_student_work_from_every_tab(open_app, server):
    released = read_fixture("browser-v1.json")
    data_tab = open_app(None)
    data_tab.page.goto(f"{server.url}/_stcore/health")
    draft = {"descent-lab.challenges.v1": json.dumps(V1["draft"])}
    data_tab.set_storage("localStorage", released["localStorage"] | draft | TEACHER_STORAGE)
    data_tab.set_storage("sessionStorage", released["sessionStorage"])
    data_tab.open(f"{server.url}/{released['address']}")
    expect(data_tab.page.locator("[data-point]")).to_have_count(3)

    code_tab = AppPage(data_tab.page.context.new_page())
    code_tab.open(f"{server.url}/challenges")
    assert code_tab.get_editor_code() == V1["draft"]["draft"]
    code_tab.page.get_by_role("button", name="Clear my work").click()
    code_tab.click("Delete my work")
    for tab in (code_tab, data_tab):
        tab.expect_text(words.CLEARED)
        tab.wait_until_idle()
    assert code_tab.get_editor_code() == syllabus().starter
    expect(data_tab.page.locator("[data-point]")).to_have_count(builtin().xs.size)
    expect(data_tab.page.get_by_role("button", name="Undo")).to_have_count(0)
    for tab in (code_tab, data_tab):
        stored = read_storage(tab)
        assert stored.pop("descent-lab.cleared.v1")
        assert stored == TEACHER_STORAGE
