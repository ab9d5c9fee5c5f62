"""What is said of a mistake in a lesson, quiz or exercise file."""

# The subjects of messages about a table
THE_FILE = "The file"
AN_ENTRY = "It"
AN_OPTION = "An option"
A_QUIZ_SCENE = "A quiz scene"

# The file
UNREADABLE = "{file} cannot be read: {problem}"
NO_ENTRIES = "{file} has no [[{kind}]]."
NOT_UTF8 = "It is not UTF-8 text. Save it as UTF-8."
CURLY_QUOTES = "{problem}. A text needs straight quotes around it, not curly ones."
NOT_A_BOOLEAN = "{problem}. Write true or false, in small letters and without quotes."
NO_QUOTES = "{problem}. A text needs quotes around it."
UNESCAPED_BACKSLASH = "{problem}. Put a text with a backslash in 'single quotes'."
NO_CLOSING_QUOTE = "{problem}. A text there may lack its closing quote."
REPEATED_FIELD = (
    "{problem}. A field is set twice. If it begins a new entry, put [[scene]], [[question]] or "
    "[[exercise]] on the line above it."
)
MISSING_HEADER = (
    "{what} has no field '{name}'. If that begins a new entry, put [[scene]], [[question]] or "
    "[[exercise]] on the line above it."
)
BACKSLASH = "'{name}' has a backslash that was read as a control code. Put it in 'single quotes'."
TOO_DEEP = "Its brackets are nested too deeply."
IN_FILE = "{file}: {problem}"
IN_ENTRY = "{file}, {kind} {position}: {problem}"
IN_NAMED_ENTRY = "{file}, {kind} {position} ('{name}'): {problem}"
NOT_ENTRIES = "Each {kind} must begin with [[{kind}]], in double brackets."
NOT_A_TABLE = "{what} must be a table."
NO_FIELD = "{what} has no field '{name}'. Use: {known}."
NOT_TEXT = "'{name}' must be some text, in quotes."
EMPTY_TEXT = "'{name}' needs some text."
NOT_A_LIST = "'{name}' must be a list, in square brackets."
BAD_ID = "'id' may hold only small letters, digits and single hyphens."
ID_TWICE = "The id '{name}' is used twice."
LESSON_TWICE = "The lesson '{name}' has begun already. Name it on its first scene only."
NO_PANEL = "There is no panel '{name}', and no such part of the board. Use: {known}."
NO_PANEL_BUT = "There is no panel '{name}', and no such part of the board. Did you mean '{near}'?"
IN_OPTION = "In option {position}, {problem}"
NOT_ONE_RIGHT = "It needs two or more options, exactly one with right = true."
SAME_OPTIONS = "Two of its options have the same text."
SAME_OPTION_IDS = "Two of its options have the same id."
NO_QUESTION = "The quiz has no question '{name}'. Use: {known}."
NO_OWN_DATA = 'It is set up on the course\'s own data, and there is none. Add data = "marks.csv".'
NOT_AN_EDIT = "Each of 'edits' must be [row, x, y], or [row] to remove it."
NO_POINTS = "A scene needs at least one point."
CANNOT_ASK = {
    "vote": "To ask for a vote, it needs options.",
    "line": "To ask for a line, it needs a 'hand' that can be moved on 'scatter', and no panel.",
    "rate": "To ask for a rate, 'before' needs 'rate' without 'descent', and no panel.",
}

# A course
NOT_OPENED = "{file} cannot be opened: {reason}."
EMPTY = "It is empty. A course needs a title, or a [[scene]]."
TOO_LARGE = "It is larger than {kilobytes} kB."
TOO_LARGE_SAVED = "With its data, the course would be larger than {kilobytes} kB."
TOO_LONG = "'{name}' is longer than {most:,} characters."
TOO_MANY_ITEMS = "'{name}' has more than {most} items."
TOO_MANY_ENTRIES = "It has more than {most} of [[{kind}]]."
TOO_SLOW = (
    "{file} takes more than {seconds} seconds to set up, as far as '{name}'. "
    "Use fewer steps or rows, or split the course."
)
NO_CHALLENGES = '\'challenges\' must list at least one, as in ["standardize", "descend"].'
NO_CHALLENGE = "There is no challenge {name!r}. Use a number from 1 to {last}, or: {known}."
NOT_DATA = "'data' must name a table, as in data = \"marks.csv\", or be a table with a 'file'."
NOT_BESIDE = "'data' must name a file beside the course, with no folder."
ROW_COUNT = "A course's data needs from 1 to {most:,} rows, and this has {rows:,}."
SAY_WHICH = "{question} Under [data], beside its file, add {answers}."
OR = " or "

