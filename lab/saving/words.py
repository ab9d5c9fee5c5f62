"""What is said of a link or a file that cannot be opened, and the words in exports."""

# The subjects of messages about a document
THE_DATA = "The data"
THE_RACE = "The race"
A_RACER = "A method in the race"
THE_RUN = "The run"
THE_VIEW = "The view"
A_COLUMN = "A column"
A_CHOICE = "A choice"

# A document
NOT_OURS = "It is not a Descent Lab experiment."
OTHER_VERSION = "It was made by another version of Descent Lab. Update, then try again."
MISSING = "{what} is missing."
NO_FIELD = "{what} has no '{name}'."
NOT_NUMBERS = "{what} must be a list of numbers."
TOO_MANY_CHOICES = "The choices must be a table of at most {most} settings."
NOT_A_CHOICE = "A choice must be short, plain text."
TOO_MANY_VALUES = "It holds more than {rows:,} rows and {edits:,} edits do."
NOT_JSON = "It is not valid JSON: it may have been cut short."
TOO_LARGE = "It is larger than {megabytes} MB."

# A link
DAMAGED = "It was cut short or changed on the way."
SWOLLEN = "It holds more than a link may."
TOO_LONG = "It is longer than the {most:,} characters a link may have."

# Exports
STEP = "Step"
SLOPE = "Slope ({unit})"
INTERCEPT = "Intercept ({unit})"
METHOD_COLUMNS = (
    *("Points read", "Next rate", "Next dw", "Next db"),
    *("Next change in w", "Next change in b"),
)

# The script's first lines
STOPS_AT = "It stops at {run}."
ROUNDING_GROWS = (
    "This method can magnify rounding, so the numbers may differ from the page's: in a run that "
    "hops or leaves the bottom, by as much as its hops."
)
TRAINING_LOSS = "{loss} on {points} of {every} training points"
HELD_OUT_LOSS = "{loss} on {points} of {every} held-out points"
THE_BENCH = "The run beyond the line"
SET = "Set"
SETS = {False: "training", True: "held out"}
