"""What the reader says about a file."""

from lab.numbers.plural import Plural

# Lists of names or values.
AND = " and "
OR = " or "
QUOTED = "“{name}”"

# Names for columns that the file leaves without one.
UNNAMED_COLUMN = "Column {position}"
KEY_COLUMN = "key"
VALUE_COLUMN = "value"

# Limits.
TOO_MANY_ROWS = "It has more than {most:,} rows. Keep a sample of them."
TOO_MANY_COLUMNS = "It has more than {most:,} columns. Keep the two that you need."
TOO_MANY_CELLS = (
    "It spans more than {most:,} cells, empty ones included. "
    "Keep only the rows and columns you need."
)
TOO_MANY_VALUES = "It holds more than {most:,} values. Keep those that you need."
TOO_LARGE = "It is larger than {megabytes} MB. Keep only the rows and columns you need."
TOO_LARGE_AS_TEXT = (
    "As text, it is larger than {megabytes} MB. Keep only the rows and columns you need."
)
TOO_LARGE_UNPACKED = (
    "Unpacked, this workbook is larger than {megabytes} MB. "
    "Keep only the rows and columns you need."
)
LINE_TOO_LONG = (
    "Line {line:,} has more than {most:,} characters. "
    "A table has a line for each row, and up to {columns:,} columns."
)

# Text files.
WEB_PAGE = "It is XML or a web page, which is not read. Export or save the table as CSV."
OTHER_FORMAT = "It is not a text table, but a {kind} file. Export or save the table as CSV."
NOT_ALL_TEXT = "Some or all of it is not text."
NOT_AN_ENCODING = "“{name}” is not an encoding. Try utf-8, cp1252, cp1251 or cp949."
GARBLED_NAMES = "Its names look garbled. Choose its encoding to mend them."
IF_GARBLED = "If its words are garbled, choose its encoding."
OPEN_QUOTE = "Line {line:,} opens a quotation mark that is never closed. Remove it."
NOT_A_SEPARATOR = "“{name}” is not a separator. Give one sign, or one of: {names}."
WHICH_SEPARATOR = "“{text}” can be split at commas or at spaces."

# Workbooks.
UNREADABLE_WORKBOOK = (
    "It is not a readable XLSX, ODS or XLS workbook. Save it again as XLSX or as CSV."
)
BINARY_WORKBOOK = (
    "It is a binary workbook (XLSB), which is not read. Save it again as XLSX or as CSV."
)
NOT_A_WORKBOOK = (
    "It is a ZIP archive or a document, not a workbook. "
    "Unpack it and choose the table inside, or export the table as CSV."
)
ENTITIES = "It declares XML entities, which no spreadsheet does. Save it again."
PASSWORD = "It is protected by a password. Save a copy without one."
NO_SHEETS = "It is a document with no sheets. Export the table as CSV."
NO_SUCH_SHEET = "It has no sheet “{name}”. Its sheets are: {names}."
UNSAVED_FORMULAS = (
    "It has formulas with no saved value, the first in row {row:,}. "
    "Open it in a spreadsheet and save it again, so that they are worked out."
)

# JSON.
BAD_JSON = "It is not valid JSON."
BAD_JSON_ON_LINE = "It is not valid JSON, on line {line:,}."
JSON_CUT_SHORT = "It is not valid JSON: it may have been cut short."
JSON_TOO_DEEP = "It is JSON that is too deep, or has too long a number."
SAVED_EXPERIMENT = "It is a saved experiment, not a table. Upload it on the Data page."
NO_RECORDS = "It is JSON with no list of records, such as {example}."

