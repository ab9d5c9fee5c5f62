"""The guided lesson: alone, on a class's projector, or on a phone that follows it."""

import require_python  # noqa: F401
from ui.lesson import scene, staging
from ui.room import doors, notices, phone, projector
from ui.shell import frame, lectern, seat

frame.begin()
if room := lectern.led():
    projector.show(room, staging.listed("scene"))
elif seat.taken():
    phone.show()
else:
    notices.show_lesson_notice()
    scenes = staging.listed("scene")
    scene.show(scenes, scene.current(scenes), doors.show)
