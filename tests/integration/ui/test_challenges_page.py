"""The editor tab and the hand-in tab of the Challenges page."""

import json
from unittest.mock import Mock

import pytest

from lab.challenges import runtime, sandbox
from lab.challenges import words as challenge_words
from lab.challenges.slips.causes import CAUSES
from lab.challenges.syllabus import syllabus
from lab.course import course_file
from lab.course.course import BUILT_IN
from lab.datasets.catalog import builtin
from lab.homework import words as homework_words
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from tests.helpers.app_test_page import RenderedApp, render_page
from tests.helpers.challenges import NUMPY, SOLUTION, replace_in_solution
from tests.helpers.format_fixtures import FORMAT_DIRECTORY
from tests.helpers.pyodide import complete_orders
from tests.helpers.submissions import make_submission
from ui.panels.challenges import handing_in, words
from ui.shell.text import markdown

CHALLENGES = syllabus().every
STANDARDIZE = CHALLENGES[0].solution
HALVED_GRADIENT = replace_in_solution("2 * error", "error")
ANSWERS = {
    "quiz-why-standardise": {"answer": "text", "option": "a", "revealed": False, "course": ""},
    "quiz-too-fast": {"answer": "text", "option": "a", "revealed": True, "course": ""},
    "quiz-slope--other": {"answer": "text", "option": "a", "revealed": True, "course": "other"},
    "exercise-three-places": {"answer": "text", "option": "b", "revealed": False, "course": ""},
}


class ChallengesPage(RenderedApp):
    def __init__(self, tab="functions", **settings):
        self.desk = Desk(
            Experiment(builtin(), steps=3, **settings), choices={"challenges-tab": tab}
        )
        super().__init__(render_page("challenges", self.desk))
        self.key = "draft" if tab == "functions" else "hand-in"

    def run_source(self, source, hints=()):
        self.send_message(self.key, {"source": source, "hints": hints})
        return self

    def get_texts(self, element_type):
        return [element.value for element in self.app.get(element_type)]

    def find_button(self, label):
        return next((button for button in self.app.button if button.label == label), None)

    def click_button(self, label):
        assert not self.find_button(label).click().run().exception

    def select_challenge(self, option, index=0):
        self.app.button_group[index].set_value(option).run()

    def upload_file(self, content):
        self.app.file_uploader[0].set_value(("a*.json", content, "application/json")).run()

    @property
    def data(self):
        return self.get_component_data(self.key)

    @property
    def score(self):
        return self.app.subheader[0].value

    @property
    def overlay(self):
        return self.get_component_data(f"board-{self.desk.name}")["overlay"]


def format_score(passed_count, total=4):
    return words.SCORE.format(passed=passed_count, total=total)


def format_hint_button(number):
    return words.NEXT_HINT.format(number=number, total=3)


def test_initial_state():
    page = ChallengesPage()
    assert page.data == {
        "starter": syllabus().starter,
        "known": False,
        "canRun": True,
        "longest": 20_000,
        "hints": [0] * 7,
        "error": None,
    }
    assert page.score == format_score(0)
    assert page.get_texts("caption")[-2:] == [words.WHAT_RUNS, markdown(words.NO_LINES_YET)]
    assert (page.get_texts("info"), page.get_texts("code")) == ([], [])


def test_feedback_follows_selected_challenge():
    page = ChallengesPage().run_source(HALVED_GRADIENT)
    see_why = words.SEE_WHY.format(number=2, title=CHALLENGES[1].title)
    assert (page.score, page.data["known"]) == (format_score(2), True)
    assert [option[-1] for option in page.app.button_group[0].options[:4]] == [*"✓✗✗✓"]
    assert page.app.button_group[0].options[1].startswith("2")
    assert page.get_texts("success") == [
        words.PASSED.format(title=CHALLENGES[0].title, praise=challenge_words.RIGHT)
    ]
    assert (len(page.overlay["losses"]), markdown(words.LIVE_LINES) in page.text) == (4, True)

    page.click_button(see_why)
    advice = markdown(CAUSES["no-two"].advice)
    assert page.get_texts("error") == [words.NOT_RIGHT.format(function="gradients", likely=advice)]
    assert page.get_texts("code")[0].endswith("dw = -10, db = -3")
    assert (page.get_texts("success"), page.find_button(see_why)) == ([], None)
    assert CHALLENGES[1].task in page.markdown

    page.select_challenge("2")
    assert "gradients" in page.get_texts("warning")[0]
    assert (page.get_texts("error"), page.get_texts("code")) == ([], [])

    page.select_challenge("more")
    page.select_challenge("5", index=1)
    assert page.get_texts("info") == [words.UNWRITTEN.format(function=markdown("descend_momentum"))]


