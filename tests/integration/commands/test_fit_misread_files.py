"""`fit` on durations, hidden rows, rows of words, row counters and unit prefixes.

All data is invented. Expected lines come from NumPy's least squares on the intended points.
"""

import json
import random
import re
from datetime import timedelta
from itertools import product

import numpy as np
import pytest

from lab.tables import words
from tests.helpers.sweeps import sample_cases
from tests.helpers.tables import INPUT_DIRECTORY
from tests.helpers.workbooks import build_ods, build_xlsx

MISREAD = INPUT_DIRECTORY / "misread"
WEEKS = [1, 3, 4, 7, 9]
SECONDS_PER_UNIT = {"s": 1, "min": 60, "h": 3600}


@pytest.fixture
def fit_content(run_command, tmp_path):
    def run_fit(content, *arguments):
        path = tmp_path / "table"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        exit_code, stdout, stderr = run_command("fit", path, "--json", "--steps", 1, *arguments)
        assert exit_code == 0, stderr
        return json.loads(stdout)

    return run_fit


def assert_line(result, xs, ys):
    assert result["n"] == len(xs)
    actual = [result["exact"]["slope"], result["exact"]["intercept"]]
    assert actual == pytest.approx(np.polyfit(xs, ys, 1), rel=1e-7, abs=1e-9)


def assert_durations(result, weeks, seconds):
    unit = result["y"].rpartition("(")[2].rstrip(")")
    assert_line(result, weeks, np.array(seconds) / SECONDS_PER_UNIT[unit])


def build_csv(header, *columns, separator=","):
    rows = (separator.join(map(str, row)) for row in zip(*columns, strict=True))
    return "\n".join([header.replace(",", separator), *rows])


@pytest.mark.parametrize(
    ("name", "arguments", "row_count", "slope"),
    [
        ("counter-serial-no.csv", [], 6, 0.46),
        ("price-index.csv", [], 5, 3.6862745098),
        ("junk-rows.csv", ["--x", "km", "--y", "price"], 30, -6.2527882411),
        ("durations.xlsx", [], 5, -0.0410784314),
        ("hidden-rows.xlsx", [], 4, 2),
        ("currency-prefix.csv", [], 4, 16.1440677966),
        ("date-serial.csv", [], 5, 9.17567567568),
    ],
)
def test_sample_file(fit_content, name, arguments, row_count, slope):
    result = fit_content((MISREAD / name).read_bytes(), *arguments)
    assert (result["n"], result["exact"]["slope"]) == (row_count, pytest.approx(slope))


@pytest.mark.parametrize(
    ("number_format", "seconds"),
    [
        ("[mm]:ss.00", [10.4, 10.33, 10.21, 10.18, 10]),
        ("mm:ss.000", [83.456, 82.1, 81, 80.75, 79.002]),
        ("[h]:mm:ss", [3600, 86_400, 91_800, 450_000, 4_000_000]),
        ("[h]:mm:ss.0", [-90.5, 0, 7200.5, 86_399.9, 90_000.1]),
    ],
)
def test_xlsx_durations(fit_content, number_format, seconds):
    rows = [(week, timedelta(seconds=value)) for week, value in zip(WEEKS, seconds, strict=True)]
    content = build_xlsx([("week", "time"), *rows], number_format=number_format)
    assert_durations(fit_content(content), WEEKS, seconds)


def test_ods_durations(fit_content):
    texts = ["PT00H00M10.4S", "PT24H00M00S", "PT125H30M00.25S", "PT25H5M3S", "-PT00H01M05S"]
    content = build_ods([("week", "time"), *zip(WEEKS, texts, strict=True)])
    assert_durations(fit_content(content), WEEKS, [10.4, 86_400, 451_800.25, 90_303, -65])


