"""What a teacher and a student do on a `SimulatedServer`."""

import re

from lab.room.rooms import ROOMS
from tests.helpers.classroom import parse_results


def start_class(server, scene_id="w-and-b", storage=None):
    """Return the tab of a teacher whose new class shows `scene_id`."""
    teacher = server.open(f"lesson?scene={scene_id}", storage)
    return teacher.click("Start a class").click("Show the scene")


def start_class_on_course(server, course_text):
    teacher = server.open("teach").upload_files({"course.toml": course_text})
    return teacher.click("See it").click("Start a class").click("Show the scene")


def join_class(teacher, page="lesson", **options):
    return teacher.server.open(f"{page}?room={teacher.visit.teach}", **options)


def end_class(teacher):
    return teacher.click("End the class").click("Yes, end it")


def get_room(teacher):
    return ROOMS.find(teacher.visit.teach)


def submit_answers(teacher, *answers):
    """Answer the current round from one device for each of `answers`, and rerun the teacher."""
    room = get_room(teacher)
    for index, answer in enumerate(answers):
        room.join(f"device-{index}")
        room.answer(f"device-{index}", room.turn.round.id, answer)
    return teacher.run()


def get_badge_counts(teacher):
    """Return the numbers of devices that have answered and joined."""
    counts = re.search(r'data-answered="(\d+)" data-joined="(\d+)"', teacher.html)
    return int(counts[1]), int(counts[2])


def get_bars(teacher, kind=""):
    """Return the count, the width in percent and the label of each bar of `kind`."""
    pattern = rf'class="bar {kind}" data-count="(\d+)".*?width:([\d.]+)%.*?<span>(.*?)</span>'
    return [(int(n), float(width), label) for n, width, label in re.findall(pattern, teacher.html)]


def download_vote_counts(teacher):
    _, content = teacher.download_file("Results (CSV)")
    return [int(row["count"]) for row in parse_results(content) if row["kind"] == "vote"]