def test_failed_optional_challenge_gets_no_shortcut():
    page = ChallengesPage().run_source("def measure_slope(f, x, h): return x")
    assert not any(CHALLENGES[4].title in button.label for button in page.app.button)


def test_console_top_level_error_notes_and_remarks_are_escaped():
    source = STANDARDIZE.replace("min(xs) == max(xs)", "sum(xs) / len(xs) == min(xs)")
    page = ChallengesPage().run_source(f"!ls *\nprint('text')\nraise ValueError('*a*')\n{source}")
    assert page.data["error"] == {"line": 3, "text": "ValueError: *a*"}
    assert page.get_texts("code") == ["text"]
    assert page.get_texts("warning") == [
        words.OUTSIDE.format(problem=markdown("Line 3: ValueError: *a*"))
    ]
    remark, note = page.get_texts("caption")[-2:]
    assert remark.endswith(markdown(challenge_words.REMARK_ROUNDING))
    assert note.endswith(markdown("!ls *"))


def test_editor_annotates_only_conclusive_errors():
    page = ChallengesPage().run_source("\nx x")
    assert page.get_texts("error") == [markdown("Line 2: SyntaxError: invalid syntax")]
    assert (page.score, page.data["error"]["line"]) == (format_score(0), 2)
    page.run_source(
        "import not_installed\ndef standardize(xs): not_installed.f()\ndef mse(*a): 1 / 0"
    )
    reason = markdown(f"Line 1: {challenge_words.NO_MODULE.format(module='not_installed')}")
    assert page.get_texts("info") == [
        words.CANNOT_BE_MARKED.format(function="standardize", why=reason)
    ]
    assert (page.data["error"]["line"], page.get_texts("error")) == (3, [])


def test_hints_open_one_at_a_time_and_end_with_solution():
    page = ChallengesPage().run_source(None, hints=[0, 1])
    page.select_challenge("1")
    for count in (1, 2, 3):
        assert [
            text for text in page.markdown if any(hint in text for hint in CHALLENGES[1].hints)
        ] == [
            words.HINT.format(number=index + 1, hint=CHALLENGES[1].hints[index])
            for index in range(count)
        ]
        assert page.get_texts("code") == []
        page.click_button(format_hint_button(count + 1) if count < 3 else "Show the solution")
    assert page.get_texts("code") == [CHALLENGES[1].solution.strip()]
    assert page.data["hints"] == [0, 4, 0, 0, 0, 0, 0]


def test_course_limits_challenges_and_hides_solutions(monkeypatch):
    monkeypatch.setenv(course_file.SETTING, str(FORMAT_DIRECTORY / "course-v1.toml"))
    page = ChallengesPage().run_source(HALVED_GRADIENT, hints=[2])
    assert (page.score, len(page.app.button_group[0].options)) == (format_score(1, total=2), 3)
    assert page.find_button(words.SEE_WHY.format(number=3, title=CHALLENGES[2].title))
    page.click_button(format_hint_button(3))
    assert (words.NO_SOLUTION in page.text, page.find_button("Show the solution")) == (True, None)
    assert page.run_source(None, hints=[4]).get_texts("code") == []


def test_overlay_requires_plain_gradient_descent():
    page = ChallengesPage(optimiser="momentum").run_source(SOLUTION)
    assert words.OTHER_METHOD in page.text
    page.click_button("Switch to it")
    assert page.overlay["descent"] == pytest.approx(
        Experiment(builtin(), steps=3).line_at()._asdict()
    )


def test_overlay_note_replaces_caption():
    page = ChallengesPage(lr=2).run_source(SOLUTION)
    assert markdown(challenge_words.DIVERGES) in page.get_texts("caption")


def test_numpy_code_waits_for_consent_then_runs_in_pyodide():
    page = ChallengesPage().run_source(NUMPY)
    (notice,) = page.get_texts("info")
    assert notice.startswith(words.NEEDS_NUMPY) and runtime.CDN_HOST in notice
    assert page.score == words.NOT_MARKED_YET
    assert page.get_component_data("errand") == {"order": None, "quiet": []}
    page.click_button("Load Python")
    assert page.get_texts("info") == []
    assert len(complete_orders(page, "errand")) == 2  # The grade, and then the overlay.
    assert (page.score, len(page.overlay["losses"])) == (format_score(4), 4)
    assert (words.RAN_IN_BROWSER in page.text, page.get_component_data("errand")["quiet"]) == (
        True,
        ["run"],
    )