@pytest.mark.parametrize(
    ("name", "seconds"),
    [
        ("sprint", [10.4, 10.33, 10.18, 10.05]),
        ("shift", [32_400, 91_800, 450_900, -7200]),
        ("split", [83.45, 82.1, 80.75, 79]),
    ],
)
def test_xls_durations_without_the_hidden_row(fit_content, name, seconds):
    result = fit_content((MISREAD / "durations-hidden-row.xls").read_bytes(), "--y", name)
    assert_durations(result, [1, 3, 7, 9], seconds)
    assert result["skipped"] == [{"line": 4, "reason": words.HIDDEN_ROW}]


@pytest.mark.parametrize(
    ("texts", "seconds"),
    [
        ("0:10.40|0:10.33|0:10.75|0:09.99|0:10.05", [10.4, 10.33, 10.75, 9.99, 10.05]),
        ("01:23,4|01:22,9|01:21,0|00:59,8|01:00,1", [83.4, 82.9, 81, 59.8, 60.1]),
        ("1:23.456|1:22|1:21.5|1:20|1:19.25", [83.456, 82, 81.5, 80, 79.25]),
        ("0:00:10.4|0:00:10.3|0:00:10|0:00:09.9|0:00:09.75", [10.4, 10.3, 10, 9.9, 9.75]),
        ("9:00:00|25:30:00|125:15:00|1000:00:00|-0:30:00", [32400, 91800, 450900, 36e5, -1800]),
        (
            "0 days 00:00:10.500000|1 days 01:00:00|1 day, 2:00:00|-1 days +23:00:00|3:00:00",
            [10.5, 90_000, 93_600, -3600, 10_800],
        ),
    ],
)
def test_text_durations(fit_content, texts, seconds):
    content = build_csv("week,time", WEEKS, texts.split("|"), separator=";")
    assert_durations(fit_content(content), WEEKS, seconds)


def test_comma_after_minutes_is_still_a_separator(fit_content):
    times = [f"2024-01-0{day} 12:00" for day in WEEKS]
    result = fit_content(build_csv("Date Time,level", times, [21, 25, 22, 30, 31]))
    assert_line(result, [0.5, 2.5, 3.5, 6.5, 8.5], [21, 25, 22, 30, 31])


@pytest.mark.parametrize(
    "build", [build_xlsx, build_ods, lambda *arguments: build_ods(*arguments, "filter")]
)
@pytest.mark.parametrize("hidden_rows", [[2], [7], [3, 4, 6]])
def test_hidden_rows_are_excluded_and_counted(fit_content, build, hidden_rows):
    rows = [(2, 3), (5, 40), (6, 9), (9, -20), (12, 13), (20, 31)]
    result = fit_content(build([("x", "y"), *rows], hidden_rows))
    visible = [row for number, row in enumerate(rows, 2) if number not in hidden_rows]
    assert_line(result, *zip(*visible, strict=True))
    assert [row["line"] for row in result["skipped"]] == hidden_rows
    assert result["notes"][0] == words.HIDDEN_ROWS.format(len(hidden_rows), row=hidden_rows[0])


@pytest.mark.parametrize(
    "summary", [("Total", 17, 62), ("Total", 57, 162), ("Average", 14.25, 40.5)]
)
def test_summary_row_may_include_or_exclude_hidden_rows(fit_content, summary):
    rows = [("shop", "x", "y"), ("A", 2, 11), ("B", 40, 100), ("C", 6, 20), ("D", 9, 31), summary]
    assert_line(fit_content(build_xlsx(rows, [3])), [2, 6, 9], [11, 20, 31])


def test_filter_leaves_a_counter_and_a_constant_column_unused(fit_content):
    rows = [(n, 2020 + n % 3, n * 7 % 11, n * n) for n in range(1, 13)]
    hidden_rows = [n + 1 for n in range(1, 13) if n % 3]
    result = fit_content(build_xlsx([("Entry", "year", "x", "y"), *rows], hidden_rows))
    assert_line(result, [10, 9, 8, 7], [9, 36, 81, 144])


def test_visible_header_and_table_are_preferred(fit_content):
    rows = [("x", "y"), ("col_a", "col_b"), (2, 3), (5, 9), (6, 8), (), ("p", "q")]
    result = fit_content(build_xlsx(rows + [(n, n * n) for n in range(9)], [2, *range(7, 17)]))
    assert (result["x"], result["y"], result["n"]) == ("x", "y", 3)


