"""What a learner is told about their code. The mistakes in its numbers are in data/slips.toml."""

from lab.numbers.plural import Plural

# Around any problem, or in place of one.
ON_LINE = "Line {line}: {message}"
ON_CELL_LINE = "Code cell {cell}, line {line}: {message}"
FILE_LINE = "line {line}"
CELL_LINE = "line {line} of code cell {cell}"
PRINTED_BY = "# Marking {call}"
NOT_RUN = "It was not run. {problem}"
CONSOLE_CUT = "… only the first {most:,} characters are shown."
BUSY = "The server is too busy to run your code just now. Run it again."

# Code that cannot be run.
TOO_LONG = "Your code is longer than {most:,} characters."
UNREADABLE = "Python cannot read this: it nests too deeply, or is not text."
PASTED = "Signs such as −, ², curly quotes and some spaces are not Python. Type that part again."
RICH_TEXT = "This was saved as rich text. Save it again as plain text."
NOTEBOOK_TOO_LARGE = "The notebook is larger than {megabytes} MB. Clear its outputs and save it."
MALFORMED_NOTEBOOK = "This is not a valid notebook. Open it in Jupyter or Colab and save it again."
MISSPELT_MODULE = "There is no module called {module}. Did you mean {near}?"
LACKING = "This needs full Python."
NO_SUCH_FILE = "No such file or directory: {name!r}"
NO_MODULE = "{module} is not installed here."

# Code that was stopped.
SLOW_CODE = (
    "This was stopped after {seconds} seconds. Is there a loop that never ends, or a very long one?"
)
SLOW_FUNCTION = "{function} was stopped after {seconds} seconds."
STOPS = {
    "flood": "Your code printed so much that it was stopped. Is print in an endless loop?",
    "memory": "Your code needed more than 64 MB of memory.",
    "waited": "Your code did not finish. It is waiting for something, or the machine is busy.",
    "crashed": "Python itself stopped while running your code.",
}
RECURSION = "A function keeps calling itself, about 1,000 deep. A loop has no such limit."
NO_INPUT = "input() waits for someone to type, and nobody can while code is marked."
NO_MEMORY = "Your code needed more memory than there is."

# Around the functions.
WITHOUT_MODULES = Plural(
    "{modules} is not installed here, so the lines that use it did nothing.",
    "These are not installed here, so the lines that use them did nothing: {modules}.",
)
SKIPPED_COMMANDS = Plural(
    "Line {lines} is a notebook command, not Python, so it was skipped: {command}",
    "Lines {lines} are notebook commands, not Python, so they were skipped. The first is {command}",
)
SKIPPED_CELL_COMMANDS = Plural(
    "A notebook command, on {location}, is not Python, so it was skipped: {command}",
    "{n:,} notebook commands are not Python, so they were skipped. The first, on {location}, is "
    "{command}",
)
SKIPPED_CELLS = Plural(
    "A cell that Python cannot read was skipped. {problem}",
    "{n:,} cells that Python cannot read were skipped. {problem}",
)
NO_FILE = "A file that your code opens is not here. The flats are given, as M2 and PRICE."
OWN_RUN_DIVERGED = (
    "Your descend is right. A run that overflows, or prints inf or nan, has diverged: its rate is "
    "too large for its input. Lower the rate, or standardise first."
)

# Results of the wrong shape.
NO_RESULT = "{function} returned nothing."
WRONG_SHAPE = "{function} must return {names}, but gave {value}."
NOT_A_LIST = "{name} must be a list of numbers, but {function} gave {value}."
NOT_A_NUMBER = "{name} must be one number, but {function} gave {value}."

# Values that are not written out.
ITERATOR = "an iterator, like (x for x in xs), where [x for x in xs] would be a list"
OBJECT = "a value of type {kind}"
ARRAY = "an array of shape {shape}"
DICT = "a dict of {names}"
LONG_LIST = "{first}, … {length:,} in all …, {last}"

# A failed case. The padding lines the values up.
INPUT = "Input:     {call}"
EXPECTED = "Expected:  {result}"
CAME_BACK = "Came back: {result}"
BEFORE_CALL = "Before:    {arguments}"
AFTER_CALL = "After:     {arguments}"
BECAUSE = Plural(
    "It fails only because it calls {others}. Once that is right, {function} will pass.",
    "It fails only because it calls {others}. Once those are right, {function} will pass.",
)
WITH_STAND_INS = Plural(
    "It was tried with a right {others} in place of yours, so this mistake is its own.",
    "It was tried with right {others} in place of yours, so this mistake is its own.",
)
PARTLY_RIGHT = Plural("{names} is right on every input.", "{names} are right on every input.")
SOMETIMES_RIGHT = (
    "The whole result is right on {right} of the {total} inputs. What is different about this one?"
)