# Editing
A_COURSE = "My course"
A_LESSON = "Lesson"
TOO_MANY_SCENES = "A course can have at most {most} scenes."
LESSON_ELSEWHERE = "The lesson '{name}' is elsewhere in the course. Move the scene to join it."
OTHER_OWN_DATA = "A course holds one table of its own, and this one has “{title}” already."

# Teaching with any data
TOO_FEW_TO_TEACH = "To teach a line, it takes three points or more, with an x and a y that vary."
UNTRUE = {
    "misses": "these points lie almost exactly on a line",
    "tilted": "the best line is almost level",
    "lifted": "y averages about 0, so b has nothing to learn",
    "few": "among so many points, one barely moves the line",
    "arrives": "descent has nowhere to go, or does not get there in 100 steps",
    "explodes": "rate 0.1 does not explode on this x",
    "crawls": "this x does not make a long enough valley",
    "sooner": "on this x, momentum does not arrive much sooner within 1,000 steps",
    "hovers": "batches of two do not simply hover on these points",
}

# Choices
NO_CHOICE = "There is no choice '{name}'. Use: {known}."
NOT_AN_AMOUNT = "The choice '{name}' must be a number."
NOT_LISTED = "The choice '{name}' cannot be {choice!r}. Use: {known}."
NOT_IN_RANGE = "The choice '{name}' cannot be {choice!r}. Use: {first} to {last}."

# Numbers in double braces
NO_FACT_BUT = "There is no number {{{{{name}}}}}. Did you mean {{{{{near}}}}}?"
NO_FACT = "There is no number {{{{{name}}}}}. Use: {known}."
NOT_FOR_THIS_RUN = "This set-up's run has no such number as '{name}'."
NEVER_ARRIVES = (
    "{{steps_needed}} has no value, because this run never arrives. "
    "Use a rate under the limit, or {{diagnosis}}."
)
NEARLY_A_FACT = "{written} is not a number's name in double braces. Write {{{{{name}}}}}."
NOT_A_FACT = "{written} is not a number's name in double braces. Use: {known}."
TOO_MANY_TO_LIST = "{{{{{name}}}}} lists every point, so it needs data with at most {most}."
ENDLESS = "infinitely many"

# On the page
QUIZ_SCENE = "Quiz: {title}"
OTHER_DATA = "It holds data that is neither built in nor this course's."

#: What each panel and part is called, where a teacher chooses among them.
PARTS = {
    "scatter": "Points",
    "curve": "Error curve",
    "contours": "Map of the loss",
    "side": "From the side",
    "surface": "In 3D",
    "rates": "Loss by rate",
    "slope": "The slope",
    "pictures": "Choice of picture",
    "race": "Five rates",
    "methods": "The race",
    "network": "Network",
    "pieces": "Pieces",
    "descent": "Descent",
    "exact": "Exact line",
    "equation": "Equation",
    "line": "A line, held still",
    "errors": "Errors",
    "squares": "Squares",
    "sliders": "w and b sliders",
    "miss": "Typical miss",
    "data": "Data menu",
    "rate": "Rate slider",
    "steps": "Steps slider",
    "playback": "Play",
    "scaling": "Standardise",
    "history": "Undo and Reset",
    "image": "Save image",
    "log": "Log scale",
    "tools": "Tools menu",
    "sums": "A step's sums",
    "method": "Method",
    "optimiser": "Optimiser",
    "beta": "β",
    "batch": "Batch",
    "decay": "Decay",
    "loss": "Loss",
    "count": "What the curve counts",
    "lineup": "Racers",
    "standings": "Standings",
    "tuning": "Best rates",
    "model": "Model",
    "weights": "First weights",
    "degree": "Degree",
    "units": "Units",
    "activation": "Activation",
    "seed": "Seed",
    "holdout": "Held out",
    "penalty": "Penalty",
    "answer": "The numbers",
    "diagnosis": "Diagnosis",
    "check": "Gradient check",
    "measure": "Panel: measure a slope",
    "cost": "Panel: what probing costs",
    "chain": "Panel: the chain",
    "pulls": "Panel: who pulls",
    "checks": "Panel: check it",
    "break": "Panel: break it",
    "nudge-size": "Panel: the nudge's size",
    "absolute": "Panel: absolute error",
    "corners": "Panel: corners",
    "handout": "Panel: the way to the challenges",
    "route": "Panel: backpropagation",
    "census": "Panel: check every parameter",
}
