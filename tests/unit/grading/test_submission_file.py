"""Parsing the file that a learner submits."""

import json

import pytest

from lab.course.course import BUILT_IN
from lab.homework import bundle, gradebook, hand_in, quiz_scores, words
from tests.helpers.format_fixtures import FORMAT_DIRECTORY
from tests.helpers.submissions import make_submission

VERSION_1 = FORMAT_DIRECTORY / "hand-in-v1.json"
ANSWER = {"answer": "a", "revealed": False}


def test_version_1_is_migrated_and_graded():
    expected = json.loads(VERSION_1.read_bytes()) | {"version": 2}
    for answer in expected["answers"].values():
        answer.update(option=None, course=None)
    assert hand_in.to_json(hand_in.read(VERSION_1.read_bytes())) == expected
    (submission,) = bundle.from_path(VERSION_1).submissions
    row = gradebook.grade(submission).row(quiz_scores.list_questions(BUILT_IN))
    counts = [row[column] for column in ("passed", "quiz", "exercises", "hints", "solutions")]
    assert (row["name"], counts) == ("élève 1", [2, 1, 1, 4, 1])


def test_version_2_round_trips():
    content = (FORMAT_DIRECTORY / "hand-in-v2.json").read_bytes()
    assert hand_in.to_json(hand_in.read(content)) == json.loads(content)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_reencoded_file_is_equivalent(encoding):
    reencoded = VERSION_1.read_text("utf-8").replace("\n", "\r\n").encode(encoding)
    assert hand_in.read(reencoded) == hand_in.read(VERSION_1.read_bytes())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", words.NOT_JSON),
        (b"def mse(w, b, z, ys): ...", words.ONLY_CODE),
        (b"import math\ndef mse(): ...", words.ONLY_CODE),
        (make_submission()[:-20], words.NOT_JSON),
        (b"[" * 100_000, words.NOT_JSON),
        (b"[]", words.NOT_A_HAND_IN),
        ((FORMAT_DIRECTORY / "experiment-v5.json").read_bytes(), words.NOT_A_HAND_IN),
        (make_submission(version=3), words.NEWER),
        (make_submission(code="#" * 20_001), words.CODE_TOO_LONG.format(most=20_000)),
        (make_submission().ljust(500_001), words.TOO_LARGE.format(kilobytes=500)),
    ],
    ids=range(10),
)
def test_invalid_file_is_rejected(content, message):
    with pytest.raises(ValueError) as error:
        hand_in.read(content)
    assert str(error.value) == message


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *(("version", value) for value in ("1", 0)),
        ("name", None),
        ("code", ["a"]),
        *(("hints", value) for value in (1, [-1], [100], [True], [1.0])),
        *(("answers", value) for value in ([], {"quiz-a": "b"}, {"quiz-a": {"revealed": True}})),
        *(
            ("answers", {"quiz-a": ANSWER | change})
            for change in (
                {"revealed": 1},
                {"answer": "a" * 10_001},
                {"option": 1},
                {"course": "a" * 999},
            )
        ),
    ],
    ids=range(16),
)
def test_invalid_field_is_named(field, value):
    with pytest.raises(ValueError) as error:
        hand_in.read(make_submission(**{field: value}))
    assert str(error.value) == words.DAMAGED.format(field=field)


def test_values_at_limits_are_accepted():
    longest_id = "i" * hand_in.LONGEST["id"]
    answers = {
        "quiz-a": {"answer": "a" * 10_000, "revealed": True, "option": longest_id, "course": "c"},
        "quiz-b": {"answer": None, "revealed": False},
    }
    content = make_submission(code="\ud800".ljust(20_000), answers=answers, hints=[99] * 101)
    work = hand_in.read(content.ljust(500_000))
    assert (work.code, work.hints) == ("?".ljust(20_000), [99] * 100)
    assert work.answers == {
        "quiz-a": (("a" * 10_000, longest_id), True, "c"),
        "quiz-b": (None, False, None),
    }


def test_name_is_reduced_to_one_printable_line():
    name = hand_in.read(make_submission("a\x1b[2J\r\nb\u202e\ud800" + "c" * 500)).name
    assert name == "a [2J b ".ljust(80, "c")
