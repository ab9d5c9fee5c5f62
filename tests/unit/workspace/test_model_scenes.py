"""Errors in a course file's scene about a nonlinear model."""

import re

import pytest

from lab.course import files


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("setup = { beyond = { unit = 3 } }", "'unit'"),
        ("setup = { beyond = { units = 30 } }", "16"),
        ('setup = { beyond = { model = "logistic" } }', "two values"),
        ('setup = { beyond = {} }\nbefore = ["contours"]', "'contours'"),
        ('before = ["route"]', "'route'"),
        ('setup = { beyond = {} }\ntext = "{{slope}}"', "{{slope}}"),
        ('setup = { beyond = {} }\ntext = "{{held_miss}}"', "'held_miss'"),
        ('setup = { beyond = { units = 2 }, choices = { beyond-parameter = "w3" } }', "'w3'"),
    ],
    ids=range(8),
)
def test_error_names_the_invalid_value(tmp_path, lines, expected):
    path = tmp_path / "lesson.toml"
    path.write_text(
        f'[[scene]]\nid = "one"\ntitle = "One"\nquestion = "Why?"\n{lines}', encoding="utf-8"
    )
    with pytest.raises(ValueError, match=re.escape(expected)):
        files.load(path, "scene")