# Causes that are not in the numbers: each one's name in a gradebook, and its advice.
POWER = ("^ for **", "In Python a power is written **, as in x ** 2.")
LIST_ARITHMETIC = (
    "arithmetic on a list",
    "Arithmetic on a list does not reach its items. Loop over them, or import numpy.",
)
UNSET = (
    "name used before it is set",
    "A name is used before the function gives it a value. Is it set before the loop?",
)
SHADOWED = (
    "variable named like a function",
    "A variable here has the name of a function, and hides it. Give the variable another name.",
)
VALUE_AS_INDEX = (
    "value used as an index",
    "An index must be an int. A loop such as “for x in z” gives the values, and not their places.",
)
LIST_AS_ARRAY = (
    "list used as an array",
    "That belongs to NumPy's arrays, and this is a list. Import numpy, and you are given arrays.",
)
PAST_THE_END = (
    "index past the end",
    "An index is past the end. A list of n items runs from 0 to n − 1.",
)
NOT_IMPORTED = ("name not imported", "That name has to be imported or defined first.")
NOT_CALLABLE = (
    "number called as a function",
    "Something that is not a function is followed by brackets. Is a * missing, or does a variable "
    "have a function's name?",
)
ENDLESS = ("endless loop", "Is there a loop that never ends?")
NO_RETURN = ("no return", "It ends without a return. Printing a result does not return it.")
SHAPE = ("wrong form of result", "The result has another form. End with: return {names}")
KIND = ("wrong kind of value", "One of its results is the wrong kind of value.")
INDENTED = (
    "def indented",
    "The def on {location} is indented, so it belongs to the code above it. Start it at the left.",
)
INVALID_CELL = ("syntax error", "Python cannot read the cell that defines it. {problem}")
REPLACED = (
    "replaced by an empty def",
    "An empty {function} further down replaces the one on {location}. Remove the empty one.",
)
PARAMETERS = (
    "other parameters",
    "It is called as {function}({names}), with just those, in that order.",
)
NO_SPREAD = (
    "values that do not vary",
    "Nothing varies in this input, so there is no spread to divide by. For such values, return "
    "a zero for each one, their mean, and an sd of 0.",
)
SD_NOT_ZERO = ("sd not 0 for equal values", "When nothing varies, sd is 0.")
MISSPELT = (
    "name misspelt",
    "There is a function called {near}, on {location}. Did you mean {function}?",
)
READ_TWICE = (
    "generator read twice",
    "{name} ({location}) is a generator or a zip, and is empty after it has been read once. "
    "Make it a list, with [ ] or list(…).",
)
ALWAYS_ZERO = (
    "a result is always 0",
    "{name} is 0 whatever the input. Is nothing added to it, or is a generator read a second time?",
)
CHANGES_INPUT = (
    "changes its input",
    "It changes {names}, so any code that reads that afterwards gets other numbers. Build a new "
    "list, and leave the input as it is.",
)
USES_THE_FLATS = (
    "reads the flats",
    "It depends on {name}, the flats. Use only what it is given, so that it suits any data.",
)

# Praise, and remarks under it.
RIGHT = "Right on every input that counts."
RIGHT_DESCENT = "The loss falls at every step, down to rounding, and ends on the exact line."
RIGHT_CLOSED_FORM = "Exact on a perfect line. On the flats, your slope is {slope}."
REMARK = "This does not count, but {call} gives: {result}."
REMARK_OF_A_MUTATION = "This does not count, but after {call}, its input is {result}."
REMARK_CHANGES_INPUT = "It changes the list that it is given. Build a new list instead."
REMARK_WHOLE_NUMBERS = (
    "Those are ints. An array made from them holds only whole numbers, unless it has dtype=float."
)
REMARK_ROUNDING = (
    "Rounding can leave sd just above 0 when nothing varies, and then sd == 0 misses it. "
    "min(xs) == max(xs) never does."
)
REMARK_NO_SPREAD = (
    "When z never varies, no slope is better than another. The usual answer is the flat line at "
    "the mean of y."
)
REMARK_NO_STEPS = "With no steps, the answer is the start and an empty history."

# Notes on the learner's own lines.
NOTHING_TO_DRAW = "No result from your {function}. {problem}"
TOO_SLOW_TO_DRAW = "Your {function} takes too long on this much data to be drawn. Try fewer steps."
OVERFLOWED = "The line from your {function} has overflowed, so it cannot be drawn."
DIVERGES = "At this rate even right code diverges: that is the rate's fault. Lower it."
FEWER_STEPS = Plural(
    "To stay within the time limit, your descend ran {n:,} step.",
    "To stay within the time limit, your descend ran {n:,} steps.",
)
