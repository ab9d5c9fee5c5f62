"""Why a room refuses something, and the words in its results."""

AN_ANSWER = "An answer"
NOT_AN_ANSWER = "That is no answer to this scene."
CLOSED = "That came too late to count."
TOO_FAST = "That change was not counted: there were too many at once. Try it again."
FULL = "This class is full: it has {most} devices."
CODE_TAKEN = "Another class has the same code. Start again."
TOO_MANY_ROOMS = "This server is running {most} classes, which is its limit. Try again later."

OPTIONAL = "{title} (optional)"
MISTAKE = "{function}: {label}"
CANNOT_RUN = "The code cannot be run"
RIGHT = {True: "yes", False: "no"}
OVERFLOWED = "overflowed"