@pytest.mark.parametrize(
    ("body", "detail"),
    [("del xs", ""), ("[0] * 10**9", markdown(f"Line 1: {challenge_words.STOPS['memory']}"))],
    ids=["unsupported", "limit"],
)
def test_function_that_needs_pyodide_is_pending(body, detail):
    page = ChallengesPage().run_source(f"def standardize(xs): {body}")
    consent, pending = page.get_texts("info")
    assert (page.score, consent.startswith(words.NEEDS_MORE)) == (format_score(0), True)
    assert pending == f"{words.WAITS.format(function='standardize')} {detail}".strip()


def test_disabled_runner_runs_nothing(monkeypatch):
    monkeypatch.setenv(sandbox.SWITCH, "off")
    page = ChallengesPage().run_source(SOLUTION)
    assert (page.score, page.data["canRun"]) == (format_score(0), False)
    assert page.get_texts("info") == [words.RUNNER_OFF]


@pytest.mark.parametrize("tab", ["functions", "hand-in"])
def test_busy_sandbox_shows_warning_and_is_retried(monkeypatch, tab):
    def raise_busy_error(*_, **__):
        raise sandbox.BusyError("busy")

    page = ChallengesPage(tab)
    with monkeypatch.context() as patch:
        patch.setattr(sandbox, "run", raise_busy_error)
        assert page.run_source(STANDARDIZE).get_texts("warning") == ["busy"]
    page.app.run()
    assert (page.score, page.get_texts("warning")) == (format_score(1), [])


@pytest.mark.parametrize("is_draft_first", [True, False])
def test_submission_file_waits_for_draft_and_answers(is_draft_first):
    page = ChallengesPage("hand-in")
    messages = [
        ("hand-in", {"source": STANDARDIZE + CHALLENGES[4].solution, "hints": [4, 1]}),
        ("store-answers", {"stored": json.dumps(ANSWERS)}),
    ]
    for key, message in messages if is_draft_first else reversed(messages):
        assert page.data["file"] is None
        page.send_message(key, message)
    file = page.data["file"]
    assert (file["answers"].keys(), file["hints"][:3]) == (ANSWERS.keys(), [4, 1, 0])
    assert (page.score, page.data["longestName"]) == (format_score(1), 80)
    titles = [challenge.title for challenge in CHALLENGES]
    assert " · ".join([f"{titles[0]} ✓", *titles[1:4], f"{titles[4]} ✓"]) in page.markdown
    quiz_count, exercise_count = (len(BUILT_IN.listed(kind)) for kind in ("question", "exercise"))
    assert page.markdown[-1].removeprefix("- ").split("\n- ") == [
        words.ANSWERED["quiz"].format(answered=2, right=1, questions=quiz_count),
        # The exercise is not revealed, so its score must not show.
        words.ANSWERED["exercise"].format(answered=0, right=0, questions=exercise_count),
        words.OTHER_COURSE_ANSWERS.format(count=1),
        words.HINTS_USED.format(hints=4, solutions=1),
    ]


def test_uploaded_submission_replaces_work_only_after_confirmation():
    page = ChallengesPage("hand-in").run_source(None)
    page.send_message("store-answers", {"stored": "{}"})
    content = make_submission("*a*", "x = 1\ny = 2\n", answers=ANSWERS, hints=[2])

    page.upload_file(content[:-9])
    error = words.NOT_OPENED.format(file="a*.json", problem=homework_words.NOT_JSON)
    assert page.get_texts("error") == [markdown(error)]

    page.upload_file(content)
    assert (page.get_texts("error"), page.get_texts("warning")) == ([], [words.WILL_REPLACE])
    assert words.OFFERED.format(2, name=markdown("*a*")) in page.markdown
    assert page.markdown[-1].endswith(words.HINTS_USED.format(hints=2, solutions=0))
    page.click_button("Keep my work")
    assert (page.data["opened"], page.data["file"]["answers"], page.get_texts("warning")) == (
        None,
        {},
        [],
    )

    upload_ids = set()
    for _ in range(2):
        page.upload_file(content)
        assert page.get_texts("success") == []
        page.click_button("Replace my work")
        assert (page.get_texts("success"), page.get_texts("warning")) == ([words.OPENED], [])
        opened = page.data["opened"]
        upload_ids.add(opened.pop("id"))
        assert (opened, page.data["file"]["answers"].keys()) == (
            json.loads(content),
            ANSWERS.keys(),
        )
        assert page.run_source("x = 1").data["opened"] is None
    assert len(upload_ids) == 2


def test_invalid_question_file_is_reported_on_hand_in_tab(monkeypatch):
    monkeypatch.setattr(handing_in, "list_questions", Mock(side_effect=ValueError("*error*")))
    assert ChallengesPage("hand-in").get_texts("error") == [markdown("*error*")]
