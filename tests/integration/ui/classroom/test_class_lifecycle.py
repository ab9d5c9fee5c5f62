"""Starting, resuming, ending and archiving a class, also across a server restart."""

import json
import time

import pytest

from lab.room import records, rooms
from lab.room import words as room_words
from lab.room.rooms import ROOMS
from tests.helpers.classroom import CODE, COURSE_TEXT, load_class_fixture
from tests.helpers.classroom_actions import (
    download_vote_counts,
    end_class,
    get_badge_counts,
    get_room,
    join_class,
    start_class,
    start_class_on_course,
    submit_answers,
)
from ui.room import words
from ui.shell import words as shell_words


def open_overview(tab):
    return tab.open_tab("teach", tab="class")


def get_download_labels(tab):
    return [button.proto.label for button in tab.app.get("download_button")]


def get_archived_codes(tab):
    return [archived.code for archived in records.past(tab.storage["class"])]


def run_class_with_vote(tab):
    """Start a class in `tab`, collect a vote, end the class and return its code."""
    submit_answers(tab.click("Start a class").click("Show the scene"), [1])
    code = tab.visit.teach
    end_class(tab)
    return code


def test_ending_requires_confirmation_and_offers_results(server):
    teacher = start_class(server)
    code, phone, remote = teacher.visit.teach, join_class(teacher), teacher.open_tab(teacher.url)
    assert words.CONFIRM_END.format(code=code) in teacher.click("End the class").text
    teacher.click("Cancel")
    phone.select_option(1)
    end_class(teacher)
    assert (teacher.visit.teach, remote.visit.teach, ROOMS.find(code)) == (None, None, None)
    assert phone.get_texts("info") == [words.ENDED]
    assert remote.get_texts("warning") == [shell_words.CLASS_OVER]
    assert teacher.get_texts("warning") == [words.DOWNLOAD_ENDED.format(code=code)]
    assert teacher.download_file("Results (CSV)")[0] == f"class-{code}.csv"
    assert download_vote_counts(teacher) == [0, 1]
    assert teacher.click("Dismiss").get_texts("warning") == []
    assert not teacher.get_widget("button", "Reveal").disabled
    assert "Yes, end it" not in teacher.click("Start a class").button_labels


def test_class_without_results_is_neither_offered_nor_archived(server):
    teacher = end_class(start_class(server))
    assert teacher.get_texts("warning") == []
    assert open_overview(teacher).get_texts("warning") == []
    assert get_archived_codes(teacher.click("Start a class")) == []


def test_lessons_offers_return_to_running_class(server):
    teacher = start_class(server)
    code, phone = teacher.visit.teach, join_class(teacher).select_option(1)
    teacher, phone = teacher.open_tab("lesson"), phone.open_tab("lesson")
    assert teacher.get_texts("info") == [words.TEACHER_STATUS["running"].format(code=code)]
    assert phone.get_texts("info") == [words.STUDENT_RUNNING.format(code=code)]
    assert phone.click(words.RESUME.format(code=code)).app.radio[0].value == 1
    assert words.RESUMED in teacher.click(words.RESUME.format(code=code)).text
    assert (teacher.visit.scene, get_badge_counts(teacher)) == ("w-and-b", (1, 1))
    assert words.RESUMED not in teacher.click("Show the scene").click("Show the code").text


def test_resumed_class_can_be_replaced(server):
    teacher = submit_answers(start_class(server).click("Next"), [0])
    old_code, old_url, phone = teacher.visit.teach, teacher.url, join_class(teacher)
    other = teacher.open_tab("lesson").click("Start a class")
    assert other.visit.teach == old_code
    other.click("End it, and start a new class").click("Yes, end it")
    assert other.visit.teach not in (None, old_code)
    assert phone.get_texts("info") == [words.ENDED]
    assert get_archived_codes(other) == [old_code]
    assert len([name for name in other.storage["class"] if name.startswith("round-")]) == 1
    assert records.about(other.storage["class"], "key") == get_room(other).key
    for tab in (teacher, other.open_tab(old_url)):
        assert (tab.visit.teach, tab.visit.room) == (None, None)
        assert tab.get_texts("warning") == [shell_words.CLASS_OVER]


