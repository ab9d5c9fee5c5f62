"""What is said about a data set, and how its units and dates are written."""

# Refusals. A dict has a template for each piece of text that a data set holds.
BAD_TEXT = {
    "name": "A column's name must be text of at most {most} characters.",
    "unit": "A column's unit must be text of at most {most} characters.",
    "title": "The data's title must be text of at most {most} characters.",
}
NOT_A_CHARACTER = {
    "name": "A column's name holds something that is not a character.",
    "unit": "A column's unit holds something that is not a character.",
    "title": "The data's title holds something that is not a character.",
}
VALUE_TOO_LARGE = "{name} has a value beyond ±{largest}. Use a larger unit."
SPREAD_TOO_SMALL = "{name} varies by less than {smallest}. Use a smaller unit."
TOO_MANY_ROWS = "The data has more than {most:,} rows."
UNEVEN_COLUMNS = "{x} and {y} have different lengths."
THE_SET = "The data set"

# What a row is, where the data does not say.
POINT = "point"
POINTS = "points"

# Units and labels.
PER = "{y} per {x}"
PER_SD = "{y} per sd"
SPANS = {"year": "years", "day": "days", "hour": "hours"}
PER_STEP = {"year": "{y} per year", "day": "{y} per day", "hour": "{y} per hour"}

# Dates.
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
DATE = "{day} {month} {year}"
DATE_AND_TIME = "{day} {month} {year} {time}"
DAY_OF_MONTH = "{day} {month}"
MONTH_OF_YEAR = "{month} {year}"
CLASSES = "{name} (0 = {zero}, 1 = {one})"
NOT_TWO_CLASSES = "A column's classes must be two names, or none."
