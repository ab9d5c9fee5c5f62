"""Reading, validating and saving a course file."""

import datetime
import os
import re
from dataclasses import fields
from functools import lru_cache

import numpy as np
import pytest
import tomli_w
from hypothesis import given

from commands.courses import chosen_course
from lab.course import course_file, drafts, files, words
from lab.course.course import BUILT_IN, Course
from lab.course.facts import fill
from lab.datasets.catalog import DATA
from tests.helpers.classroom import COURSE_TEXT, SCENES
from tests.helpers.json_mutations import DELETE, SMALL_VALUES, generate_json_mutations
from tests.helpers.server import generate_csv

SCENE = '[[scene]]\nid = "one"\ntitle = "One"\nquestion = "Why?"\n'
HEADERLESS_SCENE = SCENE.removeprefix("[[scene]]")
OPTIONS = 'options = [{ text = "A", why = "a", right = true }, { text = "B", why = "b" }]\n'
QUESTION = SCENE.replace("scene", "question") + OPTIONS
#: A downloaded course ends like this, so appended lines belong to `data.y`.
DATA_LAST = (
    '[data]\ntitle = "a"\nxs = [1, 2]\nys = [3, 5]\nx = { name = "x", unit = "" }\n'
    '[data.y]\nname = "y"\nunit = ""\n'
)
TABLES = {
    "marks.csv": "Term 1\nname;hours (h);mark\nA;1,5;50\nB;2,5;54\nC;4;66\nD;6;70\n",
    "coded.csv": "x,y\n" + "".join(f"{n},{-999 if n == 7 else 20 + n}\n" for n in range(20)),
}
MARKS = '[data]\nfile = "marks.csv"\n'


def read_table(name):
    if name not in TABLES:
        raise ValueError(name)
    return TABLES[name].encode()


def parse_course(text):
    return course_file.read(text.encode("utf-8-sig"), "week.toml", read_table)


def save_and_reload(course):
    return course_file.read(course_file.save(course), "saved.toml", None)


def to_pattern(template, **values):
    """Return a pattern for `template`, in which fields missing from `values` match anything."""
    parts = re.split(r"\{(\w+)[^}]*\}", template)
    return "".join(
        re.escape(part) if index % 2 == 0 else re.escape(values[part]) if part in values else ".*"
        for index, part in enumerate(parts)
    )


def test_scenes_use_course_data_unless_they_name_a_set(tmp_path):
    other = SCENE.replace("one", "two") + 'setup = { data = "plant" }\n'
    text = f'data = "marks.csv"\n{SCENE}{other}[[scene]]\nquiz = "chain"'
    (path := tmp_path / "week.toml").write_text(text, "utf-8")
    with pytest.raises(ValueError, match=to_pattern(words.NOT_OPENED, file="marks.csv")):
        course_file.from_path(path)
    (tmp_path / "marks.csv").write_text(TABLES["marks.csv"], "utf-8")
    course = course_file.from_path(path)
    runs = [scene.new_desk("test").experiment for scene in course.listed("scene")]
    assert [run.data.key for run in runs] == [None, "plant", "flats"]
    assert runs[0].exact == pytest.approx(np.polyfit([1.5, 2.5, 4, 6], [50, 54, 66, 70], 1))
    assert fill("{{y_name}} {{x_name}} {{last_x}}", runs[0]).split() == ["mark", "hours", "6", "h"]
    assert (course.data.title, course.counted, course.solutions) == ("marks", None, True)


def test_saved_course_round_trips_with_its_data():
    settings = '[settings]\nchallenges = [6, "gradients", "mse"]\nsolutions = false\n'
    course = parse_course(f'data = "marks.csv"\n{settings}{QUESTION}{SCENE}[[scene]]\nquiz = "one"')
    reloaded = save_and_reload(course)
    assert (reloaded.title, reloaded.data, reloaded.solutions) == ("week", course.data, False)
    assert course.counted == reloaded.counted == (1, 5)
    assert [scene.id for scene in reloaded.scenes] == ["one", "quiz-one"]
    assert reloaded.scenes[1].title == words.QUIZ_SCENE.format(title="One")
    assert course_file.save(reloaded) == course_file.save(course)


def test_id_survives_retitling_and_is_omitted_when_derivable():
    course = parse_course(COURSE_TEXT)
    assert (course.id, "id" in course_file.to_table(course)) == ("de627079", False)
    assert save_and_reload(drafts.retitled(course, "Week one")).id == course.id
    assert save_and_reload(Course("My course")).id != save_and_reload(Course("My course")).id


def test_missing_kinds_fall_back_to_built_in():
    course = parse_course(f'title = "Homework"\n{QUESTION}')
    assert course.listed("scene") == BUILT_IN.listed("scene")
    assert course.listed("exercise") == BUILT_IN.listed("exercise")
    assert [(each.id, each.course) for each in course.listed("question")] == [("one", course.id)]


def test_built_in_lesson_file_is_valid_course():
    course = save_and_reload(course_file.from_path(DATA / "lesson.toml"))
    for actual, expected in zip(course.scenes, SCENES.values(), strict=True):
        for field in fields(expected):
            assert getattr(actual, field.name) == getattr(expected, field.name), expected.id


