"""Conditions that need a real browser's quota, and a real server's WebSocket."""

import json

import pytest
from playwright.sync_api import expect

from ui.shell import words

pytestmark = pytest.mark.exhaustive

FILL_STORAGE = """() => {
  let filler = "";
  for (let size = 2 ** 23; size >= 1; size /= 2) {
    try {
      localStorage.setItem("filler", filler + "x".repeat(size));
      filler += "x".repeat(size);
    } catch {}
  }
}"""
OVERSIZE_HINTS = """async () => {
  const resources = performance.getEntriesByType("resource");
  const draft = await import(resources.find(({ name }) => name.endsWith("/draft.js")).name);
  draft.saved.hints = Array(250_000).fill(0);
}"""


def test_full_quota_is_reported_until_the_course_is_written(open_app):
    teacher = open_app("teach")
    error = teacher.page.get_by_text(words.WRITE_FAILED["course"].partition(":")[0])
    teacher.page.evaluate(FILL_STORAGE)
    teacher.click("Copy this lesson")
    expect(error).to_be_visible()
    assert teacher.page.locator(".st-key-notice").bounding_box()["height"] < 80
    teacher.page.evaluate("localStorage.removeItem('filler')")
    teacher.click("Move down")
    expect(error).to_have_count(0)
    teacher.reload()
    teacher.expect_text("Move down")


def test_oversized_message_is_rejected_but_a_pasted_json_table_is_not(open_app):
    app = open_app("challenges")
    app.locate_editor()
    app.page.evaluate(OVERSIZE_HINTS)
    app.click("Run (Ctrl+Enter)")
    app.expect_text(words.MESSAGE_REJECTED)
    app.navigate_to("Data")
    rows = [{"x": index, "y": index % 7} for index in range(15_000)]
    app.page.get_by_label("Or paste").fill(json.dumps(rows))
    app.click("Read the pasted text")
    app.expect_text("Use 15,000 points")
