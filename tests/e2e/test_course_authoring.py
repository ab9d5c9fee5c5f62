"""A teacher edits a course, saves it, and gives the file to a colleague."""

import tomllib

import pytest
from playwright.sync_api import expect

from tests.helpers.classroom import SCENES

MOCK_ORIGIN = "http://mock.invalid/"
#: Every construct that could load a resource or run a script.
UNTRUSTED_MARKDOWN = (
    "![a](ORIGINa) ![b][b] <img src=ORIGINc onerror=alert(1)> <script>alert(1)</script> **bold** "
    "[run](javascript:alert(1)) {{slope}}\n\n[b]: ORIGINb\n\n"
    "```Mermaid\nflowchart\nA@{ img: 'ORIGINd' }\n```\n\n~~~&#109;ermaid\nflowchart\n~~~"
).replace("ORIGIN", MOCK_ORIGIN)


@pytest.mark.slow
def test_teacher_edits_saves_and_shares_course(open_app):
    teacher = open_app("teach")
    teacher.click("Copy this lesson")
    teacher.fill_input("Course title", "Term 2")

    # A click that ends an edit sends both at once. The edit must stay with its own scene.
    text_area = teacher.page.get_by_label("Before the reveal").last
    text_area.fill("{{slop}}")
    teacher.click_label("3. Errors")
    expect(teacher.page.get_by_test_id("stAlert")).to_contain_text("{{slop}}")
    expect(text_area).to_have_value(SCENES["errors"].text)
    text_area.fill("Moved")
    teacher.click("Move up")
    teacher.click_label("1. A line predicts")
    expect(text_area).to_have_value("{{slop}}")
    text_area.fill(UNTRUSTED_MARKDOWN)
    content = teacher.download_file("Download").read_text("utf-8")
    saved = tomllib.loads(content)
    assert saved["title"] == "Term 2"
    assert [(scene["id"], scene["text"]) for scene in saved["scene"][:3]] == [
        ("predict", UNTRUSTED_MARKDOWN),
        ("errors", "Moved"),
        ("w-and-b", SCENES["w-and-b"].text),
    ]
    teacher.wait_until_idle()
    teacher.reload()
    expect(text_area).to_have_value(UNTRUSTED_MARKDOWN)

    requests = []
    colleague = open_app("teach", mocks={MOCK_ORIGIN: lambda route: requests.append(route.abort())})
    colleague.upload_course(term_toml=content)
    colleague.click("See it")
    scene_text = colleague.page.locator(".st-key-scene-words")
    expect(scene_text.locator("strong")).to_have_text("bold")
    expect(scene_text).to_contain_text("2 cm")
    active_content = "img, script, iframe, a[href^=javascript], [data-testid*=Mermaid]"
    assert (scene_text.locator(active_content).count(), requests) == (0, [])
    colleague.click("Next")
    colleague.expect_text("Moved")