def test_version_1_course_loads():
    course = parse_course(COURSE_TEXT)
    assert (course.title, course.counted, course.solutions) == ("Week 1", (0, 2), False)
    assert [scene.ask for scene in course.scenes] == ["vote", "line", "rate", "none"]
    assert course.scenes[0].new_desk("test").experiment.points.ys.tolist() == [50, 60, 66, 70]


def test_ambiguous_table_error_names_option_that_resolves_it():
    with pytest.raises(ValueError, match=r'\[data\].* missing = \["-999"\]'):
        parse_course('data = "coded.csv"')
    for missing in ('["-999"]', "[-999]", "-999"):
        data = parse_course(f'[data]\nfile = "coded.csv"\nx = "Y"\ny = 1\nmissing = {missing}').data
        assert (data.xs.size, data.x.name, data.y.name) == (19, "y", "x")


def test_table_options_reach_reader():
    options = 'separator = ";"\ndecimal = ","\nheader_line = 2\nlast_line = 5'
    assert parse_course(MARKS + options).data.xs.tolist() == [1.5, 2.5, 4]


INVALID_FILES = {
    "empty": ("", "^week.toml: " + to_pattern(words.EMPTY)),
    "syntax": ('title = "a', to_pattern(words.UNREADABLE, file="week.toml")),
    "open quote": ('title = "a\nb = 1', to_pattern(words.NO_CLOSING_QUOTE)),
    "curly quotes": ("title = “a”", to_pattern(words.CURLY_QUOTES)),
    "True": (SCENE + OPTIONS.replace("true", "True"), "line 5" + to_pattern(words.NOT_A_BOOLEAN)),
    "no": ("[settings]\nsolutions = no", to_pattern(words.NOT_A_BOOLEAN)),
    "no quotes": ("title = No more sums", to_pattern(words.NO_QUOTES)),
    "no header": (SCENE + HEADERLESS_SCENE, to_pattern(words.REPEATED_FIELD)),
    "after data": (DATA_LAST + HEADERLESS_SCENE, to_pattern(words.MISSING_HEADER, what="'data.y'")),
    "column field": (DATA_LAST + "solutions = false", to_pattern(words.NO_FIELD, name="solutions")),
    "data field": (DATA_LAST.replace("title", "titel"), to_pattern(words.NO_FIELD, name="titel")),
    "bad id": ('id = "Week 1"', to_pattern(words.BAD_ID)),
    "escape": (SCENE + r'text = "$\alpha$"', "line 5" + to_pattern(words.UNESCAPED_BACKSLASH)),
    **{
        command: (f'{SCENE}text = "$\\{command}$"', to_pattern(words.BACKSLASH, name="text"))
        for command in ("frac", "beta", "times", "right", "nabla")
    },
    "unknown field": ('titel = "a"', to_pattern(words.NO_FIELD, name="titel")),
    "title type": ("title = 3", to_pattern(words.NOT_TEXT, name="title")),
    "long title": (f'title = "{"a" * 121}"', to_pattern(words.TOO_LONG, name="title")),
    "nesting": (f"a = {'[' * 5000}", to_pattern(words.TOO_DEEP)),
    "single brackets": ("[scene]", to_pattern(words.NOT_ENTRIES, kind="scene")),
    "long text": (SCENE + f'text = "{"a" * 2001}"', r"scene 1 \('one'\): 'text'.*2,000"),
    "long why": (SCENE + OPTIONS.replace('"b"', f'"{"b" * 2001}"'), "'why'.*2,000"),
    "long field name": (SCENE + f"{'z' * 100_000} = 1", r"'z{59}… "),
    "no options": (SCENE.replace("scene", "question"), to_pattern(words.NOT_ONE_RIGHT)),
    "no challenges": ("[settings]\nchallenges = []", to_pattern(words.NO_CHALLENGES)),
    **{
        f"challenge {name}": (f"settings.challenges = [{name}]", to_pattern(words.NO_CHALLENGE))
        for name in ('"decend"', "true", 0, 8)
    },
    "solutions type": ('[settings]\nsolutions = "no"', "'solutions'"),
    "data type": ("data = 3", to_pattern(words.NOT_DATA)),
    "no file": ("data.x = 1", to_pattern(words.NOT_DATA)),
    "column": (MARKS + 'y = "grade"', to_pattern(words.UNREADABLE, file="marks.csv") + "grade"),
    **{
        option: (f'{MARKS}{option} = "x"', f"'{option}'")
        for option in ("decimal", "date_order", "header_line", "unknown")
    },
    **{
        name: (f"data = '{name}'", to_pattern(words.NOT_BESIDE))
        for name in ("../marks.csv", "/marks.csv", "sub/marks.csv", r"..\a.csv", "C:a.csv", "..")
    },
}


@pytest.mark.parametrize("case", INVALID_FILES)
def test_invalid_file_reports_cause(case):
    text, pattern = INVALID_FILES[case]
    with pytest.raises(ValueError, match=pattern):
        parse_course(text)


