"""What is said of a hand-in, a bundle of them, and their marks."""

from lab.numbers.plural import Plural

# One file.
TOO_LARGE = "It is larger than {kilobytes:,} kB."
NOT_JSON = "It is not a hand-in, or it is damaged: it cannot be read as JSON."
ONLY_CODE = "It is a Python file, and not a hand-in. Paste its code into the editor."
NOT_A_HAND_IN = "It is not a hand-in. Those are made on the Challenges page, under Hand in."
NEWER = "It was made by a newer Descent Lab. Upgrade this one to open it."
DAMAGED = "It is damaged: “{field}” is missing, or is not what a hand-in holds."
CODE_TOO_LONG = "Its code is longer than {most:,} characters."
CANNOT_OPEN = "It cannot be opened: {reason}."
NOT_GRADABLE = "It is not a hand-in, a .py file or a notebook, and this student sent no other."
LINK = "It is a link or a device, and only plain files are read."

# A bundle.
NO_SUCH_PATH = "There is no such folder or file."
CANNOT_LIST = "{folder} cannot be listed: {reason}."
NOTHING_FOUND = "It has no hand-ins and no .py files or notebooks."
DAMAGED_ZIP = "It is damaged, or is not the zip that its name says."
ENCRYPTED = "It needs a password. Unzip it, and zip it again without one."
ODD_COMPRESSION = "It is compressed in an unusual way. Unzip it, and zip it again."
TOO_DEEP = "It is a zip inside a zip inside a zip, and was not opened."
TOO_MUCH_HELD = "The gradebook would hold more than {megabytes} MB. Grade the class in parts."
TOO_MANY_FILES = "It has more than {most:,} files."
TOO_MANY_SUBMISSIONS = "It has more than {most:,} submissions. Grade it in parts."
UNPACKS_TOO_FAR = "It unpacks to more than {megabytes} MB. Grade it in parts."
OTHERS = Plural(
    "{n:,} file is neither a hand-in nor a solution in Python, and has no row: {files}",
    "{n:,} files are neither hand-ins nor solutions in Python, and have no rows: {files}",
)

# The gradebook.
STATES = {"passed": "passed", "failed": "failed", "unwritten": "not written", "unmarked": None}
MISTAKE = "{function}: {label}"
UNKNOWN = "cause not found"
CANNOT_RUN = "The file cannot be run"
THROUGH = "{function} fails only through {others}."
OUTSIDE = "Outside the functions: {problem}"
ALONE = "Each file is graded alone, with the standard library and NumPy."
NO_FUNCTIONS = "None of the functions is written in it."
OTHER_NAME = "On the platform, the name is {name}."
OTHER_COURSE = (
    "Not graded: {column}. The answers are for a course whose id is {ids}. Grade with that course, "
    "on Teach or with --course. If only its title has changed, put that id at the top of its file."
)
BUILT_IN_COURSE = (
    "Not graded: {column}. The answers are for the built-in questions, and not for this course's."
)
UNKNOWN_ANSWERS = (
    "Not graded: {column}. Right so far: {right}. This course has no such question or option "
    "for: {ids}."
)
REMOVED_QUESTIONS = "Left out of {column}, since the course no longer has them: {ids}."
UNGRADED_ANSWERS = Plural(
    "One hand-in has answers that do not match this course: its gradebook note says why.",
    "{n:,} hand-ins have answers that do not match this course: their gradebook notes say why.",
)
NAMESAKE = "Another row has the same name."
BUSY = "The machine was too busy to run it. Grade it again."
NEEDS_FULL_PYTHON = (
    "It has not been run in full Python yet, which it needs. Grade a class, on Teach, does that."
)
SUMMARY = Plural(
    "{n:,} submission, of which {full:,} passed all {total}.",
    "{n:,} submissions, of which {full:,} passed all {total}.",
)
NO_MARK = Plural(
    "There is no mark for one: its note says why.",
    "There is no mark for {n:,}: their notes say why.",
)
