"""The course that a command was given."""

import sys

from commands import words
from commands.console import say
from lab.course import course_file
from lab.course.course import Course


def chosen_course(name: str | None) -> Course | None:
    """The one in this file, or else the host's. None, once its mistake has been said."""
    try:
        return course_file.hosted(name)
    except ValueError as problem:
        say(words.NO_COURSE.format(problem=problem), sys.stderr)
        return None
