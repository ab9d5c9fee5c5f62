"""What a class's screens say."""

from lab.numbers.plural import Plural

# Starting and joining
WHAT_A_CLASS_IS = (
    "Students join on their phones by a short code, with no account or name. They follow your "
    "scene, and answer it: with a vote, a line fitted by hand, or a learning rate. The projector "
    "counts the answers, and shows them when you reveal."
)
SCAN = "To join, scan the QR code or open"
COURSE_GOES = (
    "The course and its data go to everyone who joins. Your playground's own data never does."
)
DATA_GOES = (
    "The course and its data, “{title}”, go to everyone who joins. "
    "The playground's own data never does, beyond what you have put into the course."
)
RESUMED = "This class was still running, so it goes on with its answers."
RESUME = "Go back to class {code}"
TEACHER_STATUS = {
    "running": "Your class {code} is still running.",
    "paused": "Your class {code} is paused. It goes on when you go back to it.",
    "ended": "Your class {code} has ended.",
}
STUDENT_RUNNING = "You joined class {code}, which is still running."
STUDENT_UNKNOWN = "You joined class {code}. It is paused, or it has ended."
CONFIRM_END = "End class {code}? This cannot be undone."
LAST_CLASS = "Your last class, {code}"
ITS_RESULTS = Plural(
    "Devices: {joined}. One round was answered.", "Devices: {joined}. {n} rounds were answered."
)
DOWNLOAD_ENDED = (
    "Class {code} has ended. Download its results: the app keeps no lasting copy, and this "
    "browser may clear its own."
)
DOWNLOAD_RESULTS = (
    "Download the results that you need. The app keeps no lasting copy. This browser holds "
    "{classes} classes at most, and may clear them."
)
ARCHIVE_OVERFLOW = (
    "These results are too large to stay in this browser beside a new class. Download them first."
)
EARLIER = "Class {code}, {day} (CSV)"

# The projector
VOTES = "{votes} · {share:.0%}"
VOTES_BEFORE = "before: {share:.0%}"
NOBODY = "Nobody answered."
TOO_LARGE = "too large to hold"
LINES = Plural(
    "**One line**, with a loss of {best}.",
    "**{n} lines.** The best has a loss of **{best}**.",
)
SET_OFF = "The computer sets off downhill from each."
PLACE = Plural(
    ":gray-background[#{place} Rate **{rate}**: loss {loss}]",
    ":gray-background[#{place} Rate **{rate}** ({n} of you): loss {loss}]",
)
NO_BETTER = Plural(
    ":red-background[One run ended no lower than it began.]",
    ":red-background[{n} runs ended no lower than they began.]",
)
MIDDLE = "The median loss is {now}."
MIDDLE_AND_BEFORE = "The median loss is {now}; last time it was {then}."
COMMONEST = "The commonest mistakes"
PASSED = Plural("Passed, of the one who has run code", "Passed, of the {n} who have run code")
NO_CODE_YET = "Nobody has run any code yet"

# A phone
IN_CLASS = "Class {code}"
ASKS = {
    "vote": "Choose one.",
    "line": "Move the line, and the teacher will see it.",
    "rate": "Choose a rate, to enter the race.",
    "none": "",
}
IS_IN = {
    "vote": "✓ Your answer is in. You can still change it.",
    "line": "✓ Your line is in. You can still move it.",
}
RATE_IS_IN = "✓ Rate {rate} is in. You can still change it."
CLOSED = "Answers are closed."
YOUR_PLACE = {
    "line": "Your line's loss was {loss}: place {place} of {total}.",
    "rate": "At your rate, {rate}, the loss was {loss}: place {place} of {total}.",
}
LOOK_UP = "The picture is on the teacher's screen."
TO_THE_CHALLENGES = "Go to the challenges →"
ENDED = "This class has ended."
AWAY = (
    "Class {code} is not running just now: it is paused, or it has ended. "
    "If it opens again, this page will rejoin it."
)
NO_CLASS = "No class with the code {code} is running. Check it on the teacher's screen."
NOT_A_CODE = "No class has the code {code}. A code is six letters, with no vowels."