def test_hidden_third_label_is_ignored(fit_content):
    rows = [("x", "passed"), (2, "no"), (4, "maybe"), (5, "yes"), (8, "no"), (9, "yes")]
    assert_line(fit_content(build_xlsx(rows, [3])), [2, 5, 8, 9], [0, 1, 0, 1])


WORD_ROWS = [
    ["sale,Maker,soon,Ask for price,,"],
    ["sale,Other,soon,Ask for price,,", "wanted,Any,new,Offers,,"],
    ["sale,Maker,soon,Ask for price,low,Petrol"],
    ["advert,click,here,for,more,offers", "advert,call,us,for,a,quote"],
    ["", "sale,Other,soon,Ask for price,-,", ""],
    ["4x4 for sale,Maker,soon,Ask for price,,"],
    ["Used cars"],
    ["", "Page 2 of 9", ""],
    ["", "North,second visit,,,,"],
    ["name,company,year,price,km,fuel"],
    ["", "South", "NAME,COMPANY,YEAR,PRICE,KM,FUEL"],
    ["sale,Maker,soon,Ask for price,,"] * 15,
]


@pytest.mark.parametrize("word_rows", WORD_ROWS, ids=lambda rows: "/".join(rows)[:50])
@pytest.mark.parametrize("indices", [[1], [2, 3], [9, 14, 19]], ids=str)
def test_rows_of_words_do_not_end_the_table(fit_content, word_rows, indices):
    generator = random.Random(0)
    points = [(generator.randint(1990, 2020), generator.randint(5000, 90_000)) for _ in range(20)]
    lines = ["name,company,year,price,km,fuel"]
    for index, (year, km) in enumerate(points):
        lines += word_rows * (index in indices)
        lines.append(f"Car,Maker,{year},{generator.randint(100, 900)},{km},Petrol")
    result = fit_content("\n".join(lines))
    assert (result["x"], result["y"]) == ("year", "km")
    assert_line(result, *zip(*points, strict=True))
    skipped_count = sum(map(bool, word_rows)) * len(indices)
    assert len(result["skipped"]) == skipped_count
    assert any(re.search(rf"\b{skipped_count}\b", note) for note in result["notes"])


def test_row_of_words_below_the_header_is_not_the_header(fit_content):
    rows = ["name,year,price,km", "sale,soon,Ask for price,", "A,2011,50,9", "B,2015,70,4"]
    result = fit_content("\n".join(rows))
    assert (result["x"], result["y"], result["n"]) == ("year", "km", 2)


@pytest.mark.parametrize(
    "second_header", ["\nage,pay,", "Staff,,\nage,pay,tax", "age,pay,tax\nyears,€,%"]
)
def test_different_tables_are_not_merged(fit_content, second_header):
    tax = "" if second_header.endswith(",") else "7"
    text = f"a,b,c\n2,9,4\n5,7,6\n9,8,11\n4,6,5\n{second_header}\n3,8,{tax}\n6,9,{tax}"
    assert_line(fit_content(text), [2, 5, 9, 4], [4, 6, 11, 5])


DOSES, LEVELS = [5, 2, 17, 3, 9, 6], [1.5, 2, 4, 5, 6, 8]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Lfd. Nr.", [1, 2, 3, 4, 5, 6]),
        ("序号", [0, 1, 2, 3, 4, 5]),
        ("Entry", [1, 2, 4, 5, 8, 9]),
        ("Entry", [6, 5, 4, 3, 2, 1]),
        ("Entry", [3, 1, 6, 2, 5, 4]),
        ("Entry", ["1.", "2.", "3.", "4.", "5.", "6."]),
        ("Entry", [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]),
        ("Roll", [1001, 1002, 1003, 1005, 1006, 1007]),
        ("Order date", [45361, 45390, 45368, 45500, 45720, 45721]),
        ("Fecha", [45361.25, 45362.5, 45364.75, 45370, 45371.5, 45380.25]),
    ],
)
def test_counter_or_date_serial_is_not_the_default_x(fit_content, name, values):
    content = build_csv(f"{name},dose,level", values, DOSES, LEVELS)
    assert_line(fit_content(content), DOSES, LEVELS)
    assert_line(fit_content(content, "--x", name), list(map(float, values)), LEVELS)


