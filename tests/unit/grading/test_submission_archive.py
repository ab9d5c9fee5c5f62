"""Finding and naming the submissions in directories and zip archives."""

import io
import tracemalloc
import unicodedata
import zipfile

import pytest

from lab.homework import bundle, words
from lab.homework.students import find_platform_student
from tests.helpers.challenges import build_notebook
from tests.helpers.submissions import make_submission, make_zip

CODE = "# Größe in m², and the café's prices\nx = 1\n"
SOLUTION = "import sums\ndef mse(w, b, z, ys): return 0"


def read_file(content, name="class.zip"):
    return bundle.from_files([(name, lambda: io.BytesIO(content))])


def read_archive(files):
    return read_file(make_zip(files))


def get_student_names(paths):
    return [submission.name for submission in read_archive(dict.fromkeys(paths, CODE)).submissions]


@pytest.mark.parametrize(
    "pattern",
    [
        "{}.py",
        "./{}.PY.txt",
        "week 3/{}/solution.py",
        "week 3/{}/answers.py",
        "week 3\\{}\\solution.py",
        "{}_4711_assignsubmission_file_/my work.py",
        "{}_4711_assignsubmission_file/main.PY",
        "Week 3_{}_attempt_2027-01-04-10-00-00_solution.py",
        "{}_late_123_456_solution-1.py",
    ],
)
def test_student_name_comes_from_path(pattern):
    assert get_student_names(map(pattern.format, ("one", "two"))) == ["one", "two"]


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (
            ["a/one.py", "a/two.py", "late/three.py", "hw1_2027_01_four.py"],
            ["a/one", "a/two", "hw1_2027_01_four", "late/three"],
        ),
        (["B/hw1.py", "a/main_final.py"], ["a", "B"]),
        (["one/solution.py"], ["one"]),
        (["n" * 81 + ".py"], ["n" * 80]),
        (
            [f"Student {name}_assignsubmission_file/a.py" for name in ("A_7", "A_8", "B_9")],
            ["Student A (7)", "Student A (8)", "Student B"],
        ),
        (["a/solution.py", "b/solution.py", "list.pdf"], ["a", "b"]),
        (["a.py", "b.py", "images/plot.png"], ["a", "b"]),
    ],
    ids=range(7),
)
def test_student_names_are_distinct(paths, expected):
    assert get_student_names(paths) == expected


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("x/Student A_7_assignsubmission_file/a.py", ("Student A", "7", "7")),
        ("Week 3_s_a_attempt_2027-01-04_a.py", ("a", "a", "Week 3_s_a")),
        ("studenta_LATE_123_456_work.ZIP/a.py", ("studenta", "123", "123")),
        ("studenta_123_456_directory/a.py", None),
    ],
)
def test_platform_path_parsing(path, expected):
    assert find_platform_student(path) == expected


@pytest.mark.parametrize(
    "pattern",
    [
        "Participant_{id}_assignsubmission_file_/{file}",
        "Student A_{id}_assignsubmission_file/" + "long/" * 60 + "{file}",
        "studenta_{id}_555_{file}",
        "Week 3_s{id}_a_attempt_2027-01-04-10-00-00_{file}",
        "class/{id}/{file}",
    ],
    ids=["moodle-blind", "moodle-namesakes", "canvas", "blackboard", "directories"],
)
def test_every_student_gets_a_row(pattern):
    uploads = [
        ("solution.py", SOLUTION),
        ("solution.py", CODE),
        ("report.pdf", ""),
        ("report.docx", ""),
        ("work.zip", make_zip({})),
        ("work.zip", make_zip({"solution.py": SOLUTION})),
    ]
    files = {
        pattern.format(id=id, file=file): content for id, (file, content) in enumerate(uploads, 101)
    }
    submissions, others = read_archive(files)
    assert [submission.code for submission in submissions] == [
        SOLUTION,
        CODE,
        None,
        None,
        None,
        SOLUTION,
    ]
    assert (others, submissions[2].problem) == ([], words.NOT_GRADABLE)
    assert max(len(submission.file) for submission in submissions) <= 250
    if "attempt" not in pattern:
        assert all(str(id) in submission.name for id, submission in enumerate(submissions, 101))


