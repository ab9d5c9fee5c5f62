"""Edits to a data set's points, and the choice and labels of the points that are drawn."""

from datetime import date

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from data.make_invented import tables
from lab.datasets.catalog import DATA, builtin
from lab.runs import drawing, words
from lab.runs.sample import Sample
from tests.helpers.dashboard import SMALL, make_dataset, make_random_dataset

COORDINATES = st.integers(-9, 9).map(float)
EDITS = st.lists(st.tuples(st.integers(0, 7), st.none() | st.tuples(COORDINATES, COORDINATES)))


def test_synthetic_datasets_match_their_generator():
    for key, text in tables().items():
        assert (DATA / "sets" / f"{key}.csv").read_text(encoding="utf-8") == text


@given(EDITS)
@example([(4, (1.0, 2.0)), (3, None), (4, None)])
@example([(4, (1.0, 2.0)), (0, (0.0, 0.0))])
@example([(6, (1.0, 2.0)), (4, (3.0, 4.0)), (1, None)])
def test_edits_match_a_dictionary_of_rows(edits):
    sample, rows = Sample(SMALL), dict(enumerate(zip(SMALL.xs, SMALL.ys, strict=True)))
    for row, point in edits:
        sample, rows[row] = sample.with_point(row, point), point
    expected = [(row, *point) for row, point in sorted(rows.items()) if point]
    assert list(zip(*sample.points, strict=True)) == expected
    assert sample.size == len(expected)
    assert sample.next_id == max([3, *(row for row, _, _ in expected)]) + 1
    assert sample == Sample(SMALL, edits * 2)


def test_removing_an_added_point_leaves_no_edit():
    assert Sample(SMALL, [(4, (1, 2)), (4, None), (3, None)]).edits == ((3, None),)


def test_edits_at_the_limits_are_accepted():
    assert Sample(SMALL, [(1_000_000, (1e50, -1e50))]).size == 5
    assert Sample(SMALL, [(row, (1, row)) for row in range(2000)]).size == 2000


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ({}, words.EDITS_NOT_A_LIST),
        (["ab"], words.NOT_AN_EDIT),
        ([(1,)], words.NOT_AN_EDIT),
        ([(1, None, None)], words.NOT_AN_EDIT),
        ([(1_000_001, (1, 2))], words.A_ROW),
        ([(1, (1.1e50, 2))], words.A_POINT),
        ([(row, (1, 2)) for row in range(2001)], words.TOO_MANY_EDITS.format(most=2000)),
        ([(row, (row * 1e-60, row)) for row in range(4)], "Length"),
        ([(row, (row, row * 1e-60)) for row in range(4)], "Mass"),
    ],
    ids=range(9),
)
def test_invalid_edits_are_rejected(edits, message):
    with pytest.raises(ValueError) as error:
        Sample(SMALL, edits)
    assert message in str(error.value)


def test_bare_copy_is_equal_and_has_no_cached_results():
    sample, results = Sample(SMALL, [(0, None)]), iter(["first", "second"])
    assert [sample.once("result", results.__next__) for _ in range(2)] == ["first", "first"]
    copy = sample.bare()
    assert copy == sample
    assert copy.once("result", results.__next__) == "second"
    assert sample.once("result", results.__next__) == "first"


def test_all_points_are_drawn_up_to_400():
    sample = Sample(make_random_dataset(390), [(row, (0, 0)) for row in range(390, 400)])
    assert drawing.drawn_rows(sample).tolist() == list(range(400))
    assert drawing.describe_points(sample) == words.POINTS.format(400, noun="", nouns="points")
    assert drawing.drawn_rows(Sample(make_random_dataset(410))).size < 410


def test_small_dataset_that_grows_past_400_points_is_fully_drawn():
    sample = Sample(SMALL, [(row, (row, 0)) for row in range(4, 410)])
    assert drawing.drawn_rows(sample).size == 410


def test_drawn_sample_includes_extremes_and_edits_and_is_stable():
    xs, ys = np.random.default_rng(0).normal(size=(2, 5000))
    before = Sample(make_dataset(xs, ys))
    after = before.with_point(0, None).with_point(5000, (0, 0))
    ids_before, ids_after = (set(s.points.ids[drawing.drawn_rows(s)]) for s in (before, after))
    assert {xs.argmin(), xs.argmax(), ys.argmin(), ys.argmax()} <= ids_before
    assert ids_after == ids_before - {0} | {5000}
    assert 400 <= len(ids_before) <= 404
    total = words.POINTS.format(5000, noun="point", nouns="points")
    expected = words.SAMPLED.format(points=total, drawn=len(ids_before))
    assert drawing.describe_points(before) == expected


def test_description_counts_edited_points_and_marks_synthetic_data():
    expected = words.INVENTED_POINTS.format(39, noun="flat", nouns="flats")
    assert drawing.describe_points(Sample(builtin(), [(0, None)])) == expected


def test_date_ticks_span_original_and_edited_points():
    data = make_dataset([0, 9, 30], [1, 2, 4], "days since 2025-01-01")
    sample = Sample(data, [(0, None), (3, (400, 1))])
    assert drawing.date_ticks(sample) == data.x.timeline.ticks(0, 400) != []
    assert drawing.date_ticks(Sample(SMALL)) == []


@pytest.mark.parametrize(
    ("values", "expected"), [([1001, 2499], True), ([1000, 2000], False), ([2000, 2500], False)]
)
def test_values_between_1000_and_2500_may_be_years(values, expected):
    assert drawing.may_be_years(np.array(values)) is expected


@pytest.mark.parametrize(
    ("xs", "unit", "x", "expected"),
    [
        ([2, 6], "m", 3.14159, "3.142 m"),
        ([2020, 2023], "", 2021.5, "2021.5"),
        ([3020, 3023], "", 3021.5, "3,021.5"),
        ([-1e6 - 1, -1e6 + 1], "", -1000000.123456, "−1,000,000.12"),
        ([5, 5], "", 5.123456, "5.123"),
        ([0, 30], "days since 2025-01-01", 40, f"{date(2025, 2, 10):%d %b %Y}"),
    ],
)
def test_x_is_formatted_as_a_quantity_a_year_or_a_date(xs, unit, x, expected):
    assert drawing.written_x(Sample(make_dataset(xs, [1, 2], unit)), x) == expected


def test_x_outside_the_calendar_is_formatted_as_a_number():
    sample = Sample(make_dataset([0, 30], [1, 2], "days since 2025-01-01"))
    assert drawing.written_x(sample, 1e9).startswith("1,000,000,000")
