"""A learner solves the challenges in the editor, takes the quiz, and submits the work."""

import json

import pytest
from playwright.sync_api import expect

from lab.challenges.syllabus import syllabus
from lab.course.files import built_in
from tests.helpers.challenges import RUN, SOLUTION, replace_in_solution
from tests.helpers.server import Server
from ui.lesson import words as lesson_words
from ui.panels.challenges import words


def expect_score(learner, passed_count):
    learner.expect_text(words.SCORE.format(passed=passed_count, total=4))


def check_syntax_highlighting(editor):
    text_color = editor.evaluate("ace => getComputedStyle(ace).color")
    expect(editor.locator(".ace_keyword").first).not_to_have_css("color", text_color)


def check_results_are_in_viewport(learner):
    learner.page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 0)")
    expect(learner.page.locator('[data-line="own"][d]')).to_be_attached()
    for selector in (".scatter", ".st-key-editor iframe", "h3"):
        expect(learner.page.locator(selector)).to_be_in_viewport(ratio=1)


def test_learner_solves_challenges_and_submits(open_app):
    learner = open_app("challenges")
    assert learner.get_editor_code() == syllabus().starter
    check_syntax_highlighting(learner.locate_editor())
    learner.click(words.NEXT_HINT.format(number=1, total=3))

    learner.set_editor_code(replace_in_solution("2 * error", "error"))
    learner.locate_editor().click()
    learner.page.keyboard.press("Control+Enter")
    expect_score(learner, 2)
    learner.click(words.SEE_WHY.format(number=2, title=syllabus().every[1].title))
    learner.expect_text("dw = -10, db = -3")

    learner.set_editor_code(SOLUTION)
    learner.click(RUN)
    expect_score(learner, 4)
    check_results_are_in_viewport(learner)

    draft = f"{SOLUTION}# Not run yet."
    learner.set_editor_code(draft)
    learner.reload()
    expect_score(learner, 4)
    assert learner.get_editor_code() == draft

    # In the quiz, the arrow keys move between options without answering.
    questions = built_in("question")
    learner.open_tab("Quiz")
    learner.click_label(questions[0].options[2].text)
    learner.expect_text(questions[0].options[2].why)
    learner.click("Next question")
    learner.page.get_by_role("radio", name=questions[1].options[0].text).focus()
    for key in ("ArrowDown", "ArrowDown", "Space"):
        learner.press_key(key)
    learner.expect_text(lesson_words.SCORE.format(1, questions=len(questions)))

    learner.open_tab("Hand in")
    learner.page.get_by_label("Your name").fill("élève 1")
    submission = json.loads(learner.download_file("Hand in").read_bytes())
    assert (submission["name"], submission["code"]) == ("élève 1", draft)
    assert submission["hints"][:2] == [1, 0]


@pytest.mark.exhaustive
def test_draft_typed_while_server_is_down_survives_restart(open_app):
    with Server() as server:
        learner = open_app("challenges", (1024, 768), server, color_scheme="dark")
        check_syntax_highlighting(learner.locate_editor())
        learner.set_editor_code(SOLUTION)
        learner.click(RUN)
        check_results_are_in_viewport(learner)
        learner.navigate_to("Playground")
        learner.navigate_to("Challenges")
        assert learner.get_editor_code() == SOLUTION
        server.stop()
        learner.set_editor_code(draft := f"{SOLUTION}# Typed offline.")
        server.start()
        learner.reload()
        expect_score(learner, 4)
        assert learner.get_editor_code() == draft
