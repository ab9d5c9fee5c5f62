"""`Offer` state transitions, and the role that `Account` gives each line."""

import pytest

from lab.tables import account, finding, source, words
from lab.tables.account import ABOVE, ASKED, BELOW, BLANK, DATA, HEADER, SKIPPED, UNITS, UNREAD
from lab.tables.offer import Offer
from lab.tables.options import Options, Question, unwatched
from tests.helpers.tables import find_table, list_points
from tests.helpers.workbooks import make_workbook

MIXED_COLUMNS = "sex,hours,passed,mark\nf,1.5,no,40\nm,2.5,yes,70\nf,4,yes,65\nf,3,no,45\n"
REPORT = "Title\nSubtitle\n\na;b\nkg;cm\n1;12\n2;15\n3;21\nn/a;n/a\n\nFooter"


def read_offer(content, **options):
    return update_offer(Offer("file", content), **options)


def update_offer(offer, **options):
    for option, value in options.items():
        offer.change(option, value)
        assert offer.outcome is None
    offer.work(unwatched)
    return offer


def select_column(offer, axis, name):
    """Select a column, and return the names of x and y."""
    offer.choose(axis, offer.table.find(name))
    assert offer.outcome is None
    offer.work(unwatched)
    return [offer.columns[axis].column.name for axis in "xy"]


def test_selecting_column_of_other_axis_swaps_them():
    offer = read_offer(MIXED_COLUMNS)
    assert select_column(offer, "x", "mark") == ["mark", "hours"]
    assert select_column(offer, "y", "mark") == ["hours", "mark"]
    assert select_column(offer, "y", "passed") == ["hours", "passed"]
    assert select_column(offer, "y", "hours") == ["mark", "hours"]  # Labels cannot be x.


def test_selection_persists_only_while_column_exists():
    offer = read_offer("a,b\n1,5\n2,7\n4,8\n\nc,d\n30,1\n40,3")
    select_column(offer, "x", "b")
    assert list_points(update_offer(offer, last_line=3).outcome) == [(5, 1), (7, 2)]
    assert list_points(update_offer(offer, last_line=None, header_line=6).outcome) == [
        (30, 1),
        (40, 3),
    ]


def test_changing_sheet_resets_options_and_selection():
    offer = read_offer(
        make_workbook(One=[["a", "b"], [1, 2], [3, 5]], Two=[["a", "b"], [6, 7], [8, 4]]),
        last_line=2,
    )
    select_column(offer, "x", "b")
    assert list_points(update_offer(offer, sheet="Two").outcome) == [(6, 7), (8, 4)]
    assert offer.options == Options(sheet="Two")


@pytest.mark.parametrize(
    ("option", "value", "reuses_source", "reuses_table"),
    [
        ("encoding", "cp1251", False, False),
        ("separator", ";", True, False),
        ("header_line", 4, True, False),
        ("last_line", 7, True, False),
        ("decimal", ",", True, True),
        ("missing", ("1",), True, True),
    ],
)
def test_option_invalidates_only_later_stages(option, value, reuses_source, reuses_table):
    offer = read_offer(REPORT.encode())
    previous_source, previous_table = offer.source, offer.table
    update_offer(offer, **{option: value})
    assert (offer.source is previous_source, offer.table is previous_table) == (
        reuses_source,
        reuses_table,
    )


@pytest.mark.parametrize(
    "change",
    [lambda offer: select_column(offer, "x", "a"), lambda offer: update_offer(offer, last_line=3)],
)
def test_answers_are_reset_when_other_cells_are_read(change):
    offer = read_offer("a;b\n1;1.250\n2;3.500\n4;2.750")
    update_offer(offer, decimal=",", missing=("-5", "none"))
    assert (list(offer.asked), offer.outcome.data.ys.tolist()) == (["decimal"], [1250, 3500, 2750])
    change(offer)
    assert isinstance(offer.outcome, Question)
    assert (offer.options.decimal, offer.options.missing) == (None, ("-5",))


