"""What the Challenges page says around the editor."""

from lab.numbers.plural import Plural

# The challenges.
SCORE = "Challenges {passed}/{total}"
NOT_MARKED_YET = "Not marked yet"
PASSED = "**{title}: passed.** {praise}"
NOT_RIGHT = "**{function} is not right yet.** {likely}"
SEE_WHY = "Challenge {number}, {title}, is not right yet: see why"
UNWRITTEN = "{function} is not written yet."
OUTSIDE = "**Outside your functions, which were still marked:** {problem}"
OPTIONAL = "Optional"
HINT = "**Hint {number}.** {hint}"
NO_SOLUTION = "That was the last hint. This course hides the worked solutions."
NEXT_HINT = "Hint {number} of {total}"

# Where code can run.
WHAT_RUNS = "Plain Python or NumPy, with no files and no network. Press Esc to leave the editor."
RAN_IN_BROWSER = "This ran in full Python, in your browser. Press Esc to leave the editor."
NEEDS_NUMPY = "**Your code uses NumPy, which needs full Python.**"
NEEDS_MORE = "**Your code needs full Python.**"
WAITS = "{function} needs full Python, and is not marked yet."
CANNOT_BE_MARKED = (
    "{function} cannot be marked on this page, and may well be right. {why} "
    "Do without it, or check your file on your own machine."
)
RUNNER_OFF = "This host does not run code. Write here, then check it on your own machine."
OWN_MACHINE = (
    "Save the starter file, or your draft, as `solution.py`. This runs the same challenges with "
    "your own Python and its packages (in a clone, `python cli.py check solution.py`):"
)

# The learner's own lines.
NO_LINES_YET = (
    "Your lines and error curve appear here once descend or closed_form returns a result."
)
LIVE_LINES = "Drawn from your functions' results. Move a point or a slider, and they run again."
OTHER_METHOD = (
    "Your functions are drawn beside plain descent on squared error, and the playground's run is "
    "by another method."
)

# Handing in.
WHAT_IS_HANDED_IN = (
    "**Hand in** downloads one file with your name, your code, your answers and the hints that you "
    "opened. Send it to your teacher, who runs the code again. Keep it as your backup, too: a "
    "browser keeps your work only at this address, and may delete it after a week."
)
ANSWERED = {
    "quiz": "Quiz: {answered} of {questions} answered, {right} right",
    "exercise": "Exercises, on Gradient check: {answered} of {questions} answered, {right} right",
}
OTHER_COURSE_ANSWERS = "Answers to questions that are not shown here, such as a class's: {count}"
HINTS_USED = "Hints opened: {hints}. Solutions opened: {solutions}."
OPEN = "A hand-in from another browser or another day"
NOT_OPENED = "{file} was not opened, and your work is as it was. {problem}"
OFFERED = Plural("**{name}**: {n:,} line of code", "**{name}**: {n:,} lines of code")
WILL_REPLACE = (
    "It will replace your code and answers: for a copy of those, press Hand in first. Hints that "
    "were opened in this browser still count. If they are not yours, use Clear my work first."
)
OPENED = "Opened. Its code is now in the editor."
