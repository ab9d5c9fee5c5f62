"""Units, scales, footnote flags and missing-value codes."""

import re

import numpy as np
import pytest

from lab.datasets.words import PER
from lab.tables import words
from lab.tables.options import Question
from tests.helpers.sweeps import parametrize_size
from tests.helpers.tables import build_pattern, read_test_table, read_y_column


@pytest.mark.parametrize(
    ("name", "texts", "label", "values"),
    [
        ("y", "850k|1.2M|3B|900", "y", [850e3, 1.2e6, 3e9, 900]),
        ("y", "1.1K|950|2.5K", "y", [1100, 950, 2500]),
        ("y", "$1.2m|$850k|$2bn|$900", "y ($)", [1.2e6, 850e3, 2e9, 900]),
        ("y", "1,5 M€|850 k€|2,25 M€", "y (€)", [1.5e6, 850e3, 2.25e6]),
        ("y", "2 million|3.5 billion|40", "y", [2e6, 3.5e9, 40]),
        ("y (thousands)", "850k|1.2M|900", "y", [850e3, 1.2e6]),
        ("y", "1.2m|850k|3.5m", "y", [1.2e6, 850e3, 3.5e6]),
        ("y", "400m|1500m|800m|5k", "y (m)", [400, 1500, 800]),
        ("y", "5|0 T|7|8 M|9|4 B|3", "y", [5, 7, 9, 3]),
        ("y", "2023¹|6²|2022 1)|3.00-|1.5D+02|10²", "y", [2023, 6, 2022, -3, 150]),
        ("y", "850k|120M|300B", "y", [850e3, 120e6, 300e9]),
        ("y", "1.2k|2.5k", "y (k)", [1.2, 2.5]),
        ("y", "5 m|7 m|9", "y (m)", [5, 7, 9]),
        ("y", "5m|7m|2 km", "y (m)", [5, 7]),
        ("y", "300 K|310 K|320", "y (K)", [300, 310]),
        ("T (K)", "300K|310|320K", "T (K)", [300, 310, 320]),
        ("y", "0.5 M|1 M|2 mM", "y (M)", [0.5, 1]),
        ("y", "398 p|215 e|7|12 bp|4 s", "y", [398, 215, 7, 12, 4]),
        ("y", "398 p|215 p|7", "y", [398, 215, 7]),
        (
            "y",
            "4.1*|5†|6 [1]|7 (est.)|8 ± 2|9 estimated|3 - new gauge",
            "y",
            [4.1, 5, 6, 7, 8, 9, 3],
        ),
        ("y", "4 kg*|5 kg p|6 kg (wet)", "y (kg)", [4, 5, 6]),
        ("y", "12 s|14 s|15", "y (s)", [12, 14, 15]),
        ("y (min)", "2|3|4|30 s", "y (min)", [2, 3, 4]),
        ("y", "£1.20|£2.40|£3.10|50p", "y (£)", [1.2, 2.4, 3.1]),
        ("y", "1|2|4|3 dozen|5 (km)|2 hundred", "y", [1, 2, 4]),
        ("y (kg)", "500 g|700 g|2|900 g", "y (g)", [500, 700, 900]),
        ("y (kg)", "1 kg|2|3 kilos", "y (kg)", [1, 2, 3]),
        ("y", "40%|55%|0.6", "y (%)", [40, 55]),
        ("y (%)", "40%|55%|60", "y (%)", [40, 55, 60]),
        ("y", "74 pm|154 pm|96 pm", "y (pm)", [74, 154, 96]),
    ],
)
def test_units_scales_and_flags(name, texts, label, values):
    result = read_y_column(texts, name)
    assert (result.data.y.label, result.data.ys.tolist()) == (label, values)
    assert len(result.skipped) == texts.count("|") + 1 - len(values)