def test_overview_starts_class_and_lists_results(server):
    teacher = server.open("teach", tab="class")
    assert teacher.get_texts("subheader") == []
    teacher.click("Start a class")
    code = teacher.visit.teach
    assert teacher.visit.page == "lesson"
    submit_answers(teacher.click("Next"), [0], [1], [1])
    running = open_overview(teacher)
    assert words.RESUME.format(code=code) in running.button_labels

    ended = open_overview(end_class(teacher))
    assert ended.get_texts("subheader") == [words.LAST_CLASS.format(code=code)]
    assert words.TEACHER_STATUS["ended"].format(code=code) in ended.text
    assert words.ITS_RESULTS.format(1, joined=3) in ended.text
    assert ended.get_texts("warning") == [words.DOWNLOAD_RESULTS.format(classes=6)]
    assert (download_vote_counts(ended), get_download_labels(ended)) == ([1, 2], [])

    archive = open_overview(end_class(ended.click("Start a class")))
    day = "{0.tm_mday} {1} {0.tm_year}".format(
        began := time.gmtime(ROOMS.find_ended(code).began), time.strftime("%b", began)
    )
    (label,) = get_download_labels(archive)
    assert label.replace("\N{NO-BREAK SPACE}", " ") == words.EARLIER.format(code=code, day=day)
    assert len(archive.get_texts("warning")) == 1


def test_archive_drops_oldest_class_without_asking(server, monkeypatch):
    monkeypatch.setattr(records, "MOST_PAST", 2)
    teacher = server.open("lesson?scene=w-and-b")
    codes = [run_class_with_vote(teacher) for _ in range(3)]
    assert get_archived_codes(teacher.click("Start a class")) == [codes[2], codes[1]]


@pytest.mark.parametrize("page", ["lesson", "teach"])
def test_archive_overflow_requires_confirmation(server, monkeypatch, page):
    monkeypatch.setattr(records, "PAST_ROOM", 10)
    teacher = server.open("lesson?scene=w-and-b")
    code = run_class_with_vote(teacher)
    teacher = teacher.open_tab(page, tab="class").click("Start a class")
    assert (teacher.get_texts("warning"), teacher.visit.teach) == ([words.ARCHIVE_OVERFLOW], None)
    assert [code in label for label in get_download_labels(teacher)] == [True]
    assert words.ARCHIVE_OVERFLOW not in teacher.click("Cancel").text
    teacher.click("Start a class").click("Delete them, and start")
    assert teacher.visit.teach not in (None, code)
    assert (teacher.visit.page, get_archived_codes(teacher)) == ("lesson", [])


def test_room_limit_is_reported_once(server, monkeypatch):
    monkeypatch.setattr(rooms, "MOST_ROOMS", 1)
    first = start_class(server)
    second = server.open("lesson").click("Start a class")
    assert second.get_texts("warning") == [room_words.TOO_MANY_ROOMS.format(most=1)]
    end_class(first)
    assert second.run().visit.teach is None


def test_teacher_waits_for_storage_before_resuming(server):
    teacher = start_class(server)
    server.restart()
    tab = teacher.open_tab(teacher.url, is_storage_preloaded=False)
    assert (tab.visit.teach, get_room(teacher)) == (teacher.visit.teach, None)
    assert tab.load_store("class").visit.stage.question.id == "w-and-b"


def test_restart_resumes_own_course_on_stored_scene(server):
    teacher = start_class_on_course(server, COURSE_TEXT).click("Next").click("Reveal")
    code = teacher.visit.teach
    server.restart()
    teacher = teacher.open_tab("lesson?scene=predict")
    assert teacher.get_texts("info") == [words.TEACHER_STATUS["paused"].format(code=code)]
    teacher.run().click(words.RESUME.format(code=code))
    assert (teacher.visit.scene, teacher.visit.own_course) == ("fit", True)
    assert teacher.visit.stage.revealed


