"""The lesson page for a learner who is in no class."""

import re

import pytest

from lab.course import course_file
from tests.helpers.classroom import SCENES
from ui.lesson import words

FIRST_LESSON_LENGTH = 17
CLEAR = "Clear this lesson's answers"


def get_scene_buttons(tab):
    """Return "primary", "secondary" or "disabled" for Back, Reveal and Next."""
    buttons = (tab.get_widget("button", f"scene-{name}") for name in ("back", "reveal", "next"))
    return tuple("disabled" if button.disabled else button.proto.type for button in buttons)


def get_menu_labels(tab):
    return [menu.label for menu in tab.app.selectbox]


def get_page_content(tab):
    element_types = ("markdown", "caption", "latex", "bidi_component")
    return "\n".join(str(node.proto) for name in element_types for node in tab.app.get(name))


@pytest.mark.parametrize(
    ("scene_id", "expected"),
    [
        ("predict", ("disabled", "primary", "secondary")),
        ("nudge", ("secondary", "primary", "secondary")),
        ("your-turn", ("secondary", "disabled", "primary")),
        (list(SCENES)[-1], ("secondary", "primary", "disabled")),
    ],
)
def test_button_states(server, scene_id, expected):
    assert get_scene_buttons(server.open(f"lesson?scene={scene_id}")) == expected


@pytest.mark.parametrize(
    ("fields", "can_reveal"),
    [
        ("", False),
        ('answer = "So."', True),
        ('after = ["scatter"]', True),
        ('before = ["chain"]', True),
        ('before = ["rate"]', False),
    ],
)
def test_reveal_is_enabled_only_if_it_adds_content(server, fields, can_reveal):
    course = f'[[scene]]\nid = "a"\ntitle = "A"\nquestion = "Why?"\n{fields}'
    tab = server.open("teach").upload_files({"a.toml": course}).click("See it")
    assert tab.get_widget("button", "Reveal").disabled != can_reveal
    assert get_menu_labels(tab) == ["Scene"]
    if "rate" in fields:  # In a class, the reveal shows the learners' rates.
        tab.click("Start a class").click("Show the scene")
        assert not tab.get_widget("button", "Reveal").disabled


def test_navigation_updates_scene_menu_and_progress(server):
    tab = server.open("lesson")
    assert tab.get_components("lesson") == [{"scene": "predict"}]
    assert tab.click("Next").click("Next").click("Back").visit.scene == "w-and-b"
    menu = tab.get_widget("selectbox", "Scene")
    expected = words.SCENE.format(position=2, scenes=FIRST_LESSON_LENGTH, title="Two numbers")
    assert (menu.value, len(menu.options)) == (expected, FIRST_LESSON_LENGTH)
    assert (tab.html.count('<i class="done">'), tab.html.count("<i>")) == (2, 15)
    assert tab.set_value("selectbox", "Scene", menu.options[4]).visit.scene == "by-hand"
    assert tab.set_value("selectbox", "Lesson", SCENES["cost"].lesson).visit.scene == "nudge"
    menu = tab.get_widget("selectbox", "Scene")
    expected = words.SCENE.format(position=1, scenes=len(menu.options), title=SCENES["nudge"].title)
    assert menu.value == expected
    assert (tab.html.count('<i class="done">'), tab.html.count("<i>")) == (1, len(menu.options) - 1)
    assert tab.click("Back").get_widget("selectbox", "Lesson").value == SCENES["predict"].lesson


@pytest.mark.parametrize(
    ("scene_id", "is_boundary"), [("predict", True), ("errors", False), ("outlier", True)]
)
def test_lesson_boundary_has_extra_controls(server, scene_id, is_boundary):
    projector = server.open(f"lesson?scene={scene_id}&projector=1")
    assert ("Lesson" in get_menu_labels(projector)) == is_boundary
    assert "Join" not in projector.button_labels
    tab = server.open(f"lesson?scene={scene_id}")
    assert (get_menu_labels(tab), CLEAR in tab.button_labels) == (["Lesson", "Scene"], False)
    assert (CLEAR in tab.click("Reveal").button_labels) == is_boundary


def test_unknown_scene_falls_back_to_first(server):
    tab = server.open("lesson?scene=missing")
    assert (tab.visit.scene, [t.value for t in tab.app.toast]) == ("predict", [words.NO_SCENE])
    tab = server.open("lesson", {"answers": {"place": "missing"}})
    assert (tab.visit.scene, len(tab.app.toast)) == ("predict", 0)


@pytest.mark.parametrize("option_index", [None, 0, 1])
def test_reveal_explains_selected_and_correct_options(server, option_index):
    scene, tab = SCENES["w-and-b"], server.open("lesson?scene=w-and-b")
    right, wrong = scene.options
    if option_index is not None:
        tab.select_option(1 - option_index).select_option(option_index)
    assert tab.get_texts("markdown") == [scene.text]
    values = {"option": right.text, "why": right.why, "more": scene.answer}
    expected = {
        None: [words.ANSWER],
        0: [words.YOU_WERE_RIGHT],
        1: [words.YOU_SAID.format(option=wrong.text, why=wrong.why), words.THE_ANSWER],
    }[option_index]
    verdict = "\n\n".join(expected).format(**values)
    assert tab.click("Reveal").get_texts("markdown") == [scene.text, verdict]
    assert (get_scene_buttons(tab), len(tab.app.radio)) == (("secondary",) * 2 + ("primary",), 0)
    assert tab.click("Hide").app.radio[0].index == option_index