@pytest.mark.parametrize(
    ("texts", "preamble", "expected_codes"),
    [
        ("11|-200|14|-200|18|21", "", ["-200"]),
        ("11|-9999|14|18|21", "", ["-9999"]),
        ("11|-8888|14|-8888|18", "", ["-8888"]),
        ("11|7777.7|14|7777.7|18", "", ["7777.7"]),
        ("-3.5|-99.9|4|-99.90|12|-8|20", "", ["-99.9"]),
        ("11|999.9|14|999.9|18", "", ["999.9"]),
        ("1200|-9999|45000|-9999|90000", "", ["-9999"]),
        ("11|-99|14|18|21", "# Missing values are -99\n", ["-99"]),
        ("11|-1|0|18|210", "Missing: -1\n", ["-1"]),
        ("11|0|14|18|21", "# 0 means no reading\n", ["0"]),
        ("11|9999|14|18", "# Gaps are written 9999\n", ["9999"]),
        ("11|-999|14|-888|-999|-888|21", "", ["-999", "-888"]),
        ("11|-999|14|999|-999|999|21", "", ["-999", "999"]),
        ("11|1e20|14|1e20|21", "", ["1e+20"]),
        ("310|-32768|280|-32768|295", "", ["-32768"]),
        ("5|6|-9999|8|-9999|-12000|9", "", ["-9999"]),
        ("12000|-99|45000|-99|90000", "", ["-99"]),
        ("21.5|-127.00|22|-127.00|23", "", ["-127"]),
        ("3|5|9999|6", "", ["9999"]),
        ("300|500|9999|600", "", []),
        ("199|249|299|549|999|999", "", []),
        ("0|5|10|15", "# Missing values: 0\n", []),
        ("11|14|950|18|21", "", []),
        ("11|14|-200|18|21", "", []),
        ("11|14|5000|18|5000|21", "", []),
        ("-120|-99|-80|-99|-105", "", []),
        ("-99|-99|-80|-60|-20|10", "", []),
        ("-12|5|-99|30|44", "", []),
        ("52|57|99|99|70|83", "", []),
        ("199|999|349|999|599", "", []),
        ("0|0|0|120|150|135", "", []),
        ("-1|-1|0|1|2|3", "", []),
        ("-1|-1|3|5|8|9", "", []),
        ("11|99|14|99|24", "", ["99"]),
        ("11|99|14|99|25", "", []),
        ("11|999|14|999|499", "", ["999"]),
        ("11|999|14|999|500", "", []),
        ("3|5|9999|99", "", ["9999"]),
        ("3|5|9999|100", "", []),
        ("3|-9|4|-9|5", "", ["-9"]),
        ("3|9|4|2|1", "# 9 is missing\n", ["9"]),
        ("3|8|4|2|1", "# 8 is missing\n", []),
        ("3|-50|4|2|1", "# Offset -50\n", []),
        ("11|-999|14|-12000|-13000|-14000|15|16|17|18|19|20|21|22", "", []),
        ("11|-999|14|-12000|-13000|15|16|17|18|19|20|21|22", "", ["-999"]),
        ("11|14|18|21", "# Missing values are -99.99\n", []),
        ("2011|2012|2013|2015", "# Data are missing after 2015\n", []),
    ],
)
def test_missing_code_detection(texts, preamble, expected_codes):
    row_count = texts.count("|") + 1
    if not expected_codes:
        assert read_y_column(texts, preamble=preamble).data.xs.size == row_count
        return
    with pytest.raises(Question) as raised:
        read_y_column(texts, preamble=preamble)
    assert list(raised.value.answers) == [tuple(expected_codes), ("none",)]
    assert read_y_column(texts, preamble=preamble, missing=("none",)).data.xs.size == row_count
    valid_values = [
        float(cell) for cell in texts.split("|") if float(cell) not in map(float, expected_codes)
    ]
    filtered = read_y_column(texts, preamble=preamble, missing=tuple(expected_codes))
    assert filtered.data.ys.tolist() == valid_values
    code_cells = [cell for cell in texts.split("|") if float(cell) not in valid_values]
    assert [reason for _, reason in filtered.skipped] == [
        words.CODED_CELL.format(name="y", cell=cell) for cell in code_cells
    ]


def test_missing_code_below_skewed_column_is_detected():
    ys = np.random.default_rng(0).gamma(1.4, 170, 5_000).round() + 2
    ys[::9] = -200
    with pytest.raises(Question, match=build_pattern(words.MAY_BE_A_CODE, codes="−200")):
        read_y_column("|".join(map(str, ys)))


def test_missing_code_question_gives_both_slopes():
    xs, ys = np.array([[11, 14, -200, 18, -200, 24], [71, 66, -200, 55, -200, 43]])
    with pytest.raises(Question) as raised:
        read_test_table("a,b\n" + "".join(f"{x},{y}\n" for x, y in zip(xs, ys, strict=True)))
    slopes = [np.polyfit(xs[mask], ys[mask], 1)[0] for mask in (xs > 0, xs < 99)]
    for answer, slope in zip(raised.value.answers.values(), slopes, strict=True):
        assert f"{slope:.4g} {PER.format(y='b', x='a')}".replace("-", "−") in answer


def test_missing_code_question_lists_answers_and_lines():
    with pytest.raises(Question) as raised:
        read_y_column("3|-9999")
    question = raised.value
    assert question.names == {("-9999",): words.LEAVE_OUT_NAME, ("none",): words.KEEP_NAME}
    assert re.search(build_pattern(words.LEAVE_OUT, n=1), question.answers["-9999",])
    assert re.search(build_pattern(words.KEEP, n=2), question.answers["none",])
    assert [data.ys.tolist() for data in question.fits.values()] == [[3], [3, -9999]]
    assert question.lines.tolist() == [3]
    assert str(question) == words.MAY_BE_A_CODE.format(
        1, codes="−9999", names=words.QUOTED.format(name="y")
    )


def test_braces_in_cells_are_not_formatted():
    assert read_y_column("3|{cell}|5", "{0}").skipped == [
        (3, words.NOT_OF_SORT["number"].format(name="{0}", cell="{cell}"))
    ]


def test_declared_code_does_not_hide_another():
    texts = "11|-999|14|-888|-999|-888|21"
    with pytest.raises(Question, match=build_pattern(words.MAY_BE_A_CODE, codes="−888")):
        read_y_column(texts, missing=("-999",))
    assert read_y_column(texts, missing=("-999", "none")).data.xs.size == 5


@parametrize_size("table_count", 20, 300)
def test_ordinary_data_raises_no_question(table_count):
    rng = np.random.default_rng(1)
    for _ in range(table_count):
        size, scale = rng.integers(4, 60), 10.0 ** rng.integers(0, 4)
        draws = rng.choice([rng.normal, rng.lognormal, rng.laplace])(size=size)
        ys = (draws * scale + rng.choice([0, 3 * scale])).round(rng.integers(0, 2))
        assert read_y_column("|".join(map(str, ys))).data.xs.size == size