def test_helper_files_get_no_row():
    moodle = "two_2_assignsubmission_file"
    helpers = {
        "one/run.py": "from solution import mse",
        "one/sums.py": CODE,
        "one/utils.py": CODE,
        f"{moodle}/anything.py": CODE,
        f"{moodle}/settings.json": "{}",
    }
    rows = {
        "one/other.py": CODE,
        "one/settings.json": "{}",
        "one/solution.py": SOLUTION,
        "three/main.py": CODE,
        f"{moodle}/damaged.json": "{",
        f"{moodle}/work.py": "mse = lambda w, b, z, ys: 0",
    }
    submissions, others = read_archive(helpers | rows)
    assert ([submission.file for submission in submissions], others) == ([*rows], [*helpers])


def test_student_with_only_hidden_files_gets_a_row():
    paths = [
        "A_1_assignsubmission_file/a.py",
        "A_1_assignsubmission_file/.ipynb_checkpoints/a.ipynb",
        "__MACOSX/._C_3_assignsubmission_file",
        "B_2_assignsubmission_file/.ipynb_checkpoints/b.ipynb",
    ]
    submissions, others = read_archive(dict.fromkeys(paths, CODE))
    assert ([(row.name, row.code) for row in submissions], others) == (
        [("A", CODE), ("B", None)],
        [],
    )


