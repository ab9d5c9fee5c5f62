"""The teacher's screen during a class. The scenes use the points (0, 2), (1, 2), (2, 4), (3, 8)."""

import base64

import numpy as np
import pytest

from lab.room import results
from lab.room.room import Work
from tests.helpers.classroom import COURSE_TEXT, SCENES
from tests.helpers.classroom_actions import (
    download_vote_counts,
    get_badge_counts,
    get_bars,
    get_room,
    join_class,
    start_class,
    start_class_on_course,
    submit_answers,
)
from tests.helpers.simulated_browser import ORIGIN
from ui.room import words
from ui.shell import words as shell_words


def get_answer_runs(teacher):
    (payload,) = teacher.get_components("board/crowd")
    return payload


def decode_array(packed):
    return np.frombuffer(base64.b64decode(packed["float64"])).tolist()


def test_invitation_replaces_scene_until_dismissed(server):
    teacher = server.open("lesson?scene=w-and-b").click("Start a class")
    code = teacher.visit.teach
    assert teacher.visit.params == {"teach": code, "scene": "w-and-b", "projector": "1"}
    assert (
        f"<p class=address>{ORIGIN.removeprefix('http://')}/lesson?room={code}</p>" in teacher.html
    )
    assert f"<p class=code>{code}</p>" in teacher.html
    assert 'class="qr' in teacher.html
    assert words.COURSE_GOES in teacher.text
    assert teacher.get_texts("caption") == [shell_words.LOCAL]
    assert (teacher.board, teacher.get_texts("header")) == (None, [])
    assert teacher.get_widget("button", "Reveal").disabled
    assert "End it, and start a new class" not in teacher.button_labels

    join_class(teacher)
    assert f">{shell_words.JOINED.format(1)}<" in teacher.html
    teacher.click("Show the scene")
    assert teacher.get_texts("header") == [SCENES["w-and-b"].question]
    assert teacher.board["parts"] == list(SCENES["w-and-b"].before)
    assert shell_words.ANSWERED.format(answered=0, joined=1) in teacher.html
    assert teacher.get_components("lesson") == [{"scene": "w-and-b"}]

    assert "<p class=code>" in teacher.click("Show the code").html
    assert "<p class=code>" not in teacher.click("Next").html


def test_invitation_names_course_data(server):
    teacher = start_class_on_course(server, COURSE_TEXT).click("Show the code")
    assert words.DATA_GOES.format(title="marks") in teacher.text


def test_vote_bars_appear_on_reveal_and_compare_with_previous_round(server):
    teacher = start_class(server)
    assert "Ask again" not in teacher.button_labels
    submit_answers(teacher, [0], [1], [1], [1])
    assert (get_badge_counts(teacher), get_bars(teacher)) == ((4, 4), [])
    assert teacher.get_texts("markdown")[-2:] == ["w", "b"]

    teacher.click("Reveal")
    assert teacher.get_texts("markdown")[-2:] == ["✓ w", "b"]
    assert get_bars(teacher) == [(1, 25, "1 · 25%"), (3, 75, "3 · 75%")]
    assert get_bars(teacher, "before") == []
    assert "Play again" not in teacher.button_labels
    assert not teacher.get_components("board/crowd")

    teacher.click("Ask again")
    assert (get_badge_counts(teacher), get_bars(teacher)) == ((0, 4), [])
    submit_answers(teacher, [0], [0]).click("Reveal")
    assert [bar[:2] for bar in get_bars(teacher)] == [(2, 100), (0, 0)]
    assert [bar[:2] for bar in get_bars(teacher, "before")] == [(1, 25), (3, 75)]

    teacher.click("Ask again").click("Reveal")
    assert [bar[:2] for bar in get_bars(teacher)] == [(0, 0), (0, 0)]
    assert [bar[0] for bar in get_bars(teacher, "before")] == [2, 0]
    assert download_vote_counts(teacher) == [1, 3, 2, 0]