def test_non_utf8_file_is_rejected():
    with pytest.raises(ValueError, match=words.NOT_UTF8):
        course_file.read('title = "é"'.encode("latin-1"), "a.toml", None)


def test_long_error_message_is_truncated():
    assert files.brief("a " * 600) == "a " * 600
    assert files.brief("a " * 601) == "a " * 600 + "…"


@pytest.mark.parametrize(
    ("field", "item", "limit"),
    [
        *(("id", "a", 60), ("title", "a", 120), ("lesson", "a", 120), ("question", "a", 500)),
        *(("answer", "a", 2_000), ("options", [{}], 8), ("before", ["scatter"], 60)),
    ],
)
def test_field_length_limit(field, item, limit):
    course_file.check_size({field: item * limit})
    with pytest.raises(ValueError, match=f"'{field}'.* {limit:,} "):
        course_file.check_size({field: item * (limit + 1)})


@pytest.mark.parametrize(("kind", "limit"), [("scene", 150), ("question", 50), ("exercise", 12)])
def test_entry_count_limit(kind, limit):
    with pytest.raises(ValueError, match=to_pattern(words.IN_ENTRY, kind=kind, position="1")):
        parse_course(f"[[{kind}]]\n" * limit)
    with pytest.raises(ValueError, match=to_pattern(words.TOO_MANY_ENTRIES, most=str(limit))):
        parse_course(f"[[{kind}]]\n" * (limit + 1))


def test_file_size_limit(tmp_path):
    (path := tmp_path / "a.toml").write_bytes(b'title = "A" '.ljust(700_000, b"#"))
    assert course_file.from_path(path).title == "A"
    path.write_bytes(path.read_bytes() + b"#")
    with pytest.raises(ValueError, match=words.TOO_LARGE.format(kilobytes=700)):
        course_file.from_path(path)


def test_saved_size_limit_includes_data(monkeypatch):
    course = parse_course(MARKS)
    monkeypatch.setattr(course_file, "MAX_BYTES", len(course_file.save(course)))
    assert parse_course(MARKS).data == course.data
    with pytest.raises(ValueError, match=to_pattern(words.TOO_LARGE_SAVED)):
        drafts.with_lesson(course, [SCENES["predict"]])
    monkeypatch.setattr(course_file, "MAX_BYTES", course_file.MAX_BYTES - 1)
    with pytest.raises(ValueError, match=to_pattern(words.TOO_LARGE_SAVED)):
        parse_course(MARKS)


def test_row_count_limit():
    content = b'data = "flats.csv"'
    course = course_file.read(content, "a.toml", lambda _: generate_csv(10_000))
    assert save_and_reload(course).data.xs.size == 10_000
    with pytest.raises(ValueError, match=words.ROW_COUNT.format(most=10_000, rows=10_001)):
        course_file.read(content, "a.toml", lambda _: generate_csv(10_001))


def test_setup_timeout_names_scene(monkeypatch):
    monkeypatch.setattr(course_file, "MOST_SECONDS", -1)
    with pytest.raises(ValueError, match=to_pattern(words.TOO_SLOW, name="one")):
        parse_course(SCENE)


VALID_TABLE = course_file.to_table(parse_course(COURSE_TEXT))
VALID_TABLE["scene"].append(SCENES["bumps"].entry)
FILE_DATA = {"file": "marks.csv", "x": "hours", "separator": ";", "header_line": 2}
TOML_VALUES = (DELETE, *SMALL_VALUES, datetime.date(2020, 1, 1))


@given(generate_json_mutations(VALID_TABLE, {"data": FILE_DATA}, replacements=TOML_VALUES))
def test_corrupted_course_is_rejected_or_saves(content):
    try:
        course = course_file.from_table(content, "a.toml", read_table)
    except ValueError as error:
        assert str(error).startswith("a.toml")
    else:
        assert len(save_and_reload(course).scenes) == len(course.scenes)


def test_hosted_course_reloads_when_file_changes(tmp_path, monkeypatch, capsys):
    assert course_file.hosted() is BUILT_IN
    monkeypatch.setenv(course_file.SETTING, str(path := tmp_path / "course.toml"))
    assert chosen_course(None) is None
    assert re.search(to_pattern(words.NOT_OPENED, file="course.toml"), capsys.readouterr().err)
    for modified_time, title in enumerate("AB", start=1):
        path.write_text(tomli_w.dumps({"title": title}), "utf-8")
        os.utime(path, (modified_time, modified_time))
        assert course_file.hosted().title == title
        assert course_file.hosted() is chosen_course(None)
    (other_path := tmp_path / "other.toml").write_text('title = "C"', "utf-8")
    assert chosen_course(str(other_path)).title == "C"


def test_built_in_file_reloads_when_changed(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "DATA", tmp_path)
    monkeypatch.setattr(files, "_built_in", lru_cache(files._built_in.__wrapped__))
    for modified_time, scene_id in enumerate("ab", start=1):
        (path := tmp_path / "lesson.toml").write_text(SCENE.replace("one", scene_id), "utf-8")
        os.utime(path, (modified_time, modified_time))
        assert [scene.id for scene in files.built_in("scene")] == [scene_id]