def test_directory_and_archive_give_the_same_bundle(tmp_path):
    files = {
        "one/solution.py": CODE.encode(),
        "two/work.zip": make_zip({"work/solution.py": CODE, "work/": ""}),
        "three/x.hand-in.json.txt": make_submission("student 3"),
        "four/report.pdf": b"%PDF",
        "one/docs/report.pdf": b"%PDF",
        "one/.ipynb_checkpoints/solution.py": b"",
        "one/venv/lib/six.py": b"",
        "__MACOSX/one/._solution.py": b"",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    actual = bundle.from_path(tmp_path)
    assert actual == read_archive(files)
    assert [(submission.file, submission.name) for submission in actual.submissions] == [
        ("four/report.pdf", "four"),
        ("one/solution.py", "one"),
        ("three/x.hand-in.json.txt", "student 3"),
        ("two/work.zip/work/solution.py", "two/work"),
    ]
    assert actual.others == ["one/docs/report.pdf"]


def test_several_uploaded_archives_are_all_read():
    content = make_zip({"solution.py": CODE})
    entries = [(name, lambda: io.BytesIO(content)) for name in ("a.zip", "b.zip")]
    assert [submission.name for submission in bundle.from_files(entries).submissions] == ["a", "b"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_source_encoding_is_detected(encoding):
    assert read_file(CODE.encode(encoding), "a.py").submissions[0].code == CODE


@pytest.mark.parametrize(
    "encoded_name",
    [unicodedata.normalize("NFD", "élève").encode(), "élève".encode(), "élève".encode("cp437")],
)
def test_member_name_without_utf8_flag_is_decoded(encoded_name):
    placeholder = "@" * len(encoded_name)
    archive = make_zip({f"{placeholder}.py": ""}).replace(placeholder.encode(), encoded_name)
    assert read_file(archive).submissions[0].name == "élève"


def test_unreadable_file_gets_a_row_with_its_error():
    encrypted = bytearray(make_zip({"a.py": CODE}))
    encrypted[encrypted.index(b"PK\x01\x02") + 8] |= 1
    files = {
        "a.json": (b"{", words.NOT_JSON),
        "b.py": (b"#" * 80_001, words.TOO_LARGE.format(kilobytes=80)),
        "c.zip": (b"not a zip", words.DAMAGED_ZIP),
        "d.zip": (make_zip({"e.zip": make_zip({"f.py": CODE})}), words.TOO_DEEP),
        "e.zip": (make_zip({"h.py": CODE}, zipfile.ZIP_BZIP2), words.ODD_COMPRESSION),
        "f.zip": (bytes(encrypted), words.ENCRYPTED),
        "g.ipynb": (build_notebook("#" * 80_001), words.CODE_TOO_LONG.format(most=20_000)),
        "h.ipynb": (build_notebook(CODE), ""),
        "i.py": (b"#" * 80_000, ""),
    }
    submissions, _ = read_archive({name: content for name, (content, _) in files.items()})
    assert [submission.problem for submission in submissions] == [
        error for _, error in files.values()
    ]
    assert submissions[-2].code.endswith(CODE)


def test_operating_system_error_is_reported(tmp_path):
    (submission,) = bundle.from_files([("a.py", (tmp_path / "missing").open)]).submissions
    assert submission.problem == words.CANNOT_OPEN.format(reason="No such file or directory")
    with pytest.raises(ValueError, match=words.NO_SUCH_PATH):
        bundle.from_path(tmp_path / "missing")


def test_symbolic_link_is_not_followed(tmp_path):
    (tmp_path / "private.py").write_text("secret", "utf-8")
    (directory := tmp_path / "class").mkdir()
    (directory / "a.py").symlink_to(tmp_path / "private.py")
    (directory / "parent").symlink_to(tmp_path)
    (submission,) = bundle.from_path(directory).submissions
    assert (submission.code, submission.problem) == (None, words.LINK)


@pytest.mark.parametrize(
    ("limit", "required_value"),
    [
        ("MOST_SUBMISSIONS", 2),
        ("MOST_FILES", 3),
        ("MAX_UNPACKED", 6),
        ("MAX_LISTING", 3 * (46 + 4)),
    ],
)
def test_archive_limit_boundary(monkeypatch, limit, required_value):
    files = {"a.py": "a=1", "b.py": "b=2", "c.md": ""}
    monkeypatch.setattr(bundle, limit, required_value)
    assert read_archive(files).file_count == 3
    monkeypatch.setattr(bundle, limit, required_value - 1)
    with pytest.raises(bundle.LimitError):
        read_archive(files)


def test_zip64_listing_size_is_limited(monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 0)
    content = bytearray(make_zip({"a.py": ""}))
    content[-10:-6] = bytes(4)  # Only the Zip64 record states the size now.
    monkeypatch.setattr(bundle, "MAX_LISTING", 49)
    with pytest.raises(bundle.LimitError):
        read_file(content)


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("name", "count", "size", "limit"),
    [
        ("{}.py", 1_001, 0, "1,000"),
        ("{}.txt", 20_001, 0, "20,000"),
        ("{}.zip", 6, 19_000_000, "100 MB"),
    ],
)
def test_archive_above_default_limit_is_rejected(name, count, size, limit):
    with pytest.raises(bundle.LimitError, match=limit):
        read_archive({name.format(index): bytes(size) for index in range(count)})


def test_large_member_is_not_decompressed():
    content = make_zip({"a.py": bytes(10_000_000)})
    tracemalloc.start()
    (submission,) = read_file(content).submissions
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert submission.code is None
    assert peak_bytes < 5_000_000


def test_merge_adds_only_new_or_changed_files():
    first = read_archive({"a.py": CODE, "b.py": "1", "c.json": make_submission(), "x.md": ""})
    second = read_archive(
        {"a.py": CODE, "b.py": "2", "c.json": make_submission(hints=[1]), "d.py": CODE, "y.md": ""}
    )
    submissions, others = first.plus(second)
    assert (submissions, others) == (first.submissions + second.submissions[1:], ["x.md", "y.md"])


@pytest.mark.parametrize(("limit", "required_value"), [("MOST_SUBMISSIONS", 2), ("MAX_HELD", 10)])
def test_merge_limit_boundary(monkeypatch, limit, required_value):
    first, second = read_file(b"a=1", "a.py"), read_file(b"b=2", "b.py")
    monkeypatch.setattr(bundle, limit, required_value)
    assert first.plus(second).file_count == 2
    monkeypatch.setattr(bundle, limit, required_value - 1)
    with pytest.raises(bundle.LimitError):
        first.plus(second)


def test_merge_limit_counts_answers(monkeypatch):
    monkeypatch.setattr(bundle, "MAX_HELD", 10_000)
    answers = {"quiz-a": {"answer": "a" * 10_000, "revealed": False}}
    with pytest.raises(bundle.LimitError):
        bundle.Bundle([], []).plus(read_file(make_submission(answers=answers), "a.json"))


def test_unlistable_directory_is_an_error(tmp_path, monkeypatch):
    def deny_access(path):
        raise PermissionError(13, "denied", path)

    with monkeypatch.context() as patch, pytest.raises(ValueError, match="denied"):
        patch.setattr("os.scandir", deny_access)
        bundle.from_path(tmp_path)