def test_reveal_without_votes_has_no_bars_and_allows_asking_again(server):
    teacher = start_class(server).click("Reveal")
    assert get_bars(teacher) == []
    assert "Ask again" in teacher.button_labels


def test_rehearsal_is_neither_shown_nor_counted(server):
    teacher = server.open("lesson?scene=w-and-b").select_option(1).click("Reveal")
    teacher.click("Start a class").click("Show the scene")
    assert get_badge_counts(teacher) == (0, 0)
    assert not teacher.visit.stage.revealed
    assert teacher.click("Reveal").visit.stage.chosen is None
    assert download_vote_counts(teacher) == []


def test_scene_without_answers_counts_only_joined_devices(server):
    teacher = start_class(server, "predict").click("Reveal")
    assert f">{shell_words.JOINED.format(0)}<" in teacher.html
    assert "Ask again" not in teacher.button_labels
    assert "Clear this lesson's answers" not in teacher.button_labels
    assert words.NOBODY not in teacher.text


def test_lines_are_drawn_live_and_descend_on_reveal(server):
    teacher = submit_answers(start_class(server, "by-hand"), [2, 3], [2, 2])
    payload = get_answer_runs(teacher)
    assert teacher.board["parts"] == ["scatter", "contours", "crowd", "fixed"]
    assert (payload["desk"], payload["ask"], payload["cue"]) == (
        teacher.board["desk"],
        "line",
        None,
    )
    assert [decode_array(run["b"]) for run in payload["runs"]] == [[2], [3]]
    assert words.SET_OFF not in teacher.text
    assert "Play again" not in teacher.button_labels

    teacher.click("Reveal")
    assert teacher.board["parts"] == ["scatter", "contours", "crowd", "fixed", "exact"]
    assert f"{words.LINES.format(2, best=2)} {words.SET_OFF}" in teacher.text
    cues = {get_answer_runs(teacher)["cue"], get_answer_runs(teacher.click("Play again"))["cue"]}
    cues.add(get_answer_runs(teacher.click("Hide").click("Reveal"))["cue"])
    assert len(cues - {None}) == 3

    submit_answers(teacher.click("Ask again"), [2, 1]).click("Reveal")
    assert words.MIDDLE_AND_BEFORE.format(now=1, then=3.5) in teacher.text


def compute_final_loss(learning_rate):
    xs, ys, w, b = np.arange(4), np.array([2, 2, 4, 8]), 0, 0
    for _ in range(5):
        residuals = w * xs + b - ys
        w -= learning_rate * np.mean(2 * residuals * xs)
        b -= learning_rate * np.mean(2 * residuals)
    return f"{np.mean((w * xs + b - ys) ** 2):.4g}"


def format_rank(rank, learning_rate, device_count=1):
    loss = compute_final_loss(learning_rate)
    return words.PLACE.format(device_count, place=rank, rate=learning_rate, loss=loss)


@pytest.mark.parametrize(
    ("learning_rates", "expected"),
    [
        ([], [words.NOBODY]),
        ([0.1, 3], [format_rank(1, 0.1), words.NO_BETTER.format(1)]),
        ([3, 1e100, 2e100], [words.NO_BETTER.format(3), words.MIDDLE.format(now=words.TOO_LARGE)]),
        (
            [0.001, 0.01, 0.1, 0.1, 0.03],
            [
                *(format_rank(1, 0.1, 2), format_rank(3, 0.03), format_rank(4, 0.01)),
                words.MIDDLE.format(now=compute_final_loss(0.03)),
            ],
        ),
    ],
    ids=["no answers", "one diverges", "all diverge", "top three"],
)
def test_rate_ranking_lists_only_runs_that_reduce_loss(server, learning_rates, expected):
    teacher = submit_answers(start_class(server, "own-rate"), *([lr] for lr in learning_rates))
    assert get_answer_runs(teacher)["runs"] == []
    summary = teacher.click("Reveal").get_texts("markdown")[-1]
    assert teacher.board["parts"] == ["scatter", "curve", "crowd", "fixed", "exact"]
    assert summary == " ".join(expected)
    assert ("Play again" in teacher.button_labels) == bool(learning_rates)


