"""`descent-lab grade`: mark a class's files again, each in the sandbox."""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from commands import words
from commands.console import say
from commands.courses import chosen_course
from lab.challenges import sandbox
from lab.challenges.syllabus import syllabus
from lab.homework import bundle, gradebook, quiz_scores
from lab.homework.gradebook import Graded
from lab.homework.students import Submission

#: Reports of progress, when they go to something other than a terminal.
REPORTS = 10
BAR = 30


def _grade(submissions: list[Submission]) -> list[Graded]:
    graded, total, terminal = [], len(submissions), sys.stderr.isatty()
    pool = ThreadPoolExecutor(sandbox.WORKERS)
    try:
        for done, one in enumerate(pool.map(gradebook.grade, submissions), start=1):
            graded.append(one)
            if terminal or done == total or done % max(total // REPORTS, REPORTS) == 0:
                end = "\r" if terminal and done < total else "\n"
                say(words.GRADING.format(done=done, total=total), sys.stderr, end)
    finally:
        pool.shutdown(cancel_futures=True)
    return graded


def _report(graded: list[Graded], others: list[str], asked: quiz_scores.Questions) -> list[str]:
    lines, width = [], max(len(one.submission.name) for one in graded)
    for one in graded:
        total = len(syllabus(one.counted).challenges)
        score = " - " if one.passed is None else f"{one.passed}/{total}"
        said = "; ".join(one.mistakes) if one.passed is not None else one.note
        lines.append(f"{score}  {one.submission.name:{width}}  {said}".rstrip())
    if mistakes := gradebook.commonest(graded):
        scale = min(1.0, BAR / mistakes[0][1])
        lines += ["", words.COMMONEST]
        for mistake, count in mistakes:
            bar = "#" * max(1, round(count * scale))
            lines.append(f"{count:4}  {bar:{round(mistakes[0][1] * scale)}}  {mistake}")
    lines += ["", gradebook.summary(graded, asked)]
    if waiting := sum(one.wants_more and one.passed is None for one in graded):
        lines.append(words.GRADE_IN_THE_APP.format(waiting))
    return [*lines, gradebook.passed_over(others)] if others else lines


def run(arguments: argparse.Namespace) -> int:
    path, target = Path(arguments.path), arguments.csv and Path(arguments.csv)
    if target and target.suffix.lower() != ".csv":
        say(words.NOT_A_CSV, sys.stderr)
        return 1
    if not (course := chosen_course(arguments.course)):
        return 1
    try:
        asked, (submissions, others) = quiz_scores.list_questions(course), bundle.from_path(path)
    except (ValueError, OSError) as problem:
        say(words.CANNOT_GRADE.format(path=path, problem=problem), sys.stderr)
        return 1
    graded = [one.counting(course.counted) for one in _grade(submissions)]
    say("\n".join(_report(graded, others, asked)))
    if not target:
        say(words.NOT_WRITTEN)
        return 0
    try:
        target.write_bytes(gradebook.to_csv(gradebook.rows(graded, asked)))
    except OSError as error:
        say(words.CANNOT_WRITE.format(path=target, reason=error.strerror), sys.stderr)
        return 1
    say(words.WRITTEN.format(path=target))
    return 0
