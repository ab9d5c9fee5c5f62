"""What the commands print."""

from lab.numbers.plural import Plural

# fit: refusals and questions.
CANNOT_OPEN_TABLE = "It cannot be opened: {reason}."
SAY_WHICH = "{question} Say which: {answers}"
OR = " or "

# fit: what was fitted.
SHEET_TITLE = "{file}, sheet {sheet}"
FITTED = Plural("{title}: {y} against {x}, {n:,} row", "{title}: {y} against {x}, {n:,} rows")
DEFAULT_COLUMNS = (
    "x is “{x}” and y is “{y}”. Choose other columns with --x and --y, by name or position: "
    "{others}."
)
OTHER_COLUMN = "{position} “{name}”"
ROWS_LEFT_OUT = Plural(
    "{n:,} line of the table is left out of the fit.",
    "{n:,} lines of the table are left out of the fit.",
)
RUN_STANDARDISED = Plural(
    "Rate {rate}, {n:,} step, on standardised x", "Rate {rate}, {n:,} steps, on standardised x"
)
RUN_RAW = Plural("Rate {rate}, {n:,} step, on raw x", "Rate {rate}, {n:,} steps, on raw x")

BY_METHOD = "By {method}"
CHOSEN_RATE = "No --lr was given, so a rate that suits this method and this data was chosen."
MISS_BY_SQUARES = "The typical miss and R² go by squared error, so the best line may not win them."
#: Options that did nothing.
UNUSED_BETA = "--beta is momentum's, and was not used."
UNUSED_DELTA = "--delta is Huber's, and was not used."
UNUSED_SEED = "--seed shuffles the batches, and there are none."
WHOLE_BATCH = "A batch of {batch:,} holds every row, so each step reads them all."
UNUSED = {
    "degree": "--degree is for --model polynomial, and was not used.",
    "units": "--units is for --model network, and was not used.",
    "activation": "--activation is for --model network, and was not used.",
    "penalty": "--penalty is for the models beyond the line, and was not used.",
    "raw": "--raw is for the line, and was not used: a curve's inputs are always scaled.",
    "loss": "--loss was not used: a logistic curve has the log loss.",
}
LARGE_DATA = "There are many rows, so each step reads a batch. --batch sets its size."
LOG_ODDS = "The slope and intercept are of the log-odds that {y} is {high}, and not {low}."
NONE_HELD_OUT = "The first and last rows are always trained on, so none is held out."
RUN_OF_A_CURVE = Plural("{model}: rate {rate}, {n:,} step", "{model}: rate {rate}, {n:,} steps")
HELD_OUT = "Trained on {trained:,} of the rows, with {held:,} held out"
BEST_STOP = "The held-out loss was lowest at step {step:,}."
IN_POWERS = "The exact polynomial, in powers of x from 0 up: {coefficients}"
PROGRESS = "Step {step:,} of {steps:,}"

# fit: the table of results.
DESCENT = "Descent, step {step:,}"
#: By whether it has a closed form.
EXACT = {True: "Exact", False: "Best"}
SLOPE = "Slope"
INTERCEPT = "Intercept"
MISS = "Typical miss"
RIGHT = "Right"
BASELINE = "Baseline"
PER = "per {x}"
HELD_OUT_MISS = "Held-out miss"
HELD_OUT_RIGHT = "Held-out right"
HELD_OUT_BASELINE = "Held-out baseline"

# fit: below the table.
MEND = "To mend it: {fix}. {tried}"
#: Keyed by whether the fix standardises x.
FIX_OPTIONS = {
    False: "For that run, add: {options}",
    True: "For that run, drop --raw and add: {options}",
}
SKIPPED = Plural("Skipped {n:,} line:", "Skipped {n:,} lines:")
SKIPPED_LINE = "line {line}: {reason}"
MORE_SKIPPED = "… and {more:,} more, which --json lists."

# check.
CANNOT_OPEN_CODE = "{path} cannot be opened: {reason}."
NOT_UTF8 = "{path} is not UTF-8 text, so Python cannot run it. Save it as UTF-8."
PRINTED = "Your code printed:\n{output}\n"
MARK = {
    "passed": "{number}. {title}: passed",
    "failed": "{number}. {title}: failed",
    "unwritten": "{number}. {title}: not written",
    "unmarked": "{number}. {title}: not marked",
}
OPTIONAL = "{title} (optional)"
UNWRITTEN = "{function} is not written yet."
OUTSIDE = "Outside your functions, which were still marked: {problem}"
#: Padded to line up with the lines of a failed case.
LIKELY = "Likely:    {slip}"
SCORE = "Challenges {passed}/{total}"

# Any command that takes a course.
NO_COURSE = "The course cannot be used. {problem}"

# fetch-numpy.
FETCHING = "Fetching {name} {version}…"
FETCHED = "Python and NumPy for the browser are in {folder}. The app serves them from there."
NOT_FETCHED = "Nothing was installed. {problem}"
NO_NPM = "Pyodide is fetched with npm, which is not on the PATH. It comes with Node.js."
TOOL_FAILED = "{tool} failed:\n{said}"
WRONG_CHECKSUM = "{name} is missing, or does not have the checksum that was pinned for it."

# grade.
GRADING = "Graded {done:,} of {total:,}"
CANNOT_GRADE = "{path} cannot be graded. {problem}"
CANNOT_WRITE = "{path} cannot be written: {reason}."
NOT_A_CSV = "--csv must name a file that ends in .csv, so that no submission is written over."
WRITTEN = "The gradebook is in {path}."
NOT_WRITTEN = "Add --csv marks.csv to save the gradebook."
COMMONEST = "The commonest mistakes:"
GRADE_IN_THE_APP = Plural(
    "{n:,} submission needs NumPy or full Python, so its mark is empty. To grade it in a sandbox, "
    "start `descent-lab`, open Teach, and drop the same files or their zip on Grade a class.",
    "{n:,} submissions need NumPy or full Python, so their marks are empty. To grade them in a "
    "sandbox, start `descent-lab`, open Teach, and drop the same files or their zip on "
    "Grade a class.",
)
