"""A student's screen during a class."""

import json
from dataclasses import replace

import pytest

from lab.course.course import BUILT_IN
from lab.datasets.catalog import builtin
from lab.datasets.dataset import Column
from lab.room import codes, room
from lab.room import words as room_words
from lab.room.room import Room
from lab.room.rooms import ROOMS
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from tests.helpers.classroom import CODE, KEY, SCENES
from tests.helpers.classroom_actions import (
    get_badge_counts,
    get_room,
    join_class,
    start_class,
    submit_answers,
)
from ui.lesson import words as lesson_words
from ui.room import words
from ui.shell import words as shell_words


def get_status(phone):
    """Return whether the answer is marked as counted, and the status message."""
    ids = {getattr(node.proto, "id", ""): node for node in phone.app.main if node.proto}
    ((block_id, block),) = [item for item in ids.items() if "-status-" in item[0]]
    return block_id.endswith("counted"), block.markdown[0].value


def get_answers(teacher):
    return [entry.answer for entry in get_room(teacher).turn.round.entries.values()]


def test_vote_can_change_until_reveal(server):
    teacher = start_class(server)
    phone = join_class(teacher)
    assert get_badge_counts(teacher) == (0, 1)
    assert phone.button_labels == ["Share", "Leave"]
    assert words.IN_CLASS.format(code=teacher.visit.teach) in phone.text
    assert (get_status(phone), phone.app.radio[0].value) == ((False, words.ASKS["vote"]), None)
    assert phone.app.radio[0].options == ["w", "b"]
    assert phone.board["parts"] == list(SCENES["w-and-b"].before)
    assert not phone.visit.shown.experiment

    phone.select_option(0).select_option(1)
    assert (get_badge_counts(teacher), get_answers(teacher)) == ((1, 1), [(1,)])
    assert get_status(phone) == (True, words.IS_IN["vote"])
    right, wrong = SCENES["w-and-b"].options
    assert right.why not in phone.text

    teacher.click("Reveal")
    assert lesson_words.YOU_SAID.format(option="b", why=wrong.why) in phone.text
    assert get_status(phone) == (False, "")
    teacher.click("Hide")
    assert get_status(phone) == (False, words.CLOSED)
    assert (phone.app.radio[0].value, phone.app.radio[0].disabled) == (1, True)
    teacher.click("Ask again")
    assert (phone.app.radio[0].value, phone.app.radio[0].disabled) == (None, False)


def test_tabs_of_one_device_share_one_vote(server):
    teacher = start_class(server)
    phone = join_class(teacher).select_option(0)
    second_tab = phone.open_tab(phone.url)
    assert second_tab.app.radio[0].value == 0
    second_tab.select_option(1)
    assert (get_badge_counts(teacher), get_answers(teacher)) == ((1, 1), [(1,)])


@pytest.mark.parametrize(
    ("scene_id", "edit", "answer", "rival", "status", "rank"),
    [
        (
            *("by-hand", {"hand": [2, 3]}, (2, 3), [2, 1], words.IS_IN["line"]),
            words.YOUR_PLACE["line"].format(loss=5, place=2, total=2),
        ),
        (
            *("own-rate", {"lr": 1e100}, (1e100,), [0.1], words.RATE_IS_IN.format(rate="1×10¹⁰⁰")),
            words.YOUR_PLACE["rate"].format(rate="1×10¹⁰⁰", loss=words.TOO_LARGE, place=2, total=2),
        ),
    ],
    ids=["line", "rate"],
)
def test_board_edit_is_submitted_restored_and_ranked(
    server, scene_id, edit, answer, rival, status, rank
):
    teacher = start_class(server, scene_id)
    phone = join_class(teacher)
    assert (get_answers(teacher), get_status(phone)[1]) == ([], words.ASKS[SCENES[scene_id].ask])
    assert phone.board["parts"] == [*SCENES[scene_id].before, "fixed"]
    assert not phone.app.radio

    edited_state = phone.edit_board(**edit).board["state"]
    assert (get_answers(teacher), get_status(phone)) == ([answer], (True, status))
    assert "Changed: reset" not in phone.button_labels
    assert join_class(teacher).board["state"] != edited_state
    phone = phone.run().reload()
    assert phone.board["state"] == edited_state
    assert [entry.turn for entry in get_room(teacher).turn.round.entries.values()] == [1]

    submit_answers(teacher, rival).click("Reveal")
    assert get_status(phone) == (False, rank)
    assert phone.board["cue"]
    phone.edit_board(hand=[0, 0], lr=0.2)
    assert (get_answers(teacher)[0], get_status(phone)[1]) == (answer, rank)
    teacher.click("Hide")
    assert get_status(phone)[1] == words.CLOSED