def test_teacher_tabs_follow_each_other(server):
    teacher = start_class(server)
    remote, phone = teacher.open_tab(teacher.url), join_class(teacher)
    remote.click("Reveal")
    assert teacher.visit.stage.revealed
    remote.click("Ask again")
    assert not teacher.visit.stage.revealed
    remote.click("Next")
    assert teacher.visit.scene == "errors"
    teacher.click("Next")
    assert remote.visit.scene == "squares"
    assert phone.get_texts("header") == [SCENES["squares"].question]


def test_new_teacher_tab_opens_on_current_scene(server):
    teacher = start_class(server)
    stale_url = teacher.url
    assert teacher.click("Next").open_tab(stale_url).visit.scene == "errors"
    assert get_room(teacher).turn.round.scene == "errors"


def test_course_change_in_one_tab_moves_projector_and_phones(server):
    teacher = start_class(server)
    phone, editor = join_class(teacher), teacher.open_tab(teacher.url).navigate_to("teach")
    editor.upload_files({"week.toml": COURSE_TEXT}).click("See it")
    for tab in (editor, teacher, phone):
        assert tab.get_texts("header") == ["Do more hours go with a higher mark?"]
    assert teacher.visit.params["course"] == "own"


def test_challenge_bars_show_passes_and_most_common_mistakes(server):
    teacher = start_class(server, "your-turn")
    assert words.NO_CODE_YET in teacher.html
    assert words.COMMONEST not in teacher.html
    assert teacher.app.code[0].value == f"{ORIGIN}/challenges?room={teacher.visit.teach}"

    room, mistakes = get_room(teacher), tuple(f"<{index}>" for index in range(7))
    for participant_id, work in (("a", Work((0, 1), mistakes)), ("b", Work((0,), ("<6>",)))):
        room.join(participant_id)
        room.report(participant_id, work)
    for page in ("lesson", "challenges"):
        teacher.navigate_to(page)
        assert words.PASSED.format(2) in teacher.html
        assert get_bars(teacher, "passed") == [
            (2, 100, "2"),
            (1, 50, "1"),
            (0, 0, "0"),
            (0, 0, "0"),
        ]
        assert [bar[0] for bar in get_bars(teacher, "mistake")] == [2, 1, 1, 1, 1, 1]
        assert f"<p>{results.passes(room)[0][0]}</p>" in teacher.html
        assert "<p>&lt;6&gt;</p>" in teacher.html
    assert "End the class" not in teacher.button_labels


@pytest.mark.parametrize(
    ("page", "tab", "badge_count"),
    [("data", None, 1), ("challenges", "quiz", 1), ("teach", "class", 1), ("teach", "course", 0)],
)
def test_other_pages_keep_storing_votes(server, page, tab, badge_count):
    teacher = start_class(server)
    phone, code = join_class(teacher), teacher.visit.teach
    teacher.close()
    teacher = teacher.open_tab(f"{page}?teach={code}", tab=tab)
    phone.select_option(1)
    assert teacher.html.count(f">{shell_words.JOINED.format(1)}<") == badge_count
    links = [link.proto.label for link in teacher.app.get("page_link")]
    assert links.count(shell_words.BACK_TO_CLASS) == badge_count
    assert ("End the class" in teacher.button_labels) == (tab == "class")
    server.restart()
    assert get_badge_counts(teacher.open_tab(f"lesson?teach={code}")) == (1, 1)


def test_reveal_of_replaced_round_is_ignored(server):
    teacher = start_class(server)
    room = get_room(teacher)
    room.go_to(SCENES["errors"])
    assert teacher.click("Reveal").visit.scene == "errors"
    assert [round_.open for round_ in room.rounds] == [True, True]