def test_separator_answer_persists_and_stale_question_is_removed():
    offer = update_offer(read_offer("62,158 000\n81,204 500"), separator=",")
    select_column(offer, "x", "2")
    assert (list(offer.asked), list_points(offer.outcome)) == (
        ["separator"],
        [(158_000, 62), (204_500, 81)],
    )
    offer = read_offer("a;b;c\n1;7;1.250\n2;9;3.500")
    select_column(offer, "y", "b")
    assert offer.asked == {}


def test_error_clears_columns_and_has_no_traceback():
    offer = update_offer(read_offer(REPORT), separator="ab")
    assert (offer.columns, offer.table, offer.outcome.__traceback__) == ({}, None, None)


def test_progress_is_reported():
    fractions = []
    Offer("file", REPORT).work(fractions.append)
    assert fractions == [0.3, 1]


def test_weight_and_release():
    text = "1,2\n" * 1000
    offer = Offer("file", text)
    assert offer.weight == 8000
    # Each line has 150 bytes of overhead and a string object of about 44 bytes.
    assert update_offer(offer).weight == pytest.approx(4000 + 1000 * (150 + 44), rel=0.01)
    offer.release()
    assert offer == Offer("file", "")


def test_only_workbook_bytes_are_a_workbook():
    contents = [b"PK\x03\x04", b"\x09\x02\x06\x00", b"1,2", "PK\x03\x04"]
    assert [Offer("file", content).is_workbook for content in contents] == [
        True,
        True,
        False,
        False,
    ]


def test_line_roles():
    lines = read_offer(REPORT).account
    assert lines.roles.tolist() == [
        ABOVE,
        ABOVE,
        BLANK,
        HEADER,
        UNITS,
        DATA,
        DATA,
        DATA,
        SKIPPED,
        BLANK,
        BELOW,
    ]
    assert (lines.filled, lines.unused) == ([0, 1, 3, 4, 5, 6, 7, 8, 10], [0, 1, 8, 10])
    assert lines.reasons == {
        8: words.NOT_OF_SORT["number"].format(name="a", cell="n/a"),
        10: words.BELOW_TABLE,
    }
    assert read_offer("1,5\n2,-9999\n3,6").account.roles.tolist() == [DATA, ASKED, DATA]
    lines = read_offer("some\n \ntext").account
    assert (lines.roles.tolist(), lines.unused) == ([UNREAD, BLANK, UNREAD], [0, 2])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,2\n" * 5, [0, 1, 2, 3, 4]),
        ("1,2\n" * 6, [0, 1, 2, [3, 4], 5]),
        ("Title\n" * 4 + "a,b\n1,2\n3,5", [0, [1, 2], 3, 4, 5, 6]),
        ("text\n" * 53, [*range(50), [50, 51], 52]),
        ("1,2\n# comment\n" * 16 + "3,5", [*range(30), [30, 31, 32]]),
    ],
    ids=range(5),
)
def test_outline_collapses_long_runs(text, expected):
    assert list(read_offer(text).account.outline()) == expected


def test_summary_and_sentence():
    table = find_table(REPORT)
    assert account.summary(table) == (None, "ascii", "semicolon", 4, 6, 9, [1, 2])
    assert account.sentence(table).split("; ") == [
        words.HEADER_ON.format(line=4),
        words.ROWS_ON.format(4, first=6, last=9),
        words.NOT_USED.format(2, first=1, last=2),
        words.SEPARATOR.format(name="semicolon"),
        words.ENCODING.format(name="ascii"),
    ]
    table = finding.from_file(make_workbook(One=[[1, 2]]), Options())
    assert account.summary(table) == ("One", None, None, 0, 1, 1, [])
    assert account.sentence(table).split("; ") == [
        words.NO_HEADER,
        words.ROWS_ON.format(1, first=1),
    ]


@pytest.mark.parametrize("newline", ["\n", "\r", "\r\n", "\r\r\n"])
def test_line_endings_and_control_characters(newline):
    assert source.from_text(f"\ufeffa\0b{newline}1{newline}\x1a").lines == ["a\ufffdb", "1"]
