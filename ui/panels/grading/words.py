"""What the grading view says."""

from lab.numbers.plural import Plural

UPLOAD = "Drop your course platform's zip, or up to {most:,} hand-ins, `.py` files and notebooks"
ADD = "Add more submissions to this gradebook"
HOW = (
    "Every submission is run again, in a sandbox of its own. The files stay in this server's "
    "memory for your visit, and nobody else sees them. On the command line: "
    "`descent-lab grade FOLDER_OR_ZIP --csv marks.csv`"
)
RUNNER_OFF = "This host does not run code. On your own machine, `descent-lab grade` does."
REFUSED = "That upload was not graded. {problem}"
GRADING = "Graded {done:,} of {total:,}"
GRADING_IN_BROWSER = "Graded {done:,} of the {total:,} that need full Python. Keep this tab open."
NEED_NUMPY = Plural(
    "**{n:,} submission needs NumPy or full Python.**",
    "**{n:,} submissions need NumPy or full Python.**",
)
SUBMISSIONS = "Submissions"
COLUMNS = (
    *("Name", "Passed", "Challenges", "Optional", "Quiz", "Exercises", "Hints", "Solutions"),
    *("Likely mistakes, and notes", "File"),
)
KEY = (
    "✓ passed, ✗ failed, – not written, ? not marked. The challenges: {counted}. "
    "Optional: {extras}. Answers and hints are as the hand-in states them."
)