def test_phones_share_board_until_one_edits_it(server):
    teacher = start_class(server, "errors")
    phone, other = join_class(teacher), join_class(teacher)
    initial_state = phone.board["state"]
    assert "Changed: reset" not in phone.button_labels
    assert phone.edit_board(row=0, point=[0, 5]).board["state"] != initial_state
    assert other.run().board["state"] == initial_state
    assert phone.click("Changed: reset").board["state"] == initial_state
    teacher.click("Reveal")
    assert other.board["parts"] == ["scatter", "equation", "line", "errors"]


def test_next_round_discards_previous_widget_state(server):
    teacher = start_class(server)
    phone, round_id = join_class(teacher).select_option(0), get_room(teacher).turn.round.id
    teacher.click("Next")
    assert [key for key in phone.app.session_state if round_id in key] == []


def test_scene_without_answers_has_no_status_after_hide(server):
    teacher = start_class(server, "predict")
    phone = join_class(teacher)
    teacher.click("Reveal").click("Hide")
    assert get_status(phone) == (False, "")


def test_panel_loads_only_on_request(server):
    phone = join_class(start_class(server, "nudge"))
    assert not phone.app.get("plotly_chart")
    assert phone.set_value("toggle", "Show the picture here too", True).app.get("plotly_chart")


def test_chain_panel_is_withheld_until_reveal(server):
    teacher = start_class(server, "chain")
    phone = join_class(teacher)
    assert words.LOOK_UP in phone.text
    assert [toggle.label for toggle in phone.app.toggle] == ["Projector"]
    teacher.click("Reveal")
    assert words.LOOK_UP not in phone.text
    assert phone.get_widget("toggle", "Show the picture here too")


def test_handout_scene_links_to_challenges(server):
    (link,) = join_class(start_class(server, "your-turn")).app.get("page_link")
    assert (link.proto.label, link.proto.page) == (words.TO_THE_CHALLENGES, "challenges")


def test_rate_limit_error_lasts_until_next_answer_or_round(server):
    teacher = start_class(server)
    phone = join_class(teacher).select_option(0)
    (allowance,) = get_room(teacher).seats.values()
    allowance.left = -1e9
    assert get_status(phone.select_option(1)) == (False, room_words.TOO_FAST)
    assert phone.app.radio[0].value == 0
    teacher.click("Next")
    assert get_status(phone)[1] == words.ASKS["vote"]
    allowance.left = 1
    assert get_status(phone.select_option(1)) == (True, words.IS_IN["vote"])


def test_full_room_rejects_new_device(server, monkeypatch):
    monkeypatch.setattr(room, "MOST_SEATS", 1)
    teacher = start_class(server)
    join_class(teacher)
    rejected = join_class(teacher)
    assert rejected.get_texts("warning") == [room_words.FULL.format(most=1)]
    assert "room" not in rejected.storage["seat"]


