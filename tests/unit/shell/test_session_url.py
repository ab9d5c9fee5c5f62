"""The session reads its state from URL parameters, and writes it back to them."""

import pytest

from lab.course.attempts import Attempt
from lab.course.files import built_in
from lab.datasets.catalog import builtin
from lab.runs.experiment import Experiment
from lab.saving import link
from lab.saving import words as saving_words
from lab.saving.shown import Shown
from tests.helpers.format_fixtures import V1
from tests.helpers.workspaces import make_dataset, make_random_edits, make_workspace
from ui.shell import words
from ui.shell.visit import Visit

SCENE = next(scene for scene in built_in("scene") if scene.id == "price")
TOKEN = link.to_token(make_workspace(lr=0.3))


def open_url(page="", **parameters):
    session = Visit()
    session.arrive(parameters)
    session.begin_page(page)
    return session


def get_parameters(session):
    parameters = session.address(link.tab_name(session.desk))
    assert session.params == parameters
    return parameters


def show_scene(session, attempt=None):
    attempt = attempt or Attempt.begin(SCENE, "scene")
    session.put_on_stage(attempt)
    return attempt


@pytest.mark.parametrize(
    ("page", "parameters"),
    [
        ("", {}),
        ("", {"projector": "1", "s": V1["links"]["edited"]}),
        ("data", {"room": "ABCDEF"}),
        ("lesson", {"teach": "ABCDEF", "course": "own", "scene": "price", "projector": "1"}),
        ("embed", {"show": "scatter,curve", "s": TOKEN}),
    ],
)
def test_url_of_an_unchanged_session_is_preserved_in_order(page, parameters):
    assert list(get_parameters(open_url(page, **parameters)).items()) == list(parameters.items())


@pytest.mark.parametrize(
    ("page", "parameters", "expected"),
    [
        ("data", {"scene": "price", "show": "scatter", "projector": "0", "course": "x"}, {}),
        ("lesson", {"teach": "abc-def"}, {"teach": "ABCDEF"}),
        (
            "lesson",
            {"room": "abc def", "teach": "X", "scene": "price", "projector": "1", "course": "own"},
            {"room": "ABCDEF"},
        ),
    ],
)
def test_parameters_are_normalized_or_dropped_where_they_do_not_apply(page, parameters, expected):
    assert get_parameters(open_url(page, **parameters)) == expected


def test_history_navigation_replaces_all_state_from_the_previous_url():
    session = open_url(room="ABCDEF", s="truncated")
    session.arrive({"teach": "GHJKLM", "projector": "1", "s": TOKEN})
    assert (session.room, session.notice, session.desk.experiment.lr) == (None, None, 0.3)
    session.arrive({})
    assert (get_parameters(session), session.desk.experiment.lr) == ({}, 0.1)


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [({}, None), ({"scene": "price"}, False), ({"course": "own"}, True), ({"room": "A"}, False)],
)
def test_url_selects_the_course_only_if_it_names_one_or_a_scene(parameters, expected):
    assert open_url(**parameters).own_course is expected


def test_first_link_cannot_be_undone_but_a_later_one_can():
    session = open_url(s=TOKEN)
    assert not session.desk.can_undo
    session.arrive({})
    session.desk.undo()
    assert session.desk.experiment.lr == 0.3


@pytest.mark.parametrize("is_undone", [False, True])
def test_navigating_back_after_a_change_keeps_the_undo_history(is_undone):
    session = open_url()
    session.desk.apply({"lr": 0.5})
    get_parameters(session)
    if is_undone:
        session.desk.undo()
    session.arrive({"s": TOKEN})
    session.desk.undo()
    assert session.desk.experiment.lr == (0.1 if is_undone else 0.5)


def test_change_is_written_to_the_url_and_so_is_its_undo():
    session = open_url()
    session.desk.apply({"lr": 0.3})
    assert get_parameters(session) == {"s": TOKEN}
    session.desk.undo()
    assert link.from_token(get_parameters(session)["s"]).experiment == Experiment(builtin())


def test_invalid_link_opens_the_default_data_and_stays_in_the_url():
    session = open_url(s=TOKEN)
    session.arrive({"s": TOKEN[:-3]})
    assert session.desk.experiment == Experiment(builtin())
    assert session.notice == words.NOT_OPENED.format(problem=saving_words.DAMAGED)
    assert get_parameters(session) == {"s": TOKEN[:-3]}


def test_url_holds_user_data_only_if_it_came_in_a_link():
    session = open_url(s=V1["links"]["own"])
    session.desk.apply({"lr": 0.2})
    assert link.from_token(get_parameters(session)["s"]).experiment == session.desk.experiment
    session.desk.adopt(make_workspace(make_dataset()))
    assert get_parameters(session) == {"s": link.tab_name(session.desk)}


def test_workspace_too_large_for_a_url_is_only_named():
    session = open_url()
    session.desk.adopt(make_workspace(edits=make_random_edits(500)))
    assert get_parameters(session) == {"s": link.tab_name(session.desk)}