@pytest.mark.parametrize("name", ["Index", "Obs", "dose"])
@pytest.mark.parametrize("xs", [range(1, 7), range(2001, 2007), [100, 104, 107, 115, 131, 140]])
def test_only_other_column_is_x_regardless_of_name(fit_content, name, xs):
    assert_line(fit_content(build_csv(f"{name},level", xs, LEVELS)), xs, LEVELS)
    with_counter = build_csv(f"Entry,{name},level", range(6), xs, LEVELS)
    assert_line(fit_content(with_counter), xs, LEVELS)
    counter_last = build_csv(f"{name},level,Entry", xs, LEVELS, range(6))
    assert_line(fit_content(counter_last), xs, LEVELS)


@pytest.mark.parametrize(
    ("name", "xs"),
    [
        ("year", range(2001, 2007)),
        ("age", range(6, 12)),
        ("day", range(1, 7)),
        ("time (s)", range(6)),
        ("dose", [1, 2, 4, 8, 16, 32]),
        ("income", [45361, 45390, 45368, 45500, 45720, 45721]),
        ("Index", [100, 104, 107, 115, 131, 140]),
    ],
)
def test_measurement_stays_the_default_x(fit_content, name, xs):
    assert_line(fit_content(build_csv(f"{name},other,level", xs, DOSES, LEVELS)), xs, LEVELS)


def test_counter_is_not_preferred_to_labels_or_used_as_y(fit_content):
    passed = ["no", "no", "yes", "no", "yes", "yes"]
    result = fit_content(build_csv("Serial No.,dose,passed", range(1, 7), DOSES, passed))
    assert_line(result, DOSES, [0, 0, 1, 0, 1, 1])
    result = fit_content(build_csv("dose,level,Entry", DOSES, LEVELS, range(1, 7)))
    assert_line(result, DOSES, LEVELS)


AREAS, PRICES = [40, 60, 100, 140, 75], [450, 900, 1500, 2100, 900]


CURRENCY_FORMATS = {
    "Rp {}": "Rp",
    "Rp. {}": "Rp.",
    "RM{}": "RM",
    "KSh {:,}.00": "KSh",
    "S/ {}": "S/",
    "zł\u00a0{}": "zł",
    "FCFA {}": "FCFA",
    "R {}": "R",
    "Mex${}": "Mex$",
    "฿{}": "฿",
    "{} ₴": "₴",
    "{} Kč": "Kč",
    "Rp {},-": "Rp",
}


@pytest.mark.parametrize(
    ("template", "separator"),
    sample_cases(
        product(CURRENCY_FORMATS, [",", ";", "\t", " | "]), 8, list(product(CURRENCY_FORMATS, ","))
    ),
)
def test_shared_prefix_or_suffix_is_the_unit(fit_content, template, separator):
    prices = [template.format(price) for price in PRICES]
    if separator == ",":
        prices = [f'"{price}"' if "," in price else price for price in prices]
    result = fit_content(build_csv("area,price", AREAS, prices, separator=separator))
    assert result["y"] == f"price ({CURRENCY_FORMATS[template]})"
    assert_line(result, AREAS, PRICES)
    result = fit_content(build_csv("price,area", prices, AREAS, separator=separator))
    assert_line(result, PRICES, AREAS)


def test_every_column_may_have_a_prefix(fit_content):
    columns = ([f"RM{value}" for value in values] for values in (AREAS, PRICES))
    assert_line(fit_content(build_csv("income,rent", *columns)), AREAS, PRICES)


@pytest.mark.parametrize("separator", [" ", "  "])
def test_word_column_beside_numbers_is_not_a_prefix(fit_content, separator):
    heights = [170, 165, 181, 158, 175]
    content = build_csv("sex,age,height", "MFMMF", AREAS, heights, separator=separator)
    assert_line(fit_content(content), AREAS, heights)