# Finding the table.
NO_ROWS = "It has no rows of numbers. It needs two columns of them, a point a row."
NO_ROWS_THERE = "It has no rows of numbers on those lines."
TOO_FEW_NAMES = Plural(
    "Line {line:,} has {n:,} name, but the rows below have {cells} cells. If numbers or names hold "
    "the separator, a comma or a space, separate the columns with semicolons. If it is only a "
    "title, set the header line to 0.",
    "Line {line:,} has {n:,} names, but the rows below have {cells} cells. If numbers or names "
    "hold the separator, a comma or a space, separate the columns with semicolons. If it is only "
    "a title, set the header line to 0.",
)
ONE_NUMBER_COLUMN = (
    "It has only one column of numbers, “{name}”. A fit needs another, or one of two labels."
)
ONE_DATE_COLUMN = "It has only one column of dates or times, “{name}”. A line needs two."
RUNS_ACROSS = "Its data seems to run across. Transpose it, so that each point is a row."
MAY_RUN_ACROSS = "It has few rows and many columns. If each column is a point, transpose it."
WORDS_AMONG_ROWS = (
    "Line {line:,} has words where the numbers are, and is skipped. If it starts another table, "
    "set the last line to {last:,}."
)
HIDDEN_ROWS = Plural(
    "{n:,} hidden row is left out: row {row:,}. Unhide it in the spreadsheet to use it.",
    "{n:,} hidden rows are left out, from row {row:,}. Unhide them in the spreadsheet to use them.",
)
ANOTHER_TABLE = (
    "Lines {first:,} to {last:,} seem to be another table. "
    "To use it instead, set the header line to its names."
)
HEADER_OUTSIDE = Plural(
    "Line {line:,} cannot be the header: it has {n:,} line.",
    "Line {line:,} cannot be the header: it has {n:,} lines.",
)
HEADER_BLANK = "Line {line:,} is blank, so it cannot be the header."
LAST_ABOVE_HEADER = "The last line, {line:,}, must be below the header line."

# Choosing x and y.
SHARED_NAME = "More than one column is “{name}”. Give its position: {positions}."
NO_SUCH_COLUMN = "It has no column “{name}”. Give a name or a position: {columns}."
GIVE_ENCODING = "If those names are garbled, give the file's --encoding."
ONLY_COLUMNS_ASIDE = (
    "It has too few columns of numbers without {names}. A row counter, a hidden column or a few "
    "stray cells are used only if you choose x and y."
)
NOTHING_FOR_Y = "It has no column of numbers left for y. Dates can only be x."
DATES_AS_Y = "“{name}” holds dates, which can be x but not y."
LABELS_AS_X = "“{name}” holds labels, which can be y but not x."
SAME_COLUMN = "“{name}” is both x and y. Choose two different columns."
NO_POINTS = "No row has a value in both “{x}” and “{y}” (line {line:,}: {reason})."
CHOOSE_OTHERS = "Choose other columns."

# Numbers. A dict has a template for each decimal mark.
WHICH_MARK = "In “{name}”, {cell} (line {line:,}) can be read two ways."
UNDER_MARK = {".": "{value:.15g} (decimal point)", ",": "{value:.15g} (decimal comma)"}
BORROWED_MARK = {
    ".": "In “{name}”, {cell} is read as {value:.15g}, because “{other}” has a decimal point.",
    ",": "In “{name}”, {cell} is read as {value:.15g}, because “{other}” has a decimal comma.",
}
SCALES = "In “{name}”, scales are multiplied out: {scales}."
SCALE = "{letter} is {size:,.0f}"
FOOTNOTES = "In “{name}”, these are taken for footnotes: {letters}."
VALUE_TOO_LARGE = "“{name}” is beyond ±{largest:g} on line {line:,}. Use a larger unit."
FITTED_TOTAL = "Line {line:,} is called a total, but is no sum of other rows, so it is fitted."

# Labels.
WHICH_IS_ONE = "In “{name}”, “{one}” is read as 1 and “{zero}” as 0."
ONE_LABEL = "“{name}” has only one label, “{label}”. As y, it needs rows with each of two."
MANY_LABELS = (
    "“{name}” has {count:,} labels, and y can have only two: {labels}. "
    "Correct the others, or give them as missing-value codes."
)
VERY_MANY_LABELS = "“{name}” has {count:,} labels, and y can have only two. Among them: {labels}."
LABEL_ON = Plural("“{label}” (line {line:,})", "“{label}” ({n:,} rows, from line {line:,})")

