"""Whose each file is, as far as its path tells, and which files only go with a solution."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import takewhile
from pathlib import PurePosixPath
from typing import NamedTuple

from lab.challenges.results import SIGNATURES
from lab.homework import words
from lab.homework.hand_in import MAX_NAME, HandIn

#: How Moodle, Blackboard and Canvas put a student in a path. `key` tells students apart.
PLATFORMS = (
    re.compile(r"(?<![^/])(?P<name>[^/]+?)_(?P<key>(?P<id>\d+))_assignsubmission_"),
    # A Blackboard username may contain "_", like the assignment's title before it.
    re.compile(r"(?<![^/])(?P<key>[^/]*?_(?P<id>(?P<name>[^_/]+)))_attempt_\d{4}-"),
    re.compile(
        r"(?<![^/])(?P<name>[^_/]+)_(?:(?i:late)_)?(?P<key>(?P<id>\d{3,}))_\d{3,}_"
        r"[^/]+(?:$|(?<=(?i:\.zip))/)"
    ),
)
#: A zip in a path, with the folder of the same name that it often holds.
ZIPPED = re.compile(r"(?i)(?<![^/])([^/]*)\.zip/(?:\1/)?")
ENDING = re.compile(r"(?i)(\.hand-in)?\.(py|ipynb|json|zip)(\.txt)?$")
#: Names of files that are nobody's name.
USUAL = re.compile(
    r"(?i)(solution|main|homework|hw|__init__|utils?|helpers?|plots?|tests?)(\b|_|\d)"
)
SOLVES = re.compile(rf"(def |^(?=\w+ = lambda))(standardise|{'|'.join(SIGNATURES)})\b", re.M)
IMPORTS = re.compile(r"(?m)^(?:from|import) \.?(\w+)")


class Submission(NamedTuple):
    file: str
    name: str = ""
    code: str | None = None
    #: None for a plain Python file, which says nothing of answers or hints.
    work: HandIn | None = None
    #: Why there is no code.
    problem: str = ""


class PlatformStudent(NamedTuple):
    name: str
    id: str
    key: str


def find_platform_student(file: str) -> PlatformStudent | None:
    """Return the student that a course platform has named in the path `file`, if any."""
    matches = (pattern.search(file) for pattern in PLATFORMS)
    return next((PlatformStudent(**match.groupdict()) for match in matches if match), None)


def _place(file: str) -> tuple[tuple[str, ...], str]:
    """Its folders, and its name less the ending."""
    path = PurePosixPath(ZIPPED.sub(r"\1/", file))
    return path.parent.parts, ENDING.sub("", path.name)


def _solves(one: Submission) -> bool:
    return bool(one.work or SOLVES.search(one.code or ""))


def _helpers(together: list[Submission]) -> list[Submission]:
    """Of one folder's or one student's files, those that hold no solution and go with one."""
    solutions = [one for one in together if _solves(one)]
    stems = {_place(one.file)[1] for one in solutions}
    imported = {module for one in solutions for module in IMPORTS.findall(one.code or "")}

    def helps(one: Submission) -> bool:
        stem = _place(one.file)[1]
        if one.code is None or _solves(one):
            return one.problem == words.NOT_A_HAND_IN and bool(find_platform_student(one.file))
        linked = stem in imported or not stems.isdisjoint(IMPORTS.findall(one.code))
        return linked or bool(find_platform_student(one.file) or USUAL.fullmatch(stem))

    return [*filter(helps, together)] if solutions else []


def _count_shared_directories(files: Iterable[str]) -> int:
    """Return how many leading directories all of `files` have in common; 0 for a single file."""
    levels = zip(*(_place(file)[0] for file in files), strict=False)
    return len([*takewhile(lambda level: len(level) > 1 == len({*level}), levels)])


def _named(submissions: list[Submission]) -> list[Submission]:
    """A plain file is named for its folder, and for itself too unless its name is a usual one."""
    shared = _count_shared_directories(one.file for one in submissions)
    namesakes, named = Counter(_place(one.file)[1] for one in submissions), []
    for one in submissions:
        (directories, stem), student = _place(one.file), find_platform_student(one.file)
        is_usual = namesakes[stem] > 1 or USUAL.match(stem) or one.problem == words.NOT_GRADABLE
        guess = "/".join(
            directories[shared:]
            if directories[shared:] and is_usual
            else (*directories[shared:], stem)
        )
        named.append(one._replace(name=one.name or (student.name if student else guess)[:MAX_NAME]))
    return named


def _append_ids_to_namesakes(submissions: list[Submission]) -> list[Submission]:
    """Append the platform's id to each name that several students share, as in blind marking."""
    students = [find_platform_student(one.file) for one in submissions]
    ids_by_name = defaultdict(set)
    for one, student in zip(submissions, students, strict=True):
        ids_by_name[one.name].add(student and student.id)
    return [
        one._replace(name=f"{one.name} ({student.id})")
        if student and len(ids_by_name[one.name]) > 1
        else one
        for one, student in zip(submissions, students, strict=True)
    ]


def _find_ungradable_files(found: list[Submission], others: list[str]) -> list[str]:
    """Return one of `others` for each student who has no file in `found`.

    Outside a platform's export, a student is a directory beside other students' directories.
    """
    files = [one.file for one in found]
    shared = _count_shared_directories([*files, *(file for file in others if "/" in file)])

    def find_owner(file: str) -> str | tuple[str, ...]:
        student = find_platform_student(file)
        return student.key if student else _place(file)[0][shared : shared + 1]

    owners = {find_owner(file) for file in files}
    has_student_directories = any(owner and isinstance(owner, tuple) for owner in owners)
    missing = {
        owner: file
        for file in others
        if (owner := find_owner(file)) and owner not in owners
        if has_student_directories or isinstance(owner, str)
    }
    return [*missing.values()]


def sort_out(
    found: list[Submission], others: list[str], skipped_paths: list[str]
) -> tuple[list[Submission], list[str]]:
    """Return the named submissions, and the files that get no row.

    `skipped_paths` are in hidden directories, and matter only for a student with no other file.
    """
    groups: dict[object, list[Submission]] = defaultdict(list)
    for one in found:
        student = find_platform_student(one.file)
        groups[student.key if student else _place(one.file)[0]].append(one)
    helpers = {id(one): one.file for group in groups.values() for one in _helpers(group)}
    ungradable = _find_ungradable_files(found, [*skipped_paths, *others])
    submissions = [one for one in found if id(one) not in helpers]
    submissions += [Submission(file, problem=words.NOT_GRADABLE) for file in ungradable]
    return _append_ids_to_namesakes(_named(submissions)), [
        *({*others} - {*ungradable}),
        *helpers.values(),
    ]
