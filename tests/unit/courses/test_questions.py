"""Parsing and validating one scene, quiz question or exercise."""

import hashlib

import pytest

from lab.course import files, parts, words
from lab.course.choices import allowed
from lab.course.questions import Answer, question
from lab.datasets.catalog import builtin
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from ui.lesson import staging
from ui.panels.chain_rule import chain
from ui.panels.gradient_check import absolute, broken
from ui.widgets import controls

SCENE = '[[scene]]\nid = "one"\ntitle = "One"\nquestion = "Why?"\n'
CORRECT, INCORRECT = {"text": "A", "why": "a", "right": True}, {"text": "B", "why": "b"}
HAND = {"hand": [1, 2]}


def parse_scene(**fields):
    return question({"id": "one", "title": "One", "question": "Why?"} | fields)


@pytest.fixture
def load_scenes(tmp_path):
    def load(text):
        (tmp_path / "lesson.toml").write_text(text, encoding="utf-8-sig")
        return files.load(tmp_path / "lesson.toml", "scene")

    return load


def test_lesson_extends_to_next_named_lesson(load_scenes):
    lines = ("", 'lesson = "A"\n', "", 'lesson = "B"\n')
    scenes = load_scenes(
        "".join(SCENE.replace("one", n) + line for n, line in zip("dcba", lines, strict=True))
    )
    assert [scene.id + scene.lesson for scene in scenes] == ["d", "cA", "bA", "aB"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", words.NO_ENTRIES.format(file="lesson.toml", kind="scene")),
        (SCENE + "text = oops", "line 5,"),
        (SCENE + SCENE, "scene 2 ('one'): " + words.ID_TWICE.format(name="one")),
        (SCENE + "lesson = 2", words.NOT_TEXT.format(name="lesson")),
        (f"{SCENE}lesson = 'A'\n" * 2, words.LESSON_TWICE.format(name="A")),
        ('[[scene]]\nquiz = "why"', words.UNREADABLE.format(file="quiz.toml", problem="")),
        ("scene = [1]", words.NOT_A_TABLE.format(what=words.AN_ENTRY)),
        ("title = 'A'", "'title'"),
    ],
    ids=range(8),
)
def test_invalid_file_reports_location(load_scenes, text, message):
    with pytest.raises(ValueError) as error:
        load_scenes(text)
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("fields", "fragment"),
    [({"quiz": "missing"}, "'missing'"), ({"quiz": "chain", "text": "a"}, "'text'")],
)
def test_invalid_quiz_reference_is_rejected(fields, fragment):
    with pytest.raises(ValueError, match=fragment):
        list(files.each("a.toml", "scene", [fields], lambda: files.built_in("question")))


def set_choices(**choices):
    return {"setup": {"choices": {name.replace("_", "-"): c for name, c in choices.items()}}}


INVALID_FIELDS = {
    "id": ({"id": "a--b"}, words.BAD_ID),
    "blank question": ({"question": " "}, words.EMPTY_TEXT.format(name="question")),
    "unknown field": ({"befor": []}, "'befor'"),
    "misspelled part": (
        {"after": ["scater"]},
        words.NO_PANEL_BUT.format(name="scater", near="scatter"),
    ),
    "model part": ({"before": ["network"]}, words.NO_PANEL.format(name="network", known="")[:-1]),
    "parts type": ({"before": "scatter"}, words.NOT_A_LIST.format(name="before")),
    "one option": ({"options": [CORRECT]}, words.NOT_ONE_RIGHT),
    "none correct": ({"options": [INCORRECT, INCORRECT | {"text": "C"}]}, words.NOT_ONE_RIGHT),
    "two correct": ({"options": [CORRECT, INCORRECT | {"right": True}]}, words.NOT_ONE_RIGHT),
    "same text": ({"options": [CORRECT, INCORRECT | {"text": "A"}]}, words.SAME_OPTIONS),
    "same id": (
        {"options": [o | {"id": "a"} for o in (CORRECT, INCORRECT)]},
        words.SAME_OPTION_IDS,
    ),
    "no why": (
        {"options": [CORRECT, {"text": "B"}]},
        words.IN_OPTION.format(position=2, problem="'why'"),
    ),
    "option id": ({"options": [CORRECT | {"id": "A"}, INCORRECT]}, words.BAD_ID),
    "right type": ({"options": [CORRECT | {"right": 1}, INCORRECT]}, "'right'"),
    **{
        f"placeholder in {field}": ({field: "{{slop}}"}, "{{slop}}")
        for field in ("title", "question", "text", "answer")
    },
    **{
        f"placeholder in option {field}": (
            {"options": [CORRECT, INCORRECT | {field: "{{slop}}"}]},
            "{{slop}}",
        )
        for field in ("text", "why")
    },
    **{f"ask {ask}": ({"ask": ask}, message) for ask, message in words.CANNOT_ASK.items()},
    "ask poll": ({"ask": "poll"}, "vote, line, rate, none"),
    "data name": ({"setup": {"data": "cars"}}, "flats"),
    "course data": ({"setup": {"data": "course"}}, words.NO_OWN_DATA),
    "learning rate": ({"setup": {"lr": -1}}, "learning rate"),
    "enlarged": ({"setup": {"enlarged": "side"}}, "scatter, curve, picture"),
    "edit": ({"setup": {"edits": [[1, 2]]}}, words.NOT_AN_EDIT),
    "no points": ({"setup": {"data": "plant", "edits": [[0], [1], [2], [3]]}}, words.NO_POINTS),
    "pinned": ({"setup": {"pinned": {"rate": 1}}}, "'rate'"),
    "objective": ({"setup": {"race": {"ground": "moon"}}}, "data, bumps, saddle"),
    "racer field": ({"setup": {"race": {"racers": [{"rate": 1}]}}}, "'rate'"),
    "no racers": ({"setup": {"race": {"racers": []}}}, "1 to 5"),
    "model field": ({"setup": {"beyond": {"unit": 1}}}, "'unit'"),
    "logistic on prices": ({"setup": {"beyond": {"model": "logistic"}}}, "two"),
    "choice name": (set_choices(plase="near"), "'plase'"),
    "choice value": (set_choices(place="naer"), "'naer'"),
    "choice type": (set_choices(one_way=1), "false, true"),
    **{
        f"amount {value}": (set_choices(own_w=value), words.NOT_AN_AMOUNT.format(name="own-w"))
        for value in ("1", True, -2e103)
    },
}