def test_header_cells_do_not_share_a_prefix(fit_content):
    result = fit_content(build_csv("Test 4,Test 5,Test 6", AREAS, PRICES, PRICES))
    assert (result["x"], result["y"], result["n"]) == ("Test 4", "Test 6", 5)


def test_prefixed_amounts_keep_their_sign_and_scale(fit_content):
    prices = ["Rp 850k", "Rp 1.2M", "-Rp 40k", "Rp -900", "(Rp 500)"]
    result = fit_content(build_csv("area,rooms,price", AREAS, [2, 1, 4, 4, 3], prices))
    assert_line(result, AREAS, [850e3, 1.2e6, -40e3, -900, -500])


@pytest.mark.parametrize("template", ["S{}", "Lot {}", "Student {}"])
def test_prefixed_codes_are_not_default_columns(fit_content, template):
    codes = [template.format(number) for number in (17, 4, 230, 41, 8)]
    rooms = [f"Room {number}" for number in (12, 7, 31, 9, 15)]
    result = fit_content(build_csv("code,area,price,room", codes, AREAS, PRICES, rooms))
    assert_line(result, AREAS, PRICES)


@pytest.mark.parametrize("arguments", [[], ["--x", "dose"], ["--y", "level"]])
def test_default_columns_list_the_others(run_command, fit_content, arguments):
    path = MISREAD / "counter-serial-no.csv"
    (note,) = [n for n in fit_content(path.read_bytes(), *arguments)["notes"] if "Serial" in n]
    assert "1 " + words.QUOTED.format(name="Serial No.") in note
    assert note in run_command("fit", path, *arguments)[1]
    assert "Serial" not in run_command("fit", path, "--x", "dose", "--y", "level")[1]


@pytest.mark.parametrize("option", ["--x", "--y"])
def test_repeated_column_option_is_rejected(run_command, capsys, option):
    with pytest.raises(SystemExit, match="2"):
        run_command("fit", MISREAD / "date-serial.csv", option, "Hours", option, "Score")
    assert option in capsys.readouterr().err.splitlines()[-1]


@pytest.mark.parametrize("template", ["AB{}", "SKU{}", "Apt {}"])
def test_fixed_width_codes_are_not_a_currency(fit_content, template):
    codes = [template.format(number) for number in (17, 40, 23, 41, 88)]
    assert_line(fit_content(build_csv("area,price,code", AREAS, PRICES, codes)), AREAS, PRICES)


@pytest.mark.parametrize("name", ["index", "No.", "Roll No"])
def test_sampled_counter_is_not_the_default_x(fit_content, name):
    content = build_csv(f"{name},dose,level", [412, 7, 95, 230, 18, 64], DOSES, LEVELS)
    assert_line(fit_content(content), DOSES, LEVELS)


def test_xlsx_durations_of_several_hours_are_not_times_of_day(fit_content):
    seconds = [14820, 14640, 14280, 14100, 13200]
    rows = [(week, timedelta(seconds=value)) for week, value in zip(WEEKS, seconds, strict=True)]
    content = build_xlsx([("week", "marathon"), *rows], number_format="[h]:mm:ss")
    assert_durations(fit_content(content), WEEKS, seconds)


def test_row_of_words_may_contain_one_of_the_column_names(fit_content):
    rows = [f"car{index},{2000 + index % 7},{37 * index},{100 + index**2}" for index in range(12)]
    content = "\n".join(["name,year,km,price", *rows[:8], "Well,kept,car,price", *rows[8:]])
    assert_line(fit_content(content, "--x", "km"), 37 * np.arange(12), 100 + np.arange(12) ** 2)


@pytest.mark.parametrize("xs", [[1, 3, 4], [1, 2, 3, 5, 8]])
def test_few_small_integers_with_gaps_are_not_a_counter(fit_content, xs):
    others, ys = DOSES[: len(xs)], LEVELS[: len(xs)]
    assert_line(fit_content(build_csv("a,b,c", xs, others, ys)), xs, ys)