# Dates and times. A dict has a template for each order of day, month and year.
WHICH_ORDER = "In “{name}”, {cell} (line {line:,}) may start with its day or month."
UNDER_ORDER = {
    "dmy": "{date} (day first)",
    "mdy": "{date} (month first)",
    "ymd": "{date} (year first)",
}
NO_DATE_UNDER_ORDER = {
    "dmy": "No such date (day first)",
    "mdy": "No such date (month first)",
    "ymd": "No such date (year first)",
}
UNREADABLE_DATES = {
    None: "“{name}” has dates that cannot be read, such as “{cell}”. "
    "A date needs its year, as in 2024-01-31.",
    "dmy": "“{name}” has dates that cannot be read day first, such as “{cell}”. "
    "A date needs its year, as in 2024-01-31.",
    "mdy": "“{name}” has dates that cannot be read month first, such as “{cell}”. "
    "A date needs its year, as in 2024-01-31.",
    "ymd": "“{name}” has dates that cannot be read year first, such as “{cell}”. "
    "A date needs its year, as in 2024-01-31.",
}
SEASON = "In “{name}”, {cell} is read as a season, by its first year."
SHORT_YEAR = "In “{name}”, {cell} is read as {date}."
TIMES_BESIDE = "Each date in “{name}” has its time from “{other}”."
MINUTES = "In “{name}”, 1:30 is read as 1.5 {unit}."
PAST_MIDNIGHT = "“{name}” runs past midnight, so 1:00 is hour 25."

# Missing-value codes: the question, its answers, and their names on a chart.
MAY_BE_A_CODE = Plural(
    "{codes} stands apart from the other values of {names}, in {n:,} row. "
    "It may be a code for a missing value.",
    "{codes} stands apart from the other values of {names}, in {n:,} rows. "
    "It may be a code for a missing value.",
)
LEAVE_OUT = Plural(
    "Leave out: {n:,} point, slope {slope}", "Leave out: {n:,} points, slope {slope}"
)
LEAVE_OUT_ALL = "Leave out: no points"
KEEP = Plural("Keep: {n:,} point, slope {slope}", "Keep: {n:,} points, slope {slope}")
LEAVE_OUT_NAME = "Leave out"
KEEP_NAME = "Keep"

# Why a line is skipped.
COMMENT = "a comment"
HIDDEN_ROW = "hidden in the sheet"
HEADER_AGAIN = "the header again"
TOTAL = "a total or other summary of the rows"
BELOW_TABLE = "below the table"
MISFIT = Plural(
    "it has {n:,} cell, where the table has {width}",
    "it has {n:,} cells, where the table has {width}",
)
BLANK_CELL = "{name} is blank"
UNSAVED_CELL = "{name} is a formula with no saved value"
CODED_CELL = "{name} is {cell}, the missing-value code"
OTHER_UNIT = "{name} is “{cell}”, in another unit"
NO_UNIT = "{name} is “{cell}” with no unit, which could be either of two"
ODD_DATE = "{name} is “{cell}”, unlike the other dates, or no real date"
NOT_OF_SORT = {
    "number": "{name} is “{cell}”, not a number",
    "date": "{name} is “{cell}”, not a date",
    "time": "{name} is “{cell}”, not a time",
    "label": "{name} is “{cell}”, not one of the two labels",
}

# How a table was read: the items of a list. The count is of the lines that a range spans.
HEADER_ON = "Header on line {line:,}"
NO_HEADER = "No header"
ROWS_ON = Plural("rows on line {first:,}", "rows on lines {first:,} to {last:,}")
NOT_USED = Plural("line {first:,} not used", "lines {first:,} to {last:,} not used")
SEPARATOR = "separator {name}"
ENCODING = "encoding {name}"