@pytest.mark.parametrize("case", INVALID_FIELDS)
def test_invalid_field_reports_cause(case):
    fields, message = INVALID_FIELDS[case]
    with pytest.raises(ValueError) as error:
        parse_scene(**fields)
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("name", "first", "last"),
    [
        *(("nudge", 0, 9), ("model-size", 0, 6), ("row", 1, 40), ("rates", 0, 4)),
        *(("h", 0, 14), ("beyond-row", 1, 40), ("links", 0, 5)),
    ],
)
def test_choice_range_matches_documentation(name, first, last):
    for value in (first, last):
        assert parse_scene(**set_choices(**{name: value})).choices == {name: value}
    with pytest.raises(ValueError) as error:
        parse_scene(**set_choices(**{name: last + 1}))
    expected = words.NOT_IN_RANGE.format(name=name, choice=last + 1, first=first, last=last)
    assert str(error.value) == expected


def test_setup_reaches_workspace():
    setup = {"lr": 0.3, "edits": [[0], [1, 5, 6]], "step": 2, "pinned": {"lr": 0.2}}
    choices = {"revealed": True, "own-b": -1e103}
    scene = parse_scene(title=" {{points}} ", text=" a ", setup=setup | {"choices": choices})
    workspace = scene.new_desk("test")
    assert (scene.title, scene.text) == ("39", "a")
    assert (
        workspace.home
        == workspace.experiment
        == Experiment(builtin(), ((0, None), (1, (5, 6))), lr=0.3)
    )
    assert (workspace.view.step, workspace.view.pinned.lr, workspace.view.revealed) == (
        2,
        0.2,
        True,
    )
    assert (workspace.choices, workspace.home_view) == (
        {"rates": 4, "own-b": -1e103},
        workspace.view,
    )
    hidden = parse_scene(**set_choices(revealed=False)).new_desk("test")
    assert (hidden.view.revealed, hidden.choices) == (False, {})
    assert parse_scene(after=["methods"]).new_desk("test").view.race
    model_state = parse_scene(setup={"beyond": {"units": 3, "step": 2}}).new_desk("test").bench
    assert (model_state.run.units, model_state.look.step) == (3, 2)


@pytest.mark.parametrize(
    ("setup", "before", "after", "expected"),
    [
        (HAND, ["scatter", "rate"], ["descent"], ["line", "rate"]),
        (HAND, ["scatter", "squares", "sliders"], [], ["line"]),
        (HAND, ["scatter", "squares"], ["sliders"], []),
        (HAND, ["sliders"], ["scatter"], []),
        ({}, ["scatter", "rate", "descent"], [], []),
        (HAND, ["scatter", "rate"], ["pulls"], []),
        (HAND, ["scatter", "rate"], ["methods"], []),
        (HAND | {"beyond": {}}, ["scatter", "rate"], [], []),
    ],
)
def test_possible_answer_types(setup, before, after, expected):
    scene = parse_scene(setup=setup, before=before, after=after, options=[CORRECT, INCORRECT])
    assert (scene.possible_asks, scene.ask) == (["vote", *expected, "none"], "vote")


def test_default_option_id_is_stable_hash():
    options = [CORRECT, INCORRECT, {"text": "C", "why": "b"}]
    expected = [hashlib.sha256(source).hexdigest()[:8] for source in (b"a", b"B\nb", b"C\nb")]
    assert [option.id for option in parse_scene(options=options).options] == expected


@pytest.mark.parametrize(
    ("stored", "expected"),
    [(("A", "b"), ("A", "a")), (("Old", "b"), ("B", "b")), (("Old", None), ("Old", None))],
)
def test_answer_is_matched_by_text_before_id(stored, expected):
    scene = parse_scene(options=[INCORRECT | {"id": "b"}, CORRECT | {"id": "a"}])
    assert scene.migrate_answer(Answer(*stored)) == expected


def test_allowed_choices_match_panel_controls():
    known = allowed(Desk(Experiment(builtin())))
    offered = {
        "spot": absolute.SPOTS,
        "mistake": broken.LABELS,
        "convention": chain.CONVENTIONS,
        "parameter": controls.PARAMETERS,
        "rates": range(len(chain.REVEALS) + 1),
    }
    for name, values in offered.items():
        assert list(known[name]) == list(values)


def test_every_panel_has_function_and_every_part_has_label():
    assert ({*staging.PANELS}, {*staging.BENCH_PANELS}) == ({*parts.PANELS}, {*parts.BENCH_PANELS})
    assert {*words.PARTS} == {*parts.showable(beyond=True), *parts.showable(beyond=False)}
    assert staging.panel_in(["chain", "pulls", "scatter", "route"], beyond=False) == "pulls"