def test_scene_changes_round_trip_through_the_url_on_the_lesson_page_only():
    session = open_url("lesson")
    attempt = show_scene(session)
    assert get_parameters(session) == {"scene": "price"}
    attempt.desk.apply({"lr": 0.3})
    assert show_scene(open_url("lesson", **get_parameters(session))).desk.experiment.lr == 0.3
    session.begin_page("data")
    session.put_on_stage(attempt)
    assert get_parameters(session) == {}


def test_scene_changes_move_to_tab_storage_when_the_url_is_full(monkeypatch):
    session = open_url("lesson", s=TOKEN)
    attempt = show_scene(session)
    attempt.desk.apply({"lr": 0.3})
    length = len(attempt.changes) + len(TOKEN)
    for max_length, expected in ((length, attempt.changes), (length - 1, "tab")):
        monkeypatch.setattr(link, "MAX_LINK", max_length)
        assert list(get_parameters(session).items())[1:] == [("stage", expected), ("s", TOKEN)]


@pytest.mark.parametrize(
    ("parameters", "is_reset"),
    [
        ({"scene": "price"}, True),
        ({"scene": "price", "stage": "tab"}, False),
        ({"scene": "another", "stage": TOKEN}, False),
        ({}, False),
    ],
)
def test_scene_url_without_changes_resets_that_scene_once(parameters, is_reset):
    session, attempt = open_url("lesson", **parameters), Attempt.begin(SCENE, "scene")
    for learning_rate, expected in ((0.7, attempt.home.lr if is_reset else 0.7), (0.8, 0.8)):
        attempt.desk.apply({"lr": learning_rate})
        assert show_scene(session, attempt).desk.experiment.lr == expected
        assert (session.scene, session.notice) == ("price", None)


def test_overlong_scene_token_opens_the_scene_without_its_changes():
    session = open_url("lesson", scene="price", stage="A" * 6001)
    assert show_scene(session).changes is None
    error = saving_words.TOO_LONG.format(most=6000)
    assert session.notice == words.SCENE_NOT_OPENED.format(problem=error)


def test_switching_course_leaves_the_scene_but_the_first_selection_does_not():
    session = Visit(scene="price")
    for is_own_course, expected in ((True, "price"), (True, "price"), (False, None)):
        session.use_course(is_own_course)
        assert (session.own_course, session.scene) == (is_own_course, expected)


def test_session_either_joins_or_teaches_a_room():
    session = open_url("lesson", room="ABCDEF")
    session.go_to("price")
    assert get_parameters(session) == {"room": "ABCDEF"}
    session.lead("GHJKLM")
    assert get_parameters(session) == {"teach": "GHJKLM", "scene": "price"}
    session.leave_room()
    assert get_parameters(session) == {"scene": "price"}
    session.join("ABCDEF")
    session.leave_room()
    assert get_parameters(session) == {}


@pytest.mark.parametrize(
    "edits",
    [[{"lr": 0.3}], [{"log": False}], [{"lr": 0.3}, {"action": "undo"}], [{"lr": 1}, {"lr": 0.1}]],
)
def test_session_is_untouched_until_its_first_edit(edits):
    session = open_url(projector="1")
    assert session.untouched
    for edit in edits:
        session.desk.apply(edit)
    assert not session.untouched


def test_session_that_followed_a_link_is_never_untouched():
    session = open_url(s=link.to_token(make_workspace()))
    session.arrive({})
    assert not session.untouched
    assert not Visit(make_workspace(lr=0.3)).untouched


def test_each_run_starts_with_nothing_shown_and_a_page_switch_closes_the_share_dialog():
    session = open_url("data")
    show_scene(session)
    session.share(True)
    session.note_board()
    session.note_bench()
    session.note_data_unseen()
    session.note_on_show(session.desk, ["curve"], beyond=True)
    for name in ("first", "second"):
        session.note_choice(name)
        session.note_synced(name)
    assert session.shown == Shown(False, True, {"first", "second"}, True)
    assert session.on_show == (session.desk, ("curve",), True)
    assert session.synced == {"first", "second"}
    session.begin_page("data")
    assert (session.shown, session.on_show, session.stage) == (Shown(), None, None)
    assert (session.synced, session.sharing) == (set(), True)
    session.begin_page("lesson")
    assert not session.sharing


@pytest.mark.parametrize(
    ("page", "parameters", "expected"),
    [
        ("lesson", {"teach": "A", "course": "own", "scene": "price", "projector": "1"}, None),
        ("lesson", {"course": "own", "scene": "price", "s": TOKEN}, {}),
        ("data", {"room": "A"}, {}),
    ],
)
def test_clearing_keeps_only_a_teachers_parameters(page, parameters, expected):
    cleared = open_url(page, **parameters).copy_without_student_work()
    assert (cleared.params, cleared.desk.experiment) == ({}, Experiment(builtin()))
    cleared.begin_page(page)
    parameters_after = {
        name: value for name, value in get_parameters(cleared).items() if name != "s"
    }
    assert parameters_after == (parameters if expected is None else expected)


def test_embedded_page_reads_its_url_again_after_clearing():
    assert open_url("embed", s=TOKEN).copy_without_student_work().params is None
