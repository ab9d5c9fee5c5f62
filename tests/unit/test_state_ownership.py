"""Which modules may change a visit and a desk's choices."""

import re
from dataclasses import FrozenInstanceError

import pytest

from tests.helpers.server import ROOT
from ui.shell.visit import Visit


def find_modules(pattern):
    paths = (path for package in ("lab", "ui", "pages") for path in (ROOT / package).rglob("*.py"))
    return {path.stem for path in paths if re.search(pattern, path.read_text("utf-8"))}


def test_visit_and_choices_are_read_only_outside_their_modules():
    visit = Visit()
    with pytest.raises(FrozenInstanceError):
        visit.notice = "Set by another module"
    with pytest.raises(TypeError):
        visit.desk.choices["row"] = 3
    assert find_modules(r"\._set\(") == {"visit"}


def test_only_controls_and_attempts_access_a_single_choice():
    assert find_modules(r"desk\.choose\b|desk\.choices(\.get|\[)") == {"controls", "attempts"}
