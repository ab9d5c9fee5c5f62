"""What the frame says: notices, a class's count, and the Share dialog."""

from lab.numbers.plural import Plural

NAME = "Descent Lab"
PAGE_TITLE = "{page} · Descent Lab"

# Links and the tab's storage
NOT_OPENED = "This link could not be opened, so these are the default flats. {problem}"
SCENE_NOT_OPENED = (
    "This link could not be opened, so this is the scene without its changes. {problem}"
)
OPENING = "Opening your data…"
GONE = (
    "Your data is gone, or is in another tab: an address opens it only where it was loaded. These "
    "are the default flats. Use Share in that tab, or load your file again on the Data page."
)
LATEST = "This tab no longer keeps that step, so this is your latest work on the same data."
NOT_KEPT = (
    "This browser cannot store your data, so a reload will lose it. "
    "You can save the experiment as a file on the Data page."
)
DROPPED = "To make room, this tab no longer keeps your least recently used data: {titles}."
TABLE = Plural("{title}: {y} against {x}, 1 {noun}", "{title}: {y} against {x}, {n:,} {nouns}")

# Switching data
BUILTIN_EDITS_KEPT = Plural(
    "Your edit to “{title}” is set aside. Choose that data set again before you reload to get it "
    "back.",
    "Your {n:,} edits to “{title}” are set aside. Choose that data set again before you reload to "
    "get them back.",
)
LOADED_EDITS_KEPT = Plural(
    "Your edit to “{title}” is set aside. Undo, on the playground or the Data page, brings it "
    "back.",
    "Your {n:,} edits to “{title}” are set aside. Undo, on the playground or the Data page, brings "
    "them back.",
)
BEYOND_EDITS_KEPT = Plural(
    "Your edit to “{title}” on Beyond the line is set aside. Choose that data set there again "
    "before you reload to get it back.",
    "Your {n:,} edits to “{title}” on Beyond the line are set aside. Choose that data set there "
    "again before you reload to get them back.",
)

# Clearing a shared computer
CLEAR_WARNING = (
    "**For the next student on this computer.** This deletes the code, name, hints, answers, "
    "formulas, lesson position, class seat and loaded data, in every tab of this browser. It "
    "cannot be undone: to keep a copy, use Hand in on Challenges first."
)
CLEAR_KEEPS = "A teacher's course and class results are kept."
CLEARING = "Clearing the work in this browser…"
CLEARED = "The student's work was cleared from this browser."

# The browser's stores
MESSAGE_REJECTED = "Your last change was too large for the server, so it was not applied."
DAMAGED = "It is damaged."
STORE_TOO_LARGE = "It is larger than anything that Descent Lab stores."
STORE_CONTENTS = {
    "answers": "your answers",
    "scenes": "your work on the scenes",
    "formulas": "your formulas",
    "course": "your course",
    "class": "your class results",
    "seat": "your place in the class",
}
READ_FAILED = (
    "This browser's copy of {contents} cannot be opened. {problem} It is left as it is, and new "
    "changes are not saved until you delete it."
)
WRITE_FAILED = {
    "graded_answers": (
        "This browser cannot save your answers: its storage is full or blocked. A reload will "
        "lose them. Hand in, on Challenges, downloads your quiz and exercise answers."
    ),
    "seat": (
        "This browser cannot save your place in the class: its storage is full or blocked. A "
        "reload may lose it."
    ),
    "practice": (
        "This browser cannot save your work on the questions: its storage is full or blocked. A "
        "reload will lose it."
    ),
    "position": (
        "This browser cannot save your place in the lessons: its storage is full or blocked."
    ),
    "formulas": (
        "This browser cannot save your formulas: its storage is full or blocked. A reload will "
        "lose them."
    ),
    "course": (
        "This browser cannot save your course: its storage is full or blocked. Download it on "
        "Teach before you reload or close this tab."
    ),
    "class": (
        "This browser cannot save your class results: its storage is full or blocked. Download "
        "them on Teach before you reload or close this tab."
    ),
    "live_class": (
        "This browser cannot save your class results. Before you reload or leave, choose "
        "Class → Results (CSV)."
    ),
    "live_class_and_course": (
        "This browser cannot save your class results or your course. Before you reload or leave, "
        "choose Class → Results (CSV), and download the course on Teach."
    ),
}
TEACH_IS_HIDDEN = "Switch off Projector to see Teach."
STORAGE_IS_TEMPORARY = (
    "A browser's copy is temporary: it is found only at this address, and Safari deletes it after "
    "a week without a visit, or on quitting if the app is inside another site."
)

# Share
HOLDS_SCENE = "It holds this scene as it stands, not your vote or your own data."
HOLDS_PLACE = "It opens this page, without your answers or your own data."
HOLDS_PAGE = "It holds this page, its points and its settings, not code or formulas."
HOLDS_OWN_DATA = "The link would hold the data “{title}”. Anyone who has the link can read it."
LOCAL = (
    "This link works only on this machine. To serve the room, start the app with "
    "`descent-lab --server.address 0.0.0.0` and open it at this machine's network address."
)
QR_CODE = "A QR code of the link"
PINNED_DIFFERS = "The pinned run's points differ too much from these. Unpin it to share them."
TOO_MUCH = "This is too much for a link. Send it as a file, which the Data page opens."
NO_QR_CODE = "It is too long for a QR code. You can also send it as a file."
TO_THE_CHALLENGES = "Open the challenges →"
HANDOUT = "[The challenges and the quiz]({url}):"
HOLDS_ROOM = "It joins this class as a student, and holds nothing of yours."
OWN_SCENE = (
    "This scene is from your own course, which only this browser has, so a link cannot open it. "
    "Start a class, embed the scene, or download the course on Teach."
)

# Embedding
CHOOSE_A_CHART = "Choose a chart."
NO_ROOM = Plural("A slide has room for one of these.", "A slide has room for {n} of these.")
NOTHING_TO_EMBED = "This scene has no chart to embed."
EMBEDS_THE_PLAYGROUND = "This page cannot be embedded, but the playground's run can."
TOO_MUCH_TO_EMBED = "This is too much data for an embed, which holds it in a link. Save an image."
EMBED_IS_LIVE = (
    "Paste it into a slide, or use [its address]({url}). It is live while this app runs."
)

# Adding a scene
A_TITLE = "A new scene"
A_QUESTION = "What do you see?"
WILL_ADD = "This view, with its points and settings, becomes the last scene of your own course."
WILL_ADD_POINTS = "A scene cannot show this page, so it will show the playground's run."
WILL_ADD_DATA = "The data, “{title}”, goes into the course: into its file, and to any class."
NOT_ADDED = "It was not added. {problem}"
ADDED = "“{scene}” is now scene {position} of “{course}”. Edit or download it on Teach."

# The visitor's own course
YOUR_COURSE = "Your course"

# A class
JOINED = Plural("{n} has joined", "{n} have joined")
ANSWERED = "{answered} of {joined} answered"
IN_CLASS = "You are in class {code}. The teacher sees totals, never your code."
BACK_TO_CLASS = "Back to the class →"
CLASS_OVER = "That class has ended. Its results are on Teach."