def test_shared_explanation_is_shown_once(server):
    options = '[{ text = "A", why = "Because.", right = true }, { text = "B", why = "Because." }]'
    course = f'[[scene]]\nid = "a"\ntitle = "A"\nquestion = "Why?"\noptions = {options}'
    tab = server.open("teach").upload_files({"a.toml": course}).click("See it")
    assert tab.select_option(1).click("Reveal").text.count("Because.") == 1


def test_projector_reveal_shows_only_answer(server):
    tab = server.open("lesson?scene=outlier&projector=1").click("Reveal")
    assert tab.get_texts("markdown") == [SCENES["outlier"].answer]


def test_reveal_adds_parts_and_plays_once(server):
    scene, tab = SCENES["rate-high"], server.open("lesson?scene=rate-high")
    assert (tab.board["parts"], tab.board["cue"]) == (list(scene.before), None)
    assert not tab.visit.shown.experiment
    assert tab.click("Reveal").board["parts"] == [*scene.before, *scene.after]
    assert tab.board["cue"]["id"]
    assert "stage" not in tab.visit.params
    tab = tab.open_tab("lesson")
    assert (tab.visit.stage.revealed, tab.board["cue"]) == (True, None)


def test_scene_edit_is_isolated_stored_and_resettable(server):
    tab = server.open("lesson?scene=price")
    playground = tab.visit.desk.experiment
    assert "Changed: reset" not in tab.button_labels
    tab = tab.edit_board(row=0, point=[50, 1e5]).reload()
    assert tab.visit.stage.desk.experiment.edits == ((0, (50, 1e5)),)
    assert tab.visit.desk.experiment == playground
    assert tab.click("Changed: reset").visit.stage.desk.experiment.edits == ()
    assert "Changed: reset" not in tab.click("Next").edit_board(row=0).button_labels


def test_panel_case_is_resettable(server):
    tab = server.open("lesson?scene=break").click("Reveal")
    assert (tab.board, tab.visit.on_show.names) == (None, ("break",))
    tab.set_value("selectbox", "Mistake", "two").click("Changed: reset")
    assert tab.get_widget("selectbox", "Mistake").value == "minus"


def test_panel_without_points_falls_back_to_board_with_undo(server):
    tab = server.open("lesson?scene=cost")
    for row in range(4):
        tab.edit_board(row=row)
    assert tab.click("Reveal").board["parts"] == ["history", "scatter"]


def test_network_scene_uses_model_board(server):
    tab = server.open("lesson?scene=network")
    assert tab.board["parts"] == ["beyond", *SCENES["network"].before]


def test_progress_is_restored_hidden_in_projector_mode_and_cleared(server):
    first = server.open("lesson").click("Next").select_option(1).click("Reveal")
    first.close()
    tab = first.open_tab("lesson")
    assert (tab.visit.scene, tab.visit.stage.answer) == ("w-and-b", "b")
    tab.set_value("toggle", "Projector", True)
    assert (tab.visit.stage.answer, tab.visit.stage.revealed) == (None, False)
    tab.click("Next").select_option(0)
    assert tab.open_tab("lesson?projector=1").visit.scene == "predict"
    assert tab.open_tab("lesson?scene=errors").visit.stage.answer is None

    tab.open_tab("lesson?scene=nudge").select_option(0)
    assert tab.open_tab("lesson?scene=outlier").click(CLEAR).visit.scene == "predict"
    assert tab.open_tab("lesson?scene=w-and-b").visit.stage.answer is None
    assert tab.open_tab("lesson?scene=nudge").visit.stage.answer is not None


def test_invalid_built_in_file_is_reported(server, monkeypatch):
    def reject(kind):
        raise ValueError(f"Invalid {kind}")

    monkeypatch.setattr(course_file.files, "built_in", reject)
    for page in ("lesson", "teach"):
        assert server.open(page).get_texts("error") == ["Invalid scene"]


@pytest.mark.parametrize(
    ("scene_id", "product"),
    [("backpropagation", "So far|whole route|product"), ("chain", "times"), ("week-zero", "times")],
)
def test_stepping_through_derivatives_does_not_reveal_product(server, scene_id, product):
    tab = server.open(f"lesson?scene={scene_id}")
    for _ in range(6):
        key = next(button.key for button in tab.app.button if "reveal-rate" in (button.key or ""))
        assert not re.search(product, get_page_content(tab.click(key)))
    assert re.search(product, get_page_content(tab.click("scene-reveal")))


def test_saddle_is_neither_described_nor_drawn_before_reveal(server):
    tab = server.open("lesson?scene=saddle")
    assert not re.search("ridge|Stalled", get_page_content(tab))
    revealed = get_page_content(tab.click("Reveal"))
    assert "ridge" in revealed
    assert "Stalled on a saddle" in revealed


@pytest.mark.parametrize(("scene_id", "has_chart"), [("w-and-b", True), ("saddle", False)])
def test_options_are_horizontal_above_chart(server, scene_id, has_chart):
    tab = server.open(f"lesson?scene={scene_id}")
    assert tab.app.get_by_key("ask" if has_chart else "ask-alone").radio[0].horizontal == has_chart