@pytest.mark.parametrize(
    ("typed", "code", "template"),
    [
        ("<b>oops", "BOOPS", words.NOT_A_CODE),
        ("bcdfg", "BCDFG", words.NOT_A_CODE),
        ("bcdfga", "BCDFGA", words.NOT_A_CODE),
        ("bcdfgh", "BCDFGH", words.NO_CLASS),
    ],
    ids=["markup", "short", "vowel", "well formed"],
)
def test_unknown_code_is_reported(server, typed, code, template):
    phone = server.open(f"lesson?room={typed}")
    assert phone.get_texts("warning") == [template.format(code=code)]
    assert phone.click("Learn alone").visit.room is None


@pytest.mark.parametrize("url", ["lesson", "lesson?room=BCDFGH"])
def test_typed_code_joins_class(server, url):
    teacher, phone = start_class(server), server.open(url)
    code, initial_room = teacher.visit.teach, phone.visit.room
    phone.get_widget("text_input", "Class code").set_value(" ")
    assert phone.click("Join").visit.room == initial_room
    phone.get_widget("text_input", "Class code").set_value(f"{code[:3]} {code[3:]}".lower())
    assert phone.click("Join").url == f"lesson?room={code}"
    assert get_badge_counts(teacher) == (0, 1)
    assert "room" not in phone.click("Leave").visit.params


def test_teacher_url_without_key_joins_as_student(server):
    teacher = start_class(server)
    for storage in ({}, start_class(server).storage):
        student = server.open(teacher.url, storage)
        assert student.url == f"lesson?room={teacher.visit.teach}"
        assert "Reveal" not in student.button_labels


@pytest.mark.parametrize("device_id", [7, "short", KEY + "0"])
def test_invalid_device_id_and_receipts_are_replaced(server, device_id):
    teacher = start_class(server)
    phone = join_class(teacher, storage={"seat": {"device": device_id, "receipts": [1]}})
    stored = phone.select_option(0).storage["seat"]
    assert codes.KEY.fullmatch(stored["device"])
    assert list(stored["receipts"]) == [get_room(teacher).turn.round.id]


def test_phone_waits_for_storage_before_joining(server):
    teacher = start_class(server)
    phone = join_class(teacher, storage={"seat": {"device": KEY}}, is_storage_preloaded=False)
    assert get_room(teacher).seats == {}
    phone.load_store("seat")
    assert list(get_room(teacher).seats) == [codes.seat_of(KEY, teacher.visit.teach)]


def test_phone_does_not_join_room_without_scene(server):
    opening = ROOMS.open(Room(KEY, CODE, BUILT_IN))
    server.open(f"lesson?room={CODE}")
    assert opening.seats == {}


@pytest.mark.parametrize(
    ("changes", "expected"), [({}, [(1,)]), ({"round": "other"}, []), ({"turn": 0}, [])]
)
def test_unsigned_answer_from_version_0_2_is_resent(server, changes, expected):
    teacher = start_class(server)
    last = {"round": get_room(teacher).turn.round.id, "answer": [1], "turn": 3} | changes
    join_class(teacher, storage={"seat": {"last": last}})
    assert get_answers(teacher) == expected


def test_class_bar_links_back_while_class_runs(server):
    teacher = start_class(server)
    student = join_class(teacher, "data")
    caption = shell_words.IN_CLASS.format(code=teacher.visit.teach)
    assert caption in student.text
    assert student.app.get("page_link")[0].proto.label == shell_words.BACK_TO_CLASS
    teacher.click("End the class").click("Yes, end it")
    assert caption not in student.text


def test_phone_receives_neither_teachers_playground_data_nor_answer(server):
    data = replace(builtin("plant"), key=None, title="private", x=Column("private"))
    teacher = server.open("lesson?scene=w-and-b", workspace=Desk(Experiment(data)))
    phone = join_class(teacher.click("Start a class"))
    sent = "".join(str(node.proto) for node in phone.app.main) + json.dumps(phone.board)
    assert SCENES["w-and-b"].question in sent
    assert SCENES["w-and-b"].options[0].why not in sent
    assert "private" not in sent
