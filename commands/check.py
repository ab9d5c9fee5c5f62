"""`descent-lab check`: the four challenges, on a file, in real Python."""

import argparse
import tokenize
from functools import partial
from pathlib import Path

from commands import words
from commands.console import say
from commands.courses import chosen_course
from commands.real_python import run_in
from lab.challenges.feedback import Verdict
from lab.challenges.jobs import perform
from lab.challenges.marking import Marking, mark
from lab.challenges.notebook import MAX_NOTEBOOK_BYTES, NOTEBOOK_SUFFIX, extract_notebook_source
from lab.challenges.syllabus import syllabus


def _told(verdict: Verdict) -> list[str]:
    if verdict.status == "unwritten":
        return [words.UNWRITTEN.format(function=verdict.function)]
    if verdict.status == "unmarked":
        return [str(verdict.problem)]
    likely = [words.LIKELY.format(slip=verdict.likely)] if verdict.likely else []
    return [*verdict.lines(), *likely, *verdict.remarks]


def _report(marking: Marking) -> list[str]:
    lines = [words.PRINTED.format(output=marking.console.rstrip())] if marking.console else []
    if problem := marking.problem:
        lines.append(words.OUTSIDE.format(problem=problem) if marking.verdicts else str(problem))
    lines += marking.notes
    counted = syllabus(marking.counted).counted
    for number, done in enumerate(marking.every, start=1):
        title, optional = done.challenge.title, number - 1 not in counted
        if optional and done.status == "unwritten":
            continue
        title = words.OPTIONAL.format(title=title) if optional else title
        lines.append(words.MARK[done.status].format(number=number, title=title))
        told = [done.praise] if done.status == "passed" else []
        told += (line for verdict in done.verdicts for line in _told(verdict))
        lines += (f"   {line}" for line in told)
    return [*lines, words.SCORE.format(passed=marking.passed, total=len(counted))]


def _read_source(path: Path) -> str:
    if path.suffix.lower() == NOTEBOOK_SUFFIX:
        with path.open("rb") as notebook:
            return extract_notebook_source(notebook.read(MAX_NOTEBOOK_BYTES + 1))
    with tokenize.open(path) as file:
        return file.read()


def run(arguments: argparse.Namespace) -> int:
    path = Path(arguments.file)
    if not (course := chosen_course(arguments.course)):
        return 1
    try:
        source = _read_source(path)
    except OSError as error:
        say(words.CANNOT_OPEN_CODE.format(path=path, reason=error.strerror))
        return 1
    except SyntaxError, UnicodeError:
        say(words.NOT_UTF8.format(path=path))
        return 1
    except ValueError as error:
        say(words.CANNOT_OPEN_CODE.format(path=path, reason=str(error).removesuffix(".")))
        return 1
    marking = perform(mark(source, full=True), partial(run_in, path.resolve().parent))
    marking = marking.counting(course.counted)
    say("\n".join(_report(marking)))
    return 0 if marking.passed == len(syllabus(course.counted).challenges) else 1
