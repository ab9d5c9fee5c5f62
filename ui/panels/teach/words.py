"""What the Teach page says of a course, and of slides."""

from lab.numbers.plural import Plural

# Beginning
THE_LESSON = "The lesson"
NO_COURSE = "A course is your own set of scenes, questions and settings. It downloads as one file."
COPY = "Copy a built-in lesson, then reorder, remove and reword its scenes."
WITH_DATA = (
    "Get the scenes that are true of the playground's data, now “{title}” ({points}). "
    "Load yours on the Data page."
)
OPEN = "Its `.toml` file, with any table that it names. Nobody else sees it."
FROM_ANY_PAGE = (
    "To add a view of your own, set it up on any page, then choose Share → Add to course."
)
ONE_COURSE = "Choose one course: a file that ends in .toml, with any table that it names."
WITH_ITS_TABLE = "Its data is in {name}. Add that file to the same box."
OFFERED = Plural("**One scene:** {titles}", "**{n} scenes:** {titles}")
LEFT_OUT = "**Left out**, since they would not be true of this data:"
HOLDS_DATA = "The course holds its own data, “{title}”. That goes into its file, and to any class."
WILL_REPLACE = "This will replace your course, “{title}”. For a copy of that, press Download first."

# Editing
NOT_DOWNLOADED = (
    "**This version is not downloaded yet.** Press Download to keep it: a browser may delete its "
    "copy after a week."
)
DOWNLOADED = (
    "This version is downloaded. Keep that file: a browser may delete its copy after a week."
)
USED = "Whether Lessons, the quiz, the challenges and grading follow this course, for you."
NO_SCENES = "This course has no scenes of its own, so Lessons shows the built-in ones."
SCENE = "{position}\\. {title}"
BEGINS = "{position}\\. {title} :gray[· begins “{lesson}”]"
LESSON_IS = "A new name holds from this scene to the end of its lesson."
TEXT_IS = (
    "Markdown. A name in double braces, such as `{{slope}}`, becomes that number of the scene."
)
NOT_SAVED = "A change to “{title}” is not saved yet. {problem}"
SCENE_GONE = "That scene has been removed."
ASKS = {
    "vote": "In a class, everyone votes on this scene.",
    "line": "In a class, everyone fits a line in this scene.",
    "rate": "In a class, everyone picks a rate in this scene.",
    "none": "In a class, this scene asks nothing of the phones.",
}
AN_OPTION = "Answer {number}"
A_WHY = "Say why."
OF_AN_OPTION = {
    "text": "Option {number}",
    "why": "Why option {number} is right or wrong",
    "remove": "Remove option {number}",
}

# Settings
ONE_COUNTS = "At least one challenge has to count."
WHERE_SETTINGS_HOLD = (
    "These hold for students who are in your class. For homework, serve the downloaded file with "
    "`descent-lab --course FILE`: then they hold for every visitor."
)

FOR_SLIDES = "This is the playground's run. Any other page offers its own, and images, under Share."
