"""The examples, lists and paths in the docs match the product."""

import re
import shutil
import subprocess
import sys

from lab.course import course_file, files
from lab.course.choices import AMOUNTS, allowed
from lab.course.course import BUILT_IN
from lab.course.facts import CURVE_FACTS, FACTS
from lab.datasets.catalog import DATA, builtin
from lab.homework import hand_in
from lab.homework.quiz_scores import compute_score
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from lab.saving import document
from tests.helpers.server import ROOT

TOP_DIRECTORIES = ("benchmarks", "commands", "core", "data", "docs", "lab", "pages", "tests", "ui")


def read_example(page, language, index=0):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)[index]


def test_maths_example_prints_what_its_comments_say():
    code = read_example("maths.md", "python")
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert printed.splitlines() == re.findall("# (.*)", code)


def test_saved_experiment_opens():
    experiment = document.load(read_example("formats.md", "json").encode()).experiment
    assert experiment.size == 39
    assert (experiment.points.xs[3], experiment.points.ys[3]) == (50.5, 900_000)


def test_hand_in_opens():
    text = (ROOT / "docs" / "formats.md").read_text("utf-8")
    submission = hand_in.read(re.findall("```json\n(.*?)```", text, re.DOTALL)[1].encode())
    assert compute_score(submission, "quiz", BUILT_IN.listed("question")).right_count == 1


def test_new_scenes_load_when_pasted_into_the_lesson(tmp_path):
    shutil.copy(DATA / "quiz.toml", tmp_path)
    lesson = tmp_path / "lesson.toml"
    built_in = (DATA / "lesson.toml").read_text("utf-8")
    lesson.write_text(f"{built_in}\n{read_example('courses.md', 'toml', 1)}", "utf-8")
    *_, own, borrowed = files.load(lesson, "scene")
    assert (own.id, borrowed.id) == ("penguins-raw", "quiz-smaller-nudge")


def test_example_course_loads():
    content = read_example("courses.md", "toml").encode()
    course = course_file.read(content, "week.toml", lambda _: b"hours,mark\n1,2\n2,4\n3,7")
    assert (course.counted, course.solutions, course.scenes[0].ask) == ((0, 1, 2), False, "vote")


def test_guide_lists_every_number_and_choice_that_a_scene_can_use():
    guide = (ROOT / "docs" / "courses.md").read_text("utf-8")
    names = [*FACTS, *CURVE_FACTS, *allowed(Desk(Experiment(builtin()))), *AMOUNTS]
    assert [name for name in names if f"`{name}`" not in guide] == []


def test_every_file_that_the_docs_name_exists():
    tracked = [path.as_posix() for top in TOP_DIRECTORIES for path in (ROOT / top).rglob("*")]
    tracked += [path.as_posix() for path in ROOT.iterdir()]
    text = "".join(
        path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    )
    named = set(re.findall(r"`((?:\w+/)+(?:[\w.]+\.\w+)?|\w+\.js)`", text)) - {"wheels/"}
    assert len(named) > 50
    suffixes = {name: f"/{name.rstrip('/')}" for name in named}
    assert [
        name
        for name, suffix in suffixes.items()
        if not any(path.endswith(suffix) for path in tracked)
    ] == []


def test_formats_page_lists_every_tab():
    pages = "".join(path.read_text("utf-8") for path in ROOT.glob("pages/*.py"))
    ids = set(re.findall(r'"([\w-]+)": Tab\(', pages))
    rows = re.findall(r"(?m)^\| `\w+-tab`.*", (ROOT / "docs" / "formats.md").read_text("utf-8"))
    listed = set(re.findall(r"[\w-]+", " ".join(row.split("|")[2] for row in rows)))
    assert ids | {"exercises"} == listed