def test_receipts_restore_votes_after_reveal_next_scene_and_end(server):
    teacher = start_class(server)
    teacher.close()
    phones = [join_class(teacher).select_option(index) for index in (0, 1, 1)]
    server.restart()
    teacher = teacher.reload().click("Reveal")
    assert get_badge_counts(teacher) == (0, 0)
    assert room_words.CLOSED not in phones[0].reload().text
    assert get_badge_counts(teacher) == (1, 1)
    teacher.click("Next")
    phones[1].reload()
    end_class(teacher)
    assert phones[2].reload().get_texts("info") == [words.ENDED]
    assert download_vote_counts(open_overview(teacher)) == [1, 2]
    server.restart()
    assert download_vote_counts(open_overview(teacher)) == [1, 2]


def test_receipts_of_several_rounds_are_restored(server):
    teacher = start_class(server)
    stale_record = dict(teacher.click("Next").click("Back").storage["class"])
    phone = join_class(teacher).select_option(0)
    teacher.click("Next")
    phone.select_option(1)
    server.restart()
    teacher = server.open(teacher.url, {"class": stale_record})
    phone.reload()
    assert download_vote_counts(teacher) == [1, 0, 0, 1]


def test_waiting_phones_send_votes_when_class_resumes(server):
    teacher = start_class(server)
    code = teacher.visit.teach
    teacher.close()
    waiting, browsing = (join_class(teacher).select_option(1) for _ in range(2))
    server.restart()
    waiting, browsing = waiting.reload(), browsing.open_tab("lesson")
    assert waiting.get_texts("info") == [words.AWAY.format(code=code)]
    assert browsing.get_texts("info") == [words.STUDENT_UNKNOWN.format(code=code)]
    teacher = teacher.reload()
    assert get_badge_counts(teacher) == (2, 2)
    assert words.IS_IN["vote"] in waiting.text
    assert browsing.get_texts("info") == [words.STUDENT_RUNNING.format(code=code)]
    end_class(teacher)
    assert browsing.get_texts("info") == []


def test_ended_class_stays_ended_after_restart(server):
    teacher = start_class(server)
    code, url = teacher.visit.teach, teacher.url
    online, offline = join_class(teacher), join_class(teacher)
    offline.close()
    end_class(teacher)
    server.restart()
    assert online.reload().get_texts("info") == [words.ENDED]
    offline = offline.reload()
    assert offline.get_texts("info") == [words.AWAY.format(code=code)]
    assert teacher.open_tab(url).get_texts("warning") == [shell_words.CLASS_OVER]
    assert offline.get_texts("info") == [words.ENDED]
    stranger = server.open(f"lesson?room={code}")
    assert (stranger.get_texts("info"), stranger.storage["seat"]) == ([words.ENDED], {})


def test_membership_expires_with_room_lifetime(server):
    teacher = start_class(server)
    phone, began = join_class(teacher), get_room(teacher).began
    stored = phone.storage["seat"]
    assert stored["expires"] == began + 12 * 3600
    del stored["expires"]
    assert len(phone.open_tab("lesson").app.info) == 1
    server.restart()
    assert len(phone.open_tab("lesson").app.info) == 0
    stored["expires"] = began - 1
    assert len(phone.open_tab("lesson").app.info) == 0
    assert phone.reload().get_texts("info") == [words.ENDED]
    assert phone.open_tab(f"lesson?room={CODE}").text.count(words.NO_CLASS.format(code=CODE)) == 1


def test_version_1_record_resumes_unless_expired(server):
    record = load_class_fixture()
    expired = server.open("teach", {"class": load_class_fixture()}, tab="class")
    assert words.TEACHER_STATUS["ended"].format(code=CODE) in expired.text
    server.restart()
    record["head"] |= {"began": time.time(), "used": time.time()}
    teacher = server.open("teach", {"class": record}, tab="class")
    teacher.click(words.RESUME.format(code=CODE)).click("Show the scene")
    assert (teacher.visit.scene, get_badge_counts(teacher)) == ("own-rate", (2, 3))


def test_tab_does_not_overwrite_record_of_another_class(server):
    teacher, other_record = start_class(server), start_class(server).storage["class"]
    teacher.send_message("store-class", {"news": json.dumps(other_record)})
    stored = teacher.app.session_state["stores"]["class"].values
    assert stored["head"] == other_record["head"]
